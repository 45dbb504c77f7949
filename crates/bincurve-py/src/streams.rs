//! Documents of any length, on their way in from Python and out to it.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use bincurve::document::{Failure, Source};
use bincurve::{Hash, Zeroizing};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyMemoryView, PySlice, PyString};

use crate::arguments::parsed;
use crate::call::Call;
use crate::contents::{self, Contents};
use crate::convert::{Data, wrong_type};
use crate::error::{Raised, Result};

/// What passes to or from a Python object at once. Each piece takes the GIL.
const PIECE_LEN: usize = 256 << 10;

/// A document: bytes-like, a binary file from where it stands, a `Path` or a `Digest`.
pub struct Document {
    kind: Kind,
    path: Option<PathBuf>,
}

enum Kind {
    Bytes(PyBackedBytes),
    /// A flat `memoryview`, and its length. It is copied a piece at a time.
    View(Py<PyAny>, u64),
    Path(File),
    /// A file, and where it stood if it can seek and has bytes left.
    File(Py<PyAny>, Option<u64>),
    Digest(Digest),
}

impl<'py> FromPyObject<'_, 'py> for Document {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (py, mut path) = (object.py(), None::<PathBuf>);
        let kind = if object.is_instance_of::<PyBytes>() {
            Kind::Bytes(object.extract()?)
        } else if let Ok(digest) = object.cast::<Digest>() {
            Kind::Digest(digest.get().clone())
        } else if let Ok(view) = PyMemoryView::from(&object) {
            match view.getattr("c_contiguous")?.is_truthy()?
                && view.getattr("nbytes")?.is_truthy()?
            {
                true => {
                    let flat = view.call_method1("cast", ("B",))?;
                    let len = flat.len()? as u64;
                    Kind::View(flat.unbind(), len)
                }
                false => Kind::Bytes(view.call_method0("tobytes")?.extract()?),
            }
        } else if object.hasattr("read")? {
            path = (object.getattr("name").and_then(|name| name.extract())).ok();
            Kind::File(object.to_owned().unbind(), start_of(&object).ok().flatten())
        } else if object.hasattr("__fspath__")? {
            let named = path.insert(object.extract()?);
            // Python's own `open` raises the error that its users know, with the file's name.
            Kind::Path(py.detach(|| File::open(&*named)).map_err(|error| {
                let theirs = (py.import("io")).and_then(|io| io.call_method1("open", (object,)));
                theirs.err().unwrap_or(error.into())
            })?)
        } else {
            return Err(wrong_type("bytes, a binary file or a Path", &object));
        };
        Ok(Self { kind, path })
    }
}

/// Where a file stands, if seeking in it is cheap and it has bytes left. A file that unpacks what it
/// reads claims to seek too, and does so by reading it all again.
fn start_of(file: &Bound<'_, PyAny>) -> PyResult<Option<u64>> {
    let io = file.py().import("io")?;
    let raw = file.getattr("raw").unwrap_or_else(|_| file.clone());
    let is_plain =
        raw.is_instance(&io.getattr("FileIO")?)? || raw.is_instance(&io.getattr("BytesIO")?)?;
    if !is_plain || !file.call_method0("seekable")?.is_truthy()? {
        return Ok(None);
    }
    let start: u64 = file.call_method0("tell")?.extract()?;
    let end: u64 = file.call_method1("seek", (0, 2))?.extract()?;
    file.call_method1("seek", (start,))?;
    Ok((end > start).then_some(start))
}

