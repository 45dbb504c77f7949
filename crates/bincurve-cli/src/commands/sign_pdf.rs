use bincurve::pki::Format;
use clap::Args;

use crate::failure::Result;
use crate::input::Input;
use crate::signing::SigningOptions;

/// Sign a PDF as PAdES. The signature is appended, so earlier ones still hold
#[derive(Args)]
pub struct SignPdf {
    /// The PDF, which may be signed already [default: standard input]
    file: Option<Input>,
    /// Why it is signed
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Where it is signed
    #[arg(long, value_name = "TEXT")]
    location: Option<String>,
    #[command(flatten)]
    signing: SigningOptions,
}

impl SignPdf {
    pub fn run(self) -> Result {
        self.signing.run(self.file.as_slice(), |sign| {
            sign.format = Format::Pades;
            (sign.reason, sign.location) = (self.reason, self.location);
        })
    }
}
