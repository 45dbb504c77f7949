//! What the trace runs. It is far slower than Valgrind, so it takes each piece of machine code once.

use bincurve::{Curve, Result, Standing};

use crate::memcheck::Marked;
use crate::{envelopes, files, gls254, operations, stores};

/// General curves: one for each width of element, a Koblitz curve and a large cofactor among them.
const GENERAL: [&str; 6] = [
    "sect113r1",
    "c2pnb176v1",
    "sect239k1",
    "dstu4145-m307-pb",
    "c2tnb359v1",
    "c2tnb431r1",
];

type Run = Box<dyn Fn(&mut Marked) -> Result<()>>;

pub struct Case {
    pub name: String,
    pub run: Run,
    /// Whether it gets a third run, with secrets that are nearly all zeros.
    pub with_tiny_keys: bool,
}

pub fn traced(thorough: bool) -> Vec<Case> {
    let mut cases = Vec::new();
    let mut add = |name: String, is_short: bool, run: Run| {
        let with_tiny_keys = thorough || is_short;
        cases.push(Case {
            name,
            run,
            with_tiny_keys,
        });
    };
    for curve in crate::curves(|c| c.is_tuned() || GENERAL.contains(&c.name())) {
        let mut on_curve = |name: &str, run: fn(&Curve, &mut Marked) -> Result<()>| {
            let (name, curve) = (format!("{curve} {name}"), curve.clone());
            add(
                name,
                curve.degree() <= 257,
                Box::new(move |rng| run(&curve, rng)),
            );
        };
        on_curve("keys", operations::ecdsa_and_ecdh);
        on_curve("arithmetic", operations::arithmetic);
        if curve.standing() == Standing::Dstu {
            on_curve("DSTU 4145", operations::dstu);
        }
        on_curve("short batches", operations::short_batches);
        if thorough || [Curve::K233, Curve::B163].contains(&curve) {
            on_curve("long batches", operations::long_batches);
        }
        if curve == Curve::K163 {
            on_curve("ECMQV and ECQV", operations::ecmqv_and_ecqv);
            on_curve("key files", files::plain);
        }
    }
    add("Zigbee".into(), true, Box::new(operations::zigbee));
    add("GLS254".into(), true, Box::new(gls254::check));
    add("DSTU key files".into(), false, Box::new(files::dstu));
    add("text".into(), false, Box::new(files::text));
    add("stores".into(), false, Box::new(stores::written));
    add("envelopes".into(), true, Box::new(envelopes::check));
    cases
}
