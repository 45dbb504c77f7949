use bincurve::{Curve, SaveOptions, Scheme, SecretFormat, SigningKey, Standing};
use clap::Args;

use crate::byte_order::ByteOrderOption;
use crate::choices;
use crate::failure::{Result, warn};
use crate::output::{Content, Output};
use crate::password::{Encrypt, protect};

/// The least strength that NIST SP 800-131A allows for new keys.
const MIN_SECURITY_BITS: usize = 112;

/// Make a private key, in PKCS#8 PEM
#[derive(Args)]
pub struct Keygen {
    /// The curve, such as K-283; `bincurve curves` lists them. A DSTU curve gives a DSTU 4145 key
    #[arg(long, value_parser = choices::curve(), hide_possible_values = true)]
    curve: Curve,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    byte_order: ByteOrderOption,
    #[command(flatten)]
    encrypt: Encrypt,
}

impl Keygen {
    pub fn run(self) -> Result {
        let scheme = Scheme::for_curve(&self.curve);
        let options = SaveOptions::new().byte_order(self.byte_order.get(scheme)?);
        self.output.check(Content::PrivateKey)?;
        warn_if_weak(&self.curve);
        let password = self.encrypt.password()?;
        let key = SigningKey::generate(scheme, &self.curve)?;
        let pem = key.to_pem(SecretFormat::Pkcs8, &protect(options, password.as_ref()))?;
        self.output.write(Content::PrivateKey, &pem)
    }
}

fn warn_if_weak(curve: &Curve) {
    let bits = curve.security_bits();
    if bits < MIN_SECURITY_BITS {
        warn(format_args!(
            "{curve} has about {bits} bits of strength, below the {MIN_SECURITY_BITS} that new \
             keys should have; use it only where it is required"
        ));
    } else if curve.standing() == Standing::CompositeDegree {
        warn(format_args!("{curve} is {}", curve.standing()));
    }
}
