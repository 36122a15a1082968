//! The gate, the sentence checker, the rubric and the auditor.
