"""Files, and the way from a scan to its image."""

import contextlib
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bartj import _arrays, _calls, _jvm

File = str | os.PathLike[str]


def read(path: File, variable: str = "") -> _arrays.Array:
    """Returns a scan's k-space or a file's array. A MATLAB or HDF5 file may have several variables."""
    file = Path(path).absolute()
    with _calls.call():
        scans = _jvm.find("raw.Scan")
        is_scan = not variable and scans.recognises(file)
        files = _jvm.find("io.ArrayFiles")
        with scans.open(file).kspace() if is_scan else files.read(file, variable) as array:
            return _arrays.from_java(array)


def write(path: File, array: ArrayLike) -> None:
    """Writes an array in the format that the file's extension names."""
    with _calls.call(), _arrays.lend(_arrays.as_complex(array)) as values:
        _jvm.find("io.ArrayFiles").write(Path(path).absolute(), values)


def recon(source: File | ArrayLike, /, *, summary: bool = False, **options: Any) -> _arrays.Array:
    """
    Returns the image of a scanner's file, of a file of k-space, or of k-space itself.

    The options are the methods of Java's Recon, such as `wavelet_weight=0.01`, `method="direct"`,
    `matrix=(256, 256)` or `prior=bartj.denoiser(network)`. `summary=True` prints what was done.
    """
    with _calls.call(), contextlib.ExitStack() as opened:
        job = _jvm.find("raw.Recon").of(_open(source, opened))
        for name, value in options.items():
            first, *rest = name.split("_")
            setter = getattr(job, first + "".join(word.title() for word in rest), None)
            if setter is None:
                raise TypeError(f"recon has no option {name!r}")
            setter(*_arguments(name, value, opened))
        with job.run() as result:
            if summary:
                print(result.summary(), end="")
            return _arrays.from_java(result.image())


def backends() -> dict[str, Any]:
    """Returns which library computes what, as `bartj backends --json` does."""
    with _calls.call():
        report: dict[str, Any] = json.loads(_jvm.find("Backends").report().toJson())
    return report


def _open(source: File | ArrayLike, opened: contextlib.ExitStack) -> Any:
    if not isinstance(source, str | os.PathLike):
        return opened.enter_context(_arrays.lend(_arrays.as_complex(source)))
    file = Path(source).absolute()
    scans = _jvm.find("raw.Scan")
    if scans.recognises(file):
        return scans.open(file)
    return opened.enter_context(_jvm.find("io.ArrayFiles").open(file, ""))


def _arguments(name: str, value: Any, opened: contextlib.ExitStack) -> list[Any]:
    """What a setter takes in place of Python's value."""
    if isinstance(value, np.ndarray):
        value = opened.enter_context(_arrays.lend(_arrays.as_complex(value)))
        if name == "trajectory":
            paths = _jvm.find("linop.Trajectory")
            value = opened.enter_context(paths.of(value, paths.Unit.CYCLES_PER_FIELD_OF_VIEW))
    elif name == "coil_axis" and isinstance(value, int):
        value = _jvm.find("array.Axis").of(value)
    elif name == "method":
        value = _constant("raw.Recon$Method", value)
    elif name == "skip":
        return [_constant("raw.Recon$Step", step) for step in ([value] if isinstance(value, str) else value)]
    return [value]


def _constant(enum: str, name: Any) -> Any:
    constants = {str(one).lower().replace("_", "-"): one for one in _jvm.find(enum).values()}
    try:
        return constants[str(name).lower().replace("_", "-")]
    except KeyError:
        raise ValueError(f"{name!r} is not one of {', '.join(constants)}") from None
