//! Points, scalars, field elements, and what is refused at their edges.

use bincurve::{
    Curve, Error, Field, Hash, Point, PointForm, PublicKey, Scalar, SecretKey, SecretScalar,
    Signature,
};
use bincurve_testkit::{StuckRng, hex};

use crate::{assert_says, key};

#[test]
fn the_group_laws_hold_on_every_curve() {
    for curve in Curve::all() {
        let (j, k) = (key(&curve, 1).to_scalar(), key(&curve, 2).to_scalar());
        let (g, zero) = (curve.generator().unwrap(), curve.infinity().unwrap());
        let (p, q) = (g.mul(&j).unwrap(), Point::mul_base(&k).unwrap());
        assert_eq!(p.add(&q), g.mul(&j.add(&k).unwrap()));
        assert_eq!(p.sub(&q), g.mul(&j.sub(&k).unwrap()));
        assert_eq!(p.mul(&k), Point::mul_base(&j.mul(&k).unwrap()));
        assert_eq!(p.mul(&j.invert().unwrap()).unwrap(), g);
        assert_eq!(p.add(&p.neg()).unwrap(), zero);
        assert_eq!(zero.add(&p).unwrap(), p);
        assert_eq!(zero.mul(&k).unwrap(), zero);
        assert_eq!(
            p.mul(&SecretScalar::reduce(&curve, &curve.order()))
                .unwrap(),
            zero
        );

        let [two, minus_one] = ["2", "-1"].map(|text| Scalar::parse(&curve, text).unwrap());
        for base in [&g, &p] {
            let sum = Point::mul_add_vartime(&two, base, &minus_one, &q);
            assert_eq!(sum, base.double().sub(&q));
        }
        for form in [
            PointForm::Uncompressed,
            PointForm::Compressed,
            PointForm::Hybrid,
        ] {
            for point in [&p, &p.neg(), &zero] {
                assert_eq!(
                    &Point::from_bytes(&curve, &point.to_bytes(form)).unwrap(),
                    point
                );
            }
        }
    }
}

#[test]
fn unusable_keys_are_refused_with_their_cause() {
    let curve = Curve::K233;
    for scalar in [&[][..], &[0], &curve.order(), &[1; 80]] {
        assert_eq!(
            SecretKey::from_bytes(&curve, scalar).err(),
            Some(Error::ScalarOutOfRange)
        );
    }
    let own = key(&curve, 1);
    let changed = |form, index: usize, mask: u8| {
        let mut bytes = own.public_key().to_bytes(form).to_vec();
        bytes[index] ^= mask;
        PublicKey::from_bytes(&curve, &bytes)
    };
    assert_eq!(
        changed(PointForm::Uncompressed, 40, 1),
        Err(Error::NotOnCurve)
    );
    assert_eq!(
        changed(PointForm::Compressed, 1, 2),
        Err(Error::CoordinateOutOfRange)
    );
    assert_says(changed(PointForm::Hybrid, 0, 1), "hybrid");
    assert_says(changed(PointForm::Uncompressed, 0, 1), "first byte");
    assert_says(changed(PointForm::Uncompressed, 0, 6), "31 bytes, not 61");
    assert_says(PublicKey::from_bytes(&curve, &[]), "first byte");
    assert_eq!(
        PublicKey::from_bytes(&curve, &[0]),
        Err(Error::PointAtInfinity)
    );
    assert_eq!(
        PublicKey::from_coordinates(&curve, &[0], &[0]),
        Err(Error::NotOnCurve)
    );
    assert_eq!(
        PublicKey::from_coordinates(&curve, &[1], &[0]),
        Err(Error::NotInSubgroup)
    );
    assert_says(
        own.derive(key(&Curve::B233, 1).public_key()),
        "sect233k1, found sect233r1",
    );

    let mut stuck = |out: &mut [u8]| {
        StuckRng(0).fill(out);
        Ok(())
    };
    assert_eq!(
        SecretKey::generate_with(&curve, &mut stuck).err(),
        Some(Error::Random)
    );
}

