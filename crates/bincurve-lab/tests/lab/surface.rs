//! The API as programs use it, checked by the compiler. Add to these lists, but change no entry.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;
use std::{error, hash};

use bincurve_lab::*;
use bincurve_testkit::{fields, items, traits, variants};
use serde::Serialize;

items! {
    Comparison::to_svg: fn(&Comparison) -> String;
    Curve::compare: fn(&Curve, &mut Stopwatch) -> Result<Comparison, Error>;
    Curve::named: fn(&str) -> Result<Curve, Error>;
    Curve::from_json: fn(&str) -> Result<Curve, Error>;
    Curve::open: fn(&str) -> Result<Curve, Error>;
    Curve::name: fn(&Curve) -> &str;
    Curve::field: fn(&Curve) -> Field;
    Curve::methods: fn(&Curve) -> Vec<&'static Method>;
    Curve::check: fn(&Curve, &Method) -> Result<(), Error>;
    Curve::mul: fn(&Curve, &MulRequest) -> Result<MulReport, Error>;
    Curve::hints: fn(&Curve, Option<&str>) -> Result<Hints, Error>;
    Curve::check_hints: fn(&Curve, Option<&str>, &Hints) -> Result<(), Error>;
    Field::open: fn(&str) -> Result<Field, Error>;
    Field::name: fn(&Field) -> &str;
    Field::methods: fn(&Field) -> Vec<&'static Method>;
    Field::check: fn(&Field, &Method) -> Result<(), Error>;
    Field::run: fn(&Field, &FieldRequest) -> Result<FieldReport, Error>;
    FieldRequest::new: fn(String, String) -> FieldRequest;
    Hints::from_bytes: fn(&[u8]) -> Result<Hints, Error>;
    Hints::to_bytes: fn(&Hints) -> Vec<u8>;
    Method::named: fn(&str) -> Result<&'static Method, Error>;
    MulRequest::new: fn(String, String) -> MulRequest;
    Stopwatch::new: fn(Duration) -> Stopwatch<'static>;
    Value::number: fn(&Value) -> Option<f64>;
    methods: fn() -> Vec<&'static Method>;
    table: fn(&str, &mut Stopwatch) -> Result<Table, Error>;
    tables: fn() -> Vec<TableInfo>;
    Comparison::to_csv: fn(&Comparison) -> String;
    Comparison::to_latex: fn(&Comparison) -> String;
    Curve::compare_with: fn(&Curve, &CompareRequest, &mut Stopwatch) -> Result<Comparison, Error>;
    Curve::hints_for: fn(&Curve, &str, Option<u32>, Option<&str>) -> Result<Hints, Error>;
    Curve::check_hints_for: fn(&Curve, &str, Option<u32>, Option<&str>, &Hints) -> Result<(), Error>;
    Curve::vectors: fn(&Curve, &VectorRequest, &mut Stopwatch) -> Result<Vectors, Error>;
    Field::compare: fn(&Field, &CompareRequest, &mut Stopwatch) -> Result<Comparison, Error>;
    Table::all: fn(&mut Stopwatch) -> Result<Vec<Table>, Error>;
    Table::all_to_csv: fn(&[Table]) -> String;
    Table::all_to_latex: fn(&[Table]) -> String;
    Table::all_to_text: fn(&[Table]) -> String;
    Table::to_csv: fn(&Table) -> String;
    Table::to_latex: fn(&Table) -> String;
    VectorRequest::new: fn(String, usize) -> VectorRequest;
    Vectors::to_csv: fn(&Vectors) -> String;
    Vectors::to_memh: fn(&Vectors) -> String;
    Weights::cost: fn(&Weights, &Counts<f64>) -> f64;
}

traits! {
    Column: Eq, Serialize;
    Comparison: PartialEq, Serialize, Display;
    ComparisonRow: PartialEq, Serialize;
    Counts: Default, PartialEq, Serialize, Display;
    Curve:;
    Element: Eq, Serialize, Display;
    Error: Eq, Display, error::Error;
    Field:;
    FieldReport: PartialEq, Serialize, Display;
    FieldRequest: Default, Eq;
    Hints: Eq, hash::Hash, Display, FromStr<Err = Error>, Serialize;
    Kind: Copy, Eq, hash::Hash, Serialize, Display;
    Method: Copy, Eq, Serialize;
    MulReport: PartialEq, Serialize, Display;
    MulRequest: Default, Eq;
    Origin: Copy, Eq, Serialize;
    Parameter: Copy, Eq, Serialize, Display;
    Row: PartialEq, Serialize;
    Step: Eq, Serialize, Display;
    Table: PartialEq, Serialize, Display;
    TableInfo: Copy, Eq, Serialize;
    Timing: Copy, PartialEq, Serialize;
    Value: PartialEq, Serialize, From<f64>, From<String>, Display;
    Arithmetic: Default, Eq;
    CompareRequest: Default, PartialEq;
    LibraryTime: PartialEq, Serialize;
    Vector: Eq, Serialize;
    VectorRequest: Default, Eq;
    Vectors: Eq, Serialize;
    Weights: PartialEq, Display, FromStr<Err = Error>, Serialize;
}

