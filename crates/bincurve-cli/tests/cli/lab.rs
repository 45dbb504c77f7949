//! The `lab` commands. The lab's own tests cover its mathematics.

use serde_json::{Value, json};

use crate::common::Scratch;

#[test]
fn methods_are_listed_for_all_curves_or_for_one() {
    let dir = Scratch::new();
    let has = |line: &str, name: &str| {
        let rows = dir.json(line);
        let row = rows
            .as_array()
            .unwrap()
            .iter()
            .find(|row| row["name"] == name);
        row.map(|row| format!("{} {}", row["kind"], row["source"]))
    };
    assert_eq!(
        has("lab methods --json", "jsf").unwrap(),
        r#""double-mul" "Doche 2013, §2.3""#
    );
    assert!(has("lab methods --curve K-233 --json", "tnaf").is_some());
    assert!(has("lab methods --curve B-233 --json", "tnaf").is_none());
    assert!(has("lab methods --field 167,6,0 --json", "sqrt-trinomial").is_some());
    assert!(has("lab methods --field p=7 --json", "sqrt-trinomial").is_none());
    assert!(dir.text("lab methods").contains("halve-and-add"));
}

#[test]
fn a_product_is_the_one_that_mul_gives() {
    let dir = Scratch::new();
    let point = dir.text("mul --curve B-233 --scalar 5 --point-form compressed");
    let expected = dir.text("mul --curve B-233 --scalar 61725");
    for options in [
        format!("--method halve-and-add --window 3 --scalar 12345 --point {point}"),
        format!("--method jsf --scalar -5 --point {point} --scalar2 61750"),
        format!("--method interleave --scalar 0xf0fa --scalar2 7 --point2 {point}"),
    ] {
        let report = dir.json(&format!("lab mul --curve B-233 --json {options}"));
        let [x, y] = ["x", "y"].map(|key| report[key].as_str().unwrap());
        assert_eq!(format!("04{x}{y}"), expected);
    }
    let trace = dir.text("lab mul --curve B-233 --method binary --scalar 2 --trace");
    assert!(trace.starts_with("0 double X="), "{trace}");
}

#[test]
fn elements_and_points_over_odd_fields_are_written_as_the_help_says() {
    let dir = Scratch::new();
    for command in ["lab", "lab mul", "lab field"] {
        let help = dir.text(&format!("{command} --help"));
        assert!(
            help.contains("5,0,1") && help.contains("6,4,4:4,6,6"),
            "{help}"
        );
    }
    let square = "lab field --field p=7,n=3,omega=2 --method oef-sqr";
    // (z² + 5)² = 2z + 10z² + 25, as z³ = 2.
    assert_eq!(dir.text(&format!("{square} 5,0,1")), "4,2,3");
    assert_eq!(dir.text(&format!("{square} -- -2,0,0x1")), "4,2,3");
    dir.write(
        "tiny.json",
        r#"{"p": 7, "n": 3, "omega": 2, "a": -3, "b": 1, "order": 19, "cofactor": 20,
            "generator": {"x": [6, 4, 4], "y": [4, 6, 6]}}"#,
    );
    let line = "lab mul --curve tiny.json --method oef-binary --scalar -1 --point -1,4,4:4,-1,6";
    assert!(
        dir.text(line)
            .starts_with("x           6,4,4\ny           3,1,1\n")
    );
}

#[test]
fn two_core_methods_finish_on_one_core() {
    if bincurve_testkit::program("taskset").is_none() {
        return;
    }
    // Before it times a method, `compare` checks its result against the library's.
    let script = "core=$(taskset -cp $$ | sed 's/.*: //; s/[-,].*//')
        taskset -c $core $B lab compare --curve K-163 --seconds 0 --plot chart.svg";
    let dir = Scratch::new();
    let report = String::from_utf8(dir.shell(script).ok()).unwrap();
    let methods = dir.text("lab methods --curve K-163");
    assert!(report.contains("\nparallel-pipeline "));
    assert_eq!(
        report.matches("\nparallel-").count(),
        methods.matches("\nparallel-").count()
    );
    assert!(dir.read("chart.svg").starts_with(b"<svg"));
}

