//! Batches of keys, signatures and key agreements.

use bincurve::{Curve, Hash, Result, SecretKey, gls254, wiping};
use bincurve_checks::Seeded;

use crate::Check;

/// Enough for every kind of lane.
const COUNT: usize = 40;

pub fn check(check: &mut Check) -> Result<()> {
    for name in ["K-233", "B-283", "K-571", "B-571", "c2tnb431r1"] {
        keys(check, &name.parse()?)?;
    }
    group(check)
}

fn keys(check: &mut Check, curve: &Curve) -> Result<()> {
    let make =
        |which: usize| SecretKey::generate_many_with(curve, COUNT, &mut Seeded::new(which as u64));
    let (keys, peer) = ([make(0)?, make(1)?], Seeded::new(2).key(curve));
    let last = |which: usize| &keys[which][COUNT - 1];
    let key_alone = |which, ()| Ok(vec![("key", last(which).to_bytes().to_vec())]);
    check.compare(
        &format!("{curve} generate_many"),
        |which| drop(make(which)),
        key_alone,
    )?;
    let sign = |which: usize| {
        let items: Vec<_> = keys[which].iter().map(|key| (key, &b"m"[..])).collect();
        drop(bincurve::sign_many(Hash::Sha256, &items));
    };
    check.compare(&format!("{curve} sign_many"), sign, key_alone)?;
    let agree = |which: usize| {
        let pairs: Vec<_> = keys[which]
            .iter()
            .map(|key| (key, peer.public_key()))
            .collect();
        wiping(|| drop(bincurve::derive_many(&pairs)));
    };
    check.compare(&format!("{curve} derive_many"), agree, |which, ()| {
        let shared = last(which).derive(peer.public_key())?.as_bytes().to_vec();
        Ok([key_alone(which, ())?, vec![("shared secret", shared)]].concat())
    })
}

fn group(check: &mut Check) -> Result<()> {
    let make =
        |which: usize| gls254::SecretKey::generate_many_with(COUNT, &mut Seeded::new(which as u64));
    let (keys, peers) = ([make(0)?, make(1)?], make(2)?);
    let key_alone =
        |which: usize, ()| Ok(vec![("key", keys[which][COUNT - 1].to_bytes().to_vec())]);
    check.compare("GLS254 generate_many", |which| drop(make(which)), key_alone)?;
    let sign = |which: usize| {
        let items: Vec<_> = keys[which].iter().map(|key| (key, "m".into())).collect();
        drop(gls254::sign_many(&items));
    };
    check.compare("GLS254 sign_many", sign, key_alone)?;
    let public = || peers.iter().map(gls254::SecretKey::public_key);
    let agree = |which: usize| {
        let pairs: Vec<_> = keys[which].iter().zip(public()).collect();
        wiping(|| drop(gls254::derive_many(&pairs)));
    };
    check.compare("GLS254 derive_many", agree, key_alone)?;
    let elements: Vec<u8> = public().flat_map(|key| key.to_bytes()).collect();
    let multiply = |which: usize| {
        let k = keys[which][COUNT - 1].as_scalar();
        gls254::mul_many(k, &elements, &mut vec![0; elements.len()]).expect("they are elements");
    };
    check.compare("GLS254 mul_many", multiply, key_alone)
}
