"""Batches under threads that cannot start, endless iterables and Ctrl-C."""

import itertools
import os
import subprocess
import sys

import bincurve
import pytest
from bincurve import pyca

PRELUDE = """
import os, signal, time, bincurve
key = bincurve.SecretKey.generate("K-283")
public, signature = key.public_key(), key.sign(b"")
curve = key.curve
def verify(n): return bincurve.verify_many([public] * n, [signature] * n, [b""] * n)
def derive(n): return bincurve.derive_many([key] * n, [public] * n)
def msm(n): return curve.msm_vartime([curve.order // 3] * n, [curve.generator] * n)
"""
linux = pytest.mark.skipif(sys.platform != "linux", reason="threads are counted in /proc")


def run(script, **variables):
    command = [sys.executable, "-c", PRELUDE + script]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


@linux
def test_a_short_batch_starts_no_thread():
    script = "verify(2), derive(2), msm(2), verify(256); print(len(os.listdir('/proc/self/task')))"
    assert run(script) == ["1"]


@linux
def test_a_batch_runs_where_no_thread_can_start():
    script = """
print(verify(600) == [True] * 600, derive(600) == [key.derive(public)] * 600)
print(msm(600) == curve.order // 3 * 600 * curve.generator, len(os.listdir('/proc/self/task')))
"""
    # No system has room for such a stack.
    assert run(script, RUST_MIN_STACK=str(1 << 60)) == ["True", "True", "True", "1"]


@linux
@pytest.mark.parametrize("batch", ["verify", "derive"])
def test_a_signal_stops_a_long_batch(batch):
    """A batch is stopped a fifth of the way, however fast the build. Times are of the CPU, so a
    busy machine changes nothing."""
    script = f"""
def spent(count):
    start = time.process_time()
    try:
        {batch}(count)
    except KeyboardInterrupt:
        print("stopped")
    return time.process_time() - start
count = 1000
while (whole := spent(count)) < 0.3:
    count *= 2
signal.signal(signal.SIGPROF, signal.default_int_handler)
signal.setitimer(signal.ITIMER_PROF, 4 * whole)
print(spent(20 * count) < 4 * whole + 1)
"""
    assert run(script, RAYON_NUM_THREADS="1") == ["stopped", "True"]


def test_an_endless_iterable_raises():
    key = bincurve.SecretKey.generate("K-283")
    keys = itertools.repeat(key.public_key())
    with pytest.raises(bincurve.Error, match="more than 1 keys, 1 signatures, 1 messages"):
        bincurve.verify_many(keys, [key.sign(b"")], iter([b""]))
    with pytest.raises(bincurve.Error, match="over the limit"):
        bincurve.derive_many(itertools.repeat(key), keys)


def test_pyca_lists_what_it_passes_through():
    assert {"SECP256R1", "SECT283K1", "Encoding"} <= set(dir(pyca))
    assert all(hasattr(pyca, name) for name in dir(pyca) if name.startswith("SEC"))
