//! Writing a job's result as the job makes it.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use crate::atomic::Source;
use crate::failure::Result;
use crate::output::{self, Content};

/// What a terminal is shown, at most. It must all be seen to be text first.
const MAX_SHOWN_LEN: usize = 16 << 20;

/// Lets `job` write to `path`. A file is in place only if the job succeeds.
pub fn produce(
    path: &Path,
    content: Content,
    force: bool,
    job: impl FnOnce(&mut dyn Write) -> Result,
) -> Result {
    let mut producer = Producer {
        job: Some(job),
        failure: Ok(()),
    };
    let written = if output::names_stdout(path) && io::stdout().is_terminal() {
        let mut room = vec![0; MAX_SHOWN_LEN];
        let mut rest = &mut room[..];
        let fits = producer.write_to(&mut rest).is_ok();
        let len = MAX_SHOWN_LEN - rest.len();
        let is_text = || fits && output::is_text(&room[..len]);
        output::copy(path, content, force, &mut &room[..len], is_text)
    } else {
        output::copy(path, content, force, &mut producer, || false)
    };
    producer.failure.and(written)
}

struct Producer<F> {
    job: Option<F>,
    /// The job's own, as against that of the output.
    failure: Result,
}

impl<F: FnOnce(&mut dyn Write) -> Result> Source for Producer<F> {
    fn write_to(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let mut out = Watched(out, Ok(()));
        let done = self.job.take().map_or(Ok(()), |job| job(&mut out));
        out.1?;
        self.failure = done;
        (self.failure.as_ref().copied()).map_err(|_| io::Error::other("the job failed"))
    }
}

/// Keeps a writer's error, so that it is not blamed on the job's input.
struct Watched<'a>(&'a mut dyn Write, io::Result<()>);

impl Write for Watched<'_> {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.1 = self.0.write_all(piece);
        (self.1.as_ref().map(|()| piece.len())).map_err(|_| io::Error::other("the output failed"))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
