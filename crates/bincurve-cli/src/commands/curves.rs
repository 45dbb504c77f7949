use bincurve::{Bytes, Curve};
use clap::Args;

use crate::failure::Result;
use crate::report::{self, Record};
use crate::{choices, output};

/// List the curves, or print one's parameters, strength and standing
#[derive(Args)]
pub struct Curves {
    /// A SEC, NIST, X9.62, WTLS or DSTU name, such as sect283k1 or K-283, or an OID
    #[arg(value_parser = choices::curve(), hide_possible_values = true)]
    name: Option<Curve>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Curves {
    pub fn run(self) -> Result {
        match (self.name, self.json) {
            (None, false) => output::print(list()),
            (None, true) => report::print_json(&Curve::all().map(describe).collect::<Vec<_>>()),
            (Some(curve), false) => output::print(describe(curve).to_text()),
            (Some(curve), true) => report::print_json(&describe(curve)),
        }
    }
}

fn list() -> String {
    let head = ["name", "NIST", "m", "strength", "code", "standing", "OID"];
    let mut rows = vec![head.map(String::from).to_vec()];
    rows.extend(Curve::all().map(|curve| {
        vec![
            curve.name().into(),
            curve.nist_name().unwrap_or("-").into(),
            curve.degree().to_string(),
            format!("{} bits", curve.security_bits()),
            if curve.is_tuned() { "tuned" } else { "general" }.into(),
            curve.standing().name().into(),
            curve.oid().unwrap_or("-").into(),
        ]
    }));
    report::table(&rows, |column| matches!(column, 2 | 3))
}

fn describe(curve: Curve) -> Record {
    let hex = |bytes: Bytes| format!("{bytes:x}");
    Record::default()
        .with("name", curve.name())
        .with("nist_name", curve.nist_name())
        .with("aliases", Vec::from_iter(curve.aliases()))
        .with("oid", curve.oid())
        .with("security_bits", curve.security_bits())
        .with("standing", curve.standing().name())
        .with("description", curve.standing().to_string())
        .with("koblitz", curve.is_koblitz())
        .with("tuned", curve.is_tuned())
        .with("degree", curve.degree())
        .with("exponents", Vec::from_iter(curve.field().exponents()))
        .with("a", hex(curve.a()))
        .with("b", hex(curve.b()))
        .with("generator_x", hex(curve.generator_x()))
        .with("generator_y", hex(curve.generator_y()))
        .with("order", hex(curve.order()))
        .with("cofactor", curve.cofactor())
}
