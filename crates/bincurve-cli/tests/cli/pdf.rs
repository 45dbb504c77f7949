//! Signing PDFs, and what later revisions may and may not do to them.

use std::fmt::Write;

use bincurve_testkit::{SeededRng, Value, program, read_bytes};

use crate::common::{Run, Scratch};

const SIGN: &str = "sign-pdf --key key --cert cert";
const TRUST: &str = "--trust cert --trust other.cert --json";
const PAGE: &str = "/Type /Page /Parent 2 0 R /MediaBox [0 0 595.2756 841.8898] /Contents 4 0 R \
                    /Resources << /Font << /F 5 0 R >> /XObject << /Missing 90 0 R >> >>";

fn text(words: &str) -> String {
    let data = format!("BT /F 24 Tf 72 700 Td ({words}) Tj ET");
    format!("<< /Length {} >>\nstream\n{data}\nendstream", data.len())
}

fn last<'a>(pdf: &'a str, key: &str) -> Option<&'a str> {
    pdf.rsplit_once(key)?.1.split_whitespace().next()
}

/// `pdf` with one more revision. An empty object is freed.
fn revised(pdf: &[u8], objects: &[(u32, &str)], trailer: &str) -> Vec<u8> {
    let before = String::from_utf8_lossy(pdf);
    let (mut body, mut table) = (
        String::new(),
        String::from("xref\n0 1\n0000000000 65535 f \n"),
    );
    for (number, object) in objects {
        match *object {
            "" => write!(table, "{number} 1\n0000000000 00001 f \n"),
            _ => write!(
                table,
                "{number} 1\n{:010} 00000 n \n",
                pdf.len() + body.len()
            )
            .and(write!(body, "{number} 0 obj\n{object}\nendobj\n")),
        }
        .unwrap();
    }
    let size = last(&before, "/Size").map_or(0, |size| size.parse().unwrap());
    let size = objects
        .iter()
        .map(|object| object.0 + 1)
        .fold(size, u32::max);
    let previous = last(&before, "startxref").map_or(String::new(), |at| format!("/Prev {at}"));
    let start = pdf.len() + body.len();
    let end = format!(
        "trailer\n<< /Size {size} /Root 1 0 R {previous} {trailer} >>\nstartxref\n{start}\n%%EOF\n"
    );
    [pdf, body.as_bytes(), table.as_bytes(), end.as_bytes()].concat()
}

fn document(catalog: &str) -> Vec<u8> {
    let objects = [
        (
            1,
            &format!("<< /Type /Catalog /Pages 2 0 R {catalog} >>")[..],
        ),
        (2, "<< /Type /Pages /Kids [3 0 R] /Count 1 >>"),
        (3, &format!("<< {PAGE} >>")),
        (4, &text("Pay 100")),
        (5, "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"),
        (6, &text("Pay 900")),
        (99, "(the last)"),
    ];
    revised(b"%PDF-1.7\n", &objects, "")
}

/// With two signers, `doc`, and `signed`, whose signature is object 100 and whose field is 101.
fn prepared(curve: &str) -> Scratch {
    let dir = Scratch::with_keys(curve);
    dir.ok("make-cert --key key --subject CN=First -o cert");
    dir.ok("keygen --curve K-233 -o other");
    dir.ok("make-cert --key other --subject CN=Second -o other.cert");
    dir.write("doc", document(""));
    dir.ok(&format!("{SIGN} doc -o signed"));
    dir
}

fn report(dir: &Scratch, pdf: &[u8]) -> Value {
    dir.write("checked", pdf);
    serde_json::from_slice(&dir.run(&format!("validate checked {TRUST}")).output.stdout).unwrap()
}

