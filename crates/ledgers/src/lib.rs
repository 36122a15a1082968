//! SQLite: leads, claims, gaps, evidence, the journal and carried state. This crate holds the only SQL.
//!
//! It stores plain rows and vouches for none of them: the critic admits a run again when it is loaded.

mod blobs;
mod database;
mod error;
mod evidence;
mod journal;
mod notes;
mod outbox;
mod runs;
mod steering;

pub use database::Ledgers;
pub use error::LedgerError;
pub use journal::RunJournal;
pub use notes::{IndexedNote, NoteMatch};
pub use outbox::{Dispatch, DispatchState};
pub use runs::RunEntry;
