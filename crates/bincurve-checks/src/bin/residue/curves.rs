//! Making keys, signing and agreeing.

use bincurve::dstu::{self, ByteOrder};
use bincurve::{Curve, Hash, Result, Scalar, SecretKey, gls254, mqv, wiping};
use bincurve_checks::Seeded;

use crate::{Check, Secrets};

const MESSAGE: &[u8] = b"a message";

/// The tuned curves, and one of the general tier for each width.
const CURVES: &str = "K-163 B-163 K-233 B-233 CURVE2251 dstu4145-m257-pb K-283 B-283 K-409 B-409 \
    dstu4145-m431-pb K-571 B-571 sect113r1 sect131r1 sect239k1 dstu4145-m307-pb dstu4145-m367-pb \
    c2tnb431r1";

fn named<const N: usize>(secrets: [(&'static str, &[u8]); N]) -> Result<Secrets> {
    Ok(secrets.map(|(name, bytes)| (name, bytes.to_vec())).into())
}

pub fn check(check: &mut Check) -> Result<()> {
    for name in CURVES.split_whitespace() {
        let curve = name.parse()?;
        keys(check, &curve)?;
        if name.starts_with("dstu") {
            ukrainian(check, &curve)?;
        }
    }
    group(check)
}

fn keys(check: &mut Check, curve: &Curve) -> Result<()> {
    let make = |which: usize| Seeded::new(which as u64).key(curve);
    let keys = [make(0), make(1)];
    let bytes = [0, 1].map(|which| keys[which].to_bytes().to_vec());
    let (peer, other) = (make(2), make(3));
    let (peer, prepared) = (peer.public_key(), peer.public_key().prepare());
    let key_alone = |which: usize, ()| named([("key", &bytes[which])]);

    let generate = |which| drop(make(which));
    check.compare(&format!("{curve} generate"), generate, key_alone)?;
    let read = |which: usize| drop(SecretKey::from_bytes(curve, &bytes[which]).clone());
    check.compare(&format!("{curve} from_bytes"), read, key_alone)?;

    let sign = |which: usize| keys[which].sign(Hash::Sha1, MESSAGE);
    let sign_256 = |which: usize| keys[which].sign(Hash::Sha256, MESSAGE);
    let sign_512 = |which: usize| keys[which].sign(Hash::Sha512, MESSAGE);
    let sign_3 = |which: usize| keys[which].sign(Hash::Sha3_256, MESSAGE);
    let signers: [(Hash, &dyn Fn(usize) -> Result<_>); 4] = [
        (Hash::Sha1, &sign),
        (Hash::Sha256, &sign_256),
        (Hash::Sha512, &sign_512),
        (Hash::Sha3_256, &sign_3),
    ];
    for (hash, sign) in signers {
        check.compare(&format!("{curve} sign {hash}"), sign, |which, signature| {
            // k = (e + dr)/s, where e is the digest's leftmost bits.
            let raw = signature?.to_raw(curve)?;
            let (r, s) = raw.split_at(raw.len() / 2);
            let [r, s, d] = [r, s, &bytes[which]].map(|bytes| Scalar::reduce(curve, bytes));
            let e = Scalar::reduce(curve, &leftmost(&hash.digest(MESSAGE)?, curve.order_bits()));
            let k = e.add(&d.mul(&r)?)?.mul(&s.invert()?)?;
            let x = SecretKey::from_bytes(curve, &k.to_bytes())?
                .public_key()
                .x();
            assert_eq!(Scalar::reduce(curve, &x), r, "it is not the nonce");
            let inverse = k.invert()?.to_bytes();
            named([
                ("key", &bytes[which]),
                ("nonce", &k.to_bytes()),
                ("nonce's inverse", &inverse),
            ])
        })?;
    }

    type Agree<'a> = &'a dyn Fn(&SecretKey) -> Result<bincurve::SharedSecret>;
    let agreements: [(&str, Agree); 4] = [
        ("derive", &|key| key.derive(peer)),
        ("derive_cofactor", &|key| key.derive_cofactor(peer)),
        ("prepared derive", &|key| key.derive(&prepared)),
        ("mqv", &|key| mqv::derive(key, &other, peer, peer)),
    ];
    for (name, agree) in agreements {
        let call = |which: usize| wiping(|| drop(agree(&keys[which])));
        check.compare(&format!("{curve} {name}"), call, |which, ()| {
            let shared = agree(&keys[which])?;
            named([("key", &bytes[which]), ("shared secret", shared.as_bytes())])
        })?;
    }
    Ok(())
}

/// The first `bits` of a digest, as an integer.
fn leftmost(digest: &[u8], bits: usize) -> Vec<u8> {
    let digest = &digest[..digest.len().min(bits.div_ceil(8))];
    let shift = (8 * digest.len()).saturating_sub(bits);
    let pairs = [0].iter().chain(digest).zip(digest);
    let bytes = pairs.map(|(&high, &low)| (u16::from_be_bytes([high, low]) >> shift) as u8);
    bytes.collect()
}

fn ukrainian(check: &mut Check, curve: &Curve) -> Result<()> {
    let key = |seed| dstu::SecretKey::generate_with(curve, &mut Seeded::new(seed));
    let keys = [key(0)?, key(1)?];
    let digest = Hash::Gost34311.digest(MESSAGE)?;
    let sign = |which: usize| keys[which].sign_prehashed_with(None, &digest, &mut Seeded::new(4));
    check.compare(&format!("{curve} DSTU sign"), sign, |which, signature| {
        // e = s - dr.
        let (raw, d) = (
            signature?.to_raw(curve, ByteOrder::Big)?,
            keys[which].to_bytes(),
        );
        let (s, r) = raw.split_at(raw.len() / 2);
        let [r, s, scalar] = [r, s, &d].map(|bytes| Scalar::reduce(curve, bytes));
        named([("key", &d), ("nonce", &s.sub(&scalar.mul(&r)?)?.to_bytes())])
    })
}

fn group(check: &mut Check) -> Result<()> {
    let make = |which: usize| gls254::SecretKey::generate_with(&mut Seeded::new(which as u64));
    let (keys, peer) = ([make(0)?, make(1)?], make(2)?);
    let key_alone = |which: usize, ()| named([("key", &keys[which].to_bytes())]);
    check.compare("GLS254 generate", |which| drop(make(which)), key_alone)?;
    let sign = |which: usize| _ = keys[which].sign(MESSAGE);
    check.compare("GLS254 sign", sign, key_alone)?;
    let agree = |which: usize| keys[which].derive(peer.public_key());
    let call = |which| wiping(|| drop(agree(which)));
    check.compare("GLS254 derive", call, |which, ()| {
        named([
            ("key", &keys[which].to_bytes()),
            ("shared secret", &agree(which)),
        ])
    })
}
