//! Option values that the library parses, with their names for help and shell completion.

use std::ffi::OsStr;
use std::marker::PhantomData;
use std::str::FromStr;

use bincurve::x509::{Reason, Usage};
use bincurve::{ByteOrder, Cipher, Curve, Hash, PointForm};
use clap::builder::{PossibleValue, TypedValueParser};

/// Parses as the library does, which takes more spellings than are listed.
#[derive(Clone)]
pub struct Choice<T>(fn() -> Vec<&'static str>, PhantomData<T>);

fn curve_names() -> Vec<&'static str> {
    let nist = Curve::all().filter_map(|curve| curve.nist_name());
    nist.chain(Curve::all().map(|curve| curve.name())).collect()
}

pub fn curve() -> Choice<Curve> {
    Choice(curve_names, PhantomData)
}

pub fn curve_or_gls254<T>() -> Choice<T> {
    Choice(|| [curve_names(), vec!["gls254"]].concat(), PhantomData)
}

pub fn hash() -> Choice<Hash> {
    let names = || Hash::ALL.iter().map(|hash| hash.name()).collect();
    Choice(names, PhantomData)
}

pub fn cipher() -> Choice<Cipher> {
    let names = || Cipher::ALL.iter().map(|cipher| cipher.name()).collect();
    Choice(names, PhantomData)
}

pub fn usage() -> Choice<Usage> {
    let names = || Usage::ALL.iter().map(|usage| usage.name()).collect();
    Choice(names, PhantomData)
}

pub fn reason() -> Choice<Reason> {
    // That one belongs in delta lists alone.
    let revoking = || {
        (Reason::ALL.iter())
            .filter(|&&reason| reason != Reason::RemoveFromCrl)
            .map(|reason| reason.name())
            .collect()
    };
    Choice(revoking, PhantomData)
}

pub fn point_form() -> Choice<PointForm> {
    Choice(|| vec!["uncompressed", "compressed", "hybrid"], PhantomData)
}

pub fn byte_order() -> Choice<ByteOrder> {
    Choice(|| vec!["little", "big"], PhantomData)
}

impl<T> TypedValueParser for Choice<T>
where
    T: FromStr<Err = bincurve::Error> + Clone + Send + Sync + 'static,
{
    type Value = T;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<T, clap::Error> {
        T::from_str.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0().into_iter().map(PossibleValue::new)))
    }
}
