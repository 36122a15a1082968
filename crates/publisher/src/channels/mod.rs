//! The ways that a message leaves the desk. A channel makes one try and says how it ended; retries are the caller's.

mod compose;
mod drive;
mod email;
mod http;
mod letter;
mod message;
mod slack;
mod teams;
mod telegram;

use std::{path::Path, time::Duration};

use async_trait::async_trait;
use domain::{
    rules::delivery::{Service, Variable},
    secrets::Secrets,
    source::Problem,
};
pub use drive::SignIn;
pub use http::ping;
pub use message::{Document, Line, Message, Part, escape};
use secrecy::ExposeSecret;
use url::Url;

#[async_trait]
pub trait Channel: Send + Sync {
    async fn send(&self, message: &Message) -> Result<Receipt, SendError>;
    /// Tests as much as can be tested without notifying anyone, and says what that was.
    async fn probe(&self) -> Result<&'static str, SendError>;
}

#[derive(Clone, Debug, PartialEq)]
pub enum Receipt {
    /// The service says that it is posted, and for a document, where.
    Confirmed(Option<Url>),
    /// The service took it, and may still lose it.
    Accepted,
}

/// Sorted by what the caller may do next.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SendError {
    /// Nothing was posted, and nothing will be until someone fixes it.
    #[error("{0}")]
    Refused(Problem),
    /// Another try is safe, after the wait that the service asked for, if any.
    #[error("{0}")]
    Unavailable(Problem, Option<Duration>),
    /// It may have been posted.
    #[error("{0}")]
    Unknown(Problem),
}

/// What a channel is opened with, besides its own rules.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub secrets: &'a Secrets,
    /// Files that the rules name are found from here.
    pub desk: &'a Path,
    pub timeout: Duration,
}

pub fn open(service: &Service, setup: Setup) -> Result<Box<dyn Channel>, Problem> {
    Ok(match service {
        Service::Drive(rules) => Box::new(drive::Drive::open(rules, setup)?),
        Service::Email(rules) => Box::new(email::Email::open(rules, setup)?),
        Service::Slack(rules) => Box::new(slack::Slack::open(rules, setup)?),
        Service::Teams(rules) => Box::new(teams::Teams::open(rules, setup)?),
        Service::Telegram(rules) => Box::new(telegram::Telegram::open(rules, setup)?),
    })
}

impl Setup<'_> {
    fn secret(&self, variable: &Variable) -> Result<&str, Problem> {
        let unset = || Problem::new(format!("{variable} is not set"), "Set it in the desk's secrets.env");
        self.secrets.get(variable.name()).map(ExposeSecret::expose_secret).ok_or_else(unset)
    }

    fn secret_url(&self, variable: &Variable) -> Result<Url, Problem> {
        let malformed = |_| Problem::new(format!("{variable} is not a web address"), "Copy the whole address again");
        http::private(self.secret(variable)?.parse().map_err(malformed)?, variable.name())
    }

    fn file(&self, path: &Path) -> Result<Vec<u8>, Problem> {
        std::fs::read(self.desk.join(path)).map_err(|error| {
            Problem::new(format!("{} cannot be read: {error}", path.display()), "Correct it in rules/delivery.toml")
        })
    }
}

impl SendError {
    pub fn problem(&self) -> &Problem {
        let (Self::Refused(problem) | Self::Unavailable(problem, _) | Self::Unknown(problem)) = self;
        problem
    }

    fn refused(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::Refused(Problem::new(cause, fix))
    }

    fn unavailable(cause: impl Into<String>, wait: Option<Duration>) -> Self {
        Self::Unavailable(Problem::new(cause, "Check the network and the service, then try again"), wait)
    }

    fn unknown(cause: impl Into<String>) -> Self {
        Self::Unknown(Problem::new(cause, "See whether it arrived; a resend is labelled as one"))
    }

    /// For a request that does no harm when repeated.
    fn repeatable(self) -> Self {
        match self {
            Self::Unknown(problem) => Self::unavailable(problem.cause, None),
            known => known,
        }
    }
}

impl From<Problem> for SendError {
    fn from(problem: Problem) -> Self {
        Self::Refused(problem)
    }
}
