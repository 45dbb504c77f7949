//! What the commands share for DSTU 4145 keys.

use bincurve::dstu::ByteOrder;
use bincurve::{Curve, Standing};
use clap::Args;

use crate::choices;
use crate::failure::{Failure, Result};

/// Whether a new or a raw key on this curve is a DSTU 4145 key.
pub fn is_dstu(curve: &Curve) -> bool {
    curve.standing() == Standing::Dstu
}

/// The option `--byte-order` of a command that writes.
#[derive(Args)]
pub struct ByteOrderOption {
    /// For DSTU 4145: little, as in Ukraine, or big, as in Bouncy Castle [default: little]
    #[arg(long, value_name = "ORDER", value_parser = choices::byte_order())]
    #[arg(hide_possible_values = true)]
    byte_order: Option<ByteOrder>,
}

impl ByteOrderOption {
    pub fn get(&self) -> ByteOrder {
        self.byte_order.unwrap_or_default()
    }

    /// Fails if the option was given, for a key that would have to ignore it.
    pub fn refuse(&self) -> Result {
        refuse_byte_order(self.byte_order)
    }
}

pub fn refuse_byte_order(order: Option<ByteOrder>) -> Result {
    let message = "--byte-order applies only to DSTU 4145 keys, and this is not one";
    order.map_or(Ok(()), |_| Err(Failure::unusable(message)))
}
