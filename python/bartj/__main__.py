"""The `bartj` program that the wheel holds."""

import os
import sys

from bartj._home import HOME


def main() -> None:
    # MKL and FINUFFT are looked for in this environment, also where it is not activated.
    os.environ.setdefault("CONDA_PREFIX", sys.prefix)
    os.execv(HOME / "bin" / "bartj", ["bartj", *sys.argv[1:]])


if __name__ == "__main__":
    main()