#[test]
fn each_signer_signs_a_revision_and_changes_no_byte() {
    for curve in ["K-283", "dstu4145-m257-pb"] {
        let dir = prepared(curve);
        dir.ok("sign-pdf --key other --cert other.cert --reason Згода --location (Kyiv) signed -o twice");
        let [doc, signed, twice] = ["doc", "signed", "twice"].map(|name| dir.read(name));
        assert!(twice.starts_with(&signed) && signed.starts_with(&doc));

        let report = dir.json(&format!("validate twice {TRUST} --extract out"));
        assert_eq!([&report["verdict"], &report["format"]], ["passed", "pades"]);
        for (at, (name, bytes)) in [("First", signed), ("Second", twice)].iter().enumerate() {
            let (signer, document) = (&report["signers"][at], &report["documents"][at]);
            assert_eq!(
                [&signer["common_name"], &signer["level"]],
                [name, &"bes"].map(|text| *text)
            );
            assert!(signer["signing_time"].is_string());
            assert_eq!(document["signers"], Value::from([at + 1]));
            assert_eq!(
                dir.read(&format!("out/{}", document["name"].as_str().unwrap())),
                *bytes
            );
        }
        assert_eq!(
            dir.json("inspect twice --json")["signers"]
                .as_array()
                .unwrap()
                .len(),
            2
        );
    }
}

#[test]
fn a_signer_is_added_only_to_a_pdf_that_has_one() {
    let dir = prepared("K-233");
    dir.refused(&format!("{SIGN} --add-to doc -o out"), "nobody signed it");
    dir.ok(&format!("{SIGN} --add-to signed -o out"));
}

#[test]
fn files_of_every_layout_are_signed_and_show_as_before() {
    let (Some(_), Some(_)) = (program("qpdf"), program("pdftoppm")) else {
        return;
    };
    let dir = prepared("K-283");
    let run = |program, line: &str| Run::of(&mut dir.command(program, line), b"").ok();
    let layouts = [
        "--object-streams=generate",
        "--linearize",
        "--linearize --object-streams=generate",
        "--qdf",
    ];
    let mut files = Vec::from(layouts.map(|layout| run("qpdf", &format!("{layout} doc -"))));
    // As Word saves it: a table for old readers, and a stream for what is in object streams.
    let (mut hybrid, members) = (document(""), "7 0 << /Title (packed) >>");
    let (packed, rows) = (hybrid.len(), [2, 0, 8, 0]);
    hybrid.extend(format!("8 0 obj << /Type /ObjStm /N 1 /First 4 /Length {} >>\nstream\n{members}\nendstream endobj\n", members.len()).bytes());
    let stream = hybrid.len();
    hybrid
        .extend(b"9 0 obj << /Type /XRef /Index [7 2] /W [1 2 1] /Length 8 /Size 100 >>\nstream\n");
    hybrid.extend(
        [
            &rows[..],
            &[1],
            &(packed as u16).to_be_bytes(),
            &[0],
            b"\nendstream endobj\n",
        ]
        .concat(),
    );
    files.push(revised(
        &hybrid,
        &[],
        &format!("/XRefStm {stream} /Info 7 0 R"),
    ));

    for file in files {
        dir.write("in", file);
        dir.ok(&format!("{SIGN} in -o once"));
        dir.ok("sign-pdf --key other --cert other.cert once -o twice");
        assert_eq!(report(&dir, &dir.read("twice"))["verdict"], "passed");
        run("qpdf", "--check twice");
        assert!(run("pdftoppm", "-r 20 in") == run("pdftoppm", "-r 20 twice"));
    }
    dir.write("locked", run("qpdf", "--encrypt a b 256 -- doc -"));
    dir.refused(&format!("{SIGN} locked -o out"), "encrypted PDF");
}

