"""NumPy's arrays as Java's and back. Axis i of one is axis i of the other."""

import itertools
from typing import Any

import jpype
import numpy as np
from numpy.typing import ArrayLike, NDArray

from bartj import _jvm

Array = NDArray[np.complex64]

_ELEMENT = np.dtype(np.complex64).itemsize
_loans: dict[int, Array] = {}
_numbers = itertools.count()


def to_java(array: ArrayLike) -> Any:
    """Returns a ComplexArray on the same memory if that is writable complex64, and else on a copy."""
    values = as_complex(array)
    return lend(values if values.flags.writeable else values.copy(order="F"))


def from_java(array: Any) -> Array:
    """Returns a ComplexArray's elements without a copy. They stay when that array is closed."""
    return np.asarray(_Held(array))


def as_complex(array: ArrayLike) -> Array:
    if hasattr(array, "detach"):
        # A PyTorch tensor refuses NumPy while it has a gradient or a pending conjugation.
        array = array.detach().cpu().resolve_conj().resolve_neg().numpy()
    values = np.asarray(array)
    if values.dtype.kind not in "biufc":
        raise TypeError(f"an array must hold numbers, not {values.dtype}")
    fits = values.flags.aligned and all(stride % _ELEMENT == 0 for stride in values.strides)
    return values if values.dtype == np.complex64 and fits else values.astype(np.complex64, order="F")


def lend(values: Array) -> Any:
    """Java may write to the result, unless the caller sees to it that it does not."""
    end_loans()
    loan = next(_numbers)
    longs = jpype.JLong[:]
    borrowed = _shared().borrow(loan, values.ctypes.data, longs(values.shape), longs(values.strides))
    _loans[loan] = values
    return borrowed


def end_loans() -> None:
    """Lets go of the arrays that Java has let go of."""
    if _loans and _jvm.is_usable():
        for loan in _shared().returned():
            del _loans[loan]


def _shared() -> Any:
    return _jvm.find("interop.python.SharedArrays")


class _Held:
    """The base of a NumPy array, which owns a share of Java's memory."""

    _share: Any = None

    def __init__(self, array: Any) -> None:
        self._share = _shared().lend(array)
        address, *layout = np.asarray(_shared().layout(self._share)).tolist()
        shape, strides = layout[: len(layout) // 2], layout[len(layout) // 2 :]
        repeats = any(size > 1 and stride == 0 for size, stride in zip(shape, strides, strict=True))
        self.__array_interface__ = {
            "version": 3,
            "typestr": "<c8",
            "data": (address, repeats),
            "shape": tuple(shape),
            "strides": tuple(strides),
        }

    def __del__(self, is_usable: Any = _jvm.is_usable) -> None:
        if self._share is not None and is_usable():
            self._share.close()


@jpype.JImplementationFor("io.github.bartj.array.ComplexArray")
class _ComplexArray:
    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        values = from_java(self)
        return values.astype(dtype or values.dtype, copy=bool(copy))


@_jvm.on_start
def _convert_arguments() -> None:
    """Lets the Java API take NumPy's arrays for its own, and tuples for shapes."""
    shape = _jvm.find("array.Shape")
    jpype.JConversion(_jvm.find("array.ComplexArray"), instanceof=np.ndarray)(lambda _, x: to_java(x))
    jpype.JConversion(shape, instanceof=tuple)(lambda _, sizes: shape.of(*sizes))
