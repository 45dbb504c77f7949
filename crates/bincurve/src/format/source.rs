//! What a job reads.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};

use super::{Failure, Spool};
use crate::asn1::ber;
use crate::cms::{Content, Text};
use crate::path::{Code, Finding};
use crate::{Bytes, Error, Hash, Result};

/// Small enough to stay in the cache between the read and the hash.
const PIECE_LEN: u64 = 64 << 10;

pub(crate) trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

/// A document, or a signed or encrypted file, as a job reads it.
pub struct Source<'a> {
    name: Option<String>,
    body: Body<'a>,
    /// The bytes of the body, if a result may keep them.
    pub(crate) shared: Option<Shared>,
}

/// Bytes that outlive a job.
#[derive(Clone)]
pub(crate) struct Shared(Arc<dyn AsRef<[u8]> + Send + Sync>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

impl fmt::Debug for Shared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Shared({} bytes)", self.as_ref().len())
    }
}

enum Body<'a> {
    /// With whether nobody can change it during the job.
    Seekable(Box<dyn ReadSeek + 'a>, bool),
    Stream(Box<dyn Read + 'a>, Option<u64>),
    Digest(Option<Hash>, Vec<u8>),
    Hashed(Box<Content>),
}

impl<'a> Source<'a> {
    fn of(body: Body<'a>) -> Self {
        Self {
            name: None,
            body,
            shared: None,
        }
    }

    /// Bytes in memory.
    pub fn bytes(bytes: &'a [u8]) -> Self {
        Self::of(Body::Seekable(Box::new(Cursor::new(bytes)), true))
    }

    /// Bytes in memory that a result may keep. As the document of a detached CAdES signature, they
    /// are among the [contents](crate::document::Validation::contents) if it passes.
    pub fn shared(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        let bytes = Shared(Arc::new(bytes));
        let shared = Some(bytes.clone());
        Self {
            shared,
            ..Self::unchanging(Cursor::new(bytes))
        }
    }

    /// All of a file, from its start.
    pub fn file(file: impl Read + Seek + 'a) -> Self {
        Self::of(Body::Seekable(Box::new(file), false))
    }

    /// As [`file`](Self::file), for bytes that nobody can change during the job. A job that reads
    /// them twice then needs no copy.
    #[doc(hidden)]
    pub fn unchanging(bytes: impl Read + Seek + 'a) -> Self {
        Self::of(Body::Seekable(Box::new(bytes), true))
    }

    /// What a reader gives until its end. One that gives no bytes is not signed: most likely it has
    /// been read already. A format that must go back in it keeps it in a temporary file.
    pub fn stream(reader: impl Read + 'a) -> Self {
        Self::sized(reader, None)
    }

    /// As [`stream`](Self::stream), with its length if that is known. A length of 0 shows that the
    /// document is meant to be empty.
    pub fn sized(reader: impl Read + 'a, len: Option<u64>) -> Self {
        Self::of(Body::Stream(Box::new(reader), len))
    }

    /// A document that is known only by its digest, for a detached CAdES signature. With no `hash`,
    /// that is the signer's.
    pub fn digest(hash: Option<Hash>, digest: &[u8]) -> Self {
        Self::of(Body::Digest(hash, digest.into()))
    }

    /// Gives it the name that a report shows, and under which a container or a signature has it.
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Calls `check` before each piece is read. Its error ends the job.
    #[must_use]
    #[doc(hidden)]
    pub fn interruptible(mut self, check: impl FnMut() -> io::Result<()> + 'a) -> Self {
        self.body = match self.body {
            Body::Seekable(file, is_fixed) => {
                Body::Seekable(Box::new(Checked(file, check)), is_fixed)
            }
            Body::Stream(reader, len) => Body::Stream(Box::new(Checked(reader, check)), len),
            other => other,
        };
        self
    }

    /// Reads it all, for its digest.
    #[doc(hidden)]
    pub fn hash(mut self, hash: Hash) -> Result<Bytes, Failure> {
        let mut hasher = hash.hasher();
        self.pass(&mut |piece| Ok(hasher.write_all(piece)?))?;
        Ok(hasher.finalize()?)
    }

    pub(crate) fn spooled(spool: Spool) -> Self {
        Self::of(Body::Seekable(Box::new(spool), true))
    }

    /// The name that it was given.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The hash of a document that is known by its digest, if that was stated.
    pub(crate) fn stated_hash(&self) -> Option<Hash> {
        match self.body {
            Body::Digest(hash, _) => hash,
            _ => None,
        }
    }

    /// Whether [`reader`](Self::reader) starts anew each time.
    pub(crate) fn can_rewind(&self) -> bool {
        matches!(self.body, Body::Seekable(..))
    }

    /// Its length, if that is known before it is read.
    pub(crate) fn len(&mut self) -> io::Result<Option<u64>> {
        match &mut self.body {
            Body::Seekable(file, _) => file.seek(SeekFrom::End(0)).map(Some),
            Body::Stream(_, len) => Ok(*len),
            Body::Digest(..) | Body::Hashed(_) => Ok(None),
        }
    }

    /// A reader from its start. A stream has only one start.
    pub(crate) fn reader(&mut self) -> ber::Result<&mut dyn Read> {
        match &mut self.body {
            Body::Seekable(file, _) => Ok(file.rewind().map(|()| file as _)?),
            Body::Stream(reader, _) => Ok(reader),
            Body::Digest(..) | Body::Hashed(_) => Err(ONLY_DIGEST.into()),
        }
    }

    /// Gives `sink` all of it.
    pub(crate) fn pass(&mut self, sink: ber::Sink) -> ber::Result<()> {
        let len = self.len()?;
        pass(self.reader()?, len, sink).map(drop)
    }

    /// Up to `len` of its first bytes, which a stream will give again.
    pub(crate) fn head(&mut self, len: u64) -> ber::Result<crate::Zeroizing<Vec<u8>>> {
        // A key that is given by mistake lands here too.
        let mut head = crate::Zeroizing::new(Vec::with_capacity(len as usize));
        self.reader()?.take(len).read_to_end(&mut head)?;
        if let Body::Stream(reader, _) = &mut self.body {
            let rest = core::mem::replace(reader, Box::new(io::empty()));
            *reader = Box::new(Cursor::new(head.clone()).chain(rest));
        }
        Ok(head)
    }

    /// Refuses a stream that gives no bytes, unless it was said to be empty.
    pub(crate) fn refuse_empty_stream(&mut self) -> Result<(), Failure> {
        let is_empty = match &self.body {
            Body::Stream(_, Some(0)) | Body::Seekable(..) | Body::Digest(..) => false,
            Body::Stream(..) => self.head(1)?.is_empty(),
            Body::Hashed(content) => content.len == 0,
        };
        match is_empty {
            true => Err(Finding::new(Code::EmptyStream).into()),
            false => Ok(()),
        }
    }

    /// A reader that can go back, at its start. A stream is spooled.
    pub(crate) fn seekable(&mut self) -> ber::Result<&mut dyn ReadSeek> {
        if !self.can_rewind() {
            self.settle()?;
        }
        match &mut self.body {
            Body::Seekable(file, _) => Ok(file.rewind().map(|()| &mut **file as _)?),
            _ => Err(ONLY_DIGEST.into()),
        }
    }

    /// Makes sure that every reading gives the same bytes, by a copy if need be. What is read once
    /// to be hashed and again to be written needs that.
    pub(crate) fn settle(&mut self) -> ber::Result<()> {
        if !matches!(self.body, Body::Seekable(_, true)) {
            let mut spool = Spool::for_len(self.len()?);
            self.pass(&mut |piece| Ok(spool.write_all(piece)?))?;
            self.body = Body::Seekable(Box::new(spool), true);
        }
        Ok(())
    }

    /// Hashes it into `blank`. A digest of no stated hash is taken to be by `usual`.
    pub(crate) fn content(
        &mut self,
        mut blank: Content,
        usual: Option<Hash>,
    ) -> ber::Result<Content> {
        match &self.body {
            Body::Hashed(content) => Ok((**content).clone()),
            Body::Digest(hash, digest) => {
                let reason = "its hash must be stated, as the message has several";
                let hash = hash.or(usual).ok_or(Error::malformed("digest", reason))?;
                hash.check_digest(digest)?;
                Ok(Content::of_digests(
                    [(hash, Bytes::from_slice(digest))].into(),
                ))
            }
            _ => {
                self.pass(&mut |piece| {
                    blank.update(piece);
                    Ok(())
                })?;
                Ok(blank)
            }
        }
    }
}

struct Checked<R, F>(R, F);

impl<R: Read, F: FnMut() -> io::Result<()>> Read for Checked<R, F> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.1().and_then(|()| self.0.read(into))
    }
}

