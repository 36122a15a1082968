//! The model client against a server on loopback.
#![cfg(test)]

use std::path::PathBuf;

use dawnbrief_connectors::models::{ModelClient, probe};
use domain::{
    files::DeskFiles,
    model::{Ending, Model, ModelError, Prompt, Reply, Role, Tokens},
    rules::{MODELS, Rules, models},
    secrets::Secrets,
};
use serde_json::{Value, json};
use wiremock::{Mock, MockServer, ResponseTemplate, matchers::any};

const KEY: &str = "sk-test-0123456789";

struct Bench {
    server: MockServer,
    rules: Rules,
    client: ModelClient,
}

impl Bench {
    async fn new(model: &str, response: ResponseTemplate) -> Self {
        let server = MockServer::start().await;
        Mock::given(any()).respond_with(response).mount(&server).await;
        let mut files = DeskFiles::default();
        files.insert(MODELS.0, models::choosing(&files, Some(model), Some(&server.uri())).unwrap());
        let rules = Rules::load(&files).unwrap();
        let secrets: Secrets = rules.models.providers.values().map(|server| (server.key.clone(), KEY)).collect();
        Self { client: ModelClient::new(&rules.models, &secrets), server, rules }
    }

    async fn ask(&self) -> Result<Reply, ModelError> {
        let prompt = Prompt {
            model: self.rules.models.for_role(Role::Critic)[0].id.clone(),
            role: Role::Critic,
            instructions: "Judge the sentence.".into(),
            material: "The sky is green.".into(),
            schema: json!({"type": "object", "properties": {"true": {"type": "boolean"}}, "required": ["true"]}),
            max_output_tokens: 500,
        };
        self.client.answer(&prompt).await
    }

    async fn sent(&self) -> wiremock::Request {
        self.server.received_requests().await.unwrap().remove(0)
    }
}

fn completion(message: Value) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(json!({"choices": [{"message": message, "finish_reason": "stop"}]}))
}

#[tokio::test]
async fn a_rate_limit_carries_the_wait_and_an_empty_account_is_final() {
    let limited = ResponseTemplate::new(429).insert_header("retry-after", "600");
    let error = Bench::new("anthropic", limited).await.ask().await.unwrap_err();
    assert!(matches!(error, ModelError::Busy { retry_after_seconds: Some(600), .. }), "{error:?}");

    let unpaid = ResponseTemplate::new(429).set_body_json(json!({"error": {"code": "insufficient_quota"}}));
    assert!(matches!(Bench::new("openai", unpaid).await.ask().await, Err(ModelError::Failed(_))));
}

#[tokio::test]
async fn an_error_names_the_variable_and_never_the_key() {
    let refused = ResponseTemplate::new(401).set_body_string(format!("bad key {KEY}"));
    let error = format!("{:?}", Bench::new("openai", refused).await.ask().await.unwrap_err());
    assert!(error.contains("OPENAI_API_KEY") && !error.contains(KEY), "{error}");
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = MockServer::start().await;
    let moved = ResponseTemplate::new(307).insert_header("location", elsewhere.uri());
    assert!(Bench::new("anthropic", moved).await.ask().await.is_err());
    assert!(elsewhere.received_requests().await.unwrap().is_empty());
}

#[tokio::test]
async fn a_refusal_is_no_answer_and_a_missing_count_is_not_zero() {
    let bench = Bench::new("openai", completion(json!({"content": null, "refusal": "No."}))).await;
    assert_eq!(bench.ask().await.unwrap(), Reply { text: String::new(), ending: Ending::Refused, tokens: None });
}

#[tokio::test]
async fn ollama_gets_the_schema_and_the_limit_that_it_reads() {
    let bench = Bench::new("ollama:small", completion(json!({"content": "{}"}))).await;
    bench.ask().await.unwrap();
    let request = bench.sent().await;
    let body: Value = request.body_json().unwrap();
    assert_eq!(request.url.path(), "/v1/chat/completions");
    assert_eq!(body["max_tokens"], 500);
    assert_eq!(body["response_format"]["json_schema"]["schema"]["required"], json!(["true"]));
}