#[test]
fn a_later_revision_may_add_only_signatures_and_what_is_never_shown() {
    let dir = prepared("K-233");
    let signed = dir.read("signed");
    let page = |rest: &str| format!("<< {PAGE} {rest} >>");
    let catalog = |fields: &str, rest: &str| {
        format!(
            "<< /Type /Catalog /Pages 2 0 R /AcroForm << /Fields [{fields}] /SigFlags 3 >> {rest} >>"
        )
    };
    let (annotated, both) = (
        page("/Annots [101 0 R 102 0 R]"),
        catalog("101 0 R 102 0 R", ""),
    );
    let field = |rest: &str| format!("<< /Subtype /Widget /FT /Sig /T (b) {rest} >>");
    let cover = "/Rect [0 0 600 800] /AP << /N 6 0 R >>";
    // A verdict, and the objects and the trailer of the revision that earns it.
    type Case<'a> = (&'a str, &'a [(u32, &'a str)], &'a str);
    let cases: &[Case] = &[
        (
            "passed",
            &[(102, "<< /Producer (another) >>")],
            "/Info 102 0 R",
        ),
        (
            "passed",
            &[(1, &catalog("101 0 R", "/DSS << /Certs [] >>"))],
            "",
        ),
        ("passed", &[(4, &text("Pay 100")), (6, "")], ""),
        (
            "passed",
            &[
                (3, &annotated),
                (1, &both),
                (102, &field("/Rect [0 0 0 0]")),
            ],
            "",
        ),
        ("failed", &[(4, &text("Pay 900"))], ""),
        ("failed", &[(4, "")], ""),
        (
            "failed",
            &[(5, "<< /Type /Font /Subtype /Type1 /BaseFont /Symbol >>")],
            "",
        ),
        ("failed", &[(90, &text("was missing"))], ""),
        (
            "failed",
            &[(3, &page("/Annots [101 0 R] /Contents 6 0 R"))],
            "",
        ),
        ("failed", &[(3, &page("/Annots [101 0 R] /Rotate 180"))], ""),
        ("failed", &[(3, &page(""))], ""),
        (
            "failed",
            &[(2, "<< /Type /Pages /Kids [3 0 R 3 0 R] /Count 2 >>")],
            "",
        ),
        (
            "failed",
            &[(1, &catalog("101 0 R", "/OpenAction << /S /JavaScript >>"))],
            "",
        ),
        (
            "failed",
            &[
                (3, &annotated),
                (102, "<< /Subtype /FreeText /Contents (900) >>"),
            ],
            "",
        ),
        (
            "failed",
            &[(1, &both), (102, "<< /FT /Tx /T (sum) /V (900) >>")],
            "",
        ),
        (
            "indeterminate",
            &[(3, &annotated), (1, &both), (102, &field(cover))],
            "",
        ),
        (
            "indeterminate",
            &[
                (3, &annotated),
                (102, &field(&format!("{cover} /V 100 0 R"))),
            ],
            "",
        ),
        (
            "indeterminate",
            &[(3, &page("/Annots [] /Annots [101 0 R]"))],
            "",
        ),
        ("indeterminate", &[(102, "<< /Broken")], ""),
        ("indeterminate", &[], "/Size 4"),
        ("indeterminate", &[], "/XRefStm 6 0 R"),
        // In each of these a viewer finds no content, or more of it.
        (
            "failed",
            &[(3, &page("/Annots [101 0 R] /Contents null"))],
            "",
        ),
        (
            "indeterminate",
            &[(3, &page("/Annots [101 0 R]").replace("4 0 R", "4 1 R"))],
            "",
        ),
        (
            "indeterminate",
            &[(4, &text("Pay 100").replace("ET\n", "ET BT (0) Tj ET\n"))],
            "",
        ),
    ];
    for (verdict, objects, trailer) in cases {
        let once = revised(&signed, objects, trailer);
        // A harmless revision after it hides nothing.
        for pdf in [revised(&once, &[(200, "(unused)")], ""), once] {
            assert_eq!(
                report(&dir, &pdf)["verdict"],
                *verdict,
                "{objects:?} {trailer}"
            );
        }
    }
    // What was called validation data does not become free to change.
    let called = revised(&signed, &[(1, &catalog("101 0 R", "/DSS 4 0 R"))], "");
    assert_eq!(
        report(&dir, &revised(&called, &[(4, &text("Pay 900"))], ""))["verdict"],
        "failed"
    );

    let loose = [
        &signed[..],
        format!("4 0 obj {} endobj", text("Pay 900")).as_bytes(),
    ]
    .concat();
    assert_eq!(report(&dir, &loose)["verdict"], "indeterminate");
    assert_eq!(
        report(&dir, &[&signed[..], b"\r\n"].concat())["verdict"],
        "passed"
    );

    // A second signer signs the change, and the first did not.
    dir.write("changed", revised(&signed, &[(4, &text("Pay 900"))], ""));
    dir.ok("sign-pdf --key other --cert other.cert changed -o twice");
    let report = report(&dir, &dir.read("twice"));
    assert_eq!(
        [0, 1].map(|at| &report["signers"][at]["verdict"]),
        ["failed", "passed"]
    );
}

