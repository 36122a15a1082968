//! Lessons: proposed by runs, decided by the analyst, and enforced in code where they can be.

pub(crate) mod enforce;
mod file;
mod proposals;
mod trial;

pub(crate) use proposals::{from_correction, from_history, outsiders};
pub use trial::{Difference, Trial};
