//! Running a job without the GIL, while Python's files, functions and Ctrl-C still reach it.

use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bincurve::document::Source;
use bincurve::pki::{Fetch, FetchRequest};
use bincurve_http::Client;
use pyo3::prelude::*;

use crate::error::Result;

/// How often to look for signals. Getting the GIL from a busy thread may cost 5 ms.
const PATIENCE: Duration = Duration::from_millis(100);

/// One call from Python. An exception that is raised during it is kept here, since the library may
/// take a failed reader or server for a finding, and go on.
#[derive(Clone)]
pub struct Call(Arc<Mutex<State>>);

struct State {
    raised: Option<PyErr>,
    listened: Instant,
}

impl Call {
    pub fn new() -> Self {
        let (raised, listened) = (None, Instant::now());
        Self(Arc::new(Mutex::new(State { raised, listened })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `job`. An exception from Python comes before its result.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        job: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        let result = py.detach(job);
        self.state()
            .raised
            .take()
            .map_or(result, |raised| Err(raised.into()))
    }

    /// Runs Python code from within the job, unless some has raised already.
    pub fn python<T>(&self, work: impl FnOnce(Python<'_>) -> PyResult<T>) -> io::Result<T> {
        let stopped = || io::Error::other("Python raised an exception");
        if self.state().raised.is_some() {
            return Err(stopped());
        }
        let result = Python::attach(|py| py.check_signals().and_then(|()| work(py)));
        let mut state = self.state();
        state.listened = Instant::now();
        result.map_err(|raised| {
            state.raised = Some(raised);
            stopped()
        })
    }

    /// Fails after Ctrl-C. It is cheap enough to call for each piece of a document.
    pub fn listen(&self) -> io::Result<()> {
        let state = self.state();
        let is_due = state.raised.is_some() || state.listened.elapsed() >= PATIENCE;
        drop(state);
        if is_due {
            self.python(|_| Ok(()))
        } else {
            Ok(())
        }
    }

    /// Lets Ctrl-C stop the reading of `source`.
    pub fn watch<'a>(&self, source: Source<'a>) -> Source<'a> {
        let call = self.clone();
        source.interruptible(move || call.listen())
    }
}

/// The HTTP client of a call. It waits for a server on another thread, which Ctrl-C abandons.
pub struct Patient<'a>(pub &'a Call, pub Client);

impl Fetch for Patient<'_> {
    fn fetch(&mut self, request: &FetchRequest) -> std::result::Result<Vec<u8>, String> {
        let listen = || self.0.listen().map_err(|_| "it was interrupted");
        listen()?;
        let (mut client, asked, (sender, receiver)) =
            (self.1.clone(), request.clone(), mpsc::channel());
        let ask = move || drop(sender.send((client.fetch(&asked), client)));
        if std::thread::Builder::new().spawn(ask).is_err() {
            return self.1.fetch(request);
        }
        loop {
            match receiver.recv_timeout(PATIENCE) {
                Ok((answer, client)) => {
                    self.1 = client;
                    return answer;
                }
                Err(RecvTimeoutError::Timeout) => listen()?,
                Err(RecvTimeoutError::Disconnected) => return Err("the client failed".into()),
            }
        }
    }
}
