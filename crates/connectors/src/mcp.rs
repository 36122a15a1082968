//! A vendor's MCP server as a source. Only the tools that the rules list are called, with the rules' arguments.

use std::{process::Stdio, sync::Arc};

use async_trait::async_trait;
use domain::{
    Time,
    rules::sources::{Gives, McpServer, McpTool},
    source::{Answer, Content, File, Need, Problem, Request, Source, SourceError, SourceInfo, Story},
    time,
};
use rmcp::{
    RoleClient, ServiceExt,
    model::CallToolRequestParams,
    service::RunningService,
    transport::{
        StreamableHttpClientTransport, TokioChildProcess, streamable_http_client::StreamableHttpClientTransportConfig,
    },
};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use crate::{
    http::{Web, redact},
    memo::Memo,
    providers::Setup,
    story::{Record, told},
};

/// All that a server process inherits besides its own secrets, so that it never sees another service's key.
const INHERITED: [&str; 9] =
    ["PATH", "HOME", "LANG", "TMPDIR", "TEMP", "PATHEXT", "SYSTEMROOT", "USERPROFILE", "APPDATA"];
const CHECK: &str = "Check its [[mcp]] entry in rules/sources.toml";

type Session = Arc<RunningService<RoleClient, ()>>;

struct Server {
    rules: McpServer,
    secrets: Vec<(String, Option<SecretString>)>,
    web: Arc<Web>,
    /// One for each as-of time, so that a second look tries a failed server again.
    sessions: Memo<Time, Result<Session, Problem>>,
}

struct Tool {
    server: Arc<Server>,
    rules: McpTool,
}

/// A source for each listed tool.
pub fn tools(server: &McpServer, setup: &Setup) -> Vec<(Need, Arc<dyn Source>)> {
    let secrets = server.secrets.iter().map(|name| (name.clone(), setup.secrets.get(name).cloned())).collect();
    let shared = Arc::new(Server { rules: server.clone(), secrets, web: setup.web.clone(), sessions: Memo::default() });
    let source = |tool: &McpTool| Arc::new(Tool { server: shared.clone(), rules: tool.clone() }) as Arc<dyn Source>;
    server.tools.iter().map(|tool| (need(tool), source(tool))).collect()
}

fn need(tool: &McpTool) -> Need {
    match tool.gives {
        Gives::News => Need::News,
        Gives::Transcripts => Need::Transcripts,
        Gives::Estimates => Need::Estimates,
    }
}

#[async_trait]
impl Source for Tool {
    fn info(&self) -> SourceInfo {
        let McpServer { name, clearance, .. } = &self.server.rules;
        SourceInfo {
            name: format!("{name} {}", self.rules.name),
            supplementary: false,
            clearance: *clearance,
            delay: None,
        }
    }

    fn serves(&self, request: &Request) -> bool {
        let by_ticker = || self.rules.arguments.values().any(|value| value.to_string().contains("{ticker}"));
        match request {
            Request::News { ticker, .. } => self.rules.gives == Gives::News && ticker.is_some() == by_ticker(),
            Request::Article { .. } => false,
            _ => request.need() == need(&self.rules),
        }
    }

    async fn fetch(&self, request: &Request, as_of: Time) -> Result<Answer, SourceError> {
        let since = match request {
            Request::News { since, .. } | Request::Transcripts { since, .. } => *since,
            _ => as_of,
        };
        let ticker = request.ticker().map(ToString::to_string).unwrap_or_default();
        let values = [("{ticker}", ticker), ("{since}", time::rfc3339(since)), ("{as_of}", time::rfc3339(as_of))];
        let arguments = self.rules.arguments.iter().map(|(name, value)| (name.clone(), filled(value, &values)));
        let call = CallToolRequestParams::new(self.rules.name.clone()).with_arguments(arguments.collect());
        let text = self.server.call(call, self.rules.gives != Gives::Estimates, as_of).await?;
        let file = |name: String, url, text: String, published_at| {
            let content = Content::new(text.into_bytes());
            File { name, url, ticker: request.ticker().cloned(), published_at, stamp: None, content }
        };
        if self.rules.gives == Gives::Estimates {
            let file = file(format!("{}.csv", self.rules.name), self.url(), text, None);
            return Ok(Answer { files: vec![file], ..Answer::default() });
        }
        let (stories, doubt) = self.stories(&text)?;
        let mut answer = told(stories, since, doubt);
        if self.rules.gives == Gives::Transcripts {
            let call =
                |story: Story| file(format!("{}.txt", story.title), story.url, story.summary, story.published_at);
            answer.files =
                answer.stories.drain(..).filter(|story| story.published_at > Some(since)).map(call).collect();
        }
        Ok(answer)
    }
}

