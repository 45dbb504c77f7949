import pickle
import runpy
import threading
from pathlib import Path

import bincurve
import pytest
from bincurve import Curve, gls254
from bincurve.gls254 import ORDER, Element, PublicKey, Scalar, SecretKey

EXAMPLE = Path(__file__).parents[1] / "examples/set_intersection.py"
h = bytes.fromhex


def test_elements_match_the_vectors(vectors):
    file = vectors("groups/gls254.json")
    assert int(file["order_hex"], 16) == ORDER
    for case in file["multiples"]:
        k = int.from_bytes(h(case["scalar"]), "little")
        assert bytes(k * Element.generator()) == h(case["element"])
        assert (k - ORDER) * Element.generator() == Element.from_bytes(h(case["element"]))
    for case in file["mul"]:
        k, p = Scalar.from_bytes(h(case["scalar"])), Element.from_bytes(h(case["element"]))
        assert bytes(k * p) == bytes(p * k) == gls254.mul_many(k, bytes(p)) == h(case["product"])
    for case in file["add"]:
        a, b, total = (Element.from_bytes(h(case[name])) for name in ("a", "b", "sum"))
        assert a + b == total and total - b == a and (-a + a).is_identity
        assert gls254.sum_many(h(case["a"] + case["b"])) == h(case["sum"])
    for case in file["hash_to_curve"]:
        data, name = h(case["data"]), case["hash_name"]
        assert bytes(Element.hash(data, hash_name=name)) == h(case["element"])
        assert gls254.hash_many([data], name) == h(case["element"])
    for case in file["invalid"]:
        with pytest.raises(bincurve.Error):
            Element.from_bytes(h(case["element"]))


def test_keys_match_the_vectors(vectors):
    file = vectors("groups/gls254.json")
    for case in file["sign"]:
        key, data = SecretKey.from_bytes(h(case["secret_key"])), h(case["data"])
        signature = key.sign(data, hash_name=case["hash_name"], seed=h(case["seed"]))
        assert (signature, key.to_bytes()) == (h(case["signature"]), h(case["secret_key"]))
        assert key.public_key() == PublicKey.from_bytes(h(case["public_key"]))
        assert key.public_key().element == key * Element.generator()
        key.public_key().verify(signature, data, hash_name=case["hash_name"])
    for case in file["invalid_signatures"]:
        bad_key = case["reason"].startswith(("neutral key", "key does not"))
        with pytest.raises(bincurve.Error if bad_key else bincurve.InvalidSignature):
            key = PublicKey.from_bytes(h(case["public_key"]))
            key.verify(h(case["signature"]), h(case["data"]), case["hash_name"])
    for case in file["ecdh"]:
        key, peer = SecretKey.from_bytes(h(case["secret_key"])), h(case["peer"])
        if case["ok"]:
            assert key.derive(peer) == key.derive(PublicKey.from_bytes(peer)) == h(case["key"])
        else:
            with pytest.raises(bincurve.Error):
                key.derive(peer)


def test_scalars_are_integers_modulo_the_order():
    a, b = 3**400, -(5**90)
    x, y = Scalar(a), Scalar(b)
    found = [x + y, x - y, x * y, -x, 7 + x, 7 - x, 7 * x, x.invert()]
    expected = [a + b, a - b, a * b, -a, 7 + a, 7 - a, 7 * a, pow(a, -1, ORDER)]
    assert [int(k) for k in found] == [k % ORDER for k in expected]
    assert Scalar.reduce(a.to_bytes(80, "little")) == Scalar.from_bytes(x.to_bytes()) == x != y
    with pytest.raises(bincurve.Error, match="inverse"):
        Scalar(ORDER).invert()


@pytest.mark.parametrize("count", [0, 1, 17, 700])
def test_batches_match_single_operations(count):
    items, key = [b"%d" % i for i in range(count)], SecretKey.generate()
    elements = [Element.hash(item) for item in items]
    flat = gls254.hash_many(iter(items))
    assert flat == b"".join(map(bytes, elements))
    blinded = gls254.mul_many(key, memoryview(flat))
    assert blinded == b"".join(bytes(key * p) for p in elements)
    assert gls254.mul_many(Scalar(key).invert(), bytearray(blinded)) == flat
    assert gls254.sum_many(flat) == bytes(sum(elements, Element.identity()))
    scalars = [(-7) ** i for i in range(count)]
    total = sum((k * p for k, p in zip(scalars, elements, strict=True)), Element.identity())
    assert gls254.msm(map(Scalar, scalars), elements) == total
    assert gls254.msm_vartime(scalars, elements) == total


def test_a_bad_batch_names_its_fault():
    good = bytes(Element.generator())
    for batch in (gls254.sum_many, lambda elements: gls254.mul_many(5, elements)):
        with pytest.raises(bincurve.Error, match="item 500:"):
            batch(good * 500 + b"\xff" * 64)
        with pytest.raises(bincurve.Error, match="multiple of 32"):
            batch(good + b"\0")
    with pytest.raises(TypeError, match="item 1: expected bytes"):
        gls254.hash_many([b"bytes", "text"])
    with pytest.raises(bincurve.Error, match="differ in length"):
        gls254.msm([1, 2], [Element.generator()])


def test_a_batch_lets_other_threads_run():
    elements, turns = bytes(Element.generator()) * 20_000, 0
    worker = threading.Thread(target=gls254.mul_many, args=(5, elements))
    worker.start()
    while worker.is_alive():
        turns += 1
    assert turns > 100


def test_secrets_stay_hidden_and_the_rest_pickles():
    key = SecretKey.generate()
    for secret in (key, Scalar(key)):
        assert not any(character.isdigit() for character in repr(secret).replace("254", ""))
        with pytest.raises(TypeError):
            pickle.dumps(secret)
        with pytest.raises(TypeError):
            gls254.msm_vartime([secret], [Element.generator()])
    public = {key.public_key(), key.public_key().element}
    assert pickle.loads(pickle.dumps(public)) == public


def test_the_example_finds_the_intersection(capsys):
    example = runpy.run_path(str(EXAMPLE), run_name="__main__")
    assert capsys.readouterr().out == "200 items in common, such as user0@example.com\n"
    for ours, theirs in [([], [b"a"]), ([b"a"], []), ([b"a", b"", b"a", b"b"], [b"", b"a", b"c"])]:
        client, server = example["Client"](ours), example["Server"](theirs)
        assert client.intersection(*server.respond(client.request())) == set(ours) & set(theirs)


@pytest.mark.parametrize("group", ["xsk233", "xsb233"])
def test_xs233_matches_the_vectors(vectors, group):
    file = vectors(f"groups/{group}.json")
    curve = Curve(file["curve"])
    for case in file["multiples"] + file["valid"]:
        point = curve.point(h(case["sec1"]))
        assert point.to_bytes("xs233") == h(case["element"])
        assert curve.point_from_xs233(h(case["element"])) == point
    for case in file["invalid"]:
        with pytest.raises(bincurve.Error):
            curve.point_from_xs233(h(case["element"]))
    with pytest.raises(bincurve.UnsupportedError, match="K-233"):
        Curve("K-283").generator.to_bytes("xs233")
