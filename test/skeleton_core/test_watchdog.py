import signal
import subprocess
import sys

import pytest

PROGRAM = """
import os, signal, time
from skeleton_core.ros.watchdog import Watchdog
watchdog = Watchdog()
watchdog.start(1)
watchdog.feed()
{}
watchdog.stop()
"""
FATES = {
    "time.sleep(20)": -signal.SIGKILL,
    "os.kill(os.getpid(), signal.SIGSTOP)": -signal.SIGKILL,
    "for _ in range(25): time.sleep(0.1); watchdog.feed()": 0,
    "with watchdog.downloading(): time.sleep(2.5)": 0,
}


@pytest.mark.timeout(15)
def test_only_a_process_that_hangs_is_ended():
    programs = {work: subprocess.Popen([sys.executable, "-c", PROGRAM.format(work)]) for work in FATES}
    assert {work: program.wait() for work, program in programs.items()} == FATES
