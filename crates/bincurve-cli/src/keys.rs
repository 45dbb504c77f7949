//! Loading the keys that the command line names.

use bincurve::{Curve, Error, KeyFile, KeyFormat, LoadOptions, PublicKey, SecretKey, VerifyingKey};
use clap::Args;

use crate::choices;
use crate::failure::{About, Failure, ONE_CURVE, Result, warn};
use crate::input::Input;
use crate::password::PasswordSource;
use crate::zigbee;

/// The options of every command that reads a key. Flatten it last, as it starts a heading.
#[derive(Args)]
#[command(next_help_heading = "Reading keys")]
pub struct KeyOptions {
    /// The curve of a raw scalar or point. A key on another curve is refused
    #[arg(long, value_parser = choices::curve(), hide_possible_values = true)]
    pub curve: Option<Curve>,
    /// Accept explicit parameters that match no named curve, if they pass validation
    #[arg(long)]
    allow_custom_curve: bool,
    #[command(flatten)]
    pub password: PasswordSource,
}

impl KeyOptions {
    /// What the options say, without the password.
    pub fn load_options<'a>(&self) -> LoadOptions<'a> {
        let options = LoadOptions::new().allow_custom_curve(self.allow_custom_curve);
        match &self.curve {
            Some(curve) => options.curve(curve.clone()),
            None => options,
        }
    }

    /// Reads `file` with `parse`, and again with the password if that asks for one.
    pub fn load<T>(
        &self,
        file: &Input,
        parse: impl Fn(&[u8], &LoadOptions) -> bincurve::Result<T>,
    ) -> Result<T> {
        let data = file.read()?;
        let mut loaded = parse(&data, &self.load_options());
        if matches!(loaded, Err(Error::PasswordRequired))
            && let Some(password) = self.password.to_open(file)?
        {
            loaded = parse(&data, &self.load_options().password(&password));
        }
        if matches!(loaded, Err(Error::CurveRequired)) && zigbee::parse(&data).is_ok() {
            let failure = Failure::unusable("expected a key, found a Zigbee certificate");
            let hint = "`bincurve ecqv extract --ca KEY CERT` works out its public key";
            return Err(failure.about(file).hint(hint));
        }
        loaded.about(file)
    }

    /// As [`load`](Self::load), for a key whose curve another input has given.
    pub fn load_on<T>(
        &self,
        file: &Input,
        curve: &Curve,
        parse: fn(&[u8], &LoadOptions) -> bincurve::Result<T>,
    ) -> Result<T> {
        self.load(file, |data, options| {
            parse(data, &options.clone().curve(curve.clone()))
        })
    }

    /// A private key for ECDSA or key agreement.
    pub fn secret(&self, file: &Input) -> Result<SecretKey> {
        self.load(file, SecretKey::load_with)
    }

    /// The other party's public key, which must be on `curve` and so may be raw.
    pub fn peer(&self, file: &Input, curve: &Curve) -> Result<PublicKey> {
        self.load_on(file, curve, PublicKey::load_with)
    }

    /// A private key that must be on `curve`, and so may be raw.
    pub fn secret_on(&self, file: &Input, curve: &Curve) -> Result<SecretKey> {
        self.load_on(file, curve, SecretKey::load_with)
    }

    /// Checks `--curve` against the curve that an input other than a key has.
    pub fn check_curve(&self, found: &Curve) -> Result {
        match self.curve.as_ref().filter(|stated| *stated != found) {
            Some(stated) => {
                let message = format!("the curves differ: expected {stated}, found {found}");
                Err(Failure::unusable(message).hint(ONE_CURVE))
            }
            None => Ok(()),
        }
    }

    /// The public key to check signatures with, of any scheme.
    pub fn verifying(&self, file: &Input) -> Result<VerifyingKey> {
        let key = self.load(file, VerifyingKey::load)?;
        self.warn_of_base_point(file, key.curve());
        Ok(key)
    }

    /// DSTU 4145 lets a key bring its own base point, so that needs no --allow-custom-curve.
    pub fn warn_of_base_point(&self, file: &Input, curve: &Curve) {
        if curve.is_custom() && !self.allow_custom_curve {
            warn(format!(
                "{file}: the key has a base point of its own. Anyone can choose one that fits a given \
                 public point, so trust this file as a whole, and not for its point"
            ));
        }
    }
}

/// The error for a file whose key is not the private key that is needed.
pub fn not_private(file: &KeyFile) -> Failure {
    let found = match file.format() {
        KeyFormat::Certificate => "a certificate",
        _ => "a public key",
    };
    Failure::unusable(format!("expected a private key, found {found}"))
}