impl Tool {
    /// From a JSON list of records, or an object that holds just one list.
    fn stories(&self, text: &str) -> Result<(Vec<Story>, Option<Problem>), Problem> {
        let name = self.info().name;
        let reply: Value = serde_json::from_str(text).unwrap_or_default();
        let lists = reply.as_object().into_iter().flat_map(|object| object.values()).chain([&reply]);
        let [records] = lists.filter_map(Value::as_array).collect::<Vec<_>>()[..] else {
            return Err(Problem::new(format!("{name} did not send one JSON list of records"), CHECK));
        };
        let mut doubt = None;
        let stories = records.iter().filter_map(|record| {
            let fix = "Give the vendor's names for title, summary, url and published_at under the tool's fields";
            let fault = |cause| doubt = Some(Problem::new(format!("A record from {name} {cause}"), fix));
            self.story(record).map_err(fault).ok()
        });
        Ok((stories.collect(), doubt))
    }

    fn story(&self, record: &Value) -> Result<Story, String> {
        let mut renamed = record.as_object().cloned().unwrap_or_default();
        renamed.extend(self.rules.fields.iter().map(|(ours, theirs)| (ours.clone(), record[theirs].clone())));
        let record: Record = serde_json::from_value(renamed.into()).map_err(|_| "has a field that is not text")?;
        let mut story = record.story(|| self.url())?;
        story.publisher.get_or_insert_with(|| self.server.rules.name.clone());
        Ok(story)
    }

    fn url(&self) -> String {
        format!("mcp:{}/{}", self.server.rules.name, self.rules.name)
    }
}

impl Server {
    /// The tool's answer as text. The server's own error text is never kept, as it may hold a key.
    async fn call(&self, call: CallToolRequestParams, wants_json: bool, as_of: Time) -> Result<String, Problem> {
        let session = self.sessions.get(as_of, self.in_time(self.connect())).await?;
        let failed = self.problem(&format!("could not run {}", call.name));
        let result = self.in_time(async { session.call_tool(call).await.map_err(|_| failed.clone()) }).await?;
        if result.is_error == Some(true) {
            return Err(failed);
        }
        let texts: Vec<_> = result.content.iter().filter_map(|part| Some(part.as_text()?.text.as_str())).collect();
        let text = match (result.structured_content.as_ref().filter(|_| wants_json), &texts[..]) {
            (Some(structured), _) => structured.to_string(),
            (None, [_, _, ..]) if wants_json => format!("[{}]", texts.join(",")),
            (None, _) => texts.join("\n"),
        };
        Ok(redact(&text, self.secrets.iter().flat_map(|(_, secret)| secret)))
    }

    async fn connect(&self) -> Result<Session, Problem> {
        let mut secrets = Vec::new();
        for (name, secret) in &self.secrets {
            let unset = || Problem::new(format!("{} needs {name}", self.rules.name), "Set it in the desk's .env file");
            secrets.push((name, secret.as_ref().ok_or_else(unset)?.expose_secret()));
        }
        let session = match (&self.rules.url, &self.rules.command[..]) {
            (Some(url), _) => {
                let most = self.web.max_bytes();
                let config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
                let config = config.max_json_response_size(most).max_sse_event_size(most);
                let config = secrets.iter().take(1).fold(config, |config, (_, token)| config.auth_header(*token));
                let client = self.web.client(false).ok_or_else(|| self.problem("could not be asked"))?;
                ().serve(StreamableHttpClientTransport::with_client(client.clone(), config)).await
            }
            (None, command) => {
                let mut child = tokio::process::Command::new(command.first().map_or("", String::as_str));
                let inherited = INHERITED.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
                child.args(command.iter().skip(1)).env_clear().envs(inherited).envs(secrets);
                let child =
                    TokioChildProcess::builder(child).stderr(Stdio::null()).max_line_length(self.web.max_bytes());
                ().serve(child.spawn().map_err(|_| self.problem("could not be started"))?.0).await
            }
        };
        session.map(Arc::new).map_err(|_| self.problem("did not answer as an MCP server, or refused the key"))
    }

    async fn in_time<T>(&self, work: impl Future<Output = Result<T, Problem>>) -> Result<T, Problem> {
        let limited = tokio::time::timeout(self.web.timeout(), work).await;
        limited.unwrap_or_else(|_| Err(self.problem("did not answer in time")))
    }

    fn problem(&self, cause: &str) -> Problem {
        Problem::new(format!("{} {cause}", self.rules.name), CHECK)
    }
}

fn filled(value: &Value, values: &[(&str, String)]) -> Value {
    match value {
        Value::String(text) => values.iter().fold(text.clone(), |text, (name, value)| text.replace(name, value)).into(),
        Value::Array(list) => list.iter().map(|item| filled(item, values)).collect(),
        Value::Object(table) => table.iter().map(|(name, item)| (name, filled(item, values))).collect(),
        other => other.clone(),
    }
}
