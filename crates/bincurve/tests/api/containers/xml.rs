//! XML signatures: what must never pass, and files as people have them.

use bincurve::Hash;
use bincurve::pki::{Code, Level, Verdict};
use bincurve_testkit::SeededRng;

use super::world::{World, base64, between, edit};

const DSIG: &str = "http://www.w3.org/2000/09/xmldsig#";
const EXCLUSIVE: &str = "http://www.w3.org/2001/10/xml-exc-c14n#";
const ORDER: &str = "<order><item Id=\"item\">Папір</item><sum>10</sum></order>";

fn element(name: &str, attributes: &str, inside: &str) -> String {
    format!("<ds:{name}{attributes}>{inside}</ds:{name}>")
}

fn algorithm(name: &str, uri: &str, inside: &str) -> String {
    element(name, &format!(" Algorithm=\"{uri}\""), inside)
}

/// A reference whose digest is that of `bytes`.
fn reference(uri: &str, transforms: &str, bytes: &str) -> String {
    let digest = base64(&Hash::Gost34311.digest(bytes.as_bytes()).unwrap());
    let method = algorithm(
        "DigestMethod",
        "http://www.w3.org/2001/04/xmlenc#gost34311",
        "",
    );
    let transforms = element("Transforms", "", transforms);
    let inside = transforms + &method + &element("DigestValue", "", &digest);
    element("Reference", &format!(" URI=\"{uri}\""), &inside)
}

fn enveloped() -> String {
    algorithm("Transform", &format!("{DSIG}enveloped-signature"), "")
}

/// `ORDER` with a sound signature over these references, written here in canonical form.
fn forged(world: &World, references: &str, objects: &str) -> String {
    let method = "http://www.w3.org/2001/04/xmldsig-more#dstu4145-gost34311";
    let methods = algorithm("CanonicalizationMethod", EXCLUSIVE, "")
        + &algorithm("SignatureMethod", method, "");
    let declaration = format!(" xmlns:ds=\"{DSIG}\"");
    let info = element("SignedInfo", &declaration, &(methods + references));
    let value = base64(&world.anna.sign_raw(info.as_bytes()));
    let certificate = element(
        "X509Certificate",
        "",
        &base64(world.anna.certificate.as_der()),
    );
    let key = element("KeyInfo", "", &element("X509Data", "", &certificate));
    let inside = info + &element("SignatureValue", "", &value) + &key + objects;
    edit(
        ORDER,
        "</order>",
        &(element("Signature", &declaration, &inside) + "</order>"),
    )
}

#[test]
fn the_document_is_exactly_what_was_signed() {
    let world = World::new();
    let whole = forged(&world, &reference("", &enveloped(), ORDER), "");
    let padded = edit(&whole, "<sum>", "<!-- unsigned --><sum >");
    assert_eq!(world.extract(padded.as_bytes()), [(None, ORDER.into())]);

    let item = "<item Id=\"item\">Папір</item>";
    let part = forged(&world, &reference("#item", "", item), "");
    let other = edit(&part, "<sum>10", "<sum>99");
    assert_eq!(
        world.extract(other.as_bytes()),
        [(Some("item.xml".into()), item.into())]
    );
    world.expect(other, Verdict::Passed, Code::PartNotSigned);

    let decode = algorithm("Transform", &format!("{DSIG}base64"), "");
    let object = element("Object", " Id=\"file\"", "YSBm<!-- -->aWxl");
    let inside = forged(&world, &reference("#file", &decode, "a file"), &object);
    assert_eq!(
        world.extract(inside.as_bytes()),
        [(Some("file".into()), "a file".into())]
    );
}

#[test]
fn a_document_that_is_given_must_be_one_that_was_signed() {
    let world = World::new();
    let report = world
        .judge(world.signed_xml(ORDER).as_bytes(), Some(b"another"))
        .unwrap();
    assert!(
        !report.is_valid()
            && report
                .findings()
                .any(|each| each.code() == Code::OtherDocument)
    );
    let signed = world.signed_xml(ORDER);
    assert!(
        world
            .extend(signed.as_bytes(), Some(b"another"), Level::T)
            .is_err()
    );
}

#[test]
fn a_list_of_prefixes_counts() {
    let world = World::new();
    let list = format!(
        "<ec:InclusiveNamespaces xmlns:ec=\"{EXCLUSIVE}\" PrefixList=\"x #default\">\
         </ec:InclusiveNamespaces>"
    );
    let item = "<item xmlns:x=\"urn:x\" Id=\"item\">Папір</item>";
    let signed = forged(
        &world,
        &reference("#item", &algorithm("Transform", EXCLUSIVE, &list), item),
        "",
    );
    let declared = |x| {
        edit(
            &signed,
            "<order>",
            &format!("<order xmlns:x='{x}' xmlns:y='urn:y'>"),
        )
    };
    world.passes(declared("urn:x"));
    world.expect(declared("urn:z"), Verdict::Failed, Code::DigestMismatch);
}

