use bincurve::pki::Format;
use clap::Args;

use crate::failure::Result;
use crate::input::Input;
use crate::signing::SigningOptions;

/// Sign an XML document as XAdES, or any file with a detached XML signature
#[derive(Args)]
pub struct SignXml {
    /// The document [default: standard input, or the one that the file of --add-to is]
    file: Option<Input>,
    /// Write the signature alone. It names the document by its file name
    #[arg(long)]
    detached: bool,
    /// Let others add their signatures later. The state's form for DSTU 4145 keys, which is the
    /// default for those, allows only one
    #[arg(long, conflicts_with = "detached")]
    more_signers: bool,
    #[command(flatten)]
    signing: SigningOptions,
}

impl SignXml {
    pub fn run(self) -> Result {
        self.signing.run(self.file.as_slice(), |sign| {
            sign.format = Format::Xades;
            (sign.detached, sign.more_signers) = (self.detached, self.more_signers);
        })
    }
}
