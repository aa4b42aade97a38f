"""Ctrl-C at moments when KeyboardInterrupt does not simply reach the top."""

import signal
import subprocess
import sys
import threading

import pytest

from annograph.core.threads import parallel_map

COMMAND = """
import atexit, signal, sys, time
from annograph.cli.interrupts import ending_on_ctrl_c

def ctrl_c():
    signal.raise_signal(signal.SIGINT)

class Finalised:
    def __del__(self):
        ctrl_c()

signal.signal(signal.SIGINT, signal.{handler})
with ending_on_ctrl_c():
    exec({body!r})
"""
MOMENTS = {
    "plainly": "ctrl_c()",
    "replaced by another error": "try: ctrl_c()\nfinally: raise BufferError",
    "replaced by an exit": "try: ctrl_c()\nfinally: sys.exit(1)",
    "twice": "try: ctrl_c()\nfinally: ctrl_c()",
    "in a finaliser": "Finalised()\nfor _ in range(3000): time.sleep(0.01)\nprint('went on')",
    "at exit": "atexit.register(ctrl_c)",
}


def run(body, handler="default_int_handler"):
    code = COMMAND.format(body=body, handler=handler)
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize("moment", MOMENTS)
def test_ctrl_c_ends_a_command_quietly(moment):
    assert run(MOMENTS[moment]) == (128 + signal.SIGINT, "")


def test_an_error_without_ctrl_c_is_shown():
    code, messages = run("raise BufferError")
    assert (code, messages.splitlines()[-1]) == (1, "BufferError")


def test_a_background_job_still_ignores_ctrl_c():
    assert run("ctrl_c(); print('went on')", "SIG_IGN") == (0, "went on\n")


def test_the_first_item_stays_on_the_thread_that_ctrl_c_reaches():
    threads = {parallel_map(lambda _: threading.get_ident(), range(2), 2)[0] for _ in range(500)}
    assert threads == {threading.get_ident()}