impl<R: Seek, F> Seek for Checked<R, F> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

const ONLY_DIGEST: Error = Error::WrongKind {
    expected: "the document itself",
    found: "its digest, which serves only for a detached CAdES signature",
};

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Source").field("name", &self.name)).finish_non_exhaustive()
    }
}

/// Gives `sink` what `reader` has, which is likely `len` bytes, and returns their number.
pub(crate) fn pass(reader: &mut dyn Read, len: Option<u64>, sink: ber::Sink) -> ber::Result<u64> {
    let room = len.map_or(PIECE_LEN, |len| len.clamp(512, PIECE_LEN));
    let (mut piece, mut total) = (alloc::vec![0; room as usize], 0);
    loop {
        match reader.read(&mut piece) {
            Ok(0) => return Ok(total),
            Ok(count) => {
                total += count as u64;
                sink(&piece[..count])?;
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
    }
}

/// Takes a document in pieces, for a caller who cannot give a reader, or who runs a job several
/// times with [`Replay`](crate::pki::Replay). It then stands for the document of a detached CAdES
/// signature. Each job has a method that makes one with the hashes that it needs.
#[derive(Clone, Debug)]
pub struct Digests(pub(crate) Content);

impl Digests {
    pub(crate) fn new(hashes: &[Hash], text: Text) -> Self {
        Self(Content::new(hashes, text))
    }

    /// Takes the next piece, as `io::Write` does too.
    pub fn update(&mut self, piece: &[u8]) {
        self.0.update(piece);
    }

    /// What has been taken so far. Like a stream, it is not signed if it is empty.
    pub fn to_source(&self) -> Source<'static> {
        Source::of(Body::Hashed(Box::new(self.0.clone())))
    }
}

crate::hash::write_by_update!(Digests);
