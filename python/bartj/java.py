"""The Java API by its classes' simple names: `from bartj.java import Pics, Priors`."""

import contextlib
import re
from typing import Any

from bartj import _jvm
from bartj._home import HOME


def __getattr__(name: str) -> Any:
    if name[0].isupper():
        for package in re.findall(r"io\.github\.bartj\.(.*)\*", (HOME / "imports.jsh").read_text()):
            # This is how JPype says that there is no such class.
            with contextlib.suppress(TypeError):
                return _jvm.find(package + name)
    raise AttributeError(f"bartj's Java API has no class {name}")
