import pickle

import bincurve
import pytest
from bincurve import Certificate, Curve, InvalidSignature, PublicKey, SecretKey, zigbee

h = bytes.fromhex


def test_real_dstu_certificates(vectors):
    for case in vectors("dstu4145/certs.json"):
        certificate = Certificate.load(vectors("dstu4145/" + case["file"]))
        certificate.verify_signature(Certificate.load(vectors("dstu4145/" + case["issuer"])))
        key = PublicKey.load(certificate.to_der())
        assert (key.scheme, key.x, key.y) == ("dstu4145", int(case["qx"], 16), int(case["qy"], 16))
        assert key.to_bytes() == h(case["public_key_bytes"])
        assert key == PublicKey.load(case["public_key_bytes"], curve=case["curve"])
        issuer = PublicKey.load(vectors("dstu4145/" + case["issuer"]))
        raw = b"".join(int(case[k], 16).to_bytes(len(issuer.to_bytes()), "little") for k in "rs")
        issuer.verify(raw, h(case["tbs_digest_bytes"]), prehashed=True, format="raw")


@pytest.mark.parametrize("byte_order", ["little", "big"])
def test_dstu_keys_and_signatures(byte_order):
    key = SecretKey.generate("dstu4145-m257-pb")
    public = PublicKey.load(key.public_key().to_pem(byte_order=byte_order))
    assert public.to_point() == -key.to_int() * key.curve.generator
    assert SecretKey.load(key.to_pem(byte_order=byte_order)).public_key() == public
    assert SecretKey.load(key.to_bytes().hex(), curve=key.curve).public_key() == public
    signature = key.sign(b"m", byte_order=byte_order)
    public.verify(signature, b"m", "gost34311", byte_order=byte_order)
    with pytest.raises(InvalidSignature):
        public.verify(signature, b"n", byte_order=byte_order)
    with pytest.raises(bincurve.Error, match="signatures alone"):
        key.derive(public)


def test_cms(vectors):
    attached = vectors("dstu4145/cms/message.p7")
    detached = vectors("dstu4145/cms/message_detached.p7")
    report = bincurve.check_signatures(attached)
    assert (report.verdict, report.content, bool(report.signers[0])) == (None, b"123", True)
    assert report.signers[0].certificate.public_key().scheme == "dstu4145"
    assert bincurve.check_signatures(detached, b"123").content == b"123"
    for message, content in [(attached, b"124"), (detached, b"124"), (detached, None)]:
        report = bincurve.check_signatures(message, content)
        assert not report and not report.signers[0] and report.content is None


def test_mqv(vectors):
    for case in vectors("ecmqv.json"):
        key, ephemeral = (SecretKey.load(case[k], curve=case["curve"]) for k in ("dsU", "deU"))
        peers = (PublicKey.load(case[k], curve=case["curve"]) for k in ("QsV", "QeV"))
        assert key.derive_mqv(ephemeral, *peers) == h(case["Z"])


def test_zigbee_vectors(vectors):
    devices = {}
    for case in vectors("ecqv-zigbee.json"):
        certificate = zigbee.Certificate(h(case["certificate"]))
        ca = PublicKey.from_bytes(certificate.curve, h(case["ca_public_key"]))
        assert certificate.extract(ca).to_bytes("compressed") == h(case["public_key"])
        assert bincurve.digest(bytes(certificate), "aes-mmo") == h(case["e"])
        key = SecretKey.from_bytes(ca.curve, h(case["private_key"]))
        devices[ca.curve.name, certificate.subject.hex()] = (ca, certificate, key)
    scalars = {case[f"Qe{s}"]: case[f"de{s}"] for case in vectors("ecmqv.json") for s in "UV"}
    for case in vectors("zigbee-cbke.json")["cbke"]:
        curve = Curve(case["curve"])
        for role, us, them in [("initiator", "U", "V"), ("responder", "V", "U")]:
            agreement = zigbee.Device(*devices[curve.name, case["id" + us]]).establish(
                role,
                SecretKey.from_int(curve, int(scalars[case["Qe" + us]], 16) % curve.order),
                devices[curve.name, case["id" + them]][1],
                PublicKey.from_bytes(curve, h(case["Qe" + them])),
            )
            assert agreement.tag == h(case["MAC" + us])
            assert agreement.confirm(h(case["MAC" + them])) == h(case["KeyData"])
            with pytest.raises(InvalidSignature):
                agreement.confirm(agreement.tag)


@pytest.mark.parametrize(
    ("curve", "own", "foreign"),
    [
        ("K-163", {"attributes": b"0123456789"}, {"valid_for": 1}),
        (
            "K-283",
            {"serial": b"01234567", "valid_from": 5, "valid_for": 6, "key_usage": 0x88},
            {"attributes": bytes(10)},
        ),
    ],
)
def test_issuing_zigbee_certificates(curve, own, foreign):
    ca, request = SecretKey.generate(curve), SecretKey.generate(curve)
    fields = {"subject": b"subject0", "issuer": b"issuer00"} | own
    certificate, contribution = zigbee.Certificate.issue(ca, request.public_key(), **fields)
    assert certificate.fields() == fields
    assert pickle.loads(pickle.dumps(certificate)) in {certificate}
    key = certificate.receive(ca.public_key(), request, contribution)
    assert key.public_key() == certificate.extract(ca.public_key())
    for change in (foreign, {"subject": b"short"}):
        with pytest.raises(bincurve.Error):
            zigbee.Certificate.issue(ca, request.public_key(), **fields | change)


def test_ecqv_in_another_layout():
    ca, request = SecretKey.generate("B-233"), SecretKey.generate("B-233")
    layout = bincurve.EcqvLayout(point_offset=4, hash="sha224")
    certificate, contribution = layout.issue(ca, request.public_key(), b"name" + bytes(31))
    key = layout.receive(ca.public_key(), certificate, request, contribution)
    e = int.from_bytes(bincurve.digest(certificate, "sha224"), "big")
    expected = e * ca.curve.point(certificate[4:]) + ca.public_key().to_point()
    assert key.public_key() == layout.extract(ca.public_key(), certificate)
    assert key.public_key().to_point() == expected
    with pytest.raises(bincurve.Error):
        layout.receive(ca.public_key(), b"Name" + certificate[4:], request, contribution)
