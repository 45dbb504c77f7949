use std::path::PathBuf;
use std::time::SystemTime;

use bincurve::pki::Level;
use bincurve::{Time, document};
use clap::Args;

use crate::failure::Result;
use crate::input::Input;
use crate::output::{self, Content};
use crate::produce::produce;
use crate::signing;
use crate::trust::TrustOptions;

/// Raise every signature in a file to a higher level, or renew its archive time-stamp, with no key
#[derive(Args)]
pub struct Extend {
    /// The signed file, of any format; - is standard input
    file: Input,
    /// t adds a time-stamp, x-long the path and its revocation data too, and archive a time-stamp
    /// over all that
    #[arg(long, value_parser = signing::level(&["t", "x-long", "archive"]))]
    level: Level,
    /// The address of an RFC 3161 time-stamp server (TSA), or `auto` for the one in each certificate
    #[arg(long, value_name = "URL")]
    tsa: Option<String>,
    /// The document of a detached signature. The level archive needs it
    #[arg(long, value_name = "FILE")]
    content: Option<Input>,
    /// Accept a signature over the text in --content with its line ends changed to CRLF
    #[arg(long, requires = "content")]
    text: bool,
    /// Write a CMS message as PEM instead of DER
    #[arg(long)]
    pem: bool,
    /// Write the result to OUT, whole or not at all; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Replace OUT even if it holds a key or is an input
    #[arg(long)]
    force: bool,
    /// Accept explicit parameters that match no named curve, if they pass validation
    #[arg(long)]
    allow_custom_curve: bool,
    #[command(flatten)]
    trust: TrustOptions,
}

impl Extend {
    pub fn run(self) -> Result {
        output::check(&self.output, Content::Other, self.force)?;
        let trust = self.trust.load(self.allow_custom_curve)?;
        let mut extend = document::Extend::new(self.level);
        (extend.tsa, extend.text, extend.pem) = (self.tsa.as_deref(), self.text, self.pem);
        (extend.trust, extend.online, extend.at) = (Some(&trust), self.trust.online, self.trust.at);
        let file = self.file.document()?;
        let content = self.content.as_ref().map(Input::document).transpose()?;
        let now = Time::try_from(SystemTime::now())?;
        produce(&self.output, Content::Other, self.force, |out| {
            let outcome = (self.trust)
                .connect(|network| extend.run(file, content, out, now, Some(network)))?;
            signing::conclude(outcome, Some(&self.file), &self.trust)
        })
    }
}
