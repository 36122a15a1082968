//! SQLite: leads, claims, gaps, evidence, the journal and carried state.
