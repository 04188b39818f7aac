"""What bartj must leave alone in the process that it shares."""

import re

import pytest


def test_ctrl_c_cancels_a_call_and_keeps_the_interpreter(python):
    python("""
        import os, signal, threading, time
        import bartj
        from bartj import bart
        from bartj.java import Pics, Priors

        # A shell starts its background jobs with this signal ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        kspace = bart(1, "phantom -k -s4 -x64")
        maps = bart(1, "ecalib -m1", kspace)
        for endless in (
            lambda: bart(1, "pics -l1 -r0.01 -i1000000000", kspace, maps),
            lambda: bart(1, "pocsense -i1000000000", kspace, maps),
            lambda: Pics.of(kspace, maps).prior(Priors.wavelet(0.01)).iterations(10**9).run(),
            lambda: time.sleep(1000),
        ):
            try:
                threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
                endless()
            except KeyboardInterrupt:
                assert bart(1, "pics -i2", kspace, maps).any()
            else:
                raise AssertionError("it was not cancelled")
    """)


def test_a_fork_gets_a_clear_error_or_a_java_of_its_own(python):
    printed = python("""
        import gc, os, sys, warnings
        from bartj import bart

        warnings.simplefilter("ignore")
        def in_child():
            if os.fork() == 0:
                try:
                    print(bart(1, "scale 2", 1).real[0])
                except RuntimeError as refusal:
                    print(refusal, kept.real[0])
                gc.collect()
                sys.exit()
            assert os.wait()[1] == 0

        in_child()
        kept = bart(1, "scale 3", 1)
        in_child()
    """)
    assert re.fullmatch(r"2.0\nbartj cannot be used in a process that was forked.*'spawn'.* 3.0\n", printed)


def test_keeps_pythons_signal_handlers_and_its_stack(python):
    python("""
        import json, signal, sys
        from bartj import bart

        heard = []
        signal.signal(signal.SIGTERM, lambda *_: heard.append(1))
        bart(0, "version")
        signal.raise_signal(signal.SIGTERM)
        assert heard
        sys.setrecursionlimit(100_000)
        json.loads("[" * 5000 + "]" * 5000)
    """)


@pytest.mark.parametrize("order", ["import torch; start()", "start(); import torch"])
def test_works_beside_pytorch_and_leaves_its_threads(python, order):
    python(
        f"""
        import numpy as np
        import bartj
        from bartj import bart

        def start():
            bart(1, "ecalib -m1", bart(1, "phantom -k -s4 -x32"))

        {order}
        torch.set_num_threads(1)
        kspace = bart(1, "phantom -k -s8 -x128")
        net = torch.nn.Conv2d(1, 1, 1, bias=False, dtype=torch.complex64)
        torch.nn.init.ones_(net.weight)
        image = bartj.recon(kspace, prior=bartj.denoiser(lambda x: net(torch.from_numpy(x)[None])))
        assert np.allclose(image, bartj.recon(kspace, prior=bartj.denoiser(lambda x: x)), atol=1e-2)

        matrix = kspace[:, :, 0, 0]
        values = bart(3, "svd", matrix)[1].real
        assert np.allclose(values, torch.linalg.svdvals(torch.from_numpy(matrix)), atol=1e-5 * values[0])
        report = bartj.backends()
        assert (torch.get_num_threads(), report["threads"]) == (1, 3)
        serving = {{one["role"] for one in report["libraries"] if one["state"] == "loaded" and one["path"]}}
        assert serving >= {{"blas", "openmp"}}, report
        """,
        BARTJ_NUM_THREADS="3",
    )


def test_ten_thousand_calls_leave_memory_flat(python):
    python(
        """
        import gc, os, sys
        import numpy as np
        import bartj
        from bartj import bart
        from bartj.java import Memory

        def resident_after(calls):
            for call in range(calls):
                x = np.ones((64, 64, 1, 2), np.complex64)
                try:
                    bart(1, "pics -w1 -i1" if call % 10 < 3 else "saxpy 2", x, x if call % 10 else x[:9])
                except bartj.BartError:
                    assert call % 10 == 0
            with open("/proc/self/statm") as sizes:
                return int(sizes.read().split()[1]) * os.sysconf("SC_PAGESIZE")

        resident_after(1000)
        gc.collect()
        blocks = sys.getallocatedblocks()
        sizes = [resident_after(10000)]
        gc.collect()
        assert sys.getallocatedblocks() - blocks < 1000 and Memory.liveBytes() == 0
        # The compiler's memory comes in bursts, and a leak would show in every stretch between them.
        while len(sizes) < 2 or abs(sizes[-1] - sizes[-2]) > 1000 * 100:
            assert len(sizes) < 50, np.diff(sizes)
            sizes.append(resident_after(1000))
        """,
        BARTJ_JAVA_OPTIONS="-Xms64m -Xmx64m -XX:+AlwaysPreTouch",
    )
