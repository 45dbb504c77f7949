//! The dotted form of object identifiers, which errors show.

use core::fmt;

/// An arc of more base-128 digits than this is shown in hex, since the time to find its decimal
/// digits grows as their square.
const MAX_DECIMAL_ARC: usize = 64;

/// The base-128 digits of each number in an identifier's content.
pub(crate) fn arcs(content: &[u8]) -> impl Iterator<Item = &[u8]> {
    content.split_inclusive(|byte| byte & 0x80 == 0)
}

/// Writes the number with these base-128 digits, less `less`.
fn write_arc(f: &mut fmt::Formatter<'_>, arc: &[u8], less: u8) -> fmt::Result {
    if arc.len() > MAX_DECIMAL_ARC {
        f.write_str("#")?;
        return arc.iter().try_for_each(|byte| write!(f, "{byte:02x}"));
    }
    // Decimal digits, the lowest first. Seven bits never need more than three.
    let mut digits = [0i16; 3 * MAX_DECIMAL_ARC];
    let digits = &mut digits[..3 * arc.len()];
    let mut multiply_and_add = |factor: i16, mut carry: i16| {
        for digit in &mut *digits {
            carry += *digit * factor;
            (*digit, carry) = (carry.rem_euclid(10), carry.div_euclid(10));
        }
    };
    (arc.iter()).for_each(|byte| multiply_and_add(128, i16::from(byte & 0x7f)));
    multiply_and_add(1, -i16::from(less));
    let top = digits.iter().rposition(|&digit| digit != 0).unwrap_or(0);
    (digits[..=top].iter().rev()).try_for_each(|digit| write!(f, "{digit}"))
}

/// Writes the identifier with this content.
pub(crate) fn write_dotted(f: &mut fmt::Formatter<'_>, content: &[u8]) -> fmt::Result {
    arcs(content).enumerate().try_for_each(|(i, arc)| {
        // The first number holds two arcs, as 40 x + y, and only x = 2 allows a y over 39.
        let root = if i == 0 { (arc[0] / 40).min(2) } else { 0 };
        if i == 0 {
            write!(f, "{root}")?;
        }
        f.write_str(".")?;
        write_arc(f, arc, 40 * root)
    })
}

/// An ASN.1 object identifier. It displays in dotted form, with `...` for what is past 38 bytes.
#[derive(Clone, PartialEq, Eq)]
pub struct Oid {
    /// Whole arcs, and then zeros.
    start: [u8; Self::CAPACITY],
    len: u8,
    cut: bool,
}

impl Oid {
    /// An error has no heap, and is returned by value from everything.
    const CAPACITY: usize = 38;

    pub(crate) fn new(content: &[u8]) -> Self {
        let room = &content[..content.len().min(Self::CAPACITY)];
        let len = (room.iter().rposition(|byte| byte & 0x80 == 0)).map_or(0, |last| last + 1);
        let mut start = [0; Self::CAPACITY];
        start[..len].copy_from_slice(&room[..len]);
        Self {
            start,
            len: len as u8,
            cut: len < content.len(),
        }
    }
}

impl fmt::Display for Oid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_dotted(f, &self.start[..usize::from(self.len)])?;
        f.write_str(if self.cut { "..." } else { "" })
    }
}

impl fmt::Debug for Oid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Oid({self})")
    }
}
