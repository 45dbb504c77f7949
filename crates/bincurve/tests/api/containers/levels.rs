//! Every form at every level with DSTU 4145, which EU DSS cannot judge.

use bincurve::Hash;
use bincurve::document::Sign;
use bincurve::pki::{Format, Level};

use super::world::{KINDS, World};

const DOCUMENT: &[u8] = b"<order/>";
const LEVELS: [Level; 4] = [Level::Bes, Level::T, Level::XLong, Level::Archive];

/// The format, the signature in a container, and whether it is detached.
type Form = (Format, Option<Format>, bool);

fn forms() -> impl Iterator<Item = Form> {
    let containers = KINDS.map(|(format, signature)| (format, Some(signature), false));
    [(Format::Xades, None, false), (Format::Xades, None, true)]
        .into_iter()
        .chain(containers)
}

/// Signed by two, one with each hash.
fn signed_twice(world: &World, (format, signature, detached): Form, levels: [Level; 2]) -> Vec<u8> {
    let adjust = |sign: &mut Sign| {
        (sign.format, sign.signature, sign.detached) = (format, signature, detached);
        sign.more_signers = true;
    };
    let document = [("a.xml", DOCUMENT)];
    let first = world
        .sign((&world.anna, levels[0]), (&document, None), adjust)
        .unwrap();
    let inputs = (&document[..usize::from(detached)], Some(&first[..]));
    let second = world.sign((&world.borys, levels[1]), inputs, |sign| {
        adjust(sign);
        sign.hash = Some(Hash::Kupyna256);
        sign.content_time_stamp = Some(levels[1] >= Level::T);
    });
    second.unwrap()
}

#[track_caller]
fn check(world: &mut World, file: &[u8], form: Form, levels: [Level; 2]) {
    world.is_offline = levels.iter().all(|&level| level >= Level::XLong);
    let report = world.judge(file, form.2.then_some(DOCUMENT)).unwrap();
    let found: Vec<_> = report
        .signers()
        .iter()
        .flat_map(|each| each.level())
        .collect();
    assert!(
        report.is_valid() && found == levels,
        "{form:?} {levels:?}\n{report}"
    );
    assert_eq!(report.format(), Some(form.0));
    assert!(
        matches!(report.documents(), [only] if only.signers == [1, 2]),
        "{form:?}"
    );
    for (signer, level) in report.signers().iter().zip(levels) {
        assert_eq!(signer.time_stamp().is_some(), level >= Level::T);
        assert_eq!(
            signer.archive_time_stamp().is_some(),
            level == Level::Archive
        );
    }
}

#[test]
fn two_sign_at_each_level() {
    let world = &mut World::new();
    for (form, level) in forms().flat_map(|form| LEVELS.map(|level| (form, level))) {
        check(
            world,
            &signed_twice(world, form, [level; 2]),
            form,
            [level; 2],
        );
    }
}

#[test]
fn signatures_are_extended_and_renewed() {
    let world = &mut World::new();
    for form in forms() {
        let mut file = signed_twice(world, form, [Level::Bes; 2]);
        for level in [
            Level::T,
            Level::XLong,
            Level::XLong,
            Level::Archive,
            Level::Archive,
        ] {
            file = world
                .extend(&file, form.2.then_some(DOCUMENT), level)
                .unwrap();
            check(world, &file, form, [level; 2]);
        }
    }
}

#[test]
fn a_signer_keeps_its_level_beside_a_higher_one() {
    let world = &mut World::new();
    for form in forms() {
        for levels in [[Level::Bes, Level::Archive], [Level::Archive, Level::Bes]] {
            let file = signed_twice(world, form, levels);
            check(world, &file, form, levels);
            let file = world
                .extend(&file, form.2.then_some(DOCUMENT), Level::Archive)
                .unwrap();
            check(world, &file, form, [Level::Archive; 2]);
        }
    }
}