#[test]
fn a_later_revision_holds_nothing_that_it_does_not_list() {
    let dir = prepared("K-233");
    let (signed, other) = (dir.read("signed"), text("Pay 900"));
    let unused = [(200, "(unused)")];
    // A viewer that misses an object searches the file, and takes the last of each number.
    for stray in [
        format!("4 0 obj\n{other}\nendobj\n"),
        format!("4 % a\n0\nobj{other} endobj\n"),
        format!("% endobj 4 0 obj {other} endobj\n"),
        "trailer\n<< /Root 200 0 R >>\n".into(),
    ] {
        let loose = [&signed[..], stray.as_bytes()].concat();
        let held = format!("<< /Length {} >>\nstream\n{stray}\nendstream", stray.len());
        for pdf in [
            revised(&loose, &unused, "/Info 150 0 R"),
            revised(&signed, &[(200, &held)], "/Info 150 0 R"),
        ] {
            assert_eq!(report(&dir, &pdf)["verdict"], "indeterminate", "{stray}");
        }
    }
    let page = format!("3 0 << {} >>", PAGE.replace("4 0 R", "6 0 R"));
    for (kind, data) in [
        ("ObjStm /N 1 /First 4", &page[..]),
        ("XRef /Root 6 0 R", ""),
    ] {
        let stream = format!(
            "<< /Type /{kind} /Length {} >>\nstream\n{data}\nendstream",
            data.len()
        );
        let pdf = revised(&signed, &[(200, &stream)], "");
        assert_eq!(report(&dir, &pdf)["verdict"], "indeterminate", "{kind}");
    }
    // What a signer signed is that signer's own affair.
    let loose = [&signed[..], b"150 0 obj 1 endobj\n"].concat();
    dir.write("loose", revised(&loose, &unused, ""));
    dir.ok("sign-pdf --key other --cert other.cert loose -o twice");
    let report = report(
        &dir,
        &revised(&dir.read("twice"), &[(300, "(a trailer)")], ""),
    );
    assert_eq!(
        [0, 1].map(|at| &report["signers"][at]["verdict"]),
        ["indeterminate", "passed"]
    );
}

/// The document with these objects, signed. Its signature's field is object 101.
fn signed_with(dir: &Scratch, objects: &[(u32, &str)]) -> Vec<u8> {
    dir.write("in", revised(&document(""), objects, ""));
    dir.ok(&format!("{SIGN} in -o -"))
}

#[test]
fn an_integer_is_not_a_real_number() {
    let dir = prepared("K-233");
    let page = |rest: &str| format!("<< {PAGE} {rest} >>");
    let signed = signed_with(&dir, &[(3, &page("/Rotate 90 /CropBox [0 0 500 800]"))]);
    for (rest, verdict) in [
        ("/Rotate 90 /CropBox [0.0 0.0 500.0 800.0]", "passed"),
        ("/Rotate 90.0 /CropBox [0 0 500 800]", "indeterminate"),
        ("/Rotate 90 /CropBox [0 0 500 800.5]", "failed"),
    ] {
        let pdf = revised(
            &signed,
            &[(3, &page(&format!("{rest} /Annots [101 0 R]")))],
            "",
        );
        assert_eq!(report(&dir, &pdf)["verdict"], verdict, "{rest}");
    }
    // Signing writes the page again, with its numbers as they were.
    let signed = signed_with(&dir, &[(3, &page("/Rotate 90.0"))]);
    assert_eq!(
        last(&String::from_utf8_lossy(&signed), "/Rotate"),
        Some("90.0")
    );
}

#[test]
fn what_is_drawn_cannot_pass_for_what_may_change() {
    let dir = prepared("K-233");
    let page = |fonts| format!("<< {} >>", PAGE.replace("<< /F 5 0 R >>", fonts));
    for fonts in [
        "<< /FT /Sig /Lock 5 0 R >>",
        "<< /Type /Page /Tabs 5 0 R >>",
    ] {
        let signed = signed_with(&dir, &[(3, &page("7 0 R")), (7, fonts)]);
        let pdf = revised(&signed, &[(7, &fonts.replace("5 0", "6 0"))], "");
        assert_eq!(report(&dir, &pdf)["verdict"], "failed", "{fonts}");
    }
    let signed = signed_with(&dir, &[(3, &page("1 0 R"))]);
    let catalog = "<< /Type /Catalog /Pages 2 0 R /AcroForm << /Fields [101 0 R] /SigFlags 3 >> /DSS 5 0 R >>";
    assert_eq!(
        report(&dir, &revised(&signed, &[(1, catalog)], ""))["verdict"],
        "failed"
    );

    // A text field takes the value of the field above it.
    let above = |rest| format!("<< /FT /Sig /T (a) /Kids [8 0 R] {rest} >>");
    let signed = signed_with(
        &dir,
        &[
            (3, &format!("<< {PAGE} /Annots [8 0 R] >>")),
            (7, &above("")),
            (
                8,
                "<< /Subtype /Widget /FT /Tx /Parent 7 0 R /Rect [0 0 99 99] >>",
            ),
        ],
    );
    let pdf = revised(&signed, &[(7, &above("/V (900)"))], "");
    assert_eq!(report(&dir, &pdf)["verdict"], "failed");
}

