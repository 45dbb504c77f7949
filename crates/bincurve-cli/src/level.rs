//! The options of `sign-cms` that raise a signature above CAdES-BES.

use bincurve::OsRandom;
use bincurve::cms::Draft;
use bincurve::pki::{self, Effect, Level, Network, Refusal, Trust};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::failure::{Failure, Result, warn};
use crate::trust::TrustOptions;

#[derive(Args)]
pub struct LevelOptions {
    /// t adds a time-stamp, and x-long the path and its revocation data too [default: bes, or t
    /// with --tsa]
    #[arg(long, requires_ifs = [("t", "tsa"), ("x-long", "tsa"), ("x-long", "trust")])]
    #[arg(value_parser = PossibleValuesParser::new(["bes", "t", "x-long"]).try_map(|name| name.parse::<Level>()))]
    level: Option<Level>,
    /// The address of an RFC 3161 time-stamp server
    #[arg(long, value_name = "URL")]
    tsa: Option<String>,
    #[command(flatten)]
    trust: TrustOptions,
}

impl LevelOptions {
    /// Refuses options that the level would ignore, and loads the trust that X Long needs.
    pub fn prepare(&self, allow_custom_curve: bool) -> Result<Option<Trust>> {
        match self.level {
            Some(Level::XLong) => self.trust.load(allow_custom_curve).map(Some),
            Some(Level::Bes) if self.tsa.is_some() => {
                Err(Failure::unusable("the level bes has no time-stamp")
                    .hint("leave out --level or --tsa"))
            }
            _ if self.trust.has_files() => {
                let failure = Failure::unusable("the trust options are for --level x-long");
                Err(failure.hint("give the signer's certificate and its issuers with --cert"))
            }
            _ => Ok(None),
        }
    }

    /// `trust` is what [`prepare`](Self::prepare) gave.
    pub fn raise(&self, draft: &mut Draft, trust: Option<&Trust>) -> Result {
        let Some(url) = &self.tsa else {
            return Ok(());
        };
        let mut client = self.trust.client();
        let stamped =
            pki::add_time_stamp(draft, url, &mut Network::new(&mut client, &mut OsRandom)?);
        let unchecked = stamped.map_err(|refusal| self.failure("no time-stamp", &refusal))?;
        let Some(trust) = trust else {
            (unchecked.iter()).for_each(|finding| warn(format_args!("not checked: {finding}")));
            return Ok(());
        };
        let extended =
            (self.trust).run(|now, network| trust.extend_to_x_long(draft, now, network))?;
        extended.map_err(|refusal| self.failure("the signature would not pass", &refusal))
    }

    fn failure(&self, what: &str, refusal: &Refusal) -> Failure {
        let message = format!("{what}, so nothing is written: {refusal}");
        match refusal
            .findings()
            .iter()
            .any(|each| each.effect() == Effect::Failed)
        {
            true => Failure::invalid(message),
            false => self
                .trust
                .hint(Failure::unusable(message), refusal.findings().iter()),
        }
    }
}
