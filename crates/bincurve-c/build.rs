//! Names the shared library as it will be installed. Its file in `target/` cannot have that name,
//! which belongs to the Rust library.

fn main() {
    let flag = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("macos") => "-Wl,-install_name,@rpath/libbincurve.0.dylib",
        Ok("linux" | "freebsd" | "netbsd" | "openbsd") => "-Wl,-soname,libbincurve.so.0",
        _ => return,
    };
    println!("cargo::rustc-cdylib-link-arg={flag}");
    println!("cargo::rerun-if-changed=build.rs");
}
