//! Describing a Zigbee certificate.

use crate::base::limits::check_file_len;
use crate::load::armour::{self, Encoding};
use crate::scheme::zigbee::certificate::{SUITE1_LEN, SUITE2_LEN};
use crate::scheme::zigbee::{Certificate, DIGITAL_SIGNATURE, Fields, KEY_AGREEMENT};
use crate::{Inspection, LoadOptions, PointForm, Result, Value};

/// Describes the file if it has the length and the first byte of a certificate.
pub(crate) fn inspect(data: &[u8], options: &LoadOptions) -> Option<Inspection> {
    check_file_len(data).ok()?;
    let [block] = &armour::blocks(data).ok()?[..] else {
        return None;
    };
    let bytes = &block.der[..];
    let first = match bytes.len() {
        SUITE1_LEN => 2..=3,
        SUITE2_LEN => 0..=0,
        _ => return None,
    };
    // On another curve a raw key may have that length, and it must not be shown.
    let is_raw = (options.curve.as_ref())
        .is_some_and(|curve| ![163, 283].contains(&curve.degree()) || !curve.is_koblitz());
    if is_raw || block.odd || block.encoding == Encoding::Pem || !first.contains(&bytes[0]) {
        return None;
    }
    Some(Inspection::of("zigbee certificate", |out| {
        out.push("encoding", Value::text(block.encoding.name()));
        describe(out, bytes, options)
    }))
}

fn describe(out: &mut Inspection, bytes: &[u8], options: &LoadOptions) -> Result<()> {
    let certificate = Certificate::from_bytes(bytes)?;
    out.curve(&options.settle(Some(certificate.curve().clone()))?);
    out.push("subject", Value::hex(&certificate.subject()));
    out.push("issuer", Value::hex(&certificate.issuer()));
    match certificate.fields() {
        Fields::Suite1 { attributes, .. } => {
            out.push("suite", Value::Number(1));
            out.push("attributes", Value::hex(&attributes));
        }
        Fields::Suite2 {
            serial,
            valid_from,
            valid_for,
            key_usage,
            ..
        } => {
            out.push("suite", Value::Number(2));
            out.push("serial_number", Value::hex(&serial));
            out.push("valid_from", Value::Number(valid_from));
            out.push("valid_for", Value::Number(valid_for.into()));
            out.push("not_before", Value::Text(date(valid_from)));
            let end = match valid_for {
                u32::MAX => "never".into(),
                seconds => date(valid_from + u64::from(seconds)),
            };
            out.push("not_after", Value::Text(end));
            out.push("key_usage", Value::hex(&[key_usage]));
            let allows = |bit| Value::Flag(key_usage & bit != 0);
            out.push("key_agreement", allows(KEY_AGREEMENT));
            out.push("digital_signature", allows(DIGITAL_SIGNATURE));
        }
    }
    let point = certificate.reconstruction_point();
    let point = point.to_bytes(PointForm::Compressed);
    out.push("reconstruction_point", Value::hex(&point));
    Ok(())
}

/// A Unix time as RFC 3339 writes it.
fn date(seconds: u64) -> alloc::string::String {
    use alloc::string::ToString;
    der::DateTime::from_unix_duration(core::time::Duration::from_secs(seconds))
        .map_or_else(|_| "after the year 9999".into(), |date| date.to_string())
}
