//! Containers: what must never pass, and files as people have them.

use std::io::{Cursor, Read};

use bincurve::Hash;
use bincurve::pki::{Code, Level, Verdict};
use bincurve_testkit::{SeededRng, hex};

use super::world::{Holder, KINDS, World, base64, between, edit};

type Entries = Vec<(Vec<u8>, Vec<u8>)>;

const NAME: &str = "Договір й 100%.txt";
const TEXT: &[u8] = b"a contract";

pub fn entries(container: &[u8]) -> Entries {
    let mut zip = ::zip::ZipArchive::new(Cursor::new(container)).unwrap();
    let read = |index| {
        let (mut entry, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (entry.name_raw().to_vec(), bytes)
    };
    let count = ::zip::ZipArchive::new(Cursor::new(container))
        .unwrap()
        .len();
    (0..count).map(read).collect()
}

/// A ZIP archive of stored entries, with whatever names.
fn pack(entries: &Entries) -> Vec<u8> {
    let (mut local, mut central) = (Vec::new(), Vec::new());
    for (name, bytes) in entries {
        let mut crc = flate2::Crc::new();
        crc.update(bytes);
        let size = bytes.len() as u32;
        let words = [20, 0, 0x21_0000, crc.sum(), size, size, name.len() as u32];
        let mut shared = words.map(u32::to_le_bytes).concat();
        shared.drain(6..8);
        let offset = (local.len() as u32).to_le_bytes();
        central.extend([b"PK\x01\x02\x14\0", &shared[..], &[0; 10], &offset, name].concat());
        local.extend([b"PK\x03\x04", &shared[..], name, bytes].concat());
    }
    let count = entries.len() as u32 * 0x1_0001;
    let end = [0, count, central.len() as u32, local.len() as u32].map(u32::to_le_bytes);
    [&local[..], &central, b"PK\x05\x06", &end.concat(), &[0; 2]].concat()
}

/// The entries of a container of each kind, which holds `NAME`.
fn each_kind(world: &World, level: Level) -> [Entries; 4] {
    KINDS.map(|kind| entries(&world.sign_asic(kind, &[(NAME, TEXT)], level).unwrap()))
}

fn changed(entries: &Entries, change: impl FnOnce(&mut Entries)) -> Vec<u8> {
    let mut entries = entries.clone();
    change(&mut entries);
    pack(&entries)
}

fn entry(name: &str, bytes: &[u8]) -> (Vec<u8>, Vec<u8>) {
    (name.into(), bytes.into())
}

#[test]
fn mimetype_is_written_first_and_stored() {
    let world = World::new();
    let written = world
        .sign_asic(KINDS[0], &[(NAME, TEXT)], Level::Bes)
        .unwrap();
    assert_eq!(written[6..10], [0; 4]);
    assert!(written[30..].starts_with(b"mimetypeapplication/vnd.etsi.asic-e+zip"));
}

#[test]
fn a_container_that_was_packed_again_passes() {
    let world = World::new();
    for entries in each_kind(&world, Level::Archive) {
        assert_eq!(entries[1].0, NAME.as_bytes());
        let changes: [fn(&mut Entries); 7] = [
            |all| all.reverse(),
            |all| drop(all.remove(0)),
            |all| all[0].1.extend(b"\r\n"),
            |all| all.insert(1, entry("META-INF/", b"")),
            |all| all[1].0 = NAME.replace('й', "и\u{306}").into(),
            |all| all[1].0 = encoding_rs::WINDOWS_1251.encode(NAME).0.into(),
            |all| {
                (all.iter_mut().flat_map(|each| &mut each.0)).for_each(|byte| {
                    *byte = if *byte == b'/' { b'\\' } else { *byte };
                })
            },
        ];
        for change in changes {
            let documents = world.extract(&changed(&entries, change));
            assert!(matches!(&documents[..], [(Some(_), bytes)] if bytes == TEXT));
        }
    }
}

#[test]
fn a_file_that_nobody_signed_never_passes() {
    let world = World::new();
    for entries in each_kind(&world, Level::Bes) {
        for name in [
            "annex.txt",
            "META-INF/annex.txt",
            "META-INF/a/signatures.xml",
            "folder/",
        ] {
            let more = changed(&entries, |all| all.push(entry(name, b"more")));
            world.expect(more, Verdict::Failed, Code::FileNotSigned);
        }
        for text in [&b"Pay 900"[..], b"application/a b", &[b' '; 256]] {
            let more = changed(&entries, |all| all[0].1 = text.into());
            world.expect(more, Verdict::Failed, Code::FileNotSigned);
        }
        // Nor can one hide under a name that is meant for something else.
        for name in [
            "signatures9.xml",
            "signature9.p7s",
            "timestamp9.tst",
            "ASiCManifest9.xml",
        ] {
            let more = changed(&entries, |all| {
                all.push(entry(&format!("META-INF/{name}"), b"<a/>"))
            });
            assert!(!world.judge(&more, None).unwrap().is_valid(), "{name}");
        }
    }
}

#[test]
fn a_countersignature_does_not_sign_a_file() {
    let world = World::new();
    let [mut mine, ..] = each_kind(&world, Level::Bes);
    let documents = [(NAME, TEXT), ("annex", b"more")];
    let other = entries(&world.sign_asic(KINDS[0], &documents, Level::Bes).unwrap());
    let text = |all: &Entries| String::from_utf8(all.last().unwrap().1.clone()).unwrap();
    let counter = format!(
        "<xades:UnsignedProperties><xades:UnsignedSignatureProperties><xades:CounterSignature>{}\
         </xades:CounterSignature></xades:UnsignedSignatureProperties></xades:UnsignedProperties>\
         </xades:QualifyingProperties>",
        between(&text(&other), "<ds:Signature ", "</ds:Signature>"),
    );
    mine.last_mut().unwrap().1 =
        edit(&text(&mine), "</xades:QualifyingProperties>", &counter).into();
    mine.push(entry("annex", b"more"));
    world.expect(pack(&mine), Verdict::Failed, Code::FileNotSigned);
}

#[test]
fn a_signer_joins_a_container_however_it_is_labelled() {
    let world = World::new();
    for entries in each_kind(&world, Level::Bes) {
        for kind in ['e', 's'] {
            let relabelled = changed(&entries, |all| {
                all[0].1 = format!("\u{feff}application/vnd.etsi.asic-{kind}+zip").into();
                all[1].0 = encoding_rs::IBM866.encode("Договор.txt").0.into();
                // Only a signature over the bytes alone outlives a change of name.
                if all.len() > 3 || !all[2].0.ends_with(b".p7s") {
                    all[1].0 = encoding_rs::WINDOWS_1251.encode(NAME).0.into();
                }
            });
            let both = world.sign(
                (&world.borys, Level::Bes),
                (&[], Some(&relabelled)),
                |sign| {
                    sign.format = KINDS[0].0;
                },
            );
            let report = world.judge(&both.unwrap(), None).unwrap();
            assert!(
                report.is_valid() && report.documents()[0].signers == [1, 2],
                "{report}"
            );
        }
    }
}

#[test]
fn an_archive_time_stamp_prolongs_one_that_stands_alone() {
    let digest = |data: &[u8]| Hash::Sha256.digest(data).unwrap();
    let stamp = |server: &Holder, data: &[u8], time| {
        let head = hex("30360201013031300d060960864801650304020105000420");
        server.token(&[&head[..], &digest(data)].concat(), time)
    };
    let mut world = World::new();
    let first = stamp(&world.lapsed, TEXT, "20260531060000Z");
    let alone = vec![
        entry("a.txt", TEXT),
        entry("META-INF/timestamp.tst", &first),
    ];
    let archived = |world: &World, listed: &[(Vec<u8>, Vec<u8>)], time| {
        let references = listed.iter().map(|(name, bytes)| {
            format!(
                "<DataObjectReference URI='{}'><ds:DigestMethod \
                 Algorithm='http://www.w3.org/2001/04/xmlenc#sha256'/>\
                 <ds:DigestValue>{}</ds:DigestValue></DataObjectReference>",
                String::from_utf8_lossy(name),
                base64(&digest(bytes)),
            )
        });
        let manifest = format!(
            "<ASiCManifest xmlns='http://uri.etsi.org/02918/v1.2.1#' \
             xmlns:ds='http://www.w3.org/2000/09/xmldsig#'>\
             <SigReference URI='META-INF/timestamp002.tst'/>{}</ASiCManifest>",
            String::from_iter(references),
        );
        let token = stamp(&world.stamper, manifest.as_bytes(), time);
        changed(&alone, |all| {
            all.push(entry(
                "META-INF/ASiCArchiveManifest.xml",
                manifest.as_bytes(),
            ));
            all.push(entry("META-INF/timestamp002.tst", &token));
        })
    };
    let (in_time, late) = ("20260531090000Z", "20260531180000Z");
    let prolonged = archived(&world, &alone, in_time);
    assert!(!world.judge(&prolonged, None).unwrap().is_valid());

    world.allows_stamp = true;
    let report = world.judge(&prolonged, None).unwrap();
    assert!(report.is_valid(), "{report}");
    let signer = &report.signers()[0];
    assert_eq!(signer.time_stamp(), "2026-05-31T06:00:00Z".parse().ok());
    assert_eq!(
        signer.archive_time_stamp(),
        "2026-05-31T09:00:00Z".parse().ok()
    );
    for lapsed in [
        pack(&alone),
        archived(&world, &alone, late),
        archived(&world, &alone[..1], in_time),
        archived(&world, &alone[1..], in_time),
    ] {
        world.expect(lapsed, Verdict::Indeterminate, Code::ServerLapsed);
    }
}

#[test]
fn an_ambiguous_archive_never_passes() {
    let world = World::new();
    for entries in each_kind(&world, Level::Bes) {
        for name in [
            NAME,
            &NAME.replace('й', "и\u{306}"),
            "../up.txt",
            "/root.txt",
        ] {
            for place in [1, entries.len()] {
                let twice = changed(&entries, |all| all.insert(place, entry(name, TEXT)));
                world.expect(twice, Verdict::Failed, Code::Ambiguous);
            }
        }
        let mut differing = pack(&entries);
        let local = differing
            .windows(4)
            .position(|name| name == b".txt")
            .unwrap();
        differing[local + 1..][..3].copy_from_slice(b"exe");
        world.expect(differing, Verdict::Failed, Code::Ambiguous);
    }
}

#[test]
fn a_record_that_the_end_does_not_count_never_passes() {
    let world = World::new();
    let [mut entries, ..] = each_kind(&world, Level::Bes);
    // Another file of the same name hides in `metadata.xml`, which nobody signs.
    let other = pack(&vec![entry(NAME, b"false")]);
    let (local, record) = other[..other.len() - 22].split_at(30 + NAME.len() + 5);
    entries.insert(0, entry("META-INF/metadata.xml", local));
    let mut record = record.to_vec();
    record[42] = 30 + "META-INF/metadata.xml".len() as u8;

    let whole = pack(&entries);
    let (before, end) = whole.split_at(whole.len() - 22);
    let size = u32::from_le_bytes(end[12..16].try_into().unwrap()) + record.len() as u32;
    let more = [before, &record, &end[..12], &size.to_le_bytes(), &end[16..]].concat();
    world.expect(more, Verdict::Failed, Code::Ambiguous);
    let commented = [before, &end[..20], b"\x02\0ok\r\n"].concat();
    world.passes(commented);
}

#[test]
fn a_listing_that_is_not_read_is_reported() {
    let world = World::new();
    let [entries, ..] = each_kind(&world, Level::Bes);
    let more = changed(&entries, |all| {
        all.push(entry("META-INF/MANIFEST.XML", b"more"))
    });
    world.expect(more, Verdict::Passed, Code::PartNotSigned);
}

#[test]
fn a_file_that_is_absent_never_passes() {
    let world = World::new();
    for kind in &KINDS[..2] {
        let both = world
            .sign_asic(*kind, &[(NAME, TEXT), ("b", b"")], Level::Bes)
            .unwrap();
        let less = changed(&entries(&both), |all| drop(all.remove(1)));
        world.expect(less, Verdict::Indeterminate, Code::SignedPartAbsent);
    }
    let [xades, _, _, simple] = each_kind(&world, Level::Bes);
    let listed = changed(&xades, |all| {
        let listing = all
            .iter_mut()
            .find(|each| each.0 == b"META-INF/manifest.xml")
            .unwrap();
        listing.1 = str::from_utf8(&listing.1)
            .unwrap()
            .replace(NAME, "other")
            .into();
    });
    world.expect(listed, Verdict::Indeterminate, Code::SignedPartAbsent);
    let empty = changed(&simple, |all| drop(all.remove(1)));
    assert!(!world.judge(&empty, None).unwrap().is_valid());
    world.refuses(changed(&simple, |all| all.truncate(2)), "no signature");
}

#[test]
fn no_signed_byte_can_be_altered() {
    let (world, rng) = (World::new(), &mut SeededRng::new(30));
    for entries in each_kind(&world, Level::Bes) {
        let is_signed = |name: &[u8]| name == NAME.as_bytes() || name.starts_with(b"META-INF/ASiC");
        for (index, (_, bytes)) in entries
            .iter()
            .enumerate()
            .filter(|each| is_signed(&each.1.0))
        {
            for at in 0..bytes.len() {
                let altered = changed(&entries, |all| all[index].1[at] ^= 1 << rng.below(8));
                let verdict = world.judge(&altered, None).unwrap().verdict().unwrap();
                assert!(verdict == Verdict::Failed || index != 1 && verdict != Verdict::Passed);
            }
        }
    }
}

#[test]
fn an_archive_manifest_covers_the_signatures() {
    let world = World::new();
    let [_, archived, ..] = each_kind(&world, Level::Archive);
    let [_, plain, ..] = each_kind(&world, Level::XLong);
    let signature = |all: &Entries| {
        all.iter()
            .position(|each| each.0.ends_with(b".p7s"))
            .unwrap()
    };
    let swapped = changed(&archived, |all| {
        all[signature(&archived)] = plain[signature(&plain)].clone();
    });
    world.expect(swapped, Verdict::Failed, Code::DigestMismatch);
}

#[test]
fn a_container_past_a_limit_is_refused() {
    let world = World::new();
    let [entries, ..] = each_kind(&world, Level::Bes);
    let mut bomb = changed(&entries, |all| {
        all.extend([entry("big1", b""), entry("big2", b"")])
    });
    let names = (0..bomb.len()).filter(|&at| bomb[at..].starts_with(b"big"));
    for at in names.skip(2).collect::<Vec<_>>() {
        bomb[at - 22..][..4].copy_from_slice(&[0xf0; 4]);
    }
    world.refuses(bomb, "unpacked size");
    let whole = pack(&entries);
    world.refuses(&whole[..whole.len() - 30], "cut short");
    // The count is refused before any record is looked for.
    let (before, end) = whole.split_at(whole.len() - 22);
    let count = 100_001u64.to_le_bytes();
    let wide = [
        &b"PK\x06\x06"[..],
        &[0; 20],
        &count,
        &count,
        &[0; 16],
        b"PK\x06\x07",
        &[0; 16],
    ];
    world.refuses([before, &wide.concat(), end].concat(), "entries");
}

#[test]
fn names_that_cannot_stand_in_a_container_are_refused() {
    let world = World::new();
    for names in [
        ["a", "a"],
        ["a", "mimetype"],
        ["a", "META-INF/b"],
        ["a", "../b"],
        ["a", ""],
        ["a", "b\u{1}"],
        ["a b", "a%20b"],
    ] {
        let documents = names.map(|name| (name, TEXT));
        assert!(
            world.sign_asic(KINDS[0], &documents, Level::Bes).is_err(),
            "{names:?}"
        );
    }
    assert!(world.sign_asic(KINDS[0], &[], Level::Bes).is_err());
    assert!(
        world
            .sign_asic(KINDS[2], &[("a", TEXT), ("b", TEXT)], Level::Bes)
            .is_err()
    );
}
