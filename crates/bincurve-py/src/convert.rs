//! Python's byte strings, integers and iterables, as the library takes them.

use std::ops::Deref;

use bincurve::{Time, Zeroizing};
use pyo3::exceptions::{PyMemoryError, PyTypeError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyInt, PyList, PyMemoryView, PyString, PyTuple};

use crate::error::{Raised, Result};

/// A copy of more than this may not fit, which must raise and not end the process.
const PIECE_LEN: usize = 1 << 20;

/// A bytes-like argument. Only `bytes` is borrowed: another thread may change the rest.
pub enum Data<'a> {
    Borrowed(&'a [u8]),
    Copied(Zeroizing<Vec<u8>>),
}

impl<'a, 'py> FromPyObject<'a, 'py> for Data<'a> {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        if object.is_instance_of::<PyBytes>() {
            return Ok(Self::Borrowed(object.extract()?));
        }
        if let Ok(array) = object.cast::<PyByteArray>()
            && array.len() <= PIECE_LEN
        {
            return Ok(Self::Copied(array.to_vec().into()));
        }
        // The stable ABI of Python 3.10 has no other way to read a buffer.
        let view = PyMemoryView::from(&object).map_err(|_| wrong_type("bytes", &object))?;
        let len: usize = view.getattr(intern!(object.py(), "nbytes"))?.extract()?;
        if len <= PIECE_LEN {
            return Ok(Self::Copied(PyByteArray::from(&view)?.to_vec().into()));
        }
        let whole = view.call_method0("tobytes")?;
        let mut copy = Zeroizing::new(Vec::new());
        copy.try_reserve_exact(len)
            .map_err(|_| PyMemoryError::new_err(()))?;
        copy.extend_from_slice(whole.extract::<&[u8]>()?);
        Ok(Self::Copied(copy))
    }
}

impl Deref for Data<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Borrowed(bytes) => bytes,
            Self::Copied(bytes) => bytes,
        }
    }
}

/// A password or other text: bytes-like, or a `str` taken as UTF-8.
pub struct Text<'a>(pub Data<'a>);

impl<'a, 'py> FromPyObject<'a, 'py> for Text<'a> {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        if object.is_instance_of::<PyString>() {
            return Ok(Self(Data::Borrowed(object.extract::<&str>()?.as_bytes())));
        }
        object.extract().map(Self)
    }
}

pub fn wrong_type(expected: &str, found: &Bound<'_, PyAny>) -> PyErr {
    match found.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("expected {expected}, not {name}")),
        Err(error) => error,
    }
}

/// Anything with `__index__`, as a sign and a big-endian magnitude.
pub struct Integer {
    pub negative: bool,
    pub magnitude: Zeroizing<Vec<u8>>,
}

impl<'py> FromPyObject<'_, 'py> for Integer {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let py = object.py();
        let value = match object.cast_exact::<PyInt>() {
            Ok(_) => object.to_owned(),
            Err(_) => (py.import("operator")?).call_method1("index", (object,))?,
        };
        let negative = value.lt(0)?;
        let value = if negative { value.neg()? } else { value };
        let bits: usize = value.call_method0(intern!(py, "bit_length"))?.extract()?;
        // At least this wide, so that the library sees no difference between scalars in range.
        const WIDTH: usize = 72;
        let arguments = (bits.div_ceil(8).max(WIDTH), intern!(py, "big"));
        let bytes = value.call_method1(intern!(py, "to_bytes"), arguments)?;
        let magnitude = bytes.extract::<&[u8]>()?.to_vec().into();
        Ok(Self {
            negative,
            magnitude,
        })
    }
}

impl Integer {
    /// The magnitude of a value that cannot be negative.
    pub fn unsigned(&self, what: &str) -> Result<&[u8]> {
        if self.negative {
            return Err(Raised::unusable(format!("{what} cannot be negative")));
        }
        Ok(&self.magnitude)
    }
}

/// The `int` that big-endian bytes stand for.
pub fn int<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    let arguments = (PyBytes::new(py, bytes), intern!(py, "big"));
    (py.get_type::<PyInt>()).call_method1(intern!(py, "from_bytes"), arguments)
}

/// The time of a `datetime`, or the present. Python takes a naive one as local time.
pub fn time(at: Option<&Bound<'_, PyAny>>) -> Result<Time> {
    let Some(at) = at else {
        return Ok(Time::try_from(std::time::SystemTime::now())?);
    };
    if !at.is_instance(&at.py().import("datetime")?.getattr("datetime")?)? {
        return Err(wrong_type("a datetime", at).into());
    }
    let seconds: f64 = at.call_method0("timestamp")?.extract()?;
    Ok(Time::from_unix(seconds.floor() as i64)?)
}

