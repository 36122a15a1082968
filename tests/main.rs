//! The program, driven from outside.
