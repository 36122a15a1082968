//! The model client: Anthropic's Messages API, and Chat Completions for every other provider.

mod errors;
mod probe;

use std::{collections::BTreeMap, sync::OnceLock, time::Duration};

use async_trait::async_trait;
use domain::{
    model::{Ending, Model, ModelError, Prompt, Provider, Reply, Tokens},
    rules::models::{Models, Server},
    secrets::Secrets,
    source::Problem,
};
use genai::{
    ModelIden, ServiceTarget,
    adapter::AdapterKind,
    chat::{CacheControl, ChatMessage, ChatOptions, ChatRequest, ChatResponse, JsonSpec, StopReason, Usage},
    resolver::{AuthData, Endpoint},
};
pub use probe::probe;
use secrecy::{ExposeSecret, SecretString};

pub struct ModelClient {
    connections: BTreeMap<Provider, Connection>,
    timeout: Duration,
}

struct Connection {
    server: Server,
    key: Option<SecretString>,
    /// Built on first use, as loading the trust store costs a run with no model time for nothing.
    client: OnceLock<Option<genai::Client>>,
}

impl ModelClient {
    pub fn new(models: &Models, secrets: &Secrets) -> Self {
        let connect = |server: &Server| Connection {
            server: server.clone(),
            key: secrets.get(&server.key).cloned(),
            client: OnceLock::new(),
        };
        Self {
            connections: models.providers.iter().map(|(provider, server)| (*provider, connect(server))).collect(),
            timeout: Duration::from_secs(models.limits.call_seconds.into()),
        }
    }
}

#[async_trait]
impl Model for ModelClient {
    async fn answer(&self, prompt: &Prompt) -> Result<Reply, ModelError> {
        let connection = &self.connections[&prompt.model.provider];
        let (target, client) = (connection.target(prompt)?, connection.client(self.timeout)?);
        let mut instructions = ChatMessage::system(prompt.instructions.as_str());
        if matches!(prompt.model.provider, Provider::Anthropic | Provider::Openai) {
            instructions = instructions.with_options(CacheControl::Ephemeral);
        }
        let request = ChatRequest::new(vec![instructions, ChatMessage::user(prompt.material.as_str())]);
        let options = ChatOptions::default()
            .with_max_tokens(prompt.max_output_tokens)
            .with_normalize_reasoning_content(true)
            .with_response_format(JsonSpec::new(prompt.role.label(), prompt.schema.clone()));
        match client.exec_chat(target, request, Some(&options)).await {
            Ok(response) => Ok(reply(response)),
            Err(error) => Err(errors::explain(&error, &prompt.model, &connection.server)),
        }
    }
}

impl Connection {
    fn target(&self, prompt: &Prompt) -> Result<ServiceTarget, ModelError> {
        let Self { server, key, .. } = self;
        let is_self_hosted = matches!(prompt.model.provider, Provider::Ollama | Provider::Compatible);
        let key = match key {
            Some(key) => key.expose_secret(),
            None if is_self_hosted || server.is_loopback() => "none",
            None => {
                let fix = format!("Set {} in the environment or the desk's secrets.env", server.key);
                return Err(ModelError::Failed(Problem::new(format!("{} has no key", prompt.model), fix)));
            }
        };
        // Ollama's own adapter drops the reply's schema, so it too is reached through Chat Completions.
        let is_anthropic = prompt.model.provider == Provider::Anthropic;
        let adapter = if is_anthropic { AdapterKind::Anthropic } else { AdapterKind::OpenAI };
        let address = server.url.as_str().trim_end_matches('/').trim_end_matches("/chat/completions");
        let version = if server.url.path() == "/" { "/v1" } else { "" };
        Ok(ServiceTarget {
            endpoint: Endpoint::from_owned(format!("{address}{version}/")),
            auth: AuthData::from_single(key),
            model: ModelIden::new(adapter, prompt.model.name.as_str()),
        })
    }

    /// Neither a redirect nor, for a local model, a proxy may carry a prompt past the address that was cleared.
    fn client(&self, timeout: Duration) -> Result<&genai::Client, ModelError> {
        let build = || {
            let http = reqwest::Client::builder().timeout(timeout).redirect(reqwest::redirect::Policy::none());
            let http = if self.server.is_loopback() { http.no_proxy() } else { http };
            genai::Client::builder().with_reqwest(http.build().ok()?).build().ok()
        };
        self.client.get_or_init(build).as_ref().ok_or_else(|| {
            ModelError::Failed(Problem::new(
                "no HTTPS client could be set up",
                "Install the system's root certificates",
            ))
        })
    }
}

fn reply(response: ChatResponse) -> Reply {
    let text = response.content.into_joined_texts().unwrap_or_default();
    let ending = match response.stop_reason {
        Some(StopReason::MaxTokens(_)) => Ending::CutOff,
        None | Some(StopReason::Completed(_) | StopReason::StopSequence(_)) if !text.is_empty() => Ending::Complete,
        _ => Ending::Refused,
    };
    Reply { text, ending, tokens: tokens(&response.usage) }
}

fn tokens(usage: &Usage) -> Option<Tokens> {
    let count = |count: Option<i32>| u64::try_from(count?).ok();
    let cached = usage.prompt_tokens_details.clone().unwrap_or_default();
    let input = count(usage.prompt_tokens).filter(|input| *input > 0)?;
    // Gemini counts its thinking in the total alone.
    let beyond_input = count(usage.total_tokens).unwrap_or_default().saturating_sub(input);
    Some(Tokens {
        input,
        cache_read: count(cached.cached_tokens).unwrap_or_default(),
        cache_write: count(cached.cache_creation_tokens).unwrap_or_default(),
        output: count(usage.completion_tokens)?.max(beyond_input),
    })
}
