import threading
import time

from embedui.frame import rerun_queue
from embedui.frame.rerun_queue import RerunQueue


def started(turn, work):
    def rerun():
        with turn.taken():
            work()

    (thread := threading.Thread(target=rerun, daemon=True)).start()
    return thread


def test_reruns_go_one_at_a_time_in_the_order_of_their_coming(monkeypatch):
    monkeypatch.setattr(rerun_queue, "LONGEST_TURN_SECONDS", 60)
    turn, order, threads = RerunQueue(), [], []
    with turn.taken(), turn.taken():
        for number in range(5):
            threads.append(started(turn, lambda number=number: order.append(number)))
            while len(turn._line) < number + 2:
                time.sleep(0.001)
        assert order == []
    for thread in threads:
        thread.join(10)
    assert order == [0, 1, 2, 3, 4] and not turn._line


def test_a_slow_rerun_holds_nobody_up(monkeypatch):
    monkeypatch.setattr(rerun_queue, "LONGEST_TURN_SECONDS", 0.01)
    turn, done = RerunQueue(), threading.Event()
    with turn.taken():
        started(turn, done.set)
        assert done.wait(10)


def test_a_wait_or_an_error_passes_the_turn_on(monkeypatch):
    monkeypatch.setattr(rerun_queue, "LONGEST_TURN_SECONDS", 60)
    turn, done = RerunQueue(), threading.Event()
    try:
        with turn.taken():
            thread = started(turn, done.set)
            turn.wait_for(done, 10)
            raise KeyError
    except KeyError:
        thread.join(10)
    assert done.is_set() and not turn._line
