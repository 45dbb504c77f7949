//! The lab, through its public interface.

mod binary;
mod compare;
mod prime;
mod promised;
mod surface;
mod vectors;
