//! What the loop asks of a model, and what comes back. Prompts and replies are plain data for the journal.

use std::{fmt, str::FromStr};

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use crate::source::Problem;

#[async_trait]
pub trait Model: Send + Sync {
    /// One attempt. The caller owns retries, so that each is budgeted and journalled.
    async fn answer(&self, prompt: &Prompt) -> Result<Reply, ModelError>;
}

/// One turn that stands alone. With no history to echo, no provider can refuse it as edited.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prompt {
    pub model: ModelId,
    pub role: Role,
    /// The same from call to call, so that providers cache it.
    pub instructions: String,
    /// The records to work on.
    pub material: String,
    /// The JSON schema of the reply.
    pub schema: serde_json::Value,
    /// Thinking included.
    pub max_output_tokens: u32,
}

/// The rule of thumb for English text.
pub const BYTES_PER_TOKEN: usize = 4;

impl Prompt {
    pub fn estimated_tokens(&self) -> u64 {
        (self.instructions.len() + self.material.len()).div_ceil(BYTES_PER_TOKEN) as u64
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub text: String,
    pub ending: Ending,
    /// `None` where the server gave no count, which is not zero.
    pub tokens: Option<Tokens>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Complete,
    CutOff,
    Refused,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tokens {
    /// Cache reads and writes included.
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    /// Thinking included.
    pub output: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum ModelError {
    /// Worth another attempt, after the wait that the server asked for.
    #[error("{problem}")]
    Busy { problem: Problem, retry_after_seconds: Option<u64> },
    /// The prompt did not fit the model's context.
    #[error("{0}")]
    Overflow(Problem),
    /// Another attempt would end the same way.
    #[error("{0}")]
    Failed(Problem),
}

impl ModelError {
    pub fn problem(&self) -> &Problem {
        let (Self::Busy { problem, .. } | Self::Overflow(problem) | Self::Failed(problem)) = self;
        problem
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Triage,
    Orchestrator,
    Specialist,
    Writer,
    Critic,
    Auditor,
}

impl Role {
    pub fn label(self) -> &'static str {
        match self {
            Self::Triage => "triage",
            Self::Orchestrator => "orchestrator",
            Self::Specialist => "specialist",
            Self::Writer => "writer",
            Self::Critic => "critic",
            Self::Auditor => "auditor",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Provider {
    Anthropic,
    Openai,
    Gemini,
    Ollama,
    /// Any Chat Completions server.
    Compatible,
}

impl Provider {
    pub const ALL: [Provider; 5] = [Self::Anthropic, Self::Openai, Self::Gemini, Self::Ollama, Self::Compatible];

    pub fn label(self) -> &'static str {
        match self {
            Self::Anthropic => "anthropic",
            Self::Openai => "openai",
            Self::Gemini => "gemini",
            Self::Ollama => "ollama",
            Self::Compatible => "compatible",
        }
    }
}

impl FromStr for Provider {
    type Err = Problem;

    fn from_str(name: &str) -> Result<Self, Problem> {
        Self::ALL.into_iter().find(|provider| provider.label().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let known = Self::ALL.map(Self::label).join(", ");
            Problem::new(
                format!("`{name}` is not a model provider"),
                format!("Write PROVIDER:NAME with one of {known}"),
            )
        })
    }
}

/// Written as "anthropic:claude-sonnet-5-6".
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ModelId {
    pub provider: Provider,
    pub name: String,
}

impl fmt::Display for ModelId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.provider.label(), self.name)
    }
}