#[test]
fn each_canonical_form_inherits_its_own_attributes() {
    let world = World::new();
    for (uri, inherited) in [
        (
            "http://www.w3.org/TR/2001/REC-xml-c14n-20010315",
            r#" xml:id="top" xml:lang="uk""#,
        ),
        ("http://www.w3.org/2006/12/xml-c14n11", r#" xml:lang="uk""#),
        (EXCLUSIVE, ""),
    ] {
        let item = format!("<item Id=\"item\"{inherited}>Папір</item>");
        let signed = forged(
            &world,
            &reference("#item", &algorithm("Transform", uri, ""), &item),
            "",
        );
        world.passes(edit(
            &signed,
            "<order>",
            "<order xml:lang='uk' xml:id='top'>",
        ));
    }
}

#[test]
fn a_part_is_found_however_the_tags_around_it_are_written() {
    let world = World::new();
    for text in ["short".into(), "long ".repeat(1000)] {
        let canonical = format!(
            "<p:b xmlns=\"urn:d\" xmlns:ds=\"{DSIG}\" xmlns:p=\"urn:p\" Id=\"b\" xml:lang=\"uk\">\
             {text}\n&lt;</p:b>"
        );
        let inside = format!(
            "<p:a\r\n one='\">' two=\"'/>\" xmlns:p='urn:p' xml:lang='uk'><p:b/><!-- > -->\
             <ї\txmlns='urn:d'\n><p:b Id='b'>{text}\r\n<![CDATA[<]]></p:b ></ї ></p:a>"
        );
        let object = element("Object", "", &inside);
        let signed = forged(&world, &reference("#b", "", &canonical), &object);
        assert_eq!(world.extract(signed.as_bytes())[0].1, canonical.as_bytes());
    }
}

#[test]
fn each_of_many_elements_may_have_its_reference() {
    let world = World::new();
    let item = |at| format!("<item Id=\"i{at}\"></item>");
    let references = (0..8000).map(|at| reference(&format!("#i{at}"), "", &item(at)));
    let signed = forged(&world, &String::from_iter(references), "");
    let items = String::from_iter((0..8000).map(item));
    let report = world.judge(edit(&signed, "<sum>", &(items + "<sum>")).as_bytes(), None);
    let report = report.unwrap();
    assert!(report.is_valid() && report.documents().len() == 8000);
}

#[test]
fn an_id_that_stands_twice_never_passes() {
    let world = World::new();
    let item = "<item Id=\"item\">Папір</item>";
    let signed = forged(&world, &reference("#item", "", item), "");
    for twin in [
        "<item Id='item'>x</item>",
        "<x ID='item'/>",
        "<x Id='a'/><x Id='a'/>",
    ] {
        for place in ["<item Id", "</order>"] {
            let wrapped = edit(&signed, place, &format!("{twin}{place}"));
            world.expect(wrapped, Verdict::Failed, Code::Ambiguous);
        }
    }
    // Data repeats these, and no reference means them.
    world.passes(edit(&signed, "<sum>", "<row id='1'/><row id='1'/><sum>"));
}

#[test]
fn signed_properties_must_be_signed() {
    let world = World::new();
    let signed = world.signed_xml(ORDER);
    let own = between(
        &signed,
        "<xades:SignedProperties",
        "</xades:SignedProperties>",
    );
    // The true ones move aside, where their reference still finds them.
    let false_ones = own
        .replace(" Id=\"xades-", " Id=\"other-")
        .replace(">20", ">19");
    let aside = format!("<xades:Aside>{own}</xades:Aside>{false_ones}");
    world.expect(
        edit(&signed, own, &aside),
        Verdict::Failed,
        Code::PropertiesNotSigned,
    );
    let twice = format!("{own}{false_ones}");
    world.expect(edit(&signed, own, &twice), Verdict::Failed, Code::Ambiguous);
    world.expect(
        edit(&signed, own, ""),
        Verdict::Indeterminate,
        Code::SignedPartAbsent,
    );

    let object = between(&signed, "<ds:Object>", "</ds:Object>");
    let whole = reference("", &enveloped(), ORDER);
    world.expect(
        forged(&world, &whole, object),
        Verdict::Failed,
        Code::PropertiesNotSigned,
    );
    // This reference is to them, but its transform leaves nothing of them.
    let id = between(own, "xades-id-", "\"").trim_end_matches('"');
    let emptied = whole + &reference(&format!("#{id}"), &enveloped(), "");
    world.expect(
        forged(&world, &emptied, object),
        Verdict::Indeterminate,
        Code::Malformed,
    );
}

#[test]
fn signed_properties_cannot_be_moved_aside() {
    let world = World::new();
    let signed = world.signed_xml(ORDER);
    let moved = signed.replace(":QualifyingProperties", ":Aside");
    world.expect(moved, Verdict::Failed, Code::Ambiguous);
}

#[test]
fn a_signature_of_nothing_never_passes() {
    let world = World::new();
    world.expect(forged(&world, "", ""), Verdict::Failed, Code::NothingSigned);
    // A countersignature that was taken out of its file, with the value that it is over.
    let value = element(
        "SignatureValue",
        &format!(" xmlns:ds=\"{DSIG}\" Id=\"v\""),
        "AAAA",
    );
    let alone = forged(
        &world,
        &reference("#v", "", &value),
        &element("Object", "", &value),
    );
    world.expect(alone, Verdict::Failed, Code::NothingSigned);
}

#[test]
fn what_stands_in_a_signature_unsigned_is_reported() {
    let world = World::new();
    let signed = world.sign_xml(&world.anna, ORDER.as_bytes(), Level::XLong, |_| {});
    let signed = String::from_utf8(signed.unwrap()).unwrap();
    let report = world.judge(signed.as_bytes(), None).unwrap();
    assert!(
        report
            .findings()
            .all(|each| each.code() != Code::PartNotSigned)
    );
    for place in [
        "<ds:SignedInfo>",
        "</ds:KeyInfo>",
        "</ds:Object>",
        "</xades:CRLValues>",
    ] {
        let more = edit(&signed, place, &format!("<sum>99</sum>{place}"));
        world.expect(more, Verdict::Passed, Code::PartNotSigned);
    }
    // So is a root that holds only the signature, and speaks for itself.
    let decode = algorithm("Transform", &format!("{DSIG}base64"), "");
    let object = element("Object", " Id=\"file\"", "YSBmaWxl");
    let inside = forged(&world, &reference("#file", &decode, "a file"), &object);
    let signature = between(&inside, "<ds:Signature ", "</ds:Signature>");
    world.expect(
        format!("<sum>99{signature}</sum>"),
        Verdict::Passed,
        Code::PartNotSigned,
    );
}

#[test]
fn a_countersignature_must_be_over_its_signature() {
    let world = World::new();
    let (signed, other) = (
        world.signed_xml(ORDER),
        forged(
            &world,
            &reference("#item", "", "<item Id=\"item\">Папір</item>"),
            "",
        ),
    );
    let counter = format!(
        "<xades:UnsignedProperties><xades:UnsignedSignatureProperties><xades:CounterSignature>{}\
         </xades:CounterSignature></xades:UnsignedSignatureProperties></xades:UnsignedProperties>\
         </xades:QualifyingProperties>",
        between(&other, "<ds:Signature ", "</ds:Signature>"),
    );
    let both = edit(&signed, "</xades:QualifyingProperties>", &counter);
    world.expect(both, Verdict::Failed, Code::NothingSigned);
}

#[test]
fn what_is_not_implemented_never_passes() {
    let world = World::new();
    let xpath = |expression| {
        let uri = "http://www.w3.org/TR/1999/REC-xpath-19991116";
        algorithm("Transform", uri, &element("XPath", "", expression))
    };
    let known = xpath("not(ancestor-or-self::ds:Signature)");
    world.passes(forged(&world, &reference("", &known, ORDER), ""));
    let xslt = algorithm(
        "Transform",
        "http://www.w3.org/TR/1999/REC-xslt-19991116",
        "",
    );
    for (uri, transforms) in [
        ("", enveloped() + &xslt),
        (
            "",
            xpath("not(ancestor-or-self::ds:Signature or self::sum)"),
        ),
        ("", xpath("not(ancestor-or-self::Signature)")),
        ("#xpointer(//order)", enveloped()),
        ("http://127.0.0.1/order.xml", String::new()),
        ("file:///order.xml", String::new()),
    ] {
        let signed = forged(&world, &reference(uri, &transforms, ORDER), "");
        world.expect(&signed, Verdict::Indeterminate, Code::Unsupported);
        assert!(
            !world
                .judge(signed.as_bytes(), Some(ORDER.as_bytes()))
                .unwrap()
                .is_valid()
        );
    }
    let with_dtd = format!(
        "<!DOCTYPE order [<!ENTITY a 'b'>]>{}",
        world.signed_xml(ORDER)
    );
    world.refuses(with_dtd, "DTD");
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let world = World::new();
    let signed = world.signed_xml(ORDER);
    let inside = |markup: &str| edit(&signed, "<sum>", &format!("{markup}<sum>"));
    world.refuses(inside(&("<a>".repeat(300) + &"</a>".repeat(300))), "256");
    world.refuses(inside(&"=".repeat(5_000_000)), "tags and attributes");
    let signature = between(&signed, "<ds:Signature ", "</ds:Signature>");
    world.refuses(inside(&signature.repeat(256)), "signers");
    let long = forged(&world, &reference("", &enveloped().repeat(9), ORDER), "");
    world.expect(long, Verdict::Indeterminate, Code::Unsupported);
    // A manifest that lists itself.
    let manifest = element("Manifest", " Id=\"m\"", &reference("#m", "", ""));
    let circle = forged(
        &world,
        &reference("#m", "", ""),
        &element("Object", "", &manifest),
    );
    world.refuses(circle, "nesting");
}

#[test]
fn a_document_keeps_its_bytes_and_its_encoding() {
    let world = World::new();
    let body = "<звіт a='1'>\r\n <!-- ґ --><![CDATA[<ї>]]></звіт>\r\n";
    let declared = |name| format!("<?xml version=\"1.0\" encoding=\"{name}\"?>\r\n{body}");
    let wide = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        let marked = format!("\u{feff}{}", declared("UTF-16"));
        marked.encode_utf16().flat_map(order).collect()
    };
    for file in [
        body.into(),
        format!("\u{feff}{}", declared("utf-8")).into_bytes(),
        declared("utf-16").into_bytes(),
        encoding_rs::WINDOWS_1251
            .encode(&declared("windows-1251"))
            .0
            .into(),
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
    ] {
        let signed = world
            .sign_xml(&world.anna, &file, Level::Archive, |_| {})
            .unwrap();
        let kept = file.iter().zip(&signed).take_while(|(a, b)| a == b).count();
        assert!(kept > file.len() - 20 && signed.ends_with(&file[kept..]));
        let canonical = "<звіт a=\"1\">\n &lt;ї&gt;</звіт>";
        assert_eq!(world.extract(&signed), [(None, canonical.into())]);
    }
    let latin = b"<?xml version='1.0' encoding='ISO-8859-1'?><a>\x80\xe9</a>";
    let signed = world
        .sign_xml(&world.anna, latin, Level::Bes, |_| {})
        .unwrap();
    assert_eq!(world.extract(&signed), [(None, "<a>\u{80}é</a>".into())]);
    world.passes(world.signed_xml("<empty\n/>"));
    let undeclared = encoding_rs::WINDOWS_1251.encode(body).0;
    let refusal = world.sign_xml(&world.anna, &undeclared, Level::Bes, |_| {});
    assert!(refusal.unwrap_err().to_string().contains("not in UTF-8"));
}

