use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}. {fix}.", path.display())]
pub struct LedgerError {
    path: PathBuf,
    cause: String,
    fix: &'static str,
}

/// What went wrong, before the file's name is added.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("a stored row cannot be read ({0})")]
    Row(#[from] serde_json::Error),
    #[error("a stored value is damaged ({0})")]
    Blob(#[from] std::io::Error),
    #[error("it was written by a newer dawnbrief, and has been left untouched")]
    Newer,
}

const RESTORE: &str = "Restore it from a backup, or move it aside to start afresh; rules and briefs are separate files";

impl Fault {
    pub(crate) fn at(self, path: &Path) -> LedgerError {
        let fix = match &self {
            Self::Newer => "Upgrade dawnbrief to open this desk",
            Self::Row(_) | Self::Blob(_) => RESTORE,
            Self::Sqlite(error) => match error.sqlite_error_code() {
                Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => "Free some disk space and run again",
                Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
                    "Make the desk folder writable, or name another with --desk"
                }
                Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                    "Another program is writing to it; run again when that has finished"
                }
                _ => RESTORE,
            },
        };
        LedgerError { path: path.to_owned(), cause: self.to_string(), fix }
    }
}

impl From<rusqlite_migration::Error> for Fault {
    fn from(error: rusqlite_migration::Error) -> Self {
        match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => Self::Sqlite(err),
            other => Self::Blob(std::io::Error::other(other.to_string())),
        }
    }
}