#[tokio::test]
async fn the_probe_fails_a_model_that_answers_in_prose() {
    for (content, passes) in [(r#"{"ready": true}"#, true), ("Ready when you are!", false)] {
        let bench = Bench::new("compatible:small", completion(json!({"content": content}))).await;
        assert_eq!(probe(&bench.client, bench.rules.models.in_use()[0]).await.is_ok(), passes);
    }
}

fn contract(path: &str) -> Value {
    let folder = PathBuf::from(std::env::var_os("DAWNBRIEF_RECORDINGS").unwrap());
    serde_json::from_slice(&std::fs::read(folder.join("contracts").join(path)).unwrap()).unwrap()
}

#[tokio::test]
#[ignore = "needs DAWNBRIEF_RECORDINGS"]
async fn requests_meet_the_providers_schemas() {
    let mut chat = contract("openai/openapi.json");
    chat["$ref"] = json!("#/components/schemas/CreateChatCompletionRequest");
    let (chat, messages) = (
        jsonschema::validator_for(&chat).unwrap(),
        jsonschema::validator_for(&contract("anthropic/request.schema.json")).unwrap(),
    );
    for (model, schema, wanted) in [
        ("anthropic", &messages, ["cache_control", "output_config"]),
        ("openai", &chat, ["prompt_cache_breakpoint", "max_completion_tokens"]),
        ("gemini", &chat, ["response_format", "max_tokens"]),
        ("compatible:small", &chat, ["response_format", "max_tokens"]),
    ] {
        let bench = Bench::new(model, ResponseTemplate::new(500)).await;
        bench.ask().await.unwrap_err();
        let body: Value = bench.sent().await.body_json().unwrap();
        schema.validate(&body).unwrap_or_else(|error| panic!("{model}: {error}"));
        assert!(wanted.iter().all(|field| body.to_string().contains(field)), "{body}");
        assert!(["temperature", "top_p", "tools", "tool_choice", "thinking"].iter().all(|field| body[field].is_null()));
    }
}

async fn recorded(path: &str) -> Result<Reply, ModelError> {
    let exchanges = contract(&format!("{path}.exchange.json"));
    let response = &exchanges.as_array().unwrap().last().unwrap()["response"];
    let template = ResponseTemplate::new(response["status"].as_u64().unwrap() as u16).set_body_json(&response["body"]);
    Bench::new(if path.starts_with("anthropic") { "anthropic" } else { "openai" }, template).await.ask().await
}

#[tokio::test]
#[ignore = "needs DAWNBRIEF_RECORDINGS"]
async fn recorded_replies_parse() {
    for path in ["anthropic/structured_output", "openai/chat_structured", "openai-compatible/ollama_structured"] {
        let reply = recorded(path).await.unwrap();
        assert_eq!(reply.ending, Ending::Complete, "{path}");
        assert!(serde_json::from_str::<Value>(&reply.text).unwrap().is_object(), "{path}");
    }
    for path in ["anthropic/stop_max_tokens", "openai/chat_reasoning_budget_exhausted"] {
        assert_eq!(recorded(path).await.unwrap().ending, Ending::CutOff, "{path}");
    }
    assert_eq!(recorded("anthropic/text_opus5").await.unwrap().ending, Ending::Complete);
    let cached = Tokens { input: 1532, cache_read: 1111, cache_write: 418, output: 33 };
    assert_eq!(recorded("anthropic/prompt_cache").await.unwrap().tokens, Some(cached));
    let with_thinking = Tokens { input: 66, output: 34, ..Tokens::default() };
    assert_eq!(recorded("openai-compatible/gemini_tool_call_empty_id").await.unwrap().tokens, Some(with_thinking));
}

#[tokio::test]
#[ignore = "needs DAWNBRIEF_RECORDINGS"]
async fn recorded_errors_are_told_apart() {
    assert!(matches!(recorded("openai-compatible/llamacpp_context_overflow").await, Err(ModelError::Overflow(_))));
    for path in ["anthropic/error_401", "anthropic/error_404_model", "openai/error_401", "openai/error_unknown_model"] {
        assert!(matches!(recorded(path).await, Err(ModelError::Failed(_))), "{path}");
    }
}
