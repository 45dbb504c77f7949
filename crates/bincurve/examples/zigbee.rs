//! Zigbee Smart Energy from the factory to a link key: an authority certifies a meter and a
//! gateway, which then authenticate each other. Only byte strings pass between the three.

use bincurve::zigbee::{Certificate, Device, Fields, KEY_AGREEMENT, Role};
use bincurve::{Bytes, Curve, OsRandom, PointForm, PublicKey, Result, Scalar, SecretKey};

fn send(key: &SecretKey) -> Bytes {
    key.public_key().to_bytes(PointForm::Compressed)
}

/// The authority's part: it sees the request, and never learns the device's key.
fn issue(authority: &SecretKey, request: &[u8], address: u64) -> Result<(Vec<u8>, Bytes)> {
    let (subject, issuer) = (address.to_be_bytes(), *b"EXAMPLE1");
    let fields = match *authority.curve() == Curve::K163 {
        true => Fields::Suite1 {
            subject,
            issuer,
            attributes: [0; 10],
        },
        false => Fields::Suite2 {
            serial: subject,
            issuer,
            valid_from: 1_700_000_000,
            valid_for: u32::MAX,
            subject,
            key_usage: KEY_AGREEMENT,
        },
    };
    let request = PublicKey::from_bytes(authority.curve(), request)?;
    let (certificate, r) = Certificate::issue(authority, &request, &fields, &mut OsRandom)?;
    Ok((certificate.as_bytes().to_vec(), r.to_bytes()))
}

/// A device's part at the factory.
fn enrol(authority: &SecretKey, address: u64) -> Result<Device> {
    let ca = authority.public_key();
    let request = SecretKey::generate(ca.curve())?;
    let (certificate, contribution) = issue(authority, &send(&request), address)?;
    let certificate = Certificate::from_bytes(&certificate)?;
    let contribution = Scalar::from_bytes(ca.curve(), &contribution)?;
    let key = certificate.receive(ca, &request, &contribution)?;
    Device::new(ca.clone(), certificate, key)
}

fn main() -> Result<()> {
    for curve in [Curve::K163, Curve::K283] {
        let authority = SecretKey::generate(&curve)?;
        let (meter, gateway) = (enrol(&authority, 1)?, enrol(&authority, 2)?);

        // Each device sends its certificate and a fresh public key.
        let (meter_once, gateway_once) =
            (SecretKey::generate(&curve)?, SecretKey::generate(&curve)?);
        let from_meter = (meter.certificate().as_bytes(), send(&meter_once));
        let from_gateway = (gateway.certificate().as_bytes(), send(&gateway_once));
        let establish = |device: &Device, role, once, (certificate, key): (&[u8], Bytes)| {
            let peer = Certificate::from_bytes(certificate)?;
            device.establish(role, once, &peer, &PublicKey::from_bytes(&curve, &key)?)
        };
        let at_meter = establish(&meter, Role::Initiator, &meter_once, from_gateway)?;
        let at_gateway = establish(&gateway, Role::Responder, &gateway_once, from_meter)?;

        // Each sends its tag, and gets the link key only if the other's tag is right.
        let gateway_key = at_gateway.confirm(&at_meter.tag())?;
        let meter_key = at_meter.confirm(&at_gateway.tag())?;
        assert_eq!(meter_key, gateway_key);
        println!("{curve}: the meter and the gateway hold the same link key");
    }
    Ok(())
}

#[test]
fn both_suites_reach_one_key() {
    main().unwrap();
}