#[test]
fn signatures_are_read_strictly() {
    assert!(Signature::from_der(&hex("3006020101020102")).is_ok());
    for der in [
        "",
        "300602010102010200",
        "308106020101020102",
        "30800201010201020000",
        "300702020001020102",
        "3006020181020102",
        "30050200020102",
        "3003020101",
        "3009020101020102020103",
        "3106020101020102",
        "3084ffffffff",
        "30ff",
    ] {
        assert_says(Signature::from_der(&hex(der)), "malformed DER signature");
    }
    let (curve, hash) = (Curve::B571, Hash::Sha512);
    let own = key(&curve, 1);
    let good = own.sign(hash, b"m").unwrap();
    assert_eq!(Signature::from_der(&good.to_der()).unwrap(), good);
    assert_says(good.to_raw(&Curve::K163), "wider");
    for edge in [&[0][..], &curve.order()] {
        for (r, s) in [(edge, &*good.s()), (&*good.r(), edge), (edge, edge)] {
            let signature = Signature::from_integers(r, s).unwrap();
            let found = own.public_key().verify(hash, b"m", &signature);
            assert_eq!(found, Err(Error::InvalidSignature));
        }
    }
    assert_says(own.sign_prehashed(hash, &[0; 32]), "32 bytes");
    assert_says(
        own.public_key().verify_prehashed(hash, &[0; 32], &good),
        "32 bytes",
    );
}

#[test]
fn secrets_do_not_print() {
    let own = SecretKey::from_bytes(&Curve::K163, &[0x7b; 8]).unwrap();
    let shared = own.derive(own.public_key()).unwrap();
    assert_eq!(
        format!(
            "{own:?} {:?} {:?} {shared:?}",
            own.to_scalar(),
            own.to_bytes()
        ),
        "SecretKey(sect163k1, ..) SecretScalar(sect163k1, ..) SecretBytes { .. } \
         SharedSecret(SecretBytes { .. })"
    );
}

#[test]
fn integers_and_hex_parse() {
    let curve = Curve::K163;
    let expected = Scalar::from_bytes(&curve, &u128::MAX.to_be_bytes()).unwrap();
    for text in [u128::MAX.to_string(), format!(" +0X{:X}\r\n", u128::MAX)] {
        assert_eq!(Scalar::parse(&curve, &text).unwrap(), expected);
    }
    assert_eq!(
        Scalar::parse(&curve, b"\xff\xfe7\0\n\0"),
        Scalar::parse(&curve, "7")
    );
    for text in ["", "0x", "-", "ff", "1 2", "1.0", "--1"] {
        assert_says(Scalar::parse(&curve, text), "decimal");
    }
    for text in [
        "0aFF",
        "0x0aff\n",
        "0a:ff",
        " 0\r\na f f",
        "0x0a 0Xff",
        "\u{feff}0aff",
    ] {
        assert_eq!(
            *bincurve::hex::decode(text.as_bytes()).unwrap(),
            [0x0a, 0xff]
        );
    }
    for text in ["aff", "a:f", "0xa 0xf", "0g", "0ax0"] {
        assert_says(bincurve::hex::decode(text.as_bytes()), "malformed hex");
    }
    assert_eq!(
        *bincurve::hex::decode_or_binary(&[0xff, 0xfe, 1, 2]).unwrap(),
        [0xff, 0xfe, 1, 2]
    );
    assert_eq!(
        bincurve::hex::encode_into(&[0x9a], &mut [0; 3]).unwrap(),
        b"9a"
    );
    assert_says(bincurve::hex::encode_into(&[0x9a], &mut [0; 1]), "2 bytes");
}

/// The products are the examples of FIPS 197, in the field of AES.
#[test]
fn field_elements_compute() {
    let field = Field::new(&[8, 4, 3, 1, 0]).unwrap();
    let element = |byte| field.element(&[byte]).unwrap();
    assert_eq!(element(0x57).mul(&element(0x83)), Ok(element(0xc1)));
    assert_eq!(element(0xfe).div(&element(0x13)), Ok(element(0x57)));
    for a in (1..=255).map(element) {
        assert_eq!(a.invert(), Ok(a.pow(&[254])));
        assert_eq!(a.sqrt().square(), a);
        let again = a.solve_quadratic().map(|z| z.square().add(&z).unwrap());
        assert_eq!(again, (a.trace() == 0).then_some(a));
    }
    assert_eq!(element(0).invert(), Err(Error::DivisionByZero));
    assert_eq!(field.element(&[1, 0]), Err(Error::CoordinateOutOfRange));
    let other = Curve::K163.field().element(&[1]).unwrap();
    assert_eq!(element(1).add(&other), Err(Error::FieldMismatch));
}
