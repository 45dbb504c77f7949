//! Times bincurve, through its public API, beside the system's OpenSSL, and prints Markdown tables.

mod batches;
mod chart;
mod contestants;
mod curves;
mod fields;
mod release;
mod work;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// ECDH, signing and verification on the ten NIST curves
    Nist,
    /// The tuned curves beside release 0.1.0
    Release,
    /// X25519, P-256 and GLS254
    Marks,
    /// ECDH on the curves without tuned code
    General,
    /// Batches of 1,024, on one thread and on two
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
    /// The program that times GLS254
    #[arg(long, value_name = "PROGRAM")]
    gls254: Option<PathBuf>,
    /// The program that takes the turns of release 0.1.0
    #[arg(long, value_name = "PROGRAM")]
    release: Option<PathBuf>,
}

/// Starts a table: the first column is text, and the others are figures.
fn heading(title: &str, columns: &[&str]) {
    println!("\n{title}\n\n| {} |", columns.join(" | "));
    println!("|---|{}", "--:|".repeat(columns.len() - 1));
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
            Part::Release => match &options.release {
                Some(program) => release::race(program, rounds)?,
                None => println!("\nRacing the release needs --release, which bench/run gives."),
            },
            Part::Marks => curves::marks(rounds, options.gls254.as_deref())?,
            Part::General => curves::general(rounds.div_ceil(3))?,
            Part::Batches => batches::batches(rounds)?,
            Part::Msm => batches::msm(rounds.div_ceil(5))?,
            Part::Fields => fields::fields(rounds),
        }
    }
    Ok(())
}
