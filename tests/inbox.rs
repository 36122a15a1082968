//! One server on loopback that plays Slack, Telegram, Drive and a heartbeat monitor for a scratch desk.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers::any};

use crate::support::Desk;

pub const SECRET: &str = "hush-4417";
/// The end of each channel's path.
pub const SLACK: &str = "/slack";
pub const TELEGRAM: &str = "/sendMessage";
pub const NEW_DOCUMENT: &str = "/upload/drive/v3/files";

#[derive(Default)]
struct State {
    /// The path and body of each request that had its effect.
    received: Vec<(String, String)>,
    failing: Option<(&'static str, u16)>,
    on_request: Option<Box<dyn FnMut() + Send>>,
}

pub struct Inbox {
    _server: MockServer,
    state: Arc<Mutex<State>>,
}

impl Inbox {
    /// Slack is public and takes everything. Telegram is internal and takes no escalations.
    pub async fn of(desk: &Desk) -> Self {
        let (server, state) = (MockServer::start().await, Arc::new(Mutex::new(State::default())));
        let shared = state.clone();
        Mock::given(any())
            .respond_with(move |request: &Request| shared.lock().unwrap().answer(request))
            .mount(&server)
            .await;
        let url = server.uri();
        let rules = format!(
            "[[channel]]\nkind = 'slack'\nwebhook = 'HOOK'\n\
             [[channel]]\nkind = 'telegram'\ntoken = 'KEY'\nchat = 1\napi_url = '{url}'\nclearance = 'internal'\n\
             sends = ['briefs', 'notices']\n\
             [[channel]]\nkind = 'drive'\nclient_id = 'KEY'\nclient_secret = 'KEY'\nrefresh_token = 'GRANT'\n\
             folder = 'f'\napi_url = '{url}'\ntoken_url = '{url}/token'\nsign_in_url = '{url}/auth'\n"
        );
        let opened = orchestrator::Desk::open(&desk.write("desk/rules/delivery.toml", rules).path("desk")).unwrap();
        let (hook, heartbeat) = (format!("{url}/{SECRET}{SLACK}"), format!("{url}/heartbeat"));
        for (name, value) in
            [("HOOK", &*hook), ("KEY", SECRET), ("GRANT", SECRET), ("DAWNBRIEF_HEARTBEAT_URL", &heartbeat)]
        {
            opened.set_secret(name, &value.into()).unwrap();
        }
        Self { _server: server, state }
    }

    /// Answers one channel with this status. Below 500 the request has no effect.
    pub fn fail(&self, failing: Option<(&'static str, u16)>) {
        self.state.lock().unwrap().failing = failing;
    }

    /// `action` runs after each request has had its effect, and before it is answered.
    pub fn on_request(&self, action: impl FnMut() + Send + 'static) {
        self.state.lock().unwrap().on_request = Some(Box::new(action));
    }

    pub fn bodies(&self, path: &str) -> Vec<String> {
        let state = self.state.lock().unwrap();
        state.received.iter().filter(|(at, _)| at.ends_with(path)).map(|(_, body)| body.clone()).collect()
    }

    /// What a lock screen would show of each message.
    pub fn previews(&self, path: &str) -> Vec<String> {
        let preview = |body: &String| serde_json::from_str::<Value>(body).unwrap()["text"].as_str().map(str::to_owned);
        self.bodies(path).iter().filter_map(preview).collect()
    }
}

impl State {
    fn answer(&mut self, request: &Request) -> ResponseTemplate {
        let path = request.url.path();
        let status = self.failing.filter(|(end, _)| path.ends_with(end)).map(|(_, status)| status);
        if status.is_none_or(|status| status >= 500) {
            self.received.push((path.to_owned(), String::from_utf8_lossy(&request.body).into_owned()));
        }
        self.on_request.iter_mut().for_each(|action| action());
        let documents = self.received.iter().filter(|(at, _)| at == NEW_DOCUMENT).map(|_| json!({"id": "doc"}));
        match status {
            Some(status) => ResponseTemplate::new(status),
            None if path.ends_with(SLACK) && request.body == b"{}" => ResponseTemplate::new(400),
            None if path.ends_with(SLACK) => ResponseTemplate::new(200).set_body_string("ok"),
            None => ResponseTemplate::new(200).set_body_json(json!({
                "ok": true,
                "access_token": "pass",
                "refresh_token": "1//fresh",
                "files": documents.collect::<Value>(),
                "id": "doc",
                "webViewLink": "https://docs.example/doc",
            })),
        }
    }
}
