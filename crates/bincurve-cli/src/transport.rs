//! The options that put the tax service's wrapper on a message.

use bincurve::cms::Transport;
use clap::Args;

use crate::failure::{About, Failure, Result};

#[derive(Args)]
pub struct TransportOptions {
    /// Put the message in the transport wrapper of Ukraine's tax service
    #[arg(long)]
    transport: bool,
    /// A field of the wrapper's header, which is neither signed nor encrypted; may be repeated
    #[arg(long, value_name = "NAME=VALUE", requires = "transport")]
    header: Vec<String>,
}

impl TransportOptions {
    /// The wrapper, if one is asked for.
    pub fn wrapper(&self) -> Result<Option<Transport>> {
        let mut wrapper = Transport::new();
        for field in &self.header {
            let no_value = || Failure::unusable("expected NAME=VALUE, such as EDRPOU=12345678");
            let (name, value) = field
                .split_once('=')
                .ok_or_else(no_value)
                .about("--header")?;
            wrapper = wrapper.header(name, value).about("--header")?;
        }
        Ok(self.transport.then_some(wrapper))
    }
}
