//! XAdES and ASiC.

mod levels;
mod published;
mod world;
mod xml;
mod zip;
