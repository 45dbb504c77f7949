//! `bincurve.gls254`. The native names have a prefix, which the Python module takes off.

mod batch;
mod element;
mod key;
mod key_batch;
mod scalar;

use pyo3::prelude::*;

fn hex(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bincurve::hex::encode(bytes)).into_owned()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let mut order = bincurve::gls254::order();
    order.reverse();
    module.add("GLS254_ORDER", crate::convert::int(module.py(), &order)?)?;
    module.add_class::<element::Element>()?;
    module.add_class::<key::PublicKey>()?;
    module.add_class::<key::SecretKey>()?;
    module.add_class::<scalar::Scalar>()?;
    key_batch::register(module)?;
    batch::register(module)
}
