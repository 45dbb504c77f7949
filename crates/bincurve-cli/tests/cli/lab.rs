//! The `lab` commands. The lab's own tests cover its mathematics.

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
    assert_eq!(report.matches("\nparallel-").count(), 5);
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
