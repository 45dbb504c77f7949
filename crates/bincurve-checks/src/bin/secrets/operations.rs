//! The protocols and the arithmetic. Each result is checked too, so nothing is optimised away.

use bincurve::{
    Curve, Hash, Point, PointForm, Result, Scheme, SecretKey, SecretScalar, SignOptions,
    SigningKey, derive_many, derive_many_cofactor, dstu, ecqv, mqv, zigbee,
};
use bincurve_arith::ct;

use crate::memcheck::{Marked, marked, open};
use crate::public;

const MESSAGE: &[u8] = b"message";

pub fn key(curve: &Curve, rng: &mut Marked) -> Result<SecretKey> {
    let key = SecretKey::generate_with(curve, rng)?;
    open(&key.to_bytes());
    Ok(key)
}

pub fn ecdsa_and_ecdh(curve: &Curve, rng: &mut Marked) -> Result<()> {
    let (ours, theirs) = (key(curve, rng)?, key(curve, rng)?);
    // The hash drives the nonce. GOST 34.311 and Kupyna look up tables, so SHA-256 stands in for them there.
    let hashes = if *curve == Curve::K163 {
        Hash::ALL
    } else {
        &[Hash::Sha256]
    };
    for &hash in hashes {
        let signature = ours.sign(hash, MESSAGE)?;
        public(|| ours.public_key().verify(hash, MESSAGE, &signature))?;
    }
    let shared = ours.derive(theirs.public_key())?;
    assert!(shared == theirs.derive(ours.public_key())?);
    assert!(shared == ours.derive(&public(|| theirs.public_key().prepare()))?);
    let cofactor = ours.derive_cofactor(theirs.public_key())?;
    assert_ne!(open(shared.as_bytes()), open(cofactor.as_bytes()));
    Ok(())
}

/// Secret scalars, points and field elements.
pub fn arithmetic(curve: &Curve, rng: &mut Marked) -> Result<()> {
    let j = SecretScalar::random(curve, rng)?;
    let k = SecretScalar::reduce(curve, &marked(&rng.0.0.bytes(100)));
    let one = j.add(&k)?.sub(&k)?.neg().mul(&j.invert()?)?.neg();
    assert_eq!(open(&one.to_bytes()).last(), Some(&1));

    let p = Point::mul_base(&j)?;
    let q = p.mul(&k)?;
    let sum = q.add(&p)?.double().sub(&p.double())?.sub(&q)?;
    assert!(sum == q && q.sub(&q)?.is_infinity());
    let [x, y] = [sum.x(), sum.y()].map(Option::unwrap);
    assert!(Point::from_coordinates(curve, &x, &y)? == q);
    for form in [PointForm::Compressed, PointForm::Hybrid] {
        assert_eq!(open(&q.to_bytes(form)[1..=x.len()]), open(&x));
    }

    let (x, y) = (curve.field().element(&x)?, curve.field().element(&y)?);
    let same = x.mul(&y)?.div(&y)?.square().sqrt();
    assert_eq!(open(&same.to_bytes()), open(&x.to_bytes()));
    let root = x.square().add(&x)?.solve_quadratic().unwrap();
    assert_eq!(open(&root.to_bytes())[0], open(&x.to_bytes())[0]);
    Ok(())
}

pub fn batches(curve: &Curve, rng: &mut Marked) -> Result<()> {
    short_batches(curve, rng)?;
    long_batches(curve, rng)
}

