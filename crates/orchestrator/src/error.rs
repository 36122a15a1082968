use domain::{journal::JournalError, rules::RulesError, source::Problem};

/// Why a run could not start or be stored. Once it has started, anything else is a gap.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error(transparent)]
    Template(#[from] publisher::TemplateError),
    /// Something that the user gave or asked for.
    #[error(transparent)]
    Input(#[from] Problem),
    #[error(transparent)]
    Ledgers(#[from] ledgers::LedgerError),
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error("{0}. Check that the desk folder is writable and that its disk has space.")]
    Files(#[from] std::io::Error),
    #[error(transparent)]
    Admit(#[from] critic::AdmitError),
}

impl Error {
    pub fn input(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::Input(Problem::new(cause, fix))
    }

    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::Rules(_) | Self::Template(_) | Self::Input(_))
    }
}