#[test]
fn a_signer_is_added_only_if_no_signature_breaks() {
    let world = World::new();
    let again = |signed: &[u8]| world.sign_xml(&world.borys, signed, Level::Archive, |_| {});
    let refusal = again(world.signed_xml(ORDER).as_bytes()).unwrap_err();
    assert!(refusal.to_string().contains("would break"), "{refusal}");

    let first = world.sign_xml(&world.anna, ORDER.as_bytes(), Level::Archive, |request| {
        request.more_signers = true;
    });
    let first = String::from_utf8(first.unwrap()).unwrap();
    let report = world
        .judge(&again(first.as_bytes()).unwrap(), None)
        .unwrap();
    assert!(report.is_valid(), "{report}");
    assert_eq!(report.documents()[0].signers, [1, 2]);
    assert!(again(edit(&first, "<sum>10", "<sum>99").as_bytes()).is_err());
}

#[test]
fn no_signed_byte_can_be_altered() {
    let (world, rng) = (World::new(), &mut SeededRng::new(30));
    let signed = world.signed_xml(ORDER);
    let parts = [
        between(&signed, "<order>", "</sum>"),
        between(&signed, "<ds:SignedInfo>", "</ds:SignedInfo>"),
        between(
            &signed,
            "<xades:SignedProperties",
            "</xades:SignedProperties>",
        ),
    ];
    for part in parts {
        let start = signed.find(part).unwrap();
        for at in start..start + part.len() {
            let mut altered = signed.clone().into_bytes();
            altered[at] ^= 1 << rng.below(8);
            let passes = world
                .judge(&altered, None)
                .is_ok_and(|report| report.is_valid());
            assert!(!passes, "{}", String::from_utf8_lossy(&altered));
        }
    }
}

#[test]
fn an_archive_time_stamp_covers_the_evidence() {
    let world = World::new();
    let signed = world.sign_xml(&world.anna, ORDER.as_bytes(), Level::Archive, |_| {});
    let signed = String::from_utf8(signed.unwrap()).unwrap();
    for place in ["<ds:KeyInfo>", "<ds:SignatureValue>", "<xades:CRLValues>"] {
        let altered = edit(&signed, place, &format!("{place} "));
        world.expect(altered, Verdict::Failed, Code::ImprintMismatch);
    }
}
