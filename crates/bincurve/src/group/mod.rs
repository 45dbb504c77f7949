//! Groups that are no [`Curve`](crate::Curve): they have no OID and no SEC 1 form.

pub mod gls254;
