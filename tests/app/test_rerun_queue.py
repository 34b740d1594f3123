import threading
import time

from embedui.frame import rerun_queue
from embedui.frame.rerun_queue import RerunQueue


def started(queue, work):
    def rerun():
        with queue.taken():
            work()

    (thread := threading.Thread(target=rerun, daemon=True)).start()
    return thread


def test_reruns_go_one_at_a_time_in_arrival_order(monkeypatch):
    monkeypatch.setattr(rerun_queue, "LONGEST_TURN_SECONDS", 60)
    queue, order, threads = RerunQueue(), [], []
    with queue.taken(), queue.taken():
        for number in range(5):
            threads.append(started(queue, lambda number=number: order.append(number)))
            while len(queue._waiting) < number + 2:
                time.sleep(0.001)
        assert order == []
    for thread in threads:
        thread.join(10)
    assert order == [0, 1, 2, 3, 4] and not queue._waiting


def test_a_slow_rerun_holds_nobody_up(monkeypatch):
    monkeypatch.setattr(rerun_queue, "LONGEST_TURN_SECONDS", 0.01)
    queue, done = RerunQueue(), threading.Event()
    with queue.taken():
        started(queue, done.set)
        assert done.wait(10)


def test_a_wait_or_an_error_passes_the_turn_on(monkeypatch):
    monkeypatch.setattr(rerun_queue, "LONGEST_TURN_SECONDS", 60)
    queue, done = RerunQueue(), threading.Event()
    try:
        with queue.taken():
            thread = started(queue, done.set)
            queue.wait_for(done, 10)
            raise KeyError
    except KeyError:
        thread.join(10)
    assert done.is_set() and not queue._waiting
