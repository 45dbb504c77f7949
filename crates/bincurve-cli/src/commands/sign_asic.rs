use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use bincurve::document::{Sign, Source};
use bincurve::pki::Format;
use clap::{Args, ValueEnum};

use crate::failure::{About, Failure, Result};
use crate::input::Input;
use crate::signing::SigningOptions;

#[derive(Clone, Copy, ValueEnum)]
enum Signature {
    Xades,
    Cades,
}

/// Sign documents in an ASiC container
#[derive(Args)]
pub struct SignAsic {
    /// The documents. Each goes in under its name, without its folder
    #[arg(value_name = "FILE", required_unless_present = "add_to")]
    files: Vec<Input>,
    /// The kind of signature inside [default: xades, or that of --add-to]
    #[arg(long)]
    signature: Option<Signature>,
    /// Write ASiC-S, which holds one document, instead of ASiC-E
    #[arg(long)]
    simple: bool,
    #[command(flatten)]
    signing: SigningOptions,
}

impl SignAsic {
    pub fn run(self) -> Result {
        let mut documents = self
            .files
            .iter()
            .map(document)
            .collect::<Result<Vec<_>>>()?;
        self.signing.run_on(&mut documents, |sign: &mut Sign| {
            sign.format = if self.simple {
                Format::AsicS
            } else {
                Format::AsicE
            };
            sign.signature = self.signature.map(|signature| match signature {
                Signature::Xades => Format::Xades,
                Signature::Cades => Format::Cades,
            });
        })
    }
}

fn document(input: &Input) -> Result<Source<'_>> {
    let refuse = |why| Err(Failure::unusable(why).about(input));
    let path = input.path();
    if input.is_stdin() {
        return refuse("a document needs a name to go into a container; give a file");
    }
    let metadata = fs::metadata(path).about(input)?;
    match path.file_name().and_then(|name| name.to_str()) {
        _ if metadata.is_dir() => refuse("this is a folder; name the files in it"),
        None => refuse("its name is not UTF-8; rename it"),
        Some(name) => {
            let len = metadata.is_file().then_some(metadata.len());
            Ok(Source::sized(Unopened(path, None), len).named(name))
        }
    }
}

/// A file that is open only while it is read, since a container may take more than can be open.
struct Unopened<'a>(&'a Path, Option<File>);

impl Read for Unopened<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut read = || {
            let mut file = self.1.take().map_or_else(|| File::open(self.0), Ok)?;
            let len = file.read(buffer)?;
            self.1 = (len != 0 || buffer.is_empty()).then_some(file);
            Ok(len)
        };
        read()
            .map_err(|error: io::Error| io::Error::other(format!("{}: {error}", self.0.display())))
    }
}
