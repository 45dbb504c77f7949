//! The tables of Lim and Hwang (2000), and Table 3 of Fong and others (2003).

mod counted;
mod printed;
mod timed;

use crate::family::TableEntry;

#[rustfmt::skip]
pub static ALL: &[TableEntry] = &[
    TableEntry::new("fong-3", &[], timed::fong_3, "Multiplication in the field of P-224"),
    TableEntry::new("lim-1", &[], counted::lim_1, "Field operations in a doubling and an addition"),
    TableEntry::new("lim-6", &[], counted::lim_6, "Subfield operations in an inversion in GF(p^n)"),
    TableEntry::new("lim-7", &["lim-8"], timed::lim_7, "Times of the inversions in GF(p^n) (with Table 8)"),
    TableEntry::new("lim-9", &["lim-10"], timed::lim_9, "Times of field operations (with Table 10)"),
    TableEntry::new("lim-11", &["lim-12"], timed::lim_11, "Times of curve operations (with Table 12)"),
    TableEntry::new("lim-13", &[], timed::lim_13, "Times of kP by Frobenius expansion"),
    TableEntry::new("lim-break-even", &[], counted::break_even,
        "Affine against mixed coordinates, and the window against the ladder (§2.3, §2.4)"),
    TableEntry::new("lim-exponentiation", &[], timed::exponentiation, "kP against a modular exponentiation (§1)"),
];

/// A curve over each field of Table 2, in its order.
const CURVES: [&str; 10] = [
    "oef-14-13",
    "oef-14-12",
    "oef-16-11",
    "oef-16-10",
    "oef-28-7",
    "oef-28-6",
    "oef-32-5",
    "oef-57-3",
    "oef-89-2",
    "oef-160-1",
];
