//! Loading the keys that the command line names.

use bincurve::document::Signer;
use bincurve::x509::Request;
use bincurve::{
    Certificate, Curve, Error, FileKind, KeyFile, KeyFormat, KeyStore, LoadOptions, PublicKey,
    Purpose, Restriction, SecretKey, SigningKey, Time, VerifyingKey,
};
use clap::Args;

use crate::choices;
use crate::failure::{About, Failure, ONE_CURVE, Result, warn};
use crate::input::Input;
use crate::password::{KeyPassword, Password, PasswordSource};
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
    pub allow_custom_curve: bool,
    /// Pick one of a file's keys: by its number, its name, or 8 or more digits of its identifier
    #[arg(long, value_name = "E")]
    pub entry: Option<String>,
    #[command(flatten)]
    pub password: PasswordSource,
    #[command(flatten)]
    key_password: KeyPassword,
}

impl KeyOptions {
    /// What --allow-custom-curve says, and nothing else.
    pub fn custom_curve_options<'a>(&self) -> LoadOptions<'a> {
        LoadOptions::new().allow_custom_curve(self.allow_custom_curve)
    }

    /// Refuses the options about a key, where the call reads none.
    pub fn refuse_without(&self, option: &str) -> Result {
        let has_password = self.password.is_given() || self.key_password.source().is_given();
        if has_password || self.entry.is_some() || self.curve.is_some() {
            let message = format!(
                "a password, --entry and --curve are for the file of {option}, which is not given"
            );
            return Err(Failure::unusable(message));
        }
        Ok(())
    }

    /// What the options say, without the password.
    pub fn load_options<'a>(&self) -> LoadOptions<'a> {
        let options = self.custom_curve_options();
        match &self.curve {
            Some(curve) => options.curve(curve.clone()),
            None => options,
        }
    }

    /// Calls `parse` on the bytes of `file`, and again with each password that it asks for.
    pub fn open<T>(
        &self,
        file: &Input,
        data: &[u8],
        parse: impl Fn(&LoadOptions) -> T,
        problem: impl Fn(&T) -> Option<&Error>,
    ) -> Result<T> {
        let sources = [&self.password, self.key_password.source()];
        let ask =
            |which: usize| sources[which].to_open(format!("{}{file}", ["", "the key in "][which]));
        let mut passwords: [Option<Password>; 2] = [None, None];
        // With no password a store is tried with the empty one, which takes as long as the right one.
        for which in [0, 1] {
            if sources[which].is_given() && KeyStore::detect(data).is_some() {
                passwords[which] = ask(which)?;
            }
        }
        loop {
            let mut options = self.load_options().entry(self.entry.as_deref());
            if let Some(password) = &passwords[0] {
                options = options.password(password);
            }
            if let Some(password) = &passwords[1] {
                options = options.key_password(password);
            }
            let parsed = parse(&options);
            let which = match problem(&parsed) {
                Some(Error::PasswordRequired) if passwords[0].is_none() => 0,
                Some(Error::KeyPasswordRequired) if passwords[1].is_none() => 1,
                _ => return Ok(parsed),
            };
            match ask(which)? {
                None => return Ok(parsed),
                given => passwords[which] = given,
            }
        }
    }

