//! The gate, the sentence checker, the rubric and the auditor. Only this crate can make a verified claim.

mod admitted;
pub mod auditor;
mod gate;
mod grounding;
pub mod rubric;

pub use admitted::{AdmitError, Admitted};
pub use gate::{Gate, Rejection, VerifiedClaim};
