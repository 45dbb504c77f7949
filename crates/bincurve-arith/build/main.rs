//! Derives the named curves' constants and tables from `curves.txt`.

extern crate alloc;

#[cfg(feature = "gls254")]
mod gls254;
#[path = "../src/inverses.rs"]
mod inverses;
#[path = "../src/multiples.rs"]
mod multiples;
#[allow(
    dead_code,
    unexpected_cfgs,
    reason = "most constants are only printed here"
)]
#[path = "../src/params/mod.rs"]
mod params;
mod tables;

use std::{collections::BTreeMap, env, fs, path::PathBuf};

use params::{
    Affine, BATCH_WINDOW, Group, LARGEST_SMALL_DEGREE, Modulus, Order, Tier, WIDE_WINDOW, WINDOW,
    int, tuned_exponents,
};

/// One block of `curves.txt`.
struct Named {
    name: &'static str,
    feature: &'static str,
    exponents: Vec<usize>,
    /// In hex, since those of a curve that is not built may not fit.
    values: Vec<&'static str>,
}

fn named_curves() -> Vec<Named> {
    let lines: Vec<Vec<&str>> = include_str!("curves.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(|line| line.split_whitespace().collect())
        .collect();
    let parse = |block: &[Vec<&'static str>]| Named {
        name: block[0][0],
        feature: block[0][1],
        exponents: block[0][2]
            .split(',')
            .map(|e| e.parse().expect("an exponent"))
            .collect(),
        values: block[1..].iter().map(|line| line[1]).collect(),
    };
    lines.chunks(7).map(parse).collect()
}

fn enabled(feature: &str) -> bool {
    env::var_os(format!("CARGO_FEATURE_{}", feature.to_uppercase())).is_some()
}

fn set_cfg(name: &str, on: bool) {
    println!("cargo::rustc-check-cfg=cfg({name})");
    if on {
        println!("cargo::rustc-cfg={name}");
    }
}

fn target(key: &str) -> String {
    env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default()
}

fn choose_backends() {
    let has = |feature| target("FEATURE").split(',').any(|found| found == feature);
    let little = target("ENDIAN") == "little";
    set_cfg("optimised", env::var("OPT_LEVEL").as_deref() != Ok("0"));
    set_cfg(
        "wide_limbs",
        target("POINTER_WIDTH") == "64" && target("ARCH") != "wasm64",
    );
    // A microcontroller that has no room for tables has little for code.
    set_cfg(
        "compact",
        target("POINTER_WIDTH") != "64" && !enabled("tables"),
    );
    set_cfg("x86_backends", target("ARCH") == "x86_64" && has("sse2"));
    set_cfg("kept_tables", keeps_tables());
    set_cfg("eight_lanes", has_eight_lanes());
    set_cfg(
        "arm_backend",
        target("ARCH") == "aarch64" && little && has("neon"),
    );
}

fn write(file: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR")).join(file);
    fs::write(&path, content).expect("OUT_DIR is writable");
    path
}

/// Stores a table, and returns an expression for its bytes, aligned to a cache line.
fn embed(file: &str, table: &[u64]) -> String {
    let bytes: Vec<u8> = table.iter().flat_map(|word| word.to_le_bytes()).collect();
    let (path, length) = (write(file, &bytes), bytes.len());
    format!(
        "{{ #[repr(align(64))] struct Aligned([u8; {length}]);
            static TABLE: Aligned = Aligned(*include_bytes!({path:?})); &TABLE.0 }}"
    )
}

/// As [`embed`], or an empty table if it is not `wanted`.
fn embed_if(wanted: bool, file: &str, table: impl FnOnce() -> Vec<u64>) -> String {
    if wanted {
        embed(file, &table())
    } else {
        "&[]".to_owned()
    }
}

/// Lets the `Debug` form of the constants be read back as Rust.
const IMPORTS: &str =
    "#[allow(unused_imports)] use crate::params::{*, Coefficient::*, Tier::*, tau::Tau};\n";

/// Whether the target has room for tables that gain less than they weigh. Firmware and web pages
/// have none.
fn is_roomy() -> bool {
    matches!(&*target("ARCH"), "x86_64" | "aarch64") && target("OS") != "none"
}

/// Whether the curves have code for `avx512`, which needs tables.
fn has_eight_lanes() -> bool {
    let has_sse2 = target("FEATURE").split(',').any(|found| found == "sse2");
    target("ARCH") == "x86_64" && has_sse2 && is_roomy() && enabled("tables")
}

/// Whether the general tier makes its generators' tables at run time.
fn keeps_tables() -> bool {
    let has_atomics = target("HAS_ATOMIC").split(',').any(|size| size == "ptr");
    has_atomics && enabled("general") && enabled("alloc") && enabled("table_code")
}