/// Makes keys, and signs with each. Then agrees on `agreements` secrets, with a peer that may be prepared.
fn batches_of(
    curve: &Curve,
    [count, agreements]: [usize; 2],
    prepare: bool,
    rng: &mut Marked,
) -> Result<()> {
    let keys = SecretKey::generate_many_with(curve, count, rng)?;
    open(&keys[count - 1].to_bytes());
    let signers = match Scheme::for_curve(curve) {
        Scheme::Ecdsa => keys.iter().cloned().map(SigningKey::from).collect(),
        scheme => SigningKey::generate_many_with(scheme, curve, 2, rng)?,
    };
    let items: Vec<_> = (signers.iter().cycle().take(count))
        .map(|key| (key, MESSAGE))
        .collect();
    let options = SignOptions::new();
    let signatures = SigningKey::sign_many_with(&items, &options, rng);
    for ((key, _), signature) in items.iter().zip(signatures) {
        public(|| key.verifying_key().verify(MESSAGE, &signature?, &options))?;
    }

    let peer = keys[0].public_key();
    let prepared = public(|| prepare.then(|| peer.prepare()));
    let expected = open(keys[0].derive(keys[1].public_key())?.as_bytes());
    for peer in [peer].into_iter().chain(&prepared) {
        let pairs: Vec<_> = (keys.iter().cycle().take(agreements))
            .map(|key| (key, peer))
            .collect();
        assert_eq!(open(derive_many(&pairs)[1].clone()?.as_bytes()), expected);
    }
    Ok(())
}

/// Enough items for the lanes of the hash and of the scalars, and for one round of the points'.
pub fn short_batches(curve: &Curve, rng: &mut Marked) -> Result<()> {
    batches_of(curve, [16, 8], curve.degree() <= 233, rng)
}

/// Enough items to run in lockstep, and a few that go one by one.
pub fn long_batches(curve: &Curve, rng: &mut Marked) -> Result<()> {
    let count = if curve.is_koblitz() { 49 } else { 129 };
    batches_of(curve, [count; 2], false, rng)?;
    batches_of(curve, [3; 2], false, rng)?;
    let key = key(curve, rng)?;
    let pairs = [(&key, key.public_key()); 5];
    assert!(derive_many_cofactor(&pairs)[1] == key.derive_cofactor(key.public_key()));
    Ok(())
}

pub fn ecmqv_and_ecqv(curve: &Curve, rng: &mut Marked) -> Result<()> {
    let (ca, request) = (key(curve, rng)?, key(curve, rng)?);
    let layout = ecqv::Layout::new(Hash::Sha256, 4);
    let mut certificate = vec![0; 5 + curve.field_len()];
    let r = layout.issue(&ca, request.public_key(), &mut certificate, rng)?;
    let holder = layout.receive(ca.public_key(), &certificate, &request, &r)?;
    open(&holder.to_bytes());

    let ours = mqv::derive(&holder, &request, ca.public_key(), ca.public_key())?;
    let theirs = mqv::derive(&ca, &ca, holder.public_key(), request.public_key())?;
    assert_eq!(open(ours.as_bytes()), open(theirs.as_bytes()));
    Ok(())
}

pub fn dstu(curve: &Curve, rng: &mut Marked) -> Result<()> {
    let key = dstu::SecretKey::generate_with(curve, rng)?;
    open(&key.to_bytes());
    for hash in [Hash::Gost34311, Hash::Kupyna256] {
        let signature = key.sign_with(hash, MESSAGE, rng)?;
        public(|| key.public_key().verify(hash, MESSAGE, &signature))?;
    }
    Ok(())
}

pub fn zigbee(rng: &mut Marked) -> Result<()> {
    for (curve, fields) in bincurve_checks::zigbee_suites() {
        let ca = key(&curve, rng)?;
        let mut device = || -> Result<_> {
            let request = key(&curve, rng)?;
            let (certificate, r) =
                zigbee::Certificate::issue(&ca, request.public_key(), &fields, rng)?;
            let holder = certificate.receive(ca.public_key(), &request, &r)?;
            let device = zigbee::Device::new(ca.public_key().clone(), certificate, holder)?;
            Ok((device, key(&curve, rng)?))
        };
        let ((u, u_key), (v, v_key)) = (device()?, device()?);
        let ours = u.establish(
            zigbee::Role::Initiator,
            &u_key,
            v.certificate(),
            v_key.public_key(),
        )?;
        let theirs = v.establish(
            zigbee::Role::Responder,
            &v_key,
            u.certificate(),
            u_key.public_key(),
        )?;
        assert_eq!(
            open(&ours.confirm(&theirs.tag())?),
            open(&theirs.confirm(&ours.tag())?)
        );
        let mut wrong = [0; 16];
        ct::mark_secret(&mut wrong);
        assert!(ours.confirm(&wrong).is_err());
    }
    Ok(())
}
