//! How the program ends.

use std::{fmt::Display, process::ExitCode};

use crate::context::Context;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    Fault = 1,
    BadInput = 2,
    Partial = 3,
    Undelivered = 4,
}

pub type Outcome = Result<Exit, Error>;

/// A message that names the file, the cause and the fix.
#[derive(Debug)]
pub struct Error {
    exit: Exit,
    message: String,
}

impl Error {
    pub fn bad_input(message: impl Display) -> Self {
        Self { exit: Exit::BadInput, message: message.to_string() }
    }

    pub fn fault(message: impl Display) -> Self {
        Self { exit: Exit::Fault, message: message.to_string() }
    }

    pub fn report(self, context: &Context) -> Exit {
        eprintln!("error: {}", self.message);
        if context.json {
            context.print(serde_json::json!({ "error": self.message }));
        }
        self.exit
    }
}

impl From<orchestrator::Error> for Error {
    fn from(error: orchestrator::Error) -> Self {
        if error.is_bad_input() { Self::bad_input(error) } else { Self::fault(error) }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
