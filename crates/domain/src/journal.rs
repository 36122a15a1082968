//! Every outside answer of a run, under the step that asked. Resume, replay and the audit trail all read this.

use crate::source::Content;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub json: String,
    /// The bytes that `json` refers to by hash.
    pub contents: Vec<Content>,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct JournalError(pub String);

/// Keys are paths of phase, round, lead, step and attempt, such as `investigate/2/L4/prior-filing`.
pub trait Journal: Send + Sync {
    fn recall(&self, key: &str) -> Result<Option<Entry>, JournalError>;
    fn record(&self, key: &str, entry: &Entry) -> Result<(), JournalError>;
}
