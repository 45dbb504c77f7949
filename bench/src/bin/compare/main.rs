//! Times bincurve, through its public API, beside the system's OpenSSL, and prints Markdown tables.

mod batches;
mod chart;
mod contestants;
mod curves;
mod fields;
mod release;
mod work;

use std::path::{Path, PathBuf};
use std::process::Command;

use clap::{Parser, ValueEnum};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// ECDH, signing and verification on the ten NIST curves
    Nist,
    /// The tuned curves beside release 0.1.0
    Release,
    /// Single calls and batches beside X25519, Ed25519 and P-256
    Marks,
    /// GLS254 beside crrl's, X25519 and Ed25519
    Gls254,
    /// ECDH on the curves without tuned code
    General,
    /// Batches of each size beside single calls
    Batches,
    /// Multi-scalar multiplication
    Msm,
    /// Field multiplication against the multiplier's issue rate
    Fields,
}

/// Times bincurve beside its peers. BINCURVE_BACKEND chooses the back end.
#[derive(Parser)]
struct Options {
    /// What to measure [default: everything]
    parts: Vec<Part>,
    /// How many turns each contestant takes; its best counts
    #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Draws the NIST results as an SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// The program that times crrl's GLS254
    #[arg(long, value_name = "PROGRAM")]
    gls254: Option<PathBuf>,
    /// The program that times AWS-LC
    #[arg(long, value_name = "PROGRAM")]
    aws_lc: Option<PathBuf>,
    /// The program that takes the turns of release 0.1.0
    #[arg(long, value_name = "PROGRAM")]
    release: Option<PathBuf>,
}

/// Starts a table: the first column is text, and the others are figures.
fn heading(title: &str, columns: &[&str]) {
    println!("\n{title}\n\n| {} |", columns.join(" | "));
    println!("|---|{}", "--:|".repeat(columns.len() - 1));
}

/// The program that an option names.
fn program<'a>(path: &'a Option<PathBuf>, option: &str) -> Result<&'a Path> {
    let missing = || format!("this part needs {option}, which bench/run gives").into();
    path.as_deref().ok_or_else(missing)
}

fn main() -> Result<()> {
    let options = Options::parse();
    let rounds = options.rounds.into();
    println!(
        "bincurve on {}, beside {}",
        bincurve::backend()?,
        openssl::version::version()
    );
    // Batches would otherwise spread over every core.
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global()?;

    for part in Part::value_variants() {
        if !options.parts.is_empty() && !options.parts.contains(part) {
            continue;
        }
        match part {
            Part::Nist => {
                let rows = curves::nist(rounds)?;
                if let Some(path) = &options.chart {
                    chart::draw(path, &rows)?;
                }
            }
            Part::Release => release::race(program(&options.release, "--release")?, rounds)?,
            Part::Marks => curves::marks(rounds, program(&options.aws_lc, "--aws-lc")?)?,
            Part::Gls254 => {
                let mut table = Command::new(program(&options.aws_lc, "--aws-lc")?);
                table.arg(program(&options.gls254, "--gls254")?);
                if !table.status()?.success() {
                    return Err("the table of GLS254 failed".into());
                }
            }
            Part::General => curves::general(rounds.div_ceil(3))?,
            Part::Batches => batches::batches(rounds.div_ceil(2))?,
            Part::Msm => batches::msm(rounds.div_ceil(5))?,
            Part::Fields => fields::fields(rounds),
        }
    }
    Ok(())
}
