"""Starts the program in the wheel. It stands outside the package, so that it need not load the module."""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "termwise", "bin", "termwise")
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(program, ["termwise", *sys.argv[1:]])
