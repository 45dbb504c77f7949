//! What the checks share. SECURITY.md says what each one shows, and how to run it.

use bincurve::{Curve, Random, Result, SecretKey, zigbee};
use bincurve_testkit::SeededRng;

/// A repeatable generator that bincurve accepts.
pub struct Seeded(pub SeededRng);

impl Seeded {
    /// Starts the sequence that belongs to `seed`.
    pub fn new(seed: u64) -> Self {
        Self(SeededRng::new(seed))
    }

    /// The next key.
    pub fn key(&mut self, curve: &Curve) -> SecretKey {
        SecretKey::generate_with(curve, self).expect("the back end is usable")
    }
}

impl Random for Seeded {
    fn fill(&mut self, out: &mut [u8]) -> Result<()> {
        self.0.fill(out);
        Ok(())
    }
}

/// The DER element with this tag whose content is `parts`, joined.
pub fn der(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    let [high, low] = u16::try_from(content.len())
        .expect("it is short")
        .to_be_bytes();
    let header: &[u8] = match content.len() {
        0..0x80 => &[tag, low],
        0x80..0x100 => &[tag, 0x81, low],
        _ => &[tag, 0x82, high, low],
    };
    [header, &content].concat()
}

/// The ways of encrypting a key that bincurve reads, as arguments of `openssl`, with the cheapest
/// password hash. The key comes on standard input, and [`PASSWORD`] opens the result.
pub fn encryptions() -> impl Iterator<Item = String> {
    [
        "pkcs8 -topk8 -iter 2 -v2 aes-128-cbc -v2prf hmacWithSHA1",
        "pkcs8 -topk8 -iter 2 -v2 aes-192-cbc -v2prf hmacWithSHA512",
        "pkcs8 -topk8 -iter 2 -v2 aes-256-cbc",
        "pkcs8 -topk8 -iter 2 -v2 des3",
        "pkcs8 -topk8 -iter 2 -v1 PBE-SHA1-3DES",
        "pkcs8 -topk8 -scrypt -scrypt_N 2 -scrypt_r 1 -scrypt_p 1",
        "ec -aes128",
        "ec -des3",
    ]
    .into_iter()
    .map(|arguments| format!("{arguments} -passout pass:{PASSWORD}"))
}

/// The password of every encrypted file here.
pub const PASSWORD: &str = "password";

/// Runs the `openssl` program with these arguments, which spaces separate.
pub fn openssl(arguments: &str, input: &[u8]) -> Vec<u8> {
    let program = bincurve_testkit::program("openssl").expect("openssl is installed");
    program.run(&arguments.split(' ').collect::<Vec<_>>(), input)
}

/// The curve of each Zigbee suite, and the fields of a certificate that allows key agreement.
pub fn zigbee_suites() -> [(Curve, zigbee::Fields); 2] {
    let (subject, issuer) = ([1; 8], [2; 8]);
    let first = zigbee::Fields::Suite1 {
        subject,
        issuer,
        attributes: [3; 10],
    };
    let second = zigbee::Fields::Suite2 {
        serial: [3; 8],
        issuer,
        valid_from: 1 << 30,
        valid_for: 1 << 20,
        subject,
        key_usage: zigbee::KEY_AGREEMENT,
    };
    [(Curve::K163, first), (Curve::K283, second)]
}
