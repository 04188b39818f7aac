import gc
import weakref

import numpy as np
import pytest

import bartj
from bartj import bart
from bartj.java import ArrayMath, Axis, ComplexArray, Memory, OperatorChecks, Pics, Priors


@pytest.mark.parametrize("arrange", [np.ascontiguousarray, np.asfortranarray, lambda x: x[::-1, 1::2]])
def test_both_sides_see_the_same_memory(noise, arrange):
    mine = arrange(noise(5, 6))
    with bartj.to_java(mine) as theirs:
        assert theirs.get(3, 1).real() == mine[3, 1].real
        theirs.slice(Axis.READ, 2).fill(7, 1)
        assert (mine[2] == 7 + 1j).all()
        back = np.asarray(theirs)
    assert np.shares_memory(back, mine)
    assert np.array_equal(back, mine)


def test_java_cannot_write_to_a_read_only_array(noise):
    mine = noise(4)
    mine.flags.writeable = False
    bartj.to_java(mine).fill(0, 0).close()
    assert mine.all()


def test_numpys_memory_stays_until_java_lets_go():
    mine = np.full(1 << 20, 2, np.complex64)
    alive = weakref.ref(mine)
    theirs = bartj.to_java(mine)
    del mine
    gc.collect()
    assert ArrayMath.norm(theirs) == 2048
    theirs.close()
    bart(0, "version")
    assert alive() is None


def test_javas_memory_stays_until_numpy_lets_go():
    with ComplexArray.ones((1024, 1024)) as theirs:
        part = bartj.from_java(theirs)[5:]
    ComplexArray.zeros(1024, 1024).close()
    assert (part == 1).all()
    held = Memory.liveBytes()
    del part
    assert held - Memory.liveBytes() >= 8 << 20


def test_a_function_is_a_denoiser():
    kspace = bart(1, "phantom -k -s4 -x32")
    maps = bart(1, "ecalib -m1", kspace)

    def solve(prior):
        return np.asarray(Pics.of(kspace, maps).prior(prior).iterations(5).run())

    own = bartj.denoiser(lambda x: x.real.clip(0) + 1j * x.imag.clip(0))
    assert np.array_equal(solve(own), solve(Priors.nonNegative()))
    with pytest.raises(ValueError, match=r"returned shape \(32, 3\)"):
        solve(bartj.denoiser(lambda x: x[:, :3]))
    with pytest.raises(ZeroDivisionError):
        bartj.recon(kspace, prior=bartj.denoiser(lambda _: 1 / 0))


def test_two_functions_are_an_operator(noise):
    matrix, x = noise(7, 5), noise(5, 1)
    with bartj.operator((5, 1), (7, 1), lambda x: matrix @ x, lambda y: matrix.conj().T @ y) as product:
        assert OperatorChecks.of(product).adjoint() < 1e-6
        assert np.allclose(product.apply(x), (matrix @ x)[:, 0], atol=1e-5)
