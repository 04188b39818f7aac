"""What surrounds a call into Java: Ctrl-C, and failures."""

import contextlib
import functools
import os
import signal
import threading
from collections.abc import Iterator
from typing import Any

import jpype

from bartj import _arrays, _jvm

# The methods of the Java API that can run for long.
_LENGTHY = {
    "mri.Espirit": "run",
    "mri.Fbp": "run",
    "mri.Grappa": "run",
    "mri.ModelRecon": "run",
    "mri.Nlinv": "run",
    "mri.Pics": "run",
    "mri.Sake": "run",
    "quant.VoxelFit": "run",
    "raw.Recon": "run",
    "solve.Solver": "solve",
}


class BartError(RuntimeError):
    """A command or a reconstruction failed, or was refused. Its inputs are unchanged."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status
        """The exit status that the program would give."""


class _Interrupter:
    """Python hears of Ctrl-C only between its own steps, so during a call Java takes the signal."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._signals = jpype.JClass("sun.misc.Signal")
        self._threads = jpype.JClass("java.lang.Thread")
        self._handler = jpype.JProxy("sun.misc.SignalHandler", dict={"handle": self._handle})
        self._heard = False
        self.caller: Any = None

    def arm(self) -> None:
        self._heard = False
        self.caller = self._threads.currentThread()
        self._signals.handle(self._signals("INT"), self._handler)

    def disarm(self) -> bool:
        """Returns whether the signal came."""
        with self._lock:
            self.caller = None
        self._threads.interrupted()
        return self._heard

    def _handle(self, _: Any) -> None:
        with self._lock:
            if self.caller is None:
                os.kill(os.getpid(), signal.SIGINT)
            else:
                self._heard = True
                self.caller.interrupt()


_interrupter = functools.cache(_Interrupter)


@contextlib.contextmanager
def interruptible() -> Iterator[None]:
    """Lets Ctrl-C cancel the calls into Java that the block makes, and raise KeyboardInterrupt."""
    _jvm.require()
    handler = signal.getsignal(signal.SIGINT)
    interrupter = _interrupter()
    on_main_thread = threading.current_thread() is threading.main_thread()
    if not on_main_thread or not callable(handler) or interrupter.caller is not None:
        yield
        return
    try:
        interrupter.arm()
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if interrupter.disarm():
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise KeyboardInterrupt from None


@contextlib.contextmanager
def call() -> Iterator[None]:
    """An interruptible call whose failures are Python's own exceptions."""
    try:
        with interruptible():
            yield
    except jpype.JException as failure:
        translated = _translate(failure)
        if translated is None:
            raise
        raise translated from None
    finally:
        _arrays.end_loans()


def _translate(failure: Any) -> Exception | None:
    """A defect stays Java's exception, with its stack."""
    message = _jvm.find("cli.support.Failures").describe(failure).orElse(None)
    if message is None:
        return None
    if isinstance(
        failure, (jpype.JClass("java.lang.OutOfMemoryError"), _jvm.find("memory.MemoryLimitException"))
    ):
        return MemoryError(message)
    return BartError(message, failure.status() if isinstance(failure, _jvm.find("bart.BartException")) else 1)


def _make_interruptible(name: str, method: str) -> None:
    def wrap(java_class: Any) -> None:
        """JPype calls it for each subclass too, which may only inherit the method."""
        plain = vars(java_class).get(method)
        if plain is None:
            return

        def run(self: Any, *arguments: Any) -> Any:
            with interruptible():
                return plain.__get__(self)(*arguments)

        run.__name__ = method
        java_class._customize(method, run)

    jpype.JImplementationFor("io.github.bartj." + name)(type("Interruptible", (), {"__jclass_init__": wrap}))


for _name, _method in _LENGTHY.items():
    _make_interruptible(_name, _method)
