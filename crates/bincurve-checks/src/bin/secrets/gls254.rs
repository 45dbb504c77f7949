//! GLS254, with secret scalars, elements and hashed items.

use bincurve::Result;
use bincurve::gls254::{self, Element, SecretKey, SecretScalar};

use crate::memcheck::{Marked, marked, open};

pub fn check(rng: &mut Marked) -> Result<()> {
    keys(rng)?;
    key_batches(rng)?;
    elements(rng)
}

fn keys(rng: &mut Marked) -> Result<()> {
    let ours = SecretKey::generate_with(rng)?;
    let theirs = SecretKey::from_bytes(&SecretScalar::random(rng)?.to_bytes())?;
    open(&theirs.to_bytes());
    let signature = ours.sign_seeded("message", &marked(b"seed"));
    ours.public_key().verify("message", &signature)?;
    let shared = open(&ours.derive(theirs.public_key()));
    assert_eq!(shared, open(&theirs.derive(ours.public_key())));
    Ok(())
}

fn key_batches(rng: &mut Marked) -> Result<()> {
    let keys = SecretKey::generate_many_with(9, rng)?;
    let items: Vec<_> = keys.iter().map(|key| (key, "message".into())).collect();
    assert_eq!(gls254::sign_many(&items)[7], keys[7].sign("message"));
    let pairs: Vec<_> = keys.iter().map(|key| (key, keys[0].public_key())).collect();
    let expected = open(&keys[0].derive(keys[7].public_key()));
    assert_eq!(open(&gls254::derive_many(&pairs)[7]), expected);
    Ok(())
}

fn elements(rng: &mut Marked) -> Result<()> {
    let j = SecretScalar::random(rng)?;
    let k = SecretScalar::reduce(&marked(&rng.0.0.bytes(100)));
    let items: Vec<_> = (0..17).map(|_| marked(&rng.0.0.bytes(20))).collect();
    let p = Element::hash(&items[0])?;
    let q = Element::from_bytes(&Element::mul_base(&j)?.to_bytes())?;
    assert_eq!(
        open(&(p * &k * &k.invert()?).to_bytes()),
        open(&p.to_bytes())
    );
    let sum = gls254::msm(&[&j - &k, -&k], &[p, q])?;
    assert!(sum == p * &j - (p + q) * &k && !sum.is_identity());

    let (mut hashed, mut blinded) = ([0; 17 * 32], [0; 17 * 32]);
    gls254::hash_many(&items, &mut hashed)?;
    gls254::mul_many(&k, &hashed, &mut blinded)?;
    assert_eq!(open(&blinded[..32]), open(&(p * &k).to_bytes()));
    assert!(gls254::sum_many(&blinded)? == gls254::sum_many(&hashed)? * &k);
    Ok(())
}
