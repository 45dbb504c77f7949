//! `ecqv`, `mqv` and `cbke`.

use bincurve_testkit::{Value, json};

use crate::common::Scratch;

fn text<'a>(case: &'a Value, name: &str) -> &'a str {
    case[name].as_str().unwrap()
}

#[test]
fn published_exchanges() {
    let files = ["ecqv-zigbee.json", "ecmqv.json", "zigbee-cbke.json"].map(json);
    let [Some(certificates), Some(keys), Some(cbke)] = files else {
        return;
    };
    for i in 0..2 {
        let (dir, keys, expected) = (Scratch::new(), &keys[i + 1], &cbke["cbke"][i]);
        let (v, u, curve) = (
            &certificates[2 * i],
            &certificates[2 * i + 1],
            text(keys, "curve"),
        );
        for name in ["dsU", "deU", "QsV", "QeV"] {
            dir.write(name, text(keys, name));
        }
        dir.write("ca", text(u, "ca_public_key"));
        dir.write("u", text(u, "certificate"));
        dir.write("v", bincurve_testkit::hex(text(v, "certificate")));

        assert_eq!(dir.text("ecqv extract --ca ca v"), v["public_key"]);
        assert_eq!(
            dir.text("ecqv extract --ca ca u --key dsU"),
            u["public_key"]
        );
        dir.invalid("ecqv extract --ca ca u --key QsV", "not the one");
        dir.refused("ecqv extract --ca ca u --curve B-163", "curves differ");
        dir.refused("ecqv extract --ca ca ca", "48 bytes");
        let shown = dir.json("inspect u --json");
        assert_eq!(shown["subject"], expected["idU"]);
        assert_eq!(shown["reconstruction_point"], u["reconstruction_point"]);

        let ours = "--key dsU --ephemeral deU --peer-ephemeral QeV";
        assert_eq!(
            dir.text(&format!("mqv --curve {curve} {ours} --peer QsV")),
            keys["Z"]
        );
        let line = format!("cbke --role initiator --ca ca --cert u --peer-cert v {ours}");
        let [key, mac_u, mac_v] = ["KeyData", "MACU", "MACV"].map(|name| text(expected, name));
        assert_eq!(
            dir.text(&format!("{line} --peer-mac {mac_v}")),
            format!("link key:  {key}\nMACU:      {mac_u}\nMACV:      {mac_v}")
        );
        dir.run(&line).warns("unconfirmed");
        dir.invalid(&format!("{line} --peer-mac {mac_u}"), "tag is wrong");
        dir.refused(&format!("{line} --peer-mac 00"), "16 bytes");
    }
}

#[test]
fn from_request_to_link_key() {
    let dated = "--valid-from 1700000000 --valid-for 86400 --key-usage agreement,signature";
    let attributes = "--attributes 0109000600000000000f";
    for (curve, flags, other_flags) in [("K-163", attributes, dated), ("K-283", dated, attributes)]
    {
        let dir = Scratch::with_keys(curve);
        for (name, subject) in [("u", "00:00:00:00:00:00:00:01"), ("v", "0000000000000002")] {
            let request = dir.ok(&format!("ecqv request --curve {curve} -o {name}.secret"));
            dir.write("request", request);
            let issue = format!(
                "ecqv issue --ca key --request request --subject {subject} --issuer {subject}"
            );
            dir.refused(&format!("{issue} {other_flags} -o {name}"), "has no");
            dir.refused(&format!("{issue} -o -"), "standard output");
            let r = dir.text(&format!("{issue} {flags} -o {name}"));
            let receive = format!("ecqv receive --ca pub {name} --contribution {r} -o {name}.key");
            dir.invalid(&format!("{receive} --key key"), "does not answer");
            dir.ok(&format!("{receive} --key {name}.secret"));
            dir.ok(&format!("keygen --curve {curve} -o {name}.once"));
        }
        let side = |role, us, them| {
            format!(
                "cbke --json --role {role} --ca pub --cert {us} --key {us}.key --ephemeral {us}.once \
                 --peer-cert {them} --peer-ephemeral {them}.once"
            )
        };
        let u = dir.json(&side("initiator", "u", "v"));
        let v = dir.json(&format!(
            "{} --peer-mac {}",
            side("responder", "v", "u"),
            text(&u, "mac_u")
        ));
        assert_eq!((&u["link_key"], &u["mac_v"]), (&v["link_key"], &v["mac_v"]));
        assert!(u["confirmed"] == false && v["confirmed"] == true);
        dir.refused(
            &side("initiator", "u", "v").replace("u.key", "v.key"),
            "one device",
        );

        let shown = dir.json("inspect u --json");
        match curve {
            "K-163" => assert_eq!(shown["attributes"], "0109000600000000000f"),
            _ => {
                assert!(shown["not_after"] == "2023-11-15T22:13:20Z" && shown["key_usage"] == "88")
            }
        }
    }
    Scratch::new().refused("ecqv request --curve B-163 -o secret", "sect163k1");
}

#[test]
fn the_request_and_the_key_may_be_encrypted() {
    let Some(dir) = Scratch::with_openssl("K-283") else {
        return;
    };
    dir.write("first", "one password\n");
    dir.write("second", "another\n");
    let request = "ecqv request --curve K-283 -o secret";
    dir.refused(&format!("{request} --encrypt"), "--password-file");
    dir.refused(&format!("{request} --password-file first"), "add --encrypt");
    dir.write(
        "request",
        dir.ok(&format!("{request} --encrypt --password-file first")),
    );
    assert!(dir.read("secret").starts_with(b"-----BEGIN ENCRYPTED"));
    // With one round it opens quickly in a debug build too.
    dir.write("plain", dir.openssl("pkey -in secret -passin file:first"));
    dir.openssl("pkcs8 -topk8 -iter 1 -in plain -passout file:first -out quick");
    let issue = "ecqv issue --ca key --request request --valid-for 0X10 -o cert \
                 --subject 0000000000000001 --issuer 0000000000000002";
    let r = dir.text(issue);

    let receive = format!("ecqv receive --ca pub cert --key quick --contribution {r}");
    dir.refused(&receive, "--password-file");
    let receive = format!("{receive} --password-file first");
    let plain = receive.replace("quick", "plain");
    dir.refused(&plain, "add --encrypt");
    let key = dir.ok(&plain.replace("--password-file first", ""));
    dir.ok(&format!("{receive} -o alike"));
    assert!(dir.read("alike").starts_with(b"-----BEGIN ENCRYPTED"));
    assert_eq!(dir.openssl("pkey -in alike -passin file:first"), key);
    dir.ok(&format!(
        "{receive} --encrypt --new-password-file second -o locked"
    ));
    assert!(dir.read("locked").starts_with(b"-----BEGIN ENCRYPTED"));
    assert_eq!(dir.openssl("pkey -in locked -passin file:second"), key);
}

#[test]
#[cfg(unix)]
fn the_secret_never_goes_out_with_the_request() {
    let dir = Scratch::new();
    for output in [
        "-",
        "/dev/stdout",
        "/dev/fd/1",
        "/dev/fd/3 3>&1",
        "both > both",
    ] {
        let run = dir.shell(&format!("$B ecqv request --curve K-283 -o {output}"));
        assert_eq!(run.fails(2, "standard output"), b"");
    }
}
