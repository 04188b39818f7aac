"""Prints a warm call's median seconds. Usage: python_call.py SECONDS WORDS..., with <name> for a file."""

import contextlib
import io
import statistics
import sys
import time

import numpy as np

import bartj

ARRAY_OPTIONS = ("-t", "-B")


def main() -> None:
    budget = float(sys.argv[1])
    words: list[str] = []
    arrays, options = [], {}
    for word in sys.argv[2:-1]:
        if not word.startswith("<"):
            words.append(word)
            continue
        # NumPy's own memory, in the order that BART's readcfl gives.
        array = np.array(bartj.read(word[1:-1]), order="F")
        if words[-1] in ARRAY_OPTIONS:
            options[words.pop()[1:]] = array
        else:
            arrays.append(array)

    def time_calls(seconds: float) -> list[float]:
        times: list[float] = []
        while sum(times) < seconds:
            start = time.perf_counter()
            bartj.bart(1, " ".join(words), *arrays, **options)
            times.append(time.perf_counter() - start)
        return times

    with contextlib.redirect_stdout(io.StringIO()):
        time_calls(budget)
        median = statistics.median(time_calls(budget / 2))
    print(median)


main()
