//! What a claim compares, and how each is counted or timed.

use std::collections::HashMap;
use std::rc::Rc;

use serde::Serialize;

use crate::base::clock::{Stopwatch, Workload};
use crate::base::error::{Error, Result};
use crate::binary::{BinaryCurve, Primitive, SAMPLES};
use crate::facade::{Curve, Field};
use crate::family::{Choice, Setup};
use crate::papers::binary::on_fongs_arithmetic;
use crate::papers::catalogue::table;
use crate::papers::lim::power;
use crate::papers::table::Origin;

/// A binary curve, and the arithmetic that it runs on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum On {
    Today(&'static str),
    /// The same, from a compressed point.
    Compressed(&'static str),
    Fongs(&'static str),
    /// B-163 on the comb, with this inverter.
    Inverter(&'static str),
}

/// Methods are written `NAME` or `NAME:W`, with spaces between, and the fastest counts.
#[derive(Clone, Copy)]
pub(super) enum Work {
    Binary(On, &'static str),
    /// Point methods over GF(p^n), on each of some curves.
    Odd(&'static str, &'static str),
    /// Field methods, in the field that this describes.
    InField(&'static str, &'static str),
    Operation(On, Primitive, &'static str),
    Exponentiation,
    /// The multiplications that a method counts on a binary curve.
    Products(&'static str, &'static str),
    /// A table that only counts, the start of a row's label, and a measured column.
    Cell(&'static str, &'static str, &'static str),
    /// A figure of the paper: what it is, its value and its unit.
    Printed(&'static str, f64, &'static str),
}

/// One side of a comparison.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figure {
    /// What was counted or timed. Where several methods were, it is the fastest.
    pub label: String,
    /// Its time in the best round, or its count.
    pub value: f64,
    /// `ns`, `cycles`, or nothing for a count.
    pub unit: &'static str,
    /// The [spread](crate::Timing::spread) of a time that was taken here.
    pub spread: Option<f64>,
    /// Whether that time was too [noisy](crate::Timing::noisy) to judge.
    pub noisy: bool,
}

/// What workloads borrow.
enum Owner {
    Binary(Rc<BinaryCurve>),
    Odd(Vec<Curve>),
    Field(Field),
    Nothing,
}

/// Keeps curves from one claim to the next, with their tables and their inputs.
#[derive(Default)]
pub(super) struct Bench(HashMap<On, Rc<BinaryCurve>>);

impl Bench {
    fn curve(&mut self, on: On) -> Result<Rc<BinaryCurve>> {
        if let Some(curve) = self.0.get(&on) {
            return Ok(curve.clone());
        }
        let curve = match on {
            On::Today(name) => BinaryCurve::named(name)?,
            On::Compressed(name) => return self.curve(On::Today(name)),
            On::Fongs(name) => on_fongs_arithmetic(&*self.curve(On::Today(name))?)?,
            On::Inverter(name) => {
                let fongs = self.curve(On::Fongs("B-163"))?;
                fongs.with(&Setup {
                    inverter: Some(Choice::parse(name)?),
                    ..fongs.setup
                })?
            }
        };
        Ok(self.0.entry(on).or_insert(curve.into()).clone())
    }

    fn owner(&mut self, work: Work) -> Result<Owner> {
        Ok(match work {
            Work::Binary(on, _) | Work::Operation(on, ..) => Owner::Binary(self.curve(on)?),
            Work::Odd(names, _) => {
                Owner::Odd(names.split(' ').map(Curve::named).collect::<Result<_>>()?)
            }
            Work::InField(name, _) => Owner::Field(Field::open(name)?),
            _ => Owner::Nothing,
        })
    }

    /// The figure of something that is not timed.
    fn known(&mut self, work: Work, stopwatch: &mut Stopwatch<'_>) -> Result<Option<Figure>> {
        let (label, value, unit) = match work {
            Work::Printed(label, value, unit) => (label.into(), value, unit),
            Work::Products(name, method) => {
                let (curve, choice) = (self.curve(On::Today(name))?, Choice::parse(method)?);
                let counts = curve.counted(&curve.plan(choice.method, choice.window)?, SAMPLES / 2);
                (
                    format!("M in {method} on {name}"),
                    counts.multiplications,
                    "",
                )
            }
            Work::Cell(name, label, title) => {
                let table = table(name, stopwatch)?;
                let column = table
                    .columns
                    .iter()
                    .position(|column| column.title == title && column.origin == Origin::Measured);
                let cell = table
                    .rows
                    .iter()
                    .find(|row| row.label.starts_with(label))
                    .zip(column);
                let value = cell.and_then(|(row, column)| row.values[column].number());
                (
                    format!("{title} for {label}"),
                    value.expect("a claim names a cell that its table has"),
                    "",
                )
            }
            _ => return Ok(None),
        };
        Ok(Some(Figure {
            label,
            value,
            unit,
            spread: None,
            noisy: false,
        }))
    }

    /// Both figures, timed in the same rounds. `None` if this CPU cannot run one.
    pub fn measure(
        &mut self,
        sides: [Work; 2],
        stopwatch: &mut Stopwatch<'_>,
    ) -> Result<Option<[Figure; 2]>> {
        /// A brief disturbance seldom lasts this many tries.
        const TRIES: usize = 2;
        let known = [
            self.known(sides[0], stopwatch)?,
            self.known(sides[1], stopwatch)?,
        ];
        let owners = [self.owner(sides[0])?, self.owner(sides[1])?];
        let (mut labels, mut workloads) = (vec![], vec![]);
        for (side, (work, owner)) in sides.into_iter().zip(&owners).enumerate() {
            match candidates(work, owner) {
                Err(Error::Unsuited { .. }) => return Ok(None),
                candidates => {
                    for (label, workload) in candidates? {
                        labels.push((side, label));
                        workloads.push(workload);
                    }
                }
            }
        }
        let in_cycles = known.iter().flatten().any(|figure| figure.unit == "cycles");
        let mut figures = None;
        for _ in 0..TRIES {
            let timings = if workloads.is_empty() {
                vec![]
            } else {
                stopwatch.time(&mut workloads)?
            };
            let best = |side: usize| {
                let own = labels
                    .iter()
                    .zip(&timings)
                    .filter(|((of, _), _)| *of == side);
                let ((_, label), timing) =
                    own.min_by(|a, b| a.1.ns_per_op.total_cmp(&b.1.ns_per_op))?;
                let (value, unit) = if in_cycles {
                    (timing.cycles, "cycles")
                } else {
                    (timing.ns_per_op, "ns")
                };
                Some(Figure {
                    label: label.clone(),
                    value,
                    unit,
                    spread: Some(timing.spread),
                    noisy: timing.noisy,
                })
            };
            let [first, second] = [0, 1].map(|side| known[side].clone().or_else(|| best(side)));
            figures = first.zip(second).map(<[Figure; 2]>::from);
            if !figures.iter().flatten().any(|figure| figure.noisy) {
                break;
            }
        }
        Ok(figures)
    }
}

/// Each workload of one side, with its label.
fn candidates(work: Work, owner: &Owner) -> Result<Vec<(String, Workload<'_>)>> {
    let choices = |names: &str| {
        names
            .split(' ')
            .map(Choice::parse)
            .collect::<Result<Vec<_>>>()
    };
    let mut all = vec![];
    match (work, owner) {
        (Work::Binary(on, names), Owner::Binary(curve)) => {
            for choice in choices(names)? {
                let plan = curve.plan(choice.method, choice.window)?;
                let plan = if matches!(on, On::Compressed(_)) {
                    plan.compressed()
                } else {
                    plan
                };
                all.push((format!("{choice} on {}", on.name()), curve.timed(plan)));
            }
        }
        (Work::Operation(on, primitive, label), Owner::Binary(curve)) => {
            all.push((
                format!("{label} on {}", on.name()),
                curve.primitive(primitive),
            ));
        }
        (Work::Odd(_, names), Owner::Odd(curves)) => {
            for (curve, choice) in curves
                .iter()
                .flat_map(|curve| names.split(' ').map(move |name| (curve, name)))
            {
                let Choice { method, window } = Choice::parse(choice)?;
                all.push((
                    format!("{choice} on {}", curve.name()),
                    curve.inner.workload(method, window)?,
                ));
            }
        }
        (Work::InField(name, names), Owner::Field(field)) => {
            for choice in choices(names)? {
                field.check_window(choice.method, choice.window)?;
                all.push((
                    format!("{choice} in {name}"),
                    field.inner.workload(choice.method, choice.window, 0)?,
                ));
            }
        }
        (Work::Exponentiation, _) => {
            all.push(("a 160-bit power modulo 1024 bits".into(), power::workload()))
        }
        _ => {}
    }
    Ok(all)
}

impl On {
    fn name(self) -> &'static str {
        match self {
            Self::Today(name) | Self::Compressed(name) | Self::Fongs(name) => name,
            Self::Inverter(_) => "B-163",
        }
    }
}
