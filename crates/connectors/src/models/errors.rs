//! A provider's failure in our own words. Its text can hold the key or the whole prompt, so none of it is kept.

use domain::{
    model::{ModelError, ModelId},
    rules::models::Server,
    source::Problem,
};
use genai::{Error, webc};
use reqwest::header::RETRY_AFTER;

/// How the providers word a prompt that is too long.
const OVERFLOW: [&str; 5] = ["context size", "context length", "context_length", "prompt is too long", "token count"];

pub fn explain(error: &Error, model: &ModelId, server: &Server) -> ModelError {
    let problem = |what: &str, fix: &str| Problem::new(format!("{model} {what}"), fix);
    let busy = |problem| ModelError::Busy { problem, retry_after_seconds: retry_after(error) };
    let (status, body) = match error {
        Error::WebModelCall { webc_error: webc::Error::ResponseFailedStatus { status, body, .. }, .. } => {
            (status.as_u16(), body.to_lowercase())
        }
        Error::WebModelCall { webc_error: webc::Error::Reqwest(error), .. } if error.is_timeout() => {
            return ModelError::Failed(problem("did not answer in time", "Raise call_seconds in rules/models.toml"));
        }
        Error::WebModelCall { webc_error: webc::Error::Reqwest(_), .. } => {
            return busy(problem(
                "could not be reached",
                "Check that the server is up, and its url in rules/models.toml",
            ));
        }
        _ => return busy(problem("sent a reply that could not be read", "Check its url in rules/models.toml")),
    };
    let answered = format!("answered HTTP {status}");
    match status {
        401 | 403 => ModelError::Failed(problem("refused the key", &format!("Check {}", server.key))),
        429 if body.contains("insufficient_quota") => {
            ModelError::Failed(problem("is out of credit", "Add credit to the account"))
        }
        408 | 409 | 429 | 500.. => busy(problem(&answered, "Try again later, or set a fallback in rules/models.toml")),
        _ if status == 413 || OVERFLOW.iter().any(|phrase| body.contains(phrase)) => {
            ModelError::Overflow(problem("could not fit the prompt", "Lower its context_tokens in rules/models.toml"))
        }
        _ => ModelError::Failed(problem(&answered, "Check the model's name and url in rules/models.toml")),
    }
}

fn retry_after(error: &Error) -> Option<u64> {
    error.headers()?.get(RETRY_AFTER)?.to_str().ok()?.trim().parse().ok()
}
