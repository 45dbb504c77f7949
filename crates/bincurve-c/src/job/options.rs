//! A job's options, which are given by name.

use core::str::FromStr;

use bincurve::Error;
use bincurve::cms::Transport;

use super::run::Stop;

/// Names and values.
#[derive(Default)]
pub(super) struct Options(Vec<(String, String)>);

impl Options {
    pub fn set(&mut self, name: &str, value: &str) {
        self.0
            .retain(|(known, _)| known != name || name == "header");
        self.0.push((name.into(), value.into()));
    }

    /// Refuses any but these, which are parted by spaces: none may be ignored in silence.
    pub fn only(&self, names: &str) -> Result<(), Stop> {
        let is_known = |name: &str| names.split_whitespace().any(|known| known == name);
        match self.0.iter().find(|(name, _)| !is_known(name)) {
            Some((name, _)) => Err(Stop::Usage(format!("this job has no option {name:?}"))),
            None => Ok(()),
        }
    }

    fn all<'a>(&'a self, name: &'static str) -> impl Iterator<Item = &'a str> {
        (self.0.iter().filter(move |(known, _)| known == name)).map(|(_, value)| value.as_str())
    }

    pub fn text(&self, name: &'static str) -> Option<&str> {
        self.all(name).next()
    }

    pub fn parsed<T: FromStr<Err = Error>>(&self, name: &'static str) -> Result<Option<T>, Stop> {
        Ok(self.text(name).map(str::parse).transpose()?)
    }

    pub fn choice(&self, name: &'static str) -> Result<Option<bool>, Stop> {
        let wrong = |_| Stop::Usage(format!("the option {name} must be true or false"));
        self.text(name).map(str::parse).transpose().map_err(wrong)
    }

    /// A switch that is off unless it is set.
    pub fn flag(&self, name: &'static str) -> Result<bool, Stop> {
        Ok(self.choice(name)? == Some(true))
    }

    pub fn transport(&self) -> Result<Option<Transport>, Stop> {
        let mut wrapper = self.flag("transport")?.then(Transport::new);
        for field in self.all("header") {
            let reason = "a header is NAME=VALUE, and needs the option transport";
            let (old, (name, value)) =
                (wrapper.zip(field.split_once('='))).ok_or(Stop::Usage(reason.into()))?;
            wrapper = Some(old.header(name, value)?);
        }
        Ok(wrapper)
    }
}