/// A `datetime` in UTC.
pub fn datetime(py: Python<'_>, time: Time) -> PyResult<Bound<'_, PyAny>> {
    let text = time.to_string().replace('Z', "+00:00");
    (py.import("datetime")?.getattr("datetime")?).call_method1("fromisoformat", (text,))
}

/// The items of an iterable. A string is refused: it is one item where a list was meant.
pub struct Items<'py>(Vec<Bound<'py, PyAny>>);

impl<'py> FromPyObject<'_, 'py> for Items<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let [items] = Self::in_step([("items", &*object)])?;
        Ok(items)
    }
}

/// The most items that are taken from anything but a list or a tuple, since it may never end.
pub const MAX_ITERATED: usize = 1 << 24;

/// Lets Ctrl-C stop a long loop.
fn check_signals(py: Python<'_>, index: usize) -> PyResult<()> {
    if index % 1024 == 1023 {
        py.check_signals()
    } else {
        Ok(())
    }
}

impl<'py> Items<'py> {
    /// The items of named iterables that must be equally long. It stops when the first one ends.
    pub fn in_step<const N: usize>(named: [(&str, &Bound<'py, PyAny>); N]) -> Result<[Self; N]> {
        let mut iterators = Vec::new();
        for (_, object) in named {
            if object.is_instance_of::<PyBytes>() || object.is_instance_of::<PyString>() {
                return Err(wrong_type("a list", object).into());
            }
            iterators.push(object.try_iter()?);
        }
        let is_finite = (named.iter()).any(|(_, object)| {
            object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>()
        });
        let mut lists = [(); N].map(|()| Vec::new());
        for count in 0.. {
            for (list, iterator) in lists.iter_mut().zip(&mut iterators) {
                list.extend(iterator.next().transpose()?);
            }
            match lists.iter().filter(|list| list.len() == count).count() {
                0 if is_finite || count < MAX_ITERATED => check_signals(named[0].1.py(), count)?,
                0 => {
                    let message = format!(
                        "an iterable is over the limit of {MAX_ITERATED} items; if it does end, pass a list"
                    );
                    return Err(Raised::unusable(message));
                }
                ended if ended == N => break,
                _ => {
                    let counts = (named.iter().zip(&lists)).map(|((name, object), list)| {
                        match object.len() {
                            Ok(len) => format!("{len} {name}"),
                            Err(_) if list.len() == count => format!("{count} {name}"),
                            Err(_) => format!("more than {count} {name}"),
                        }
                    });
                    let counts = counts.collect::<Vec<_>>().join(", ");
                    return Err(Raised::unusable(format!(
                        "the lists differ in length: {counts}"
                    )));
                }
            }
        }
        Ok(lists.map(Self))
    }

    /// As many items, each of which is `object`.
    pub fn repeating(&self, object: &Bound<'py, PyAny>) -> Self {
        Self(vec![object.clone(); self.0.len()])
    }

    /// Converts each item, and names the one that fails.
    pub fn each<'a, T>(
        &'a self,
        convert: impl Fn(&'a Bound<'py, PyAny>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let numbered = self.0.iter().enumerate();
        numbered
            .map(|(index, item)| {
                check_signals(item.py(), index)?;
                convert(item).map_err(|error| error.at_item(item.py(), index))
            })
            .collect()
    }

    /// Each item as an instance of one of this module's classes.
    pub fn instances<T>(&self) -> Result<Vec<&T>>
    where
        T: pyo3::PyClass<Frozen = pyo3::pyclass::boolean_struct::True> + Sync,
    {
        self.each(|item| Ok(item.cast::<T>().map_err(PyErr::from)?.get()))
    }
}

/// Runs work on a message, and lets other threads run meanwhile if the message is long.
///
/// Getting the GIL back from a busy thread takes milliseconds, so short calls keep it.
pub fn hashing<T: Send>(py: Python<'_>, message: &[u8], work: impl FnOnce() -> T + Send) -> T {
    const LONG: usize = 16 << 10;
    if message.len() < LONG {
        work()
    } else {
        py.detach(work)
    }
}

/// The value for one of a few words.
pub fn choice<T: Copy>(what: &str, word: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|(name, _)| *name == word);
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        let names = names.join(", ");
        Raised::unusable(format!("unknown {what} {word:?}; choose one of: {names}"))
    })
}

/// What `__reduce__` returns: a callable, and the arguments that remake the object.
pub type Recipe<'py, A> = PyResult<(Bound<'py, PyAny>, A)>;
