//! The lab, through its public interface.

mod prime;
