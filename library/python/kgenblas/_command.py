"""The `kgen` command, which the package holds."""

import os
import sys

from ._native import PREFIX


def main() -> None:
    os.execv(PREFIX / "bin" / "kgen", ["kgen", *sys.argv[1:]])
