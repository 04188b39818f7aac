"""BART's command lines, called as its own Python wrapper calls them."""

import contextlib
from typing import Any

import jpype
from numpy.typing import ArrayLike

from bartj import _arrays, _calls, _jvm


class _Bart:
    """
    bart(nargout, cmd, *arrays, **options) runs a command line and returns its nargout outputs.

    An option's array follows its flag: `t=trajectory` is `-t`, and `psf=array` is `--psf`. What the command
    prints is shown, and kept in `bart.stdout`. A failure raises BartError.
    """

    ERR = 0
    stdout = ""
    stderr = ""

    def __call__(self, nargout: int, cmd: str, /, *arrays: ArrayLike, **options: ArrayLike) -> Any:
        if not isinstance(nargout, int) or nargout < 0:
            raise TypeError("the first argument is the number of outputs, as in bart(1, 'fft 3', array)")
        words = cmd.split()
        for name in options:
            words += ["-" * min(len(name), 2) + name, "{}"]
        words += ["{}"] * len(arrays) + ["{out}"] * nargout
        try:
            outputs, text = _run(words, [*options.values(), *arrays])
        except _calls.BartError as failure:
            self.ERR, self.stdout, self.stderr = failure.status, "", str(failure)
            raise
        self.ERR, self.stdout, self.stderr = 0, text, ""
        print(text, end="")
        return None if nargout == 0 else outputs[0] if nargout == 1 else outputs


def _run(words: list[str], arrays: list[ArrayLike]) -> tuple[list[_arrays.Array], str]:
    with _calls.call(), contextlib.ExitStack() as open_arrays:
        # A command never changes its inputs, so read-only ones need no copy.
        inputs = [open_arrays.enter_context(_arrays.lend(_arrays.as_complex(array))) for array in arrays]
        line = jpype.JClass("java.util.ArrayList")(words)
        result = _jvm.find("interop.python.Attempts").run(_jvm.find("cli.Router").create(), line, *inputs)
        if isinstance(result, jpype.JException):
            raise result
        with result:
            return [_arrays.from_java(output) for output in result.outputs()], result.text()


bart = _Bart()