fields! {
    Column { title: String, origin: Origin }
    Comparison { curve: String, arithmetic: Option<String>, rows: Vec<ComparisonRow> }
    ComparisonRow {
        method: &'static str, kind: Kind, window: Option<u32>, counts: Counts<f64>, timing: Timing,
    }
    Counts {
        multiplications: u64, squarings: u64, inversions: u64, half_traces: u64, square_roots: u64,
    }
    FieldReport {
        field: String, method: &'static str, window: Option<u32>, result: Element, counts: Counts,
    }
    FieldRequest { method: String, a: String, b: Option<String>, window: Option<u32> }
    Method {
        name: &'static str, kind: Kind, source: &'static str, summary: &'static str,
        suits: &'static str, operands: u8, window: Option<Parameter>,
    }
    MulReport {
        curve: String, method: &'static str, window: Option<u32>, x: Option<Element>,
        y: Option<Element>, counts: Counts, precompute: Counts, main: Counts, hints: Option<Counts>,
        trace: Option<Vec<Step>>,
    }
    MulRequest {
        method: String, scalar: String, point: Option<String>, scalar2: Option<String>,
        point2: Option<String>, window: Option<u32>, hints: Option<Hints>, trace: bool,
    }
    Parameter { meaning: &'static str, min: u32, max: u32, default: u32, powers_of_two: bool }
    Row { label: String, values: Vec<Value> }
    Step { op: &'static str, coordinates: Vec<(&'static str, Element)> }
    Table {
        name: &'static str, title: &'static str, columns: Vec<Column>, rows: Vec<Row>,
        notes: Vec<String>,
    }
    TableInfo { name: &'static str, title: &'static str }
    Timing { ns_per_op: f64, cycles: f64 }
    Arithmetic { multiplier: Option<String>, inverter: Option<String>, solver: Option<String> }
    CompareRequest {
        methods: Vec<String>, windows: Vec<u32>, samples: Option<usize>, seed: u64,
        weights: Option<Weights>, arithmetic: Arithmetic, split: Option<usize>,
    }
    Comparison { samples: usize, seed: u64, weights: Option<Weights>, library: Option<LibraryTime> }
    ComparisonRow { cost: Option<f64>, storage: usize, untimed: Option<&'static str> }
    LibraryTime { backend: &'static str, timing: Timing }
    MulReport { split: Option<usize>, arithmetic: Option<String> }
    MulRequest { arithmetic: Arithmetic, split: Option<usize> }
    Row { text: Vec<String> }
    Timing { median_ns: f64, spread: f64 }
    Vector {
        scalar: String, point: String, scalar2: Option<String>, point2: Option<String>,
        x: Option<String>, y: Option<String>,
    }
    VectorRequest { method: String, count: usize, seed: u64, window: Option<u32> }
    Vectors { rows: Vec<Vector> }
}

variants! {
    Element { Hex { 0: String }, Coefficients { 0: Vec<String> } }
    Error {
        Unknown { what: &'static str, name: String, suggestion: Option<String> },
        Unsuited { method: &'static str, subject: String, reason: String },
        Invalid { what: String, reason: String }, WrongHint { index: usize },
    }
    Error { Interrupted }
    Kind { Mul, DoubleMul, Field }
    Origin { Printed, Measured }
    Value { Number { 0: f64 }, Text { 0: String }, Blank }
}

/// What a function pointer cannot show: iterators, operators, and arguments of several types.
const _: fn(Counts, &Parameter) -> Counts = |mut counts, parameter| {
    let _: u64 = counts.get("M");
    let _: Vec<(&str, u64)> = counts.iter().collect();
    let _: Vec<u32> = parameter.values().collect();
    let _ = (MulRequest::new("", ""), FieldRequest::new("", ""));
    let _: Stopwatch = Stopwatch::default().on_progress(|_: usize, _: usize| ());
    let _: Stopwatch = Stopwatch::default().until(|| false);
    counts += &Counts::default();
    counts + &Counts::default()
};
