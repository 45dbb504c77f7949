//! Han, Leong, Tan and Zhang (1999), modulo z^167 + z^6 + 1.

use super::binary::{NONE, saving};
use super::table::Table;
use crate::base::clock::Stopwatch;
use crate::base::counts::Counts;
use crate::base::error::Result;
use crate::base::method::Method;
use crate::binary::BinaryField;
use crate::binary::poly::reduce;
use crate::binary::poly::word::Word;
use crate::family::AnyField;

const M: u32 = 167;
const K: u32 = 6;
const MULTIPLIERS: [&str; 2] = ["mul-shift-and-add", "mul-shift-saving"];
const REDUCTIONS: [&str; 2] = ["reduce-words", "reduce-blocks"];

fn field() -> Result<BinaryField> {
    BinaryField::new(&[M as usize, K as usize, 0])
}

/// The classical method's counts and Han's, with w-bit words.
fn counts(names: [&str; 2], w: u32) -> Result<[Counts<f64>; 2]> {
    let field = field()?;
    let [classical, new] = names.map(|name| {
        Ok(Counts::mean(
            field.runs(Method::named(name)?, w, 0)?.take(8),
        ))
    });
    Ok([classical?, new?])
}

pub(super) fn table_2(table: &mut Table, _: &mut Stopwatch) -> Result<()> {
    let titles = ["shift-and-add", "shift-saving", "saving %"];
    table.printed(&titles).measured(&titles);
    for (w, printed) in [
        (8, "7119 441 94"),
        (16, "3817 495 87"),
        (32, "2178 558 74"),
        (64, "1185 567 52"),
    ] {
        let [classical, new] = counts(MULTIPLIERS, w)?.map(|counts| counts.get("shifts"));
        let measured = [classical, new, saving(classical, new).round()];
        table.row(format!("w = {w}, s = {}", M.div_ceil(w)), printed, measured);
    }
    table.note("A shift moves one word by one bit. The printed counts are Table 1's 2s(n − 1) + s(w − 1) and 3s(w − 1).");
    Ok(())
}

/// The shifts that Schroeppel's method makes for the term z^k alone.
fn shifts_for_one_term<W: Word>() -> u64 {
    let mut product = vec![W::ZERO; 2 * (M as usize).div_ceil(W::BITS)];
    reduce::by_words(M as usize, &[K as usize], &mut product).shifts
}

pub(super) fn table_3(table: &mut Table, _: &mut Stopwatch) -> Result<()> {
    table
        .printed(&["Schroeppel", "Han"])
        .measured(&["Schroeppel", "for z^6 alone", "Han"]);
    for (w, one_term) in [
        (8, shifts_for_one_term::<u8>()),
        (16, shifts_for_one_term::<u16>()),
        (32, shifts_for_one_term::<u32>()),
        (64, shifts_for_one_term::<u64>()),
    ] {
        let (s, longest) = (M.div_ceil(w), ((M - K) % w).max(M % w));
        let [classical, new] = counts(REDUCTIONS, w)?;
        for (label, key, [printed_classical, printed_new], one_term) in [
            (
                "shifts",
                "shifts",
                [(s + 1) * w, (s + 3) * longest],
                one_term as f64,
            ),
            ("additions", "word_additions", [4 * s + 2, 2 * s + 6], NONE),
        ] {
            let printed = format!("{printed_classical} {printed_new}");
            table.row(
                format!("w = {w}, {label}"),
                &printed,
                [classical.get(key), one_term, new.get(key)],
            );
        }
    }
    table.note("The paper prints formulas: (s + 1)w and (s + 3)·max(p, u) shifts, 4s + 2 and 2s + 6 additions.");
    table.note("A shift moves one word by one bit. Schroeppel's method makes sw + p for z^6 and sw + u for 1, since");
    table.note(
        "the last word is shifted only one way. The paper charges for one term, and for both ways.",
    );
    table.note("Han's method here also shifts its last temporary word.");
    Ok(())
}

pub(super) fn table_4(table: &mut Table, stopwatch: &mut Stopwatch) -> Result<()> {
    let field = field()?;
    let workload = |name: &&str| field.workload(Method::named(name)?, 32, 0);
    let mut workloads = MULTIPLIERS
        .iter()
        .chain(&REDUCTIONS)
        .map(workload)
        .collect::<Result<Vec<_>>>()?;
    let timings = stopwatch.time(&mut workloads)?;
    table
        .printed(&["classical ms", "Han ms", "saving %"])
        .measured(&["classical ns", "Han ns", "saving %"]);
    let printed = [
        ("multiplication", "0.27 0.20 12"),
        ("reduction", "0.07 0.06 14"),
    ];
    for ((label, printed), pair) in printed.into_iter().zip(timings.chunks(2)) {
        let (classical, new) = (pair[0].ns_per_op, pair[1].ns_per_op);
        table.row(label, printed, [classical, new, saving(classical, new)]);
        table.rests_on(pair);
    }
    table.note("Printed: a Pentium II at 333 MHz, without compiler optimisation. Its two multiplication times");
    table.note("make a saving of 26%, not 12%. Here a multiplication includes its reduction.");
    Ok(())
}
