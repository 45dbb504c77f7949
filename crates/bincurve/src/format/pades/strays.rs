//! What a revision holds that its cross-references do not list.
//!
//! A viewer that finds any fault in the cross-references throws them away, and takes the last object
//! of each number and the last trailer that a search of the bytes finds. A later revision can
//! provoke that in more ways than can be listed, so such a search must find nothing new.

use alloc::collections::BTreeSet;

use super::pdf::{Entry, Pdf, Result};

const TRAILER: [&str; 4] = ["trailer<", "trailer <", "trailer%", "trailer %"];

/// The last bytes that were read, with a run of digits as `0` and one of white space as a space.
#[derive(Default)]
struct Shape(u128);

impl Shape {
    fn push(&mut self, byte: u8) {
        let class = match byte {
            b'0'..=b'9' | b'+' | b'-' => b'0',
            b'\0' | b'\t'..=b'\r' => b' ',
            other => other,
        };
        if !matches!(class, b'0' | b' ') || self.0 as u8 != class {
            self.0 = self.0 << 8 | u128::from(class);
        }
    }

    fn ends_with(&self, endings: &[&str]) -> bool {
        let last = self.0.to_be_bytes();
        endings.iter().any(|each| last.ends_with(each.as_bytes()))
    }
}

/// Where the last object or trailer from `start` on is that no section leads to.
pub(super) fn last(pdf: &Pdf, start: u64) -> Result<Option<u64>> {
    let (mut listed, mut tables) = (BTreeSet::new(), BTreeSet::new());
    for section in &pdf.sections {
        let objects = section.entries.iter().filter_map(|row| match row.1 {
            Entry::At { offset, .. } => Some(offset),
            _ => None,
        });
        for offset in objects.chain(section.stream()).filter(|&at| at >= start) {
            listed.extend(pdf.header(offset)?.map(|(_, end)| end));
        }
        tables.extend(Some(section.offset).filter(|&at| !section.is_stream && at >= start));
    }
    // Some viewers pass over comments, and others search in them too.
    let (mut plain, mut bare, mut in_comment) = (Shape::default(), Shape::default(), false);
    let (mut at, mut last) = (start, None);
    pdf.bytes.stream(start..pdf.bytes.len(), &mut |piece| {
        for &byte in piece {
            at += 1;
            in_comment = byte == b'%' || in_comment && !matches!(byte, b'\n' | b'\r');
            plain.push(byte);
            bare.push(if in_comment { b' ' } else { byte });
            let is_header = |shape: &Shape| shape.ends_with(&["0 0 obj", "0 0obj"]);
            let is_stray = match byte {
                b'j' => (is_header(&plain) || is_header(&bare)) && !listed.contains(&at),
                // Each table has one.
                b'<' | b'%' if plain.ends_with(&TRAILER) => {
                    let own = tables.range(..at).next_back().copied();
                    !own.is_some_and(|own| tables.remove(&own))
                }
                _ => false,
            };
            last = is_stray.then_some(at).or(last);
        }
        Ok(())
    })?;
    Ok(last)
}