#[test]
fn a_new_field_is_judged_with_those_below_it() {
    let dir = prepared("K-233");
    let catalog =
        "<< /Type /Catalog /Pages 2 0 R /AcroForm << /Fields [101 0 R 102 0 R] /SigFlags 3 >> >>";
    for (above, below, verdict) in [
        ("", "Sig", "passed"),
        ("", "Tx", "failed"),
        ("/FT /Sig", "Tx", "failed"),
    ] {
        let above = format!("<< {above} /T (a) /Kids [103 0 R] >>");
        let below = format!("<< /FT /{below} /T (b) /Parent 102 0 R >>");
        let pdf = revised(
            &dir.read("signed"),
            &[(1, catalog), (102, &above), (103, &below)],
            "",
        );
        assert_eq!(report(&dir, &pdf)["verdict"], verdict, "{above} {below}");
    }
    let group = |kids| format!("<< /T (a) /Kids [{kids}] >>");
    let field = |kind| format!("<< /FT /{kind} /T (b) /Parent 102 0 R >>");
    let objects = [(1, catalog), (102, &group("103 0 R")), (103, &field("Sig"))];
    let grouped = revised(&dir.read("signed"), &objects, "");
    for (kind, verdict) in [("Sig", "indeterminate"), ("Tx", "failed")] {
        let objects = [(102, &group("103 0 R 104 0 R")[..]), (104, &field(kind))];
        let pdf = revised(&grouped, &objects, "");
        assert_eq!(report(&dir, &pdf)["verdict"], verdict, "{kind}");
    }
}

/// `pdf` with its last signature made anew, over the bytes that it now has.
fn signed_again(dir: &Scratch, mut pdf: String, signer: &str) -> String {
    let start = pdf.rfind("/Contents <").unwrap() + 10;
    let end = start + pdf[start..].find('>').unwrap();
    dir.write("part", [&pdf[..start], &pdf[end + 1..]].concat());
    let message = dir.ok(&format!("sign-cms {signer} --detached part -o -"));
    let (message, room) = (bincurve_testkit::to_hex(&message), end - start - 1);
    pdf.replace_range(start + 1..end, &format!("{message:0<room$}"));
    pdf
}

#[test]
fn a_signature_after_one_that_locks_the_pdf_fails() {
    let dir = prepared("K-233");
    let signed = String::from_utf8(dir.read("signed")).unwrap();
    let twice = dir.ok("sign-pdf --key other --cert other.cert signed -o -");
    let revision = str::from_utf8(&twice[signed.len()..]).unwrap();
    for (lock, verdict) in [("/Lock <</P 1 >>", "failed"), ("/Lock <</P 2 >>", "passed")] {
        let first = signed.replace("/Rect [0 0 0 0]", lock);
        let first = signed_again(&dir, first, "--key key --cert cert");
        assert_eq!(report(&dir, first.as_bytes())["verdict"], "passed");
        let both = signed_again(&dir, first + revision, "--key other --cert other.cert");
        let report = report(&dir, both.as_bytes());
        assert_eq!(report["verdict"], verdict, "{report}");
        assert_eq!(report.to_string().contains("locked"), verdict == "failed");
    }
}

