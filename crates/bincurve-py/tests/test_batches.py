import multiprocessing
import sys
import threading

import bincurve
import pytest
from bincurve import SecretKey, gls254

KEYS = [SecretKey.generate(c) for c in ("K-233", "K-233", "B-163", "dstu4145-m257-pb")]


def claims(count):
    """Keys, signatures and messages, and which of them are right."""
    rows = []
    for i in range(count):
        key, message = KEYS[i % len(KEYS)], b"%d" % i
        signature = key.sign(message + b"!" * (i % 5 == 1))[: -1 if i % 7 == 3 else None]
        rows.append((key.public_key(), signature, message, i % 5 != 1 and i % 7 != 3))
    return [[row[column] for row in rows] for column in range(4)]


@pytest.mark.parametrize("count", [0, 1, 40, 600])
def test_verify_many(count):
    keys, signatures, messages, expected = claims(count)
    assert bincurve.verify_many(keys, iter(signatures), map(bytearray, messages)) == expected


def test_verify_many_takes_the_options_of_verify():
    how = {"hash": "sha512", "prehashed": True, "format": "raw"}
    signatures = [key.sign(bytes(64), **how) for key in KEYS]
    keys = [key.public_key() for key in KEYS]
    assert bincurve.verify_many(keys, signatures, [bytes(64)] * 4, **how) == [True] * 4
    with pytest.raises(bincurve.Error, match="item 3: the digest has 0 bytes"):
        bincurve.verify_many(keys, signatures, [bytes(64)] * 3 + [b""], **how)
    with pytest.raises(bincurve.Error, match="4 keys, 4 signatures, 1 messages"):
        bincurve.verify_many(keys, signatures, [b""])
    with pytest.raises(TypeError, match="item 0"):
        bincurve.verify_many(KEYS, signatures, signatures)


@pytest.mark.parametrize("cofactor", [False, True])
def test_derive_many(cofactor):
    keys = [KEYS[i % 3] for i in range(300)]
    peers = [SecretKey.generate(key.curve).public_key() for key in keys]
    expected = [key.derive(peer, cofactor=cofactor) for key, peer in zip(keys, peers, strict=True)]
    assert bincurve.derive_many(keys, peers, cofactor=cofactor) == expected
    with pytest.raises(bincurve.Error, match="item 1: the curves differ"):
        bincurve.derive_many(keys[:2], peers[1:3])


@pytest.mark.parametrize("count", [0, 1, 40, 600])
def test_generate_many_and_sign_many(count):
    keys = SecretKey.generate_many("K-233", count)
    assert len({key.public_key() for key in keys}) == count
    messages = [b"%d" % i for i in range(count)]
    expected = [key.sign(message) for key, message in zip(keys, messages, strict=True)]
    assert bincurve.sign_many(keys, iter(messages)) == expected
    how = {"hash": "sha512", "format": "raw"}
    assert bincurve.sign_many(KEYS[0], messages, **how) == [
        KEYS[0].sign(m, **how) for m in messages
    ]

    keys = SecretKey.generate_many("dstu4145-m257-pb", count)
    signatures = bincurve.sign_many(keys, messages, byte_order="big")
    for key, signature, message in zip(keys, signatures, messages, strict=True):
        assert key.scheme == "dstu4145"
        key.public_key().verify(signature, message, byte_order="big")


def test_sign_many_and_generate_many_name_their_faults():
    with pytest.raises(bincurve.Error, match="item 1: the digest has 0 bytes"):
        bincurve.sign_many(KEYS[0], [bytes(32), b""], prehashed=True)
    with pytest.raises(bincurve.Error, match="4 keys, 1 messages"):
        bincurve.sign_many(KEYS, [b""])
    with pytest.raises(bincurve.Error, match="byte_order is for DSTU"):
        bincurve.sign_many(KEYS[0], [b""], byte_order="big")
    with pytest.raises(TypeError, match="a list"):
        bincurve.sign_many(KEYS[0], b"one message")
    for count in (-1, 10**12):
        with pytest.raises(bincurve.Error, match="count must be from 0 to"):
            SecretKey.generate_many("K-233", count)
    with pytest.raises(bincurve.Error, match="odd degree"):
        SecretKey.generate_many("c2pnb176v1", 2, "dstu4145")


@pytest.mark.parametrize("count", [0, 3, 300])
def test_batches_of_gls254_keys(count):
    keys, messages = gls254.SecretKey.generate_many(count), [b"%d" % i for i in range(count)]
    peers = [key.public_key() for key in keys]
    signatures = gls254.sign_many(keys, messages)
    assert signatures == [key.sign(m) for key, m in zip(keys, messages, strict=True)]
    cut = [signature[: 47 + (i != 1)] for i, signature in enumerate(signatures)]
    assert gls254.verify_many(peers, cut, messages) == [i != 1 for i in range(count)]
    assert not any(gls254.verify_many(peers, signatures, messages, "sha256"))
    expected = [key.derive(peer) for key, peer in zip(keys, peers[::-1], strict=True)]
    assert gls254.derive_many(keys, map(bytes, peers[::-1])) == expected


def test_a_batch_releases_the_gil():
    *batch, _ = claims(600)
    go, progress = threading.Event(), []
    thread = threading.Thread(target=lambda: progress.append(go.wait()))
    interval = sys.getswitchinterval()
    # The interpreter now never takes the GIL from this thread, so only a batch can give it up.
    sys.setswitchinterval(1e4)
    try:
        thread.start()
        go.set()
        assert any(bincurve.verify_many(*batch) and progress for _ in range(1000))
    finally:
        sys.setswitchinterval(interval)
        thread.join()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_batches_run_in_child_processes_after_one_here(method):
    *batch, expected = claims(600)
    assert bincurve.verify_many(*batch) == expected
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(bincurve.verify_many, batch).get(timeout=300) == expected
        with pytest.raises(bincurve.Error, match="did you mean"):
            pool.apply(bincurve.Curve, ["sect283k2"])