#[test]
fn fields_hints_and_tables() {
    let dir = Scratch::new();
    assert_eq!(
        dir.text("lab field --field 8,4,3,1,0 --method mul-shift-saving --window 8 57 83"),
        "c1"
    );
    let hints = dir.text("lab hints --curve K-163");
    dir.ok(&format!("lab hints --curve K-163 --check {hints}"));
    dir.invalid(
        &format!("lab hints --curve B-163 --check {hints}"),
        "is wrong",
    );
    assert_eq!(
        dir.json("lab table han-2 --json")["rows"][0]["values"][3],
        7119.0
    );
    assert!(dir.text("lab table").contains("doche-1"));
}

#[test]
fn refusals_name_the_cause() {
    let dir = Scratch::new();
    dir.write("curve.json", r#"{"poly": [4, 2, 0]}"#);
    dir.write("wide.json", b"\xff\xfe{\0}\0");
    for (line, cause) in [
        ("lab methods --curve wide.json", "UTF-8"),
        ("lab field --field x^7+x+1 --method trace 1", "--field: "),
        (
            "lab field --field 7,1,0 --method oef-sqr 1",
            "lab methods --field",
        ),
        ("lab table han-2 --seconds -1", "from 0 to"),
        (
            "lab mul --curve B-233 --method tnaf --scalar 1",
            "does not suit",
        ),
        ("lab mul --curve B-233 --method naf --scalar ff", "after 0x"),
        (
            "lab mul --curve curve.json --method naf --scalar 1",
            "in curve.json",
        ),
        ("lab field --field 167,6,0 --method inv-euclid 0", "zero"),
        ("lab table fong-9", "`bincurve lab table` lists"),
        ("lab compare --curve K-163 --plot chart.png", ".svg"),
        ("lab compare --curve K-163 --seconds nan", "from 0 to"),
    ] {
        dir.refused(line, cause);
    }
}

/// Everything but the times.
fn counted(report: &Value) -> Vec<Value> {
    let rows = report["rows"].as_array().unwrap().iter();
    rows.map(|row| json!([row["method"], row["window"], row["counts"], row["storage"]]))
        .collect()
}

#[test]
fn a_seed_gives_the_same_counts_and_vectors_on_every_back_end() {
    let dir = Scratch::new();
    let run = |backend: &str, line: &str| -> Value {
        serde_json::from_slice(&dir.shell(&format!("{backend} $B lab {line} --json")).ok()).unwrap()
    };
    let compare = "compare --curve K-163 --seconds 0 --samples 3 --method halve-and-add tnaf,inv-euclid --window 3 4";
    let vectors = "vectors --curve K-163 --method wnaf --count 14";
    let [
        [counts, portable, reseeded],
        [rows, portable_rows, reseeded_rows],
    ] = [compare, vectors].map(|line| {
        [("", 7), ("BINCURVE_BACKEND=portable", 7), ("", 8)]
            .map(|(backend, seed)| run(backend, &format!("{line} --seed {seed}")))
    });
    assert_eq!(counted(&counts).len(), 5);
    assert_eq!(counted(&counts), counted(&portable));
    assert!(
        portable["arithmetic"]
            .as_str()
            .unwrap()
            .starts_with("portable")
    );
    assert_ne!(counted(&counts), counted(&reseeded));
    assert_eq!(rows, portable_rows);
    assert_ne!(rows, reseeded_rows);
}

#[test]
fn options_reach_the_lab() {
    let dir = Scratch::new();
    let mul = "lab mul --curve B-163 --scalar 0x123456789 --json --method";
    let divided = dir.json(&format!("{mul} halve-and-add-left --multiplier mul-comb-window:2 --inverter div-binary --solver solve-basic"));
    assert_eq!(
        divided["arithmetic"],
        "mul-comb-window:2, sqr-table, sqrt-split, div-binary, solve-basic"
    );
    let split = dir.json(&format!("{mul} parallel-double-halve --split 100"));
    assert_eq!((&split["split"], &split["y"]), (&json!(100), &divided["y"]));
    let short = dir.text("lab hints --curve B-163 --method x-jsf2");
    dir.ok(&format!(
        "lab hints --curve B-163 --method x-jsf2 --check {short}"
    ));
    assert_eq!(
        dir.json(&format!("{mul} x-jsf2 --hints {short}"))["y"],
        split["y"]
    );
    let field = dir.json("lab compare --field 167,6,0 --seconds 0 --format json --weights I=9");
    assert_eq!(
        field["rows"]
            .as_array()
            .unwrap()
            .iter()
            .find(|row| row["method"] == "div-binary")
            .unwrap()["cost"],
        10.0
    );
    assert!(
        dir.text("lab vectors --curve K-163 --method naf --count 1 --format memh")
            .starts_with("// ")
    );
    assert!(
        dir.text("lab table han-4 --seconds 0 --format csv")
            .contains(",0.27,0.20,12,")
    );
    for (line, cause) in [
        ("lab --json table han-2 --format csv", "different things"),
        ("lab table --format latex", "name a table"),
        ("lab compare --curve K-163 --weights Q=1", "none of M, S"),
        (
            "lab compare --field 7,1,0 --inverter inv-euclid",
            "only point methods",
        ),
        (
            "lab vectors --curve K-163 --method naf --count 0",
            "from 1 to",
        ),
    ] {
        dir.refused(line, cause);
    }
}

#[test]
fn the_latex_compiles_alone_and_inside_a_paper() {
    if bincurve_testkit::program("pdflatex").is_none() {
        return;
    }
    let dir = Scratch::new();
    dir.write(
        "tiny.json",
        r##"{"name": "\\input{x} $#%&_^~ [*\"<|>` Київ \u001b", "poly": [5, 2, 0],
            "a": "1", "b": "1", "gx": "8", "gy": "17", "n": "b", "h": "2"}"##,
    );
    dir.write("paper.tex", r"\documentclass{article}\begin{document}\input{compare}\input{table}\typeout{went on}\end{document}");
    let script = "$B lab compare --curve tiny.json --seconds 0 --format latex >compare.tex &&
        for table in fong-5 lim-7 han-3; do $B lab table $table --seconds 0 --format latex; done >table.tex &&
        pdflatex -halt-on-error compare.tex && pdflatex -halt-on-error paper.tex";
    let log = String::from_utf8_lossy(&dir.shell(script).ok()).into_owned();
    assert!(
        log.contains("went on")
            && !log.contains("Overfull")
            && dir.read("compare.pdf").starts_with(b"%PDF"),
        "{log}"
    );
}