#[test]
fn a_later_signer_s_visible_signature_is_reported() {
    let dir = prepared("K-233");
    let twice = dir.ok("sign-pdf --key other --cert other.cert signed -o -");
    let mut pdf = String::from_utf8(twice).unwrap();
    assert!(
        !report(&dir, pdf.as_bytes())
            .to_string()
            .contains("part-not-signed")
    );
    let at = pdf.rfind("/Rect [0 0 0 0]").unwrap();
    pdf.replace_range(at..at + 15, "/Rect [0 0 9 9]");
    let pdf = signed_again(&dir, pdf, "--key other --cert other.cert");
    let report = report(&dir, pdf.as_bytes());
    assert_eq!(report["verdict"], "passed");
    assert_eq!(
        [0, 1].map(|at| report["signers"][at]
            .to_string()
            .contains("may hide part of a page")),
        [true, false]
    );
}

#[test]
fn no_signer_is_added_who_would_put_another_in_doubt() {
    let dir = prepared("K-233");
    let damaged = signed_with(&dir, &[(5, "<< /Type /Font")]);
    assert_eq!(report(&dir, &damaged)["verdict"], "passed");
    dir.refused(&format!("{SIGN} checked -o out"), "would break");
    let lock = "<< /FT /Sig /T (a) /V 100 0 R /Lock << /Action /All /P 1 >> >>";
    dir.write("locked", revised(&dir.read("signed"), &[(101, lock)], ""));
    dir.refused(&format!("{SIGN} locked -o out"), "no more signatures");
    assert!(!dir.path("out").exists());
}

/// `pdf` with an object stream, number 110, that holds `member` as object 3, and the offset of a
/// stream of cross-references that says so.
fn packed(pdf: &[u8], member: &str) -> (Vec<u8>, usize) {
    let len = member.len() + 4;
    let holder = format!(
        "110 0 obj << /Type /ObjStm /N 1 /First 4 /Length {len} >>\nstream\n3 0 {member}\nendstream endobj\n"
    );
    let rows =
        "111 0 obj << /Type /XRef /Index [3 1 110 1] /W [1 2 1] /Length 8 /Size 112 >>\nstream\n";
    let [high, low] = u16::try_from(pdf.len()).unwrap().to_be_bytes();
    let data = [2, 0, 110, 0, 1, high, low, 0];
    let parts = [
        pdf,
        holder.as_bytes(),
        rows.as_bytes(),
        &data,
        b"\nendstream endobj\n",
    ];
    (parts.concat(), pdf.len() + holder.len())
}

#[test]
fn an_object_that_moves_into_a_stream_is_still_watched() {
    let dir = prepared("K-233");
    let page = format!("<< {PAGE} /Annots [101 0 R] >>");
    let moved = |pdf: &[u8], member: &str, objects| {
        let (pdf, rows) = packed(pdf, member);
        revised(&pdf, objects, &format!("/XRefStm {rows}"))
    };
    let (signed, other) = (dir.read("signed"), page.replace("4 0 R", "6 0 R"));
    let once = moved(&signed, &page, &[]);
    assert_eq!(report(&dir, &once)["verdict"], "passed");
    assert_eq!(
        report(&dir, &moved(&once, &other, &[]))["verdict"],
        "failed"
    );
    // The table and the stream of a hybrid revision name different pages.
    let both = [(3, &page[..])];
    assert_eq!(
        report(&dir, &moved(&signed, &other, &both))["verdict"],
        "indeterminate"
    );
}

#[test]
fn with_no_anchor_a_stranger_cannot_have_the_last_word() {
    let dir = prepared("K-233");
    dir.ok("sign-pdf --key other --cert other.cert signed -o twice");
    dir.run("validate twice --cert cert --extract out").fails(
        2,
        "none of the given certificates signed twice.revision-2.pdf",
    );
    assert_eq!(std::fs::read_dir(dir.path("out")).unwrap().count(), 0);
    dir.ok("validate twice --cert cert --cert other.cert");
    dir.ok("validate twice --cert other.cert");
    dir.ok(&format!("validate twice --cert cert {TRUST}"));
}

