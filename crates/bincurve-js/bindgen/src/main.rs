//! Usage: bincurve-bindgen MODULE DIRECTORY

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, directory] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give the module and the directory to write to".into());
    };
    Ok(Bindgen::new()
        .input_path(module)
        .out_name("bincurve")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(directory)?)
}
