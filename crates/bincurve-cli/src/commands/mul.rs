use bincurve::{Curve, Point, PointForm, SecretScalar, hex};
use clap::{ArgGroup, Args};

use crate::failure::{About, Result};
use crate::input::Input;
use crate::{choices, output};

/// Multiply a point by a scalar, and print kP in hex
#[derive(Args)]
#[command(group = ArgGroup::new("k").required(true))]
#[command(after_help = "Points are encoded as in SEC 1, and 00 is the point at infinity.")]
pub struct Mul {
    /// The curve, such as K-283; `bincurve curves` lists them
    #[arg(long, value_parser = choices::curve(), hide_possible_values = true)]
    curve: Curve,
    /// The scalar: decimal, or hex after 0x. It is reduced modulo the order n
    #[arg(long, value_name = "K", group = "k", allow_hyphen_values = true)]
    scalar: Option<String>,
    /// Read the scalar from FILE, which keeps a secret off the command line
    #[arg(long, value_name = "FILE", group = "k")]
    scalar_file: Option<Input>,
    /// The point P [default: the generator]
    #[arg(long, value_name = "HEX")]
    point: Option<String>,
    /// How to encode the result
    #[arg(long, value_name = "FORM", value_parser = choices::point_form(), default_value_t)]
    point_form: PointForm,
}

impl Mul {
    pub fn run(self) -> Result {
        let scalar = match &self.scalar_file {
            Some(file) => {
                let data = file.read()?;
                SecretScalar::parse(&self.curve, &data).about(file)?
            }
            None => {
                let text = self.scalar.as_deref().unwrap_or_default();
                SecretScalar::parse(&self.curve, text).about("--scalar")?
            }
        };
        let product = match &self.point {
            Some(text) => {
                let bytes = hex::decode(text.as_bytes()).about("--point")?;
                let point = Point::from_bytes(&self.curve, &bytes).about("--point")?;
                point.mul(&scalar)?
            }
            None => Point::mul_base(&scalar)?,
        };
        output::print(output::hex_line(&product.to_bytes(self.point_form)))
    }
}