impl Document {
    /// Under the name of its file, without the folder.
    pub fn source<'a>(&'a self, call: &'a Call) -> Source<'a> {
        let remote = || {
            let (kind, position) = (&self.kind, 0);
            BufReader::with_capacity(
                PIECE_LEN,
                Remote {
                    call,
                    kind,
                    position,
                },
            )
        };
        let source = match &self.kind {
            Kind::Bytes(bytes) => call.watch(Source::bytes(bytes)),
            Kind::Path(file) if file.metadata().is_ok_and(|about| about.is_file()) => {
                call.watch(Source::file(file))
            }
            Kind::Path(file) => call.watch(Source::stream(file)),
            Kind::View(..) | Kind::File(_, Some(_)) => Source::file(remote()),
            Kind::File(_, None) => Source::stream(remote()),
            Kind::Digest(Digest { value, hash }) => Source::digest(*hash, value),
        };
        let name = self.path.as_deref().and_then(Path::file_name);
        (name.iter()).fold(source, |source, name| source.named(&name.to_string_lossy()))
    }

    /// A document that was given in memory. A buffer is copied, as it may change.
    pub fn bytes(&self, py: Python<'_>) -> PyResult<Option<PyBackedBytes>> {
        Ok(match &self.kind {
            Kind::Bytes(bytes) => Some(bytes.clone_ref(py)),
            Kind::View(view, _) => Some(view.bind(py).call_method0("tobytes")?.extract()?),
            _ => None,
        })
    }
}

/// A document that is known only by its digest, which serves for a detached CAdES signature.
///
/// With no `hash`, it is the signer's.
#[pyclass(module = "bincurve", frozen)]
#[derive(Clone)]
pub struct Digest {
    value: Vec<u8>,
    hash: Option<Hash>,
}

#[pymethods]
impl Digest {
    #[new]
    #[pyo3(signature = (value, hash = None))]
    fn new(value: Data<'_>, hash: Option<&str>) -> Result<Self> {
        let (value, hash) = (value.to_vec(), parsed(hash)?);
        Ok(Self { value, hash })
    }
}

/// A signed or encrypted message: a document, or text such as PEM.
pub struct Message {
    document: Document,
    is_text: bool,
}

impl<'py> FromPyObject<'_, 'py> for Message {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let is_text = object.is_instance_of::<PyString>();
        let document = if is_text {
            object.extract::<Contents>()?;
            object.call_method0("encode")?.extract()?
        } else {
            object.extract()?
        };
        Ok(Self { document, is_text })
    }
}

impl Message {
    /// Its path, as it was given.
    pub fn name(&self) -> Option<Cow<'_, str>> {
        self.document.path.as_deref().map(Path::to_string_lossy)
    }

    /// Its path, if it was given as one.
    pub fn named_path(&self) -> Option<&Path> {
        (self.document.path.as_deref()).filter(|_| matches!(self.document.kind, Kind::Path(_)))
    }

    pub fn source<'a>(&'a self, call: &'a Call) -> Source<'a> {
        (self.name().iter()).fold(self.document.source(call), |source, name| {
            source.named(name)
        })
    }

    /// Whether it is a `str` that may be a file's name. Bytes are a file, however short.
    pub fn may_be_name(&self) -> bool {
        self.is_text
            && matches!(&self.document.kind, Kind::Bytes(bytes) if contents::may_be_name(bytes))
    }

    /// The exception for a job that failed on it.
    pub fn blame(&self, failure: Failure) -> Raised {
        match (failure, &self.document.kind) {
            (Failure::Input(error), Kind::Bytes(bytes)) => contents::blame(error, bytes),
            (failure, _) => failure.into(),
        }
    }
}

/// Reads a view or a file through Python.
struct Remote<'a> {
    call: &'a Call,
    kind: &'a Kind,
    position: u64,
}

impl Read for Remote<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let most = into.len().min(PIECE_LEN);
        let len = self.call.python(|py| {
            let piece = match self.kind {
                Kind::View(view, len) => {
                    let start = self.position.min(*len) as isize;
                    let range = PySlice::new(py, start, start + most as isize, 1);
                    view.bind(py).get_item(range)?
                }
                Kind::File(file, _) => file.bind(py).call_method1("read", (most,))?,
                _ => unreachable!("the others are read without Python"),
            };
            let piece = piece.extract::<Data>()?;
            let too_long = || PyOSError::new_err("read() gave more bytes than it was asked for");
            (into.get_mut(..piece.len()).ok_or_else(too_long)?).copy_from_slice(&piece);
            Ok(piece.len())
        })?;
        self.position += len as u64;
        Ok(len)
    }
}

