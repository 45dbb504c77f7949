//! RSA and the NIST prime curves, wherever a signature is. OpenSSL makes every file.

use bincurve_testkit::{program, read_bytes};

use super::expect;
use crate::common::Scratch;

/// A CA, its signer, responder and time-stamp server, a message, a list, an answer and a token.
/// `$key` makes a key, `$sign` has the options of a signature, and `$cms` those of a CMS one.
const PKI: &str = r#"
set -e
openssl genpkey $key -out ca.key 2>/dev/null
openssl genpkey $key -out emailProtection.key 2>/dev/null
openssl genpkey $key -out OCSPSigning.key 2>/dev/null
cp emailProtection.key timeStamping.key
openssl req -x509 -key ca.key -subj /CN=CA $sign -out ca.pem -addext basicConstraints=CA:TRUE
for usage in emailProtection OCSPSigning timeStamping; do
    openssl req -x509 -key $usage.key -subj /CN=$usage -CA ca.pem -CAkey ca.key $sign -out $usage.pem \
        -config /dev/null -addext extendedKeyUsage=critical,$usage 2>/dev/null
done
printf '[ca]\ndefault_ca=c\n[c]\ndatabase=index\ndefault_md=sha256\ndefault_crl_days=9\n' >config
printf '[tsa]\ndefault_tsa=t\n[t]\nserial=serial\nsigner_digest=sha256\ndefault_policy=1.2.3\ndigests=sha256\n' >>config
: >index
echo text >doc
authority="openssl ca -config config -cert ca.pem -keyfile ca.key"
$authority -valid emailProtection.pem 2>/dev/null
$authority -gencrl $(echo "$sign" | sed 's/-sha/-md sha/') 2>/dev/null | openssl crl -outform DER -out crl
openssl ocsp -issuer ca.pem -cert emailProtection.pem -index index -CA ca.pem -ndays 9 \
    -rsigner OCSPSigning.pem -rkey OCSPSigning.key -resp_no_certs -respout answer >/dev/null 2>&1 || test -s answer
openssl cms -sign -binary -nodetach -in doc -signer emailProtection.pem -inkey emailProtection.key $cms -outform DER -out message
openssl ts -query -data doc -cert -out query 2>/dev/null
openssl ts -reply -config config -queryfile query -signer timeStamping.pem -inkey timeStamping.key -token_out -out token 2>/dev/null
openssl x509 -in emailProtection.pem -outform DER -out certificate
"#;

fn made(key: &str, sign: &str, cms: &str) -> Option<Scratch> {
    let dir = program("openssl").map(|_| Scratch::new())?;
    dir.shell(&format!("key='{key}' sign='{sign}' cms='{cms}'{PKI}"))
        .ok();
    Some(dir)
}

#[test]
fn each_signature_holds_until_a_bit_of_it_changes() {
    let curve = |name| format!("-algorithm EC -pkeyopt ec_paramgen_curve:{name}");
    let rsa = |bits| format!("-algorithm RSA -pkeyopt rsa_keygen_bits:{bits}");
    for (key, sign, cms) in [
        (curve("P-256"), "-sha256", "-md sha512"),
        (curve("P-384"), "-sha384", "-md sha256"),
        (curve("P-521"), "-sha512", "-md sha224"),
        (rsa(2048), "-sha256", "-md sha384"),
        (
            rsa(2056),
            "-sha512 -sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:max",
            "-keyopt rsa_padding_mode:pss -keyopt rsa_pss_saltlen:20",
        ),
    ] {
        let Some(dir) = made(&key, sign, cms) else {
            return;
        };
        dir.ok("verify-cert crl --issuer ca.pem");
        dir.invalid("verify-cert crl --issuer OCSPSigning.pem", "invalid");
        for (file, line, spoilt) in [
            (
                "message",
                "verify-cms message --crl crl",
                "failed signature-invalid",
            ),
            (
                "crl",
                "verify-cms message --crl crl",
                "indeterminate revocation-data-unusable",
            ),
            (
                "answer",
                "verify-cms message --ocsp answer --certs OCSPSigning.pem",
                "indeterminate revocation-data-unusable",
            ),
            (
                "token",
                "verify-cms token --time-stamp --content doc",
                "failed signature-invalid",
            ),
            (
                "certificate",
                "verify-cert certificate --crl crl",
                "failed certificate-signature-invalid",
            ),
        ] {
            let (line, whole) = (format!("{line} --trust ca.pem"), dir.read(file));
            expect(&dir, &line, "passed");
            let mut altered = whole.clone();
            altered[whole.len() - 9] ^= 1;
            dir.write(file, altered);
            expect(&dir, &line, spoilt);
            dir.write(file, whole);
        }
    }
}

#[test]
fn a_short_rsa_key_is_weak_or_unsupported() {
    for (bits, expected, if_allowed) in [
        (2047, "indeterminate weak", "passed weak-allowed"),
        (
            768,
            "indeterminate unsupported",
            "indeterminate unsupported",
        ),
    ] {
        let key = format!("-algorithm RSA -pkeyopt rsa_keygen_bits:{bits}");
        let Some(dir) = made(&key, "-sha256", "") else {
            return;
        };
        let line = "verify-cms message --crl crl --trust ca.pem";
        expect(&dir, line, expected);
        expect(&dir, &format!("{line} --allow-weak"), if_allowed);
    }
}

#[test]
fn a_p256_signature_by_eu_dss_passes() {
    let dir = Scratch::new();
    for name in ["p256-b-cades.p7s", "p256-ca.pem", "p256-ca.crl"] {
        let Some(bytes) = read_bytes(&format!("containers/{name}")) else {
            return;
        };
        dir.write(name, bytes);
    }
    let line = "verify-cms p256-b-cades.p7s --trust p256-ca.pem --crl p256-ca.crl --at 2027-01-03";
    expect(&dir, line, "passed");
}
