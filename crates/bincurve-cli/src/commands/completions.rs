use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::failure::Result;
use crate::{Cli, output};

/// Print a script that completes commands and options in a shell
#[derive(Args)]
#[command(after_help = "Example, in ~/.bashrc:\n  source <(bincurve completions bash)")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "bincurve", &mut script);
        output::print(script)
    }
}
