"""Python's functions as parts of a reconstruction."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bartj import _arrays, _jvm

Function = Callable[[_arrays.Array], ArrayLike]


def denoiser(function: Function) -> Any:
    """
    Returns the plug-and-play Prior that applies a function, such as a network, to each iterate.

    Where there are several sets of maps, the function gets each set's image in turn.
    """
    sets = _jvm.find("array.Axis").MAPS

    def denoise(noisy: Any, out: Any, _: float) -> None:
        for index in range(noisy.size(sets)):
            _apply(function, noisy.slice(sets, index), out.slice(sets, index))

    return _jvm.find("prior.Priors").denoiser(denoise)


def operator(
    input_shape: Sequence[int], output_shape: Sequence[int], forward: Function, adjoint: Function
) -> Any:
    """Returns the LinearOperator of two functions. OperatorChecks tells whether they agree."""
    inputs, outputs = tuple(input_shape), tuple(output_shape)
    return _jvm.find("linop.Operators").of(
        inputs,
        outputs,
        lambda x, out: _apply(lambda values: forward(values.reshape(inputs)), x, out),
        lambda y, out: _apply(lambda values: adjoint(values.reshape(outputs)), y, out),
    )


def _apply(function: Function, given: Any, out: Any) -> None:
    # The solver reuses its arrays, and a function may change or keep the one that it gets.
    result = _arrays.as_complex(function(_arrays.from_java(given).copy(order="F")))
    expected = tuple(int(size) for size in out.shape().sizes())
    if np.squeeze(result).shape != tuple(size for size in expected if size > 1):
        raise ValueError(f"the function returned shape {result.shape}, but must return {out.shape()}")
    with _arrays.lend(result.reshape(expected)) as values:
        out.copyFrom(values)
