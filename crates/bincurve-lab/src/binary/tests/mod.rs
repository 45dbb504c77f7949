//! Every method against the library proper, and against arithmetic that shares no code with it.

mod chosen;
mod costs;
mod fields;
mod named;
mod tiny;

use crate::base::method::Method;

/// Every allowed window if there are few, and else the least, the default and the greatest.
fn windows(method: &Method) -> Vec<u32> {
    match method.window {
        None => vec![0],
        Some(parameter) if parameter.values().count() <= 10 => parameter.values().collect(),
        Some(parameter) => vec![parameter.min, parameter.default, parameter.max],
    }
}
