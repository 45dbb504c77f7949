use bincurve::x509::{Name, Request};
use clap::Args;

use crate::failure::Result;
use crate::issuing::Signer;
use crate::keys::KeyOptions;
use crate::output::{Content, Output};

/// Write a request for a certificate (PKCS#10), in PEM
#[derive(Args)]
#[command(after_help = "Example:
  bincurve make-request --key key.pem --subject 'C=UA, CN=Example' -o request.pem")]
pub struct MakeRequest {
    #[command(flatten)]
    signer: Signer,
    /// The name to ask for, such as 'C=UA, CN=Example'; '' leaves it to the CA
    #[arg(long, value_name = "NAME")]
    subject: Name,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    keys: KeyOptions,
}

impl MakeRequest {
    pub fn run(self) -> Result {
        self.output.check(Content::Other)?;
        let request = Request::new(
            &self.subject,
            &self.signer.key(&self.keys)?,
            self.signer.hash,
        )?;
        self.output
            .write(Content::Other, request.to_pem().as_bytes())
    }
}
