//! The table that every front end runs, through the jobs themselves.

use std::collections::BTreeSet;
use std::time::SystemTime;

use bincurve::cms::Transport;
use bincurve::document::{Decrypt, Encrypt, Extend, Failure, Sign, Signer, Source, Validate};
use bincurve::pki::{Effect, Finding, Trust, Verdict};
use bincurve::{Certificate, KeyStore, LoadOptions, OsRandom};
use bincurve_testkit::{Value, read_bytes};

fn codes<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Value {
    let counts = |each: &&Finding| matches!(each.effect(), Effect::Failed | Effect::Indeterminate);
    let names = (findings.into_iter().filter(counts)).map(|each| each.code().name());
    BTreeSet::from_iter(names).into_iter().collect()
}

/// What a step gives. It writes any result to `out`.
fn run(
    step: &Value,
    file: &[u8],
    out: &mut Vec<u8>,
) -> Result<Vec<(&'static str, Value)>, Failure> {
    let files = |key: &str| -> Vec<_> {
        let names = step[key]
            .as_array()
            .cloned()
            .unwrap_or(vec![step[key].clone()]);
        names
            .iter()
            .filter_map(|name| read_bytes(name.as_str()?))
            .collect()
    };
    let certificates = |key| {
        Vec::from_iter(
            files(key)
                .iter()
                .map(|file| Certificate::load(file).unwrap()),
        )
    };
    let (flag, now) = (|key: &str| step[key] == true, SystemTime::now().try_into()?);
    let password = step["password"].as_str().map(str::as_bytes);
    let options = password
        .into_iter()
        .fold(LoadOptions::new(), LoadOptions::password);
    let keys = || KeyStore::load(&files("key")[0], &options);
    let (contents, message) = (files("content"), Source::bytes(file));
    let content = contents.first().map(|content| Source::bytes(content));
    let level = step["level"].as_str().map(str::parse).transpose()?;

    match step["job"].as_str().unwrap() {
        "sign" => {
            let signer = Signer::new(keys()?, &certificates("cert"));
            let mut sign = Sign::new(&signer);
            (sign.detached, sign.allow_expired) = (flag("detached"), flag("allow_expired"));
            (sign.level, sign.transport) = (level, flag("transport").then(Transport::new));
            let add_to = (!file.is_empty()).then_some(message);
            sign.run(&mut Vec::from_iter(content), add_to, out, now, None)?;
        }
        "extend" => drop(Extend::new(level.unwrap()).run(message, content, out, now, None)?),
        "encrypt" => {
            let recipients = certificates("to");
            let mut encrypt = Encrypt::new(&recipients);
            encrypt.cipher = step["cipher"].as_str().map(str::parse).transpose()?;
            encrypt.run(content.unwrap(), out, now, &mut OsRandom)?;
        }
        "decrypt" => {
            Decrypt::new(&keys()?).run(message, out)?;
            return Ok(vec![("sizes", vec![out.len()].into())]);
        }
        job => {
            let mut trust = Trust::new().revocation(!flag("no_revocation"));
            files("trust")
                .iter()
                .try_for_each(|file| trust.load_anchors(file))?;
            files("certs")
                .iter()
                .try_for_each(|file| trust.load_certificates(file))?;
            files("crl")
                .iter()
                .try_for_each(|file| trust.load_crls(file))?;
            let (signers, mut validate) = (certificates("signer"), Validate::new(&trust));
            (validate.cms_only, validate.signatures_only) = (job != "validate", job == "check");
            (validate.text, validate.time_stamp) = (flag("text"), flag("time_stamp"));
            validate.signers = &signers;
            validate.at = step["at"].as_str().map(str::parse).transpose()?;
            let (report, sizes) = match validate.run(message, content, now, None) {
                Ok(done) => (
                    done.report().clone(),
                    done.contents().iter().map(|each| each.size()).collect(),
                ),
                Err(why) => (validate.unreadable(None, &why).ok_or(why)?, Vec::new()),
            };
            return Ok(vec![
                ("verdict", report.verdict().map(Verdict::name).into()),
                ("valid", (report.outcome() == Verdict::Passed).into()),
                ("codes", codes(report.findings())),
                ("sizes", sizes.into()),
            ]);
        }
    }
    Ok(Vec::new())
}

#[test]
fn the_table_holds() {
    if bincurve_testkit::vectors().is_none() {
        return;
    }
    let table: Value = include_str!("../front-ends.json").parse().unwrap();
    for case in table["cases"].as_array().unwrap() {
        let mut file = case["file"]
            .as_str()
            .and_then(read_bytes)
            .unwrap_or_default();
        for step in [case, &case["then"]]
            .into_iter()
            .filter(|step| !step.is_null())
        {
            let given = std::mem::take(&mut file);
            let found = run(step, &given, &mut file).unwrap_or_else(|failure| {
                let mut fields = vec![("error", failure.code().into())];
                if let Failure::Refused(refusal) = &failure {
                    fields.push(("codes", codes(refusal.findings())));
                }
                fields
            });
            assert_eq!(Value::from_iter(found), step["gives"], "{}", case["name"]);
        }
    }
}
