import importlib
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import bartj
from bartj import bart


def nrmse(reference, found):
    return np.linalg.norm(found - reference) / np.linalg.norm(reference)


@pytest.fixture
def wrapper(executable, monkeypatch):
    """BART's own wrapper, on the executable."""
    monkeypatch.setenv("BART_TOOLBOX_PATH", str(executable.parent))
    monkeypatch.syspath_prepend(Path(os.environ["BARTJ_CACHE"], "bart-1.0.00/python"))
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    return importlib.import_module("bart").bart


def test_takes_the_calls_of_barts_wrapper(wrapper):
    def script(bart):
        path = bart(1, "scale 0.5", bart(1, "traj  -r -x64 -y41"))
        kspace = bart(1, "phantom -k -s4 -x32")
        maps, values = bart(2, "ecalib -m1", kspace)
        image = bart(1, "pics -S -l2 -r0.01 -i10", kspace, maps, p=np.tri(32))
        return bart(1, "phantom -k", t=path), maps, values, image

    for expected, found in zip(script(wrapper), script(bart), strict=True):
        assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
        assert nrmse(expected, found) < 1e-4


def test_runs_in_the_java_engine(python):
    python("""
        import numpy as np
        from bartj import bart
        from bartj.java import Memory
        ones = np.ones((16, 16, 1, 2), np.complex64)
        owners = {line.owner() for line in Memory.trace(lambda: bart(1, "pics -S", ones, ones)).allocations()}
        assert "Pics" in owners and "BART's heap" not in owners, owners
    """)


@pytest.mark.parametrize(
    "arrange",
    [
        np.ascontiguousarray,
        np.asfortranarray,
        lambda x: x[::-1, ::2],
        lambda x: x.astype(">c16"),
        lambda x: x.real,
        lambda x: (9 * x.real).astype(np.int16),
        lambda x: np.broadcast_to(x[:1], x.shape),
        lambda x: x.tolist(),
        lambda x: np.frombuffer(b"x" + x.tobytes(), np.complex64, offset=1).reshape(x.shape),
    ],
)
def test_any_layout_and_type_gives_numpys_transform(noise, arrange):
    given = arrange(noise(6, 10, 3))
    before = np.array(given)
    assert nrmse(np.fft.fft(before.astype(complex), axis=1), bart(1, "fft -n 2", given)) < 1e-6
    assert np.array_equal(given, before)


def test_shows_and_keeps_the_text(capsys):
    assert bart(0, "bitmask 0 2") is None
    assert (bart.stdout, bart.ERR, capsys.readouterr().out) == ("5\n", 0, "5\n")


def test_a_failure_has_barts_message_and_the_next_call_works(noise):
    with pytest.raises(bartj.BartError, match=r"(?i)invalid option|unrecognized"):
        bart(1, "fft --nonsense 3", noise(4))
    assert bart.ERR != 0
    with pytest.raises(bartj.BartError, match="size 16 in the maps"):
        bart(1, "pics", noise(32, 32, 1, 2), noise(16, 32, 1, 2))
    with pytest.raises(bartj.BartError, match="axis 1 has size 0"):
        bart(1, "fft 1", np.zeros((3, 0)))
    with pytest.raises(TypeError, match="must hold numbers"):
        bart(1, "fft 1", "kspace")
    assert bart(1, "scale 2", 3.0) == 6


def test_threads_get_the_serial_results(noise):
    arrays = [noise(24, 24, 1, 2) for _ in range(8)]

    def solve(kspace):
        return bart(1, "pics -S -i5", bart(1, "fft -u 3", kspace), arrays[0])

    with ThreadPoolExecutor(4) as pool:
        for found, kspace in zip(pool.map(solve, arrays), arrays, strict=True):
            assert nrmse(solve(kspace), found) < 1e-5


def test_recon_and_read_take_files_and_arrays(tmp_path, monkeypatch):
    kspace = bart(1, "phantom -k -s4 -x32")
    monkeypatch.chdir(tmp_path)
    bartj.write("näme with space.npy", kspace)
    assert np.array_equal(np.load("näme with space.npy"), kspace)
    assert np.array_equal(bartj.read("näme with space.npy"), kspace)
    expected = bart(1, "rss 8", bart(1, "fft -iu 3", kspace))
    assert nrmse(expected, bartj.recon("näme with space.npy")) < 1e-5
    assert nrmse(expected[8:24, 8:24], bartj.recon(kspace, method="direct", matrix=(16, 16))) < 1e-5
    with pytest.raises(bartj.BartError, match=r"absent\.npy: no such file"):
        bartj.read("absent.npy")
    with pytest.raises(TypeError, match="no option 'lamda'"):
        bartj.recon(kspace, lamda=1)
    with pytest.raises(ValueError, match="auto, direct, sense"):
        bartj.recon(kspace, method="magic")


def test_reconstructs_the_brain_and_a_scanners_file(shared):
    truth = bart(1, "rss 8", bart(1, "fft -iu 7", bartj.read(shared / "brain/full"))).real
    assert nrmse(truth, abs(bartj.recon(shared / "brain/und2x2"))) < 0.08
    assert bartj.read(shared / "twix/gre.dat").shape == (320, 160, 1, 2)
    assert bartj.recon(shared / "twix/gre.dat").shape == (160, 160)
