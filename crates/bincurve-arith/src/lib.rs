//! The arithmetic core of bincurve.
#![no_std]