fn field_source(field: &Modulus) -> String {
    let degree = field.degree;
    let wanted = enabled("tables") || enabled("dstu_tables") && matches!(degree, 257 | 431);
    let mut matrices = String::new();
    for count in tables::matrix_counts(field).filter(|_| wanted) {
        let matrix = embed(
            &format!("f{degree}-{count}.bin"),
            &tables::matrix(field, count),
        );
        matrices += &format!("({count}, {matrix}),");
    }
    let mut byte_matrices = String::new();
    for count in tables::byte_matrix_counts(field)
        .into_iter()
        .filter(|_| has_eight_lanes())
    {
        let matrix = embed(
            &format!("f{degree}-{count}-bytes.bin"),
            &tables::byte_matrix(field, count),
        );
        byte_matrices += &format!("({count}, {matrix}),");
    }
    if degree == 571 && enabled("tables") {
        let [up, down] = tables::cover(field);
        let (up, down) = (embed("cover-up.bin", &up), embed("cover-down.bin", &down));
        write(
            "cover.rs",
            format!("pub static UP: &[u8] = {up};\npub static DOWN: &[u8] = {down};\n"),
        );
    }
    let half_traces = embed_if(wanted && is_roomy(), &format!("f{degree}-half.bin"), || {
        tables::half_traces(field)
    });
    format!(
        "pub static F{degree}: Tables = Tables {{
            modulus: {field:?}, matrices: &[{matrices}], byte_matrices: &[{byte_matrices}],
            half_traces: {half_traces} }};\n"
    )
}

fn tables_source(name: &str, group: &Group) -> String {
    let small = group.field.degree <= LARGEST_SMALL_DEGREE;
    let multiples = |width, sliced| tables::base_table(group, width, sliced);
    let base = embed(&format!("{name}.bin"), &multiples(WINDOW, false));
    let wide = embed_if(small && is_roomy(), &format!("{name}-wide.bin"), || {
        multiples(WIDE_WINDOW, false)
    });
    let sliced = embed_if(has_eight_lanes(), &format!("{name}-sliced.bin"), || {
        multiples(WINDOW, true)
    });
    let batch = embed_if(
        small && has_eight_lanes() && enabled("alloc"),
        &format!("{name}-batch.bin"),
        || multiples(BATCH_WINDOW, true),
    );
    let conjugates = embed_if(
        (small || has_eight_lanes()) && group.tau.is_none(),
        &format!("{name}-conjugates.bin"),
        || tables::conjugates(group),
    );
    format!(
        "Some(&Tables {{ base: {base}, wide: {wide}, sliced: {sliced}, batch: {batch},
            conjugates: {conjugates} }})"
    )
}

fn group_source(curve: &Named, field: &Modulus) -> String {
    let values: [&str; 6] = curve.values[..].try_into().expect("six values");
    let [a, b, x, y, n, h] = values.map(int::from_hex);
    let group = Group::derive(
        field.clone(),
        &a,
        &b,
        &Affine { x, y },
        Order::derive(&n),
        h[0],
    );
    let wanted = enabled("tables") || enabled("dstu_tables") && curve.feature == "dstu257";
    let tables = if curve.feature != "general" && wanted {
        tables_source(curve.name, &group)
    } else {
        "None".to_owned()
    };
    let Group {
        field,
        order,
        a,
        b,
        generator,
        cofactor,
        a_kind,
        b_kind,
        a_squared,
        c,
        c_squared,
        tau,
        ..
    } = group;
    format!(
        "Group {{ field: {field:?}, order: {order:?}, a: {a:?}, b: {b:?}, generator: {generator:?},
            cofactor: {cofactor}, a_kind: {a_kind:?}, b_kind: {b_kind:?}, a_squared: {a_squared:?},
            c: {c:?}, c_squared: {c_squared:?}, tau: {tau:?}, tables: {tables},
            #[cfg(kept_tables)] kept: crate::kept::Home::Named(|| {{
                static KEPT: crate::kept::Kept = crate::kept::Kept::new(); &KEPT }}) }}"
    )
}

fn main() {
    println!("cargo::rerun-if-changed=build");
    choose_backends();
    #[cfg(feature = "gls254")]
    write("gls254.rs", gls254::source(enabled("tables"), is_roomy()));
    let curves = named_curves();

    let mut tuned = BTreeMap::new();
    for curve in curves.iter().filter(|curve| curve.feature != "general") {
        *tuned.entry(curve.exponents[0]).or_insert(false) |= enabled(curve.feature);
    }
    for (degree, &built) in &tuned {
        set_cfg(&format!("f{degree}"), built);
    }

    let count = tuned.values().filter(|&&built| built).count();
    set_cfg("one_field", count == 1 && !enabled("general"));

    let mut fields = BTreeMap::new();
    let (mut source, mut all) = (IMPORTS.to_owned(), String::new());
    for curve in &curves {
        let (name, constant) = (curve.name, curve.name.to_uppercase().replace('-', "_"));
        let mut value = "None".to_owned();
        if enabled(curve.feature) {
            let (degree, lower) = (curve.exponents[0], &curve.exponents[1..]);
            let is_tuned = tuned_exponents(degree) == lower && tuned[&degree];
            let tier = if is_tuned { Tier::Tuned } else { Tier::General };
            let field = fields
                .entry(&curve.exponents)
                .or_insert_with(|| Modulus::derive(&curve.exponents, tier));
            source += &format!(
                "static {constant}_GROUP: Group = {};\n",
                group_source(curve, field)
            );
            all += &format!("({name:?}, &{constant}_GROUP),");
            value = format!("Some(&{constant}_GROUP)");
        }
        source += &format!("/// {name}.\npub const {constant}: Option<&Group> = {value};\n");
    }
    source += &format!(
        "/// The curves in this build, by name.\npub static ALL: &[(&str, &Group)] = &[{all}];\n"
    );
    write("curves.rs", source);

    let tuned_fields = fields.values().filter(|field| field.tier == Tier::Tuned);
    write(
        "fields.rs",
        IMPORTS.to_owned() + &tuned_fields.map(field_source).collect::<String>(),
    );
}
