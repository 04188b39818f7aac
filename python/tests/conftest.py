import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).absolute().parents[2]


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def shared():
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip(f"the public test data is not in {folder}")
    return folder


@pytest.fixture
def executable():
    return Path(os.environ["BARTJ_CACHE"], "peers/stock/bart")


@pytest.fixture
def noise():
    random = np.random.default_rng(1)
    return lambda *shape: (random.normal(size=shape) + 1j * random.normal(size=shape)).astype(np.complex64)


@pytest.fixture
def python(tmp_path):
    """Runs a program in an interpreter of its own, and returns what it printed."""

    def run(program, **variables):
        done = subprocess.run(
            [sys.executable, "-c", textwrap.dedent(program)],
            cwd=tmp_path,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            timeout=90,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
