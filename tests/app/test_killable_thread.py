import subprocess
import sys

from tools.driving import ROOT

# Freeing a threading.local takes the lock that Python holds while it lists the threads' frames.
WATCHED_AMID_GARBAGE = """
import gc, threading
from embedui.jobs.killable_thread import KillableThread

class Garbage:
    def __init__(self):
        self.itself, self.own = self, threading.local()

thread = KillableThread(threading.Event().wait)
for threshold in range(1, 30):
    gc.collect(0)
    gc.set_threshold(threshold)
    Garbage()
    assert not thread._is_uninterruptible()
print(gc.isenabled())
"""


def test_watching_a_job_does_not_freeze_the_server_when_a_collection_falls_due():
    ran = subprocess.run(
        [sys.executable, "-c", WATCHED_AMID_GARBAGE], cwd=ROOT, capture_output=True, text=True, timeout=60
    )
    assert ran.stdout.strip() == "True", ran.stderr