#[test]
fn a_counted_curve_is_a_file_that_the_lab_takes() {
    let dir = Scratch::new();
    dir.write("found.json", dir.ok("lab curve --field 5,2,0 --a 1 --b 1"));
    assert_eq!(
        dir.json("lab mul --curve found.json --method tnaf --scalar 11 --json")["x"],
        Value::Null
    );
    assert_eq!(
        dir.json("lab curve --field 31,3,0 --search --cofactor 4 --seed 2")["h"],
        "4"
    );
    dir.invalid("lab curve --field 3,1,0 --a 0 --b 1", "it has 4 points");
    dir.refused("lab curve --field 5,2,0 --a 1", "--b");
    dir.refused("lab curve --field 5,2,0 --a 1 --b 1 --seed 3", "--seed");
}

#[test]
fn a_formula_is_read_from_a_file_and_a_wrong_one_exits_with_1() {
    let dir = Scratch::new();
    dir.write("double.txt", "X3 = X1^4 + b*Z1^4\r\nZ3 = (X1*Z1)^2\r\n");
    let line = "lab formula double.txt --seconds 0 --curve";
    assert_eq!(
        dir.json(&format!("{line} B-163 --json"))["cost"],
        "1M + 5S + 1*b + 1add"
    );
    dir.invalid(&format!("{line} P-224"), "X3 is not that of 2P");
    dir.write("double.txt", b"\xff\xfeX\x003\x00");
    dir.refused(&format!("{line} B-163"), "UTF-8");
}

#[test]
fn field_vectors_sweeps_and_formats_take_their_options() {
    let dir = Scratch::new();
    for subject in ["--field 163,7,6,3,0", "--curve B-163"] {
        let rows = dir.json(&format!(
            "lab vectors {subject} --method sqr-table --count 3"
        ));
        assert!(rows[2]["result"].as_str().unwrap().ends_with("0004"));
    }
    let sweep =
        "lab compare --curve K-163 --method tnaf --window 3 4 --samples 1 --seconds 0 --plot w.svg";
    dir.refused(&format!("{sweep} --plot-value cost"), "--weights");
    dir.ok(&format!("{sweep} --plot-value cost --weights I=8"));
    assert!(
        String::from_utf8(dir.read("w.svg"))
            .unwrap()
            .contains("Cost in multiplications")
    );
    dir.refused("lab --json conclusions --format html", "different things");
}
