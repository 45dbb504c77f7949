import os
import subprocess
import sys
from pathlib import Path

import cryptography

KEYS = {
    "sect283k1": "ecparam -name sect283k1 -genkey",
    "prime256v1": "ecparam -name prime256v1 -genkey",
    "ed25519": "genpkey -algorithm ed25519",
}
FORMS = {
    "sec1": "pkey -traditional",
    "pkcs8": "pkey",
    "der": "pkey -outform DER",
    "locked": "pkcs8 -topk8 -passout pass:right",
    "locked-der": "pkcs8 -topk8 -passout pass:right -outform DER",
    "locked-sec1": "pkey -traditional -aes128 -passout pass:right",
    "public": "pkey -pubout",
    "public-der": "pkey -pubout -outform DER",
}


def make_files(openssl):
    for name, command in KEYS.items():
        key = openssl(command)
        Path(f"{name}.key").write_bytes(key)
        for form, command in FORMS.items():
            if name != "ed25519" or "sec1" not in form:
                Path(f"{name}-{form}.key").write_bytes(openssl(command, key))
    Path("never-supported.key").write_bytes(openssl("ecparam -name sect239k1 -genkey"))
    other = openssl(KEYS["sect283k1"])
    Path("other.key").write_bytes(other)
    for kind in ("pkcs8", "public"):
        both = Path(f"sect283k1-{kind}.key").read_bytes() + openssl(FORMS[kind], other) + other
        Path(f"several-{kind}.key").write_bytes(both)
    for name, hash in [("md5", "md5"), ("sm3", "sm3"), ("blake2b", "blake2b512")]:
        digest = openssl(f"dgst -{hash} -binary", b"m")
        openssl(f"pkeyutl -sign -inkey sect283k1.key -out {name}.sig", digest)
    for name in ("sect283k1", "other", "prime256v1"):
        openssl(f"req -x509 -key {name}.key -subj /CN=ca -out {name}.crt")
        signer = f"-CA {name}.crt -CAkey {name}.key"
        openssl(f"req -x509 -key other.key -subj /CN=leaf {signer} -out {name}-leaf.crt")


def test_one_script_gives_the_same_results(openssl, cryptography_45):
    def run(imports, path=""):
        command = [sys.executable, Path(__file__).with_name("pyca_script.py"), imports, "."]
        environment = os.environ | {"PYTHONPATH": path}
        return subprocess.check_output(command, env=environment, text=True).splitlines()

    assert int(cryptography.__version__.split(".")[0]) >= 47
    make_files(openssl)
    expected = run("cryptography", cryptography_45)
    assert expected[-1] == "done"
    for found in (run("bincurve"), run("bincurve", cryptography_45)):
        assert [pair for pair in zip(expected, found, strict=True) if pair[0] != pair[1]] == []
