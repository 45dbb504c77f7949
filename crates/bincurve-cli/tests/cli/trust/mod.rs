//! Verdicts. Each case runs on two PKIs: one that OpenSSL makes, and one with DSTU 4145 keys.

mod authority;
mod offline;
mod online;
mod other_keys;
mod published;
mod revocation;

use bincurve_testkit::Value;
use bincurve_testkit::server::PROXY_VARIABLES;

use crate::common::{PROGRAM, Run, Scratch};

/// Runs bincurve with no proxy.
fn run(dir: &Scratch, line: &str) -> Run {
    let mut command = dir.command(PROGRAM, line);
    for variable in PROXY_VARIABLES {
        command.env_remove(variable);
    }
    Run::of(&mut command, b"")
}

/// `expected` is a verdict, and then codes that must be among the findings. Returns the report.
#[track_caller]
fn expect(dir: &Scratch, line: &str, expected: &str) -> Value {
    let run = run(dir, &format!("{line} --json"));
    let shown = format!(
        "{line}\n{}{}",
        String::from_utf8_lossy(&run.output.stdout),
        run.stderr()
    );
    let report: Value = serde_json::from_slice(&run.output.stdout).expect(&shown);
    let mut words = expected.split_whitespace();
    let verdict = words.next().unwrap();
    let status = ["passed", "failed", "indeterminate"]
        .iter()
        .position(|each| *each == verdict);
    assert_eq!(report["verdict"], verdict, "{shown}");
    assert_eq!(report["valid"], verdict == "passed", "{shown}");
    assert_eq!(
        run.output.status.code(),
        status.map(|status| status as i32),
        "{shown}"
    );
    for code in words {
        let findings = report["findings"].as_array().unwrap();
        assert!(
            findings.iter().any(|each| each["code"] == code),
            "no {code}: {shown}"
        );
    }
    report
}

/// Makes two tests of each function, one for each PKI.
macro_rules! on_both {
    ($($case:ident)*) => {
        mod openssl {
            $(#[test] fn $case() {
                if bincurve_testkit::program("openssl").is_some() {
                    super::$case(&super::Pki::new(super::Maker::OpenSsl));
                }
            })*
        }
        mod dstu {
            $(#[test] fn $case() {
                super::$case(&super::Pki::new(super::Maker::Dstu));
            })*
        }
    };
}
use on_both;
