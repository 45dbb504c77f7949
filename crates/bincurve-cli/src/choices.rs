//! Option values that the library parses, with their names for help and shell completion.

use std::ffi::OsStr;
use std::marker::PhantomData;
use std::str::FromStr;

use bincurve::{ByteOrder, Cipher, Curve, Hash, PointForm};
use clap::builder::{PossibleValue, TypedValueParser};

/// Parses as the library does, which takes more spellings than are listed.
#[derive(Clone)]
pub struct Choice<T>(fn() -> Vec<&'static str>, PhantomData<T>);

pub fn curve() -> Choice<Curve> {
    let names = || {
        let nist = Curve::all().filter_map(|curve| curve.nist_name());
        nist.chain(Curve::all().map(|curve| curve.name())).collect()
    };
    Choice(names, PhantomData)
}

pub fn hash() -> Choice<Hash> {
    let names = || Hash::ALL.iter().map(|hash| hash.name()).collect();
    Choice(names, PhantomData)
}

pub fn cipher() -> Choice<Cipher> {
    let names = || Cipher::ALL.iter().map(|cipher| cipher.name()).collect();
    Choice(names, PhantomData)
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
