//! Takes turns for `compare`, linked with the last release. `bench/run` builds it there.
//!
//! Each line of input is a curve, an operation, the first input and a count. Each answer is what
//! `work::turn` gives.

mod work;

use std::collections::HashMap;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut known = HashMap::new();
    for line in std::io::stdin().lines() {
        let line = line?;
        let [curve, op, first, count] = line.split(' ').collect::<Vec<_>>()[..] else {
            return Err(format!("not a request: {line}").into());
        };
        let name = format!("{curve} {op}");
        if !known.contains_key(&name) {
            known.insert(name.clone(), work::work(curve, op, None)?);
        }
        let (time, checksum) = work::turn(&known[&name], first.parse()?, count.parse()?)?;
        println!("{time} {checksum}");
    }
    Ok(())
}
