"""BART, the MRI reconstruction toolbox, in this process. Java starts at the first call."""

from bartj._arrays import from_java, to_java
from bartj._calls import BartError, interruptible
from bartj._commands import bart
from bartj._functions import denoiser, operator
from bartj._scans import backends, read, recon, write

__all__ = [
    "BartError",
    "backends",
    "bart",
    "denoiser",
    "from_java",
    "interruptible",
    "operator",
    "read",
    "recon",
    "to_java",
    "write",
]
