import os
import signal
import subprocess
import sys

INTERRUPTED = """
import signal, threading
from rov_sim.processes import become_child

def notify_all(condition):  # runs while an event holds its lock
    signal.raise_signal(signal.SIGTERM)

asked = become_child()
threading.Condition.notify_all = notify_all
signal.raise_signal(signal.SIGTERM)
print(asked.is_set())
"""


def test_a_stop_signal_that_interrupts_another_does_not_hang_the_child():
    child = subprocess.run([sys.executable, "-c", INTERRUPTED], capture_output=True, text=True, timeout=60, check=True)
    assert child.stdout == "True\n"


def test_a_child_that_hangs_once_its_launcher_is_gone_is_ended():
    program = "from rov_sim import processes as p; p._ORPHAN_GRACE_S = 1; p.become_child(); p.time.sleep(60)"
    done = subprocess.run([sys.executable, "-c", program], env=os.environ | {"ROV_SIM_LAUNCHER_PID": "0"}, check=False)
    assert done.returncode == -signal.SIGALRM
