//! The keys of `--json` output, and their types, which scripts rely on.

use std::collections::{BTreeMap, BTreeSet};

use bincurve_testkit::Value;

use crate::common::Scratch;

/// Notes the types that occur at each path, such as `rows[].counts.M`.
fn collect(path: String, value: &Value, types: &mut BTreeMap<String, BTreeSet<&'static str>>) {
    let name = match value {
        Value::Array(items) => {
            return (items.iter()).for_each(|item| collect(format!("{path}[]"), item, types));
        }
        Value::Object(map) => {
            for (key, item) in map {
                let path = format!("{path}.{key}");
                collect(path.trim_start_matches('.').into(), item, types);
            }
            return;
        }
        Value::Null => "null",
        Value::Bool(_) => "bool",
        Value::String(_) => "text",
        Value::Number(number) if number.is_f64() => "real",
        Value::Number(_) => "int",
    };
    types.entry(path).or_default().insert(name);
}

/// `keys` are groups such as `int|null: a b; text: c`, with each type that a key takes.
fn has_keys(dir: &Scratch, line: &str, keys: &str) {
    let mut types = BTreeMap::new();
    collect(
        String::new(),
        &dir.json(&format!("{line} --json")),
        &mut types,
    );
    for (expected, paths) in keys.split(';').map(|group| group.split_once(':').unwrap()) {
        let expected: BTreeSet<_> = expected.trim().split('|').collect();
        for path in paths.split_whitespace() {
            assert_eq!(types.get(path), Some(&expected), "{line}: {path}");
        }
    }
}

#[test]
fn json_of_curves_keys_and_signatures() {
    let dir = Scratch::with_keys("K-283");
    dir.ok("keygen --curve dstu4145-m257-pb -o dstu");
    dir.ok("sign --key dstu -o dstu.sig msg");
    for (line, keys) in [
        ("curves", "text: [].name; text|null: [].nist_name [].oid"),
        (
            "curves K-283",
            "text: name nist_name aliases[] oid standing description a b generator_x generator_y
             order; int: security_bits degree exponents[] cofactor; bool: koblitz tuned",
        ),
        (
            "inspect key",
            "text: kind format encoding parameters curve nist_name standing point_form
             public_key; int: degree security_bits; bool: encrypted valid; null: problem",
        ),
        ("inspect sig", "text: kind format encoding r s; bool: valid"),
        (
            "inspect dstu",
            "text: scheme byte_order compressed_public_key",
        ),
        ("inspect dstu.sig", "text: scheme assumed_byte_order r s"),
        (
            "speed --curve K-163 --seconds 0.001",
            "text: [].curve [].op [].backend; real: [].ns_per_op",
        ),
    ] {
        has_keys(&dir, line, keys);
    }
}

#[test]
fn json_of_certificates_and_messages() {
    let Some(dir) = Scratch::with_openssl("K-283") else {
        return;
    };
    dir.openssl("req -x509 -key key -subj /CN=a -addext subjectKeyIdentifier=hash -out cert");
    dir.openssl("cms -sign -nodetach -signer cert -inkey key -in msg -outform DER -out cms");
    for (line, keys) in [
        (
            "inspect cert",
            "text: subject issuer serial_number not_before not_after signature_algorithm
             subject_key_identifier public_key",
        ),
        (
            "verify-cms --signatures-only cms",
            "bool: valid signers[].valid; null: signers[].problem; text: signers[].subject
             signers[].issuer signers[].serial_number signers[].hash",
        ),
    ] {
        has_keys(&dir, line, keys);
    }
}

#[test]
fn json_of_bundles_requests_and_lists() {
    let dir = Scratch::with_keys("K-283");
    dir.ok("make-cert --key key --subject CN=a --ca --path-length 0 -o ca");
    dir.ok("make-request --key key --subject CN=b -o request");
    let urls = "--crl-url x://a --ocsp-url x://b --issuer-url x://c";
    dir.ok(&format!(
        "make-cert --key key --issuer ca --request request --rnokpp 1 --edrpou 2 {urls} -o cert"
    ));
    dir.ok("make-crl --key key --issuer ca --revoke cert --reason hold -o crl");
    dir.write("chain", [dir.read("cert"), dir.read("ca")].concat());
    for (line, keys) in [
        (
            "inspect ca",
            "null: rnokpp edrpou; bool: ca; int: path_length",
        ),
        (
            "inspect cert",
            "text: rnokpp edrpou usages[] authority_key_identifier crl_urls[] ocsp_urls[]
             issuer_urls[]",
        ),
        (
            "inspect request",
            "text: subject signature_algorithm curve public_key",
        ),
        (
            "inspect crl",
            "text: issuer this_update next_update number signature_algorithm entries[].time
             entries[].serial_number entries[].reason; int: count; null: delta_base",
        ),
        (
            "inspect chain",
            "int: count usable; text: certificates[].subject; null: certificates[].problem",
        ),
    ] {
        has_keys(&dir, line, keys);
    }
}