impl Seek for Remote<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let seek = |file: &Py<PyAny>, offset: u64, whence: u8| {
            (self.call).python(|py| {
                file.bind(py)
                    .call_method1("seek", (offset, whence))?
                    .extract::<u64>()
            })
        };
        let position = match (to, self.kind) {
            (SeekFrom::Start(position), _) => Some(position),
            (SeekFrom::Current(by), _) => self.position.checked_add_signed(by),
            (SeekFrom::End(by), Kind::View(_, len)) => len.checked_add_signed(by),
            (SeekFrom::End(by), Kind::File(file, Some(start))) => {
                (seek(file, 0, 2)?.saturating_sub(*start)).checked_add_signed(by)
            }
            (SeekFrom::End(_), _) => None,
        };
        let position = position.ok_or(io::ErrorKind::InvalidInput)?;
        if let Kind::File(file, Some(start)) = self.kind {
            seek(file, start.saturating_add(position), 0)?;
        }
        self.position = position;
        Ok(position)
    }
}

/// Where a result goes: to the caller's binary file, or else into `bytes`. A long one grows in a
/// `BytesIO`, which raises `MemoryError` where a vector would end the process.
pub struct Output<'a> {
    call: &'a Call,
    given: Option<Py<PyAny>>,
    own: Option<Py<PyAny>>,
    waiting: Zeroizing<Vec<u8>>,
}

impl<'a> Output<'a> {
    pub fn new(call: &'a Call, out: Option<Bound<'_, PyAny>>) -> PyResult<Self> {
        if let Some(out) = &out
            && !out.hasattr("write")?
        {
            return Err(wrong_type("a binary file for out", out));
        }
        Ok(Self {
            call,
            given: out.map(Bound::unbind),
            own: None,
            waiting: Zeroizing::default(),
        })
    }

    fn send(&mut self, py: Python<'_>) -> PyResult<()> {
        let file = match (&self.given, &mut self.own) {
            (Some(file), _) => file,
            (_, Some(file)) => &*file,
            (_, own) => own.insert(py.import("io")?.call_method0("BytesIO")?.unbind()),
        };
        let mut left = &self.waiting[..];
        while !left.is_empty() {
            let piece = PyBytes::new_with(py, left.len(), |mut room| Ok(room.write_all(left)?))?;
            // An unbuffered file may take only a part. Other objects take all, and may not say so.
            match file
                .bind(py)
                .call_method1("write", (piece,))?
                .extract::<Option<usize>>()?
            {
                Some(0) => return Err(PyOSError::new_err("out takes no more bytes")),
                taken => left = &left[taken.unwrap_or(usize::MAX).min(left.len())..],
            }
        }
        self.waiting.clear();
        Ok(())
    }

    /// The `bytes`, or `None` if they went to the caller's file.
    pub fn finish(mut self, py: Python<'_>) -> Result<Option<Bound<'_, PyAny>>> {
        if self.given.is_none() && self.own.is_none() {
            return Ok(Some(PyBytes::new(py, &self.waiting).into_any()));
        }
        self.send(py)?;
        let value = |own: Py<PyAny>| own.bind(py).call_method0("getvalue");
        Ok(self.own.take().map(value).transpose()?)
    }
}

impl Write for Output<'_> {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        if self.waiting.len() == PIECE_LEN {
            let call = self.call;
            call.python(|py| self.send(py))?;
        }
        let taken = &piece[..piece.len().min(PIECE_LEN - self.waiting.len())];
        self.waiting.extend_from_slice(taken);
        Ok(taken.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
