//! `speed` on GLS254.

use crate::common::Scratch;

#[test]
fn speed_times_gls254_beside_a_curve() {
    let dir = Scratch::new();
    let times = |line: &str| -> Vec<String> {
        let rows = dir.json(&format!("speed {line} --seconds 0.001 --json"));
        let name = |row: &serde_json::Value| {
            assert!(row["ns_per_op"].as_f64().unwrap() > 0.0);
            [&row["curve"], &row["op"]]
                .map(|text| text.as_str().unwrap())
                .join(" ")
        };
        rows.as_array().unwrap().iter().map(name).collect()
    };
    let usual = [
        "gls254 keygen",
        "gls254 ecdh",
        "gls254 sign",
        "gls254 verify",
    ];
    assert_eq!(times("--curve gls254"), usual);
    assert_eq!(
        times("--curve GLS254,K-163 --op mul"),
        ["gls254 mul", "sect163k1 mul"]
    );
    assert_eq!(
        times("--curve gls254 --op decode,decode-compressed,mul-base").len(),
        3
    );
    let batches = "keygen-batch,ecdh-batch,sign-batch,verify-batch,mul-batch";
    assert_eq!(times(&format!("--curve gls254 --op {batches}")).len(), 5);
    dir.refused("speed --curve K-163 --op mul-batch", "is for gls254");
    dir.refused(
        "speed --curve gls254 --op ecdh-prepared",
        "no prepared keys",
    );
}