    /// Reads `file` with `parse`. If it is unclear which key is meant, the failure lists them.
    pub fn load<T>(
        &self,
        file: &Input,
        parse: impl Fn(&[u8], &LoadOptions) -> bincurve::Result<T>,
    ) -> Result<T> {
        let data = file.read()?;
        let attempt = |options: &LoadOptions| {
            let loaded = parse(&data, options);
            let is_unclear = matches!(loaded, Err(Error::EntryRequired | Error::UnknownEntry));
            let whole = is_unclear.then(|| KeyStore::load(&data, &options.clone().entry(None)));
            (loaded, whole.and_then(|store| store.ok()))
        };
        let (loaded, whole) =
            self.open(file, &data, attempt, |(loaded, _)| loaded.as_ref().err())?;
        if let (Err(error), Some(store)) = (&loaded, whole) {
            return Err(Failure::from(error.clone())
                .about(file)
                .hint(entries(&store)));
        }
        if matches!(loaded, Err(Error::CurveRequired)) && zigbee::parse(&data).is_ok() {
            let failure = Failure::unusable("expected a key, found a Zigbee certificate");
            let hint = "`bincurve ecqv extract --ca KEY CERT` works out its public key";
            return Err(failure.about(file).hint(hint));
        }
        // OpenSSL reads no DSTU 4145 key, so the hint for other requests does not name it.
        if loaded.as_ref().err().and_then(Error::found) == Some(FileKind::Request)
            && (Request::load(&data)
                .and_then(|request| request.verifying_key(&self.load_options())))
            .is_ok_and(|key| key.as_ecdsa().is_ok())
        {
            let hint = "`openssl req -in FILE -pubkey -noout` prints its public key";
            return loaded.about(file).map_err(|failure| failure.hint(hint));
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

    /// The one key of a file, which `certificates` may choose among several.
    pub fn file(
        &self,
        file: &Input,
        certificates: &[Certificate],
        purpose: Purpose,
    ) -> Result<KeyFile> {
        let found = self.load(file, |data, options| {
            KeyFile::read_certified(data, &options.clone().purpose(purpose), certificates)
        })?;
        let key = found.verifying_key();
        if !certificates.is_empty() && !certificates.iter().any(|each| each.has_key(&key)) {
            return Err(Failure::unusable("no certificate of --cert is for this key").about(file));
        }
        if found.format() == KeyFormat::Pkcs8 && found.other_keys() > 0 && certificates.is_empty() {
            self.warn_of_second_key(file);
        }
        warn_of_curve(file, key.curve());
        warn_of_label(file, found.restriction(), purpose);
        if found.is_unchecked() {
            warn_of_no_mac(file);
        }
        Ok(found)
    }

    /// Every private key of a file, or only that of `--entry`, and its certificates.
    pub fn store(&self, file: &Input) -> Result<KeyStore> {
        self.load(file, KeyStore::load)
            .inspect(|store| check_mac(file, store))
    }

    /// The private key that `--entry` or the certificates pick, and the file's own certificates.
    pub fn pick(
        &self,
        file: &Input,
        certificates: &[Certificate],
        purpose: Purpose,
    ) -> Result<(SigningKey, Vec<Certificate>)> {
        let (key, store) = self.load(file, |data, options| {
            let store = KeyStore::load(data, options)?;
            Ok((store.select(None, certificates, purpose)?.clone(), store))
        })?;
        check_mac(file, &store);
        warn_of_curve(file, key.key().curve());
        warn_of_label(file, key.restriction(), purpose);
        if store.format() == Some(KeyFormat::Pkcs8)
            && store.keys().len() + store.skipped().len() > 1
            && store.certificate_of(&key, certificates, purpose).is_none()
        {
            self.warn_of_second_key(file);
        }
        Ok((key.key().clone(), store.certificates().to_vec()))
    }

    /// Who signs documents at `now`, with a key of this file.
    pub fn signer(&self, file: &Input, certificates: &[Certificate], now: Time) -> Result<Signer> {
        let (key, store) = self.load(file, |data, options| {
            let store = KeyStore::load(data, options)?;
            Ok((
                store.identity(certificates, Purpose::Sign, now)?.0.clone(),
                store,
            ))
        })?;
        check_mac(file, &store);
        warn_of_curve(file, key.key().curve());
        warn_of_label(file, key.restriction(), Purpose::Sign);
        Ok(Signer::new(store, certificates))
    }

    fn warn_of_second_key(&self, file: &Input) {
        if self.entry.is_none() {
            warn(format!(
                "{file}: only the first of its keys is used; --entry 2 gives the second key, and \
                 `bincurve convert --to pkcs12` keeps both"
            ));
        }
    }

    /// A private key for ECDSA or key agreement.
    pub fn secret(&self, file: &Input, purpose: Purpose) -> Result<SecretKey> {
        self.load(file, |data, options| {
            SecretKey::load_with(data, &options.clone().purpose(purpose))
        })
        .inspect(|key| warn_of_curve(file, key.curve()))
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
        warn_of_curve(file, curve);
        if curve.is_custom() && !self.allow_custom_curve {
            warn(format!(
                "{file}: the key has a base point of its own. Anyone can choose one that fits a given \
                 public point, so trust this file as a whole, and not for its point"
            ));
        }
    }
}

/// The keys of a store, as a hint.
fn entries(store: &KeyStore) -> String {
    let mut text = String::from("pick one with --entry:");
    for key in store.keys() {
        let identifier = bincurve::hex::encode(&key.identifier().unwrap_or_default());
        let identifier = String::from_utf8_lossy(&identifier);
        text += &format!(
            "\n  {}  {}  {identifier:.16}",
            key.entry(),
            key.key().curve()
        );
        text.extend(key.name().map(|name| format!("  {name:?}")));
        let certificate = store.certificate_of(key, &[], Purpose::Any);
        text.extend(certificate.map(|certificate| format!("  {}", certificate.subject())));
    }
    text
}

fn warn_of_curve(file: &Input, curve: &Curve) {
    if let Some(weakness) = curve.weakness() {
        warn(format!("{file}: {weakness}"));
    }
}

fn warn_of_label(file: &Input, label: Option<Restriction>, purpose: Purpose) {
    if let (Some(label), Purpose::Sign) = (label, purpose) {
        warn(format!(
            "{file}: the key is labelled for {label} alone, so verifiers may refuse its signatures"
        ));
    }
}

fn check_mac(file: &Input, store: &KeyStore) {
    if store.format() == Some(KeyFormat::Pkcs12) && store.integrity().is_none() {
        warn_of_no_mac(file);
    }
}

fn warn_of_no_mac(file: &Input) {
    warn(format!(
        "{file}: the store has no MAC, so its integrity cannot be checked"
    ));
}
