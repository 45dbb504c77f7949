use bincurve::Hash;
use clap::Args;

use crate::choices;
use crate::failure::{About, Failure, Result};
use crate::input::Input;
use crate::output;

/// Print the digests of files, as sha256sum does
#[derive(Args)]
pub struct Digest {
    /// The files; - is standard input
    #[arg(default_value = "-")]
    file: Vec<Input>,
    /// The hash
    #[arg(long, value_parser = choices::hash())]
    hash: Hash,
}

impl Digest {
    pub fn run(self) -> Result {
        let mut status = 0;
        for file in &self.file {
            let mut hasher = self.hash.hasher();
            let read = file.stream(|piece| hasher.update(piece));
            let digest = match read.and_then(|()| hasher.finalize().about(file)) {
                Ok(digest) => digest,
                Err(failure) => {
                    status = failure.report();
                    continue;
                }
            };
            // A line that starts with a backslash has a name with escapes.
            let name = file.name().unwrap_or("-".into());
            let escaped = name
                .replace('\\', "\\\\")
                .replace('\n', "\\n")
                .replace('\r', "\\r");
            let escaped = bincurve::escape(&escaped);
            let mark = if escaped == name { "" } else { "\\" };
            output::print_line(format_args!("{mark}{digest:x}  {escaped}"))?;
        }
        Failure::status(status)
    }
}
