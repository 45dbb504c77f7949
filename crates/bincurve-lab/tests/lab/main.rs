//! The lab, through its public interface.

mod binary;
mod compare;
mod conclusions;
mod counting_points;
mod curve_files;
mod formulas;
mod prime;
mod traces;
mod vectors;
