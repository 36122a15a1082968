//! The gate, the sentence checker, the rubric and the auditor. Only this crate can make a verified claim.

mod admitted;
mod gate;
mod grounding;

pub use admitted::{AdmitError, Admitted};
pub use gate::{Gate, Rejection, VerifiedClaim};