#[test]
fn a_byte_range_may_leave_out_only_its_own_contents() {
    let dir = prepared("K-233");
    let signed = String::from_utf8(dir.read("signed")).unwrap();
    let stated = signed
        .split_once("/ByteRange [")
        .unwrap()
        .1
        .split_once("/Contents")
        .unwrap()
        .0;
    let numbers = stated.split([' ', ']']).flat_map(str::parse::<usize>);
    let [_, start, resume, len] = numbers.collect::<Vec<_>>()[..] else {
        panic!("{stated}");
    };
    for range in [
        [0, start - 9, resume, len],
        [0, start, resume + 3, len - 3],
        [0, start, resume, len - 40],
        [9, start - 9, resume, len],
    ] {
        let range = format!("{} {} {} {}]", range[0], range[1], range[2], range[3]);
        let pdf = signed.replace(stated, &format!("{range:0$}", stated.len()));
        // The signature is made again, so that only the range is at fault.
        let kept: Vec<_> = range
            .split([' ', ']'])
            .flat_map(str::parse::<usize>)
            .collect();
        dir.write(
            "part",
            [&pdf[kept[0]..][..kept[1]], &pdf[kept[2]..][..kept[3]]].concat(),
        );
        let message = bincurve_testkit::to_hex(
            &dir.ok("sign-cms --key key --cert cert --detached part -o -"),
        );
        let room = resume - start - 2;
        let pdf = format!("{}{message:0<room$}{}", &pdf[..=start], &pdf[resume - 1..]);
        let report = report(&dir, pdf.as_bytes());
        assert_eq!(report["verdict"], "failed");
        assert!(report.to_string().contains("pdf-byte-range"), "{report}");
    }
}

#[test]
fn no_signed_byte_can_be_altered() {
    let dir = prepared("K-233");
    let (signed, mut rng) = (dir.read("signed"), SeededRng::new(30));
    let gap = signed
        .windows(11)
        .position(|text| text == b"/Contents <")
        .unwrap()
        + 11;
    let gap = gap..gap + signed[gap..].iter().position(|&byte| byte == b'>').unwrap();
    std::fs::create_dir(dir.path("altered")).unwrap();
    let places: Vec<_> = (0..signed.len()).filter(|at| !gap.contains(at)).collect();
    for &at in &places {
        let (mut pdf, mut bit) = (signed.clone(), [0]);
        rng.fill(&mut bit);
        pdf[at] ^= 1 << (bit[0] % 8);
        dir.write(&format!("altered/{at}.pdf"), pdf);
    }
    let lines = dir.run(&format!("validate altered {TRUST}")).fails(1, "");
    let reports = serde_json::Deserializer::from_slice(&lines)
        .into_iter::<Value>()
        .map(Result::unwrap);
    assert_eq!(
        reports
            .filter(|report| report["verdict"] != "passed")
            .count(),
        places.len()
    );
}

#[test]
fn what_cannot_be_signed_or_checked_is_named() {
    let dir = prepared("K-233");
    let permission = "/Perms << /DocMDP << /Reference [<< /TransformMethod /DocMDP /TransformParams << /P 1 >> >>] >> >>";
    let whole = document("");
    for (pdf, cause) in [
        (document(permission), "certified"),
        (whole[..whole.len() - 30].to_vec(), "cut short"),
        (
            [b"%PDF-1.7\n\n\n\n\n\n\n", &whole[9..]].concat(),
            "cross-reference",
        ),
        ([b"\xef\xbb\xbf", &whole[..]].concat(), "before its %PDF-"),
        (b"a letter".to_vec(), "PDF"),
    ] {
        dir.write("in", pdf);
        dir.refused(&format!("{SIGN} in -o out"), cause);
        assert!(!dir.path("out").exists());
    }
    let unsigned = report(&dir, &whole);
    assert_eq!(unsigned["verdict"], "indeterminate");
    assert!(unsigned.to_string().contains("no-signer"), "{unsigned}");
}

#[test]
fn the_files_of_eu_dss_pass_at_their_levels() {
    let dir = Scratch::new();
    for (key, level, name) in [
        ("k283", "b", "bes"),
        ("k283", "lta", "archive"),
        ("p256", "b", "bes"),
        ("p256", "lta", "archive"),
    ] {
        for (from, to) in [
            ("ca.pem", "ca"),
            ("ca.crl", "crl"),
            (&format!("{level}-pades.pdf"), "pdf"),
        ] {
            let Some(bytes) = read_bytes(&format!("containers/{key}-{from}")) else {
                return;
            };
            dir.write(to, bytes);
        }
        let list = if level == "b" { "--crl crl" } else { "" };
        let report = dir.json(&format!(
            "validate pdf --trust ca --at 2027-01-03 --json {list}"
        ));
        assert_eq!(
            [&report["verdict"], &report["signers"][0]["level"]],
            ["passed", name]
        );
    }
}
