"""Starts Java once, and leaves the rest of the process as it was."""

import contextlib
import ctypes
import functools
import gc
import locale
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

import jpype
import jpype.config

from bartj._home import HOME

_OPTIONS = (
    "--enable-native-access=ALL-UNNAMED",
    "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    f"-XX:VMOptionsFile={HOME / 'lib/warm-up.options'}",
    # Java puts its guard pages this far down the stack of the thread that starts it.
    "-Xss8m",
    "-Djava.awt.headless=true",
    "-Djava.util.logging.SimpleFormatter.format=%5$s%n",
)
# Larger than glibc's struct sigaction.
_SIGACTION_BYTES = 256

_lock = threading.RLock()
_owner: int | None = None
_on_start: list[Callable[[], None]] = []


def on_start(action: Callable[[], None]) -> Callable[[], None]:
    """Has an action run as soon as Java does."""
    _on_start.append(action)
    return action


def is_usable() -> bool:
    return _owner == os.getpid() and bool(jpype.isJVMStarted())


def require() -> None:
    """Starts Java unless it runs. A forked child has none of its threads, and would hang."""
    if _owner is None:
        with _lock:
            if _owner is None:
                _start()
    if _owner != os.getpid():
        raise RuntimeError(
            "bartj cannot be used in a process that was forked after its first call; start processes "
            "with multiprocessing.get_context('spawn'), or fork before the first call"
        )


def find(name: str) -> Any:
    """A class of the library, by its name below io.github.bartj."""
    require()
    return _load("io.github.bartj." + name)


_load = functools.cache(jpype.JClass)


def _start() -> None:
    global _owner
    if jpype.isJVMStarted():
        raise RuntimeError("another package has started Java in this process; call bartj before it")
    with _keeping_signals_and_locale():
        jpype.startJVM(
            *_OPTIONS,
            f"-Dbartj.prefix={sys.prefix}",
            *os.environ.get("BARTJ_JAVA_OPTIONS", "").split(),
            jvmpath=str(HOME / "jvm/lib/server/libjvm.so"),
            classpath=sorted(str(jar) for jar in (HOME / "lib").glob("*.jar")),
            convertStrings=True,
        )
    os.register_at_fork(after_in_child=_leave_java)
    _owner = os.getpid()
    for action in _on_start:
        action()


def _leave_java() -> None:
    """JPype would wait for Java's threads at a forked child's exit, and in its garbage collections."""
    jpype.config.onexit = False
    gc.callbacks[:] = [hook for hook in gc.callbacks if getattr(hook, "__module__", None) != "_jpype"]


@contextlib.contextmanager
def _keeping_signals_and_locale() -> Iterator[None]:
    """Java takes both over as it starts. Python's own signal() works on the main thread only."""
    sigaction = ctypes.CDLL(None).sigaction
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
    handlers = {number: ctypes.create_string_buffer(_SIGACTION_BYTES) for number in numbers}
    for number, handler in handlers.items():
        sigaction(number, None, handler)
    conventions = locale.setlocale(locale.LC_ALL)
    try:
        yield
    finally:
        locale.setlocale(locale.LC_ALL, conventions)
        for number, handler in handlers.items():
            sigaction(number, handler, None)
