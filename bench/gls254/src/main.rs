//! Times crrl's GLS254: `gls254 OPERATION` prints the microseconds and the checksum of one turn.
//! With no argument, it prints the best time of many turns of a multiplication and its encoding.

mod work;

use crrl::gls254::{Point, PrivateKey, Scalar};

use work::{INPUTS, message, secret, turn};

fn main() {
    let key = |i| PrivateKey::decode(&secret(i)).expect("the key is in range");
    let keys: Vec<_> = (0..INPUTS).map(key).collect();
    let scalars: Vec<_> = (0..INPUTS)
        .map(|i| Scalar::decode_reduce(&secret(i)))
        .collect();
    let peers: Vec<_> = (0..INPUTS).map(|i| key(INPUTS + i).public_key).collect();
    let encoded: Vec<_> = peers.iter().map(|peer| peer.encode()).collect();
    let messages: Vec<_> = (0..INPUTS).map(message).collect();
    let sign = |i: usize| keys[i].sign("", &messages[i]);
    let signatures: Vec<_> = (0..INPUTS).map(sign).collect();
    let mul = |i: usize| (peers[i].point * scalars[i]).encode();
    let verify = |i: usize| keys[i].public_key.verify(&signatures[i], "", &messages[i]);

    let Some(operation) = std::env::args().nth(1) else {
        let best = (0..50).map(|_| turn(mul).0).fold(f64::INFINITY, f64::min);
        return println!("{best}");
    };
    let (time, checksum) = match operation.as_str() {
        "kP" => turn(mul),
        "kG" => turn(|i| Point::mulgen(&scalars[i]).encode()),
        "ECDH" => turn(|i| keys[i].ECDH(&encoded[i]).0),
        "Sign" => turn(sign),
        "Verify" => turn(|i| [u8::from(verify(i))]),
        "Hash" => turn(|i| Point::hash_to_curve("", &messages[i]).encode()),
        other => panic!("unknown operation: {other}"),
    };
    println!("{time} {checksum}");
}
