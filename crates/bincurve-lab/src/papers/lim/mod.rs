//! The tables of Lim and Hwang (2000), and Table 3 of Fong and others (2003).

pub(super) mod counted;
pub(super) mod power;
mod printed;
pub(super) mod timed;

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