#[test]
fn json_of_zigbee() {
    let suite2 =
        "text: serial_number not_before not_after key_usage; int: valid_from valid_for; bool:
             key_agreement digital_signature";
    for (curve, own) in [("K-163", "text: attributes"), ("K-283", suite2)] {
        let dir = Scratch::with_keys(curve);
        let names = "--subject 0000000000000001 --issuer 0000000000000002";
        let r = dir.text(&format!(
            "ecqv issue --ca key --request pub {names} -o cert"
        ));
        dir.ok(&format!(
            "ecqv receive --ca pub cert --key key --contribution {r} -o device"
        ));
        let keys = format!("{own}; text: subject issuer reconstruction_point; int: suite");
        has_keys(&dir, "inspect cert", &keys);
        let line = "cbke --role initiator --ca pub --cert cert --key device --ephemeral key \
                    --peer-cert cert --peer-ephemeral pub";
        has_keys(&dir, line, "text: link_key mac_u mac_v; bool: confirmed");
    }
}

#[test]
fn json_of_the_lab() {
    let dir = Scratch::new();
    dir.write(
        "tiny.json",
        r#"{"poly": [5, 2, 0], "a": "1", "b": "1", "gx": "8", "gy": "17", "n": "b", "h": "2"}"#,
    );
    let check = format!(
        "hints --curve K-163 --check {}",
        dir.text("lab hints --curve K-163")
    );
    for (line, keys) in [
        (
            "methods",
            "text: [].name [].kind [].source [].summary [].suits [].window.meaning; int:
             [].operands [].window.min [].window.max [].window.default; bool:
             [].window.powers_of_two; null: [].window",
        ),
        (
            "mul --curve B-163 --method w-w-w --scalar 0x1234567 --trace",
            "text: curve method x y trace[].op trace[].x trace[].X trace[].Y trace[].Z; int:
             window counts.M counts.S counts.I counts.H counts.R counts.additions
             counts.doublings counts.reductions precompute.M main.M hints.M",
        ),
        (
            "mul --curve B-163 --method halve-and-add --scalar 99 --trace",
            "text: trace[].lambda; int: counts.halvings",
        ),
        (
            "mul --curve B-163 --method naf --scalar 0",
            "null: window x y",
        ),
        (
            "mul --curve oef-57-3 --method oef-window --scalar 9",
            "text: x[] y[]; int: counts.field_additions",
        ),
        (
            "field --field 167,6,0 --method mul-shift-saving 3 5",
            "text: field method result; int: window counts.M counts.shifts",
        ),
        (
            "field --field p=7,n=3,omega=2 --method oef-sqr 3",
            "text: result[]; int: counts.subfield_multiplications",
        ),
        ("hints --curve K-163", "text: hints"),
        (&check, "bool: valid"),
        (
            "compare --curve tiny.json --seconds 0",
            "text: curve arithmetic rows[].method rows[].kind; int|null: rows[].window; real:
             rows[].counts.M rows[].ns_per_op rows[].cycles",
        ),
        (
            "compare --curve tiny.json --seconds 0 --method comb --weights I=8",
            "text: library.backend rows[].untimed; int: samples seed rows[].storage; real:
             weights.I library.ns_per_op rows[].cost rows[].median_ns rows[].spread",
        ),
        (
            "mul --curve K-163 --method parallel-tau-tau --scalar 9 --inverter inv-euclid",
            "text: arithmetic; int: split",
        ),
        (
            "vectors --curve tiny.json --method jsf --count 3",
            "text: [].scalar [].point [].scalar2 [].point2; text|null: [].x [].y",
        ),
        ("table han-3", "text: rows[].text[]"),
        ("table", "text: [].name [].title"),
        (
            "table han-2",
            "text: name title notes[] columns[].title columns[].origin rows[].label; real:
             rows[].values[]",
        ),
    ] {
        has_keys(&dir, &format!("lab {line}"), keys);
    }
}
