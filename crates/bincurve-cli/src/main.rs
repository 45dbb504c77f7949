//! The `bincurve` program.

fn main() -> std::process::ExitCode {
    bincurve_cli::run(std::env::args_os()).into()
}
