"""The `kgen` command, which the package holds."""

import os
import signal
import sys

from ._native import PREFIX


def main() -> None:
    # Python ignores this signal, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(PREFIX / "bin" / "kgen", ["kgen", *sys.argv[1:]])
