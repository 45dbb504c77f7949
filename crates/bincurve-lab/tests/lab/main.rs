//! The lab, through its public interface.

mod binary;
mod prime;
mod promised;
mod surface;
