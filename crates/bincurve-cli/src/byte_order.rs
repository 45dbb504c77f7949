//! The option `--byte-order`.

use bincurve::{ByteOrder, Scheme};
use clap::Args;

use crate::choices;
use crate::failure::{Failure, Result};

/// The option of a command that writes.
#[derive(Args)]
pub struct ByteOrderOption {
    /// For DSTU 4145: little, as in Ukraine, or big, as in Bouncy Castle [default: little]
    #[arg(long, value_name = "ORDER", value_parser = choices::byte_order())]
    #[arg(hide_possible_values = true)]
    byte_order: Option<ByteOrder>,
}

impl ByteOrderOption {
    pub fn is_given(&self) -> bool {
        self.byte_order.is_some()
    }

    /// The order for a key of this scheme.
    pub fn get(&self, scheme: Scheme) -> Result<ByteOrder> {
        Ok(check(self.byte_order, scheme)?.unwrap_or_default())
    }
}

/// Fails if an order was given for a scheme that would have to ignore it.
pub fn check(order: Option<ByteOrder>, scheme: Scheme) -> Result<Option<ByteOrder>> {
    if order.is_some() && !scheme.has_byte_order() {
        let message = "--byte-order applies only to DSTU 4145 keys, and this is not one";
        return Err(Failure::unusable(message));
    }
    Ok(order)
}
