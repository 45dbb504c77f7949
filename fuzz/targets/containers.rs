//! ASiC containers, read and described. Nothing may pass, since nobody has the key of the one anchor.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if input.starts_with(b"PK") {
        bincurve_fuzz::signed_file(input);
    }
});
