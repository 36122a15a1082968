//! Each channel against a server on loopback.

mod chat;
mod compose;
mod contracts;
mod drive;
mod email;

use std::{path::Path, time::Duration};

use dawnbrief_publisher::channels::{self, Channel, Line, Message, Part, Setup};
use domain::{
    rules::delivery::{Delivery, Service},
    secrets::Secrets,
    source::Problem,
};
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers::any};

/// Every sign here is markup to some service.
const AWKWARD: &str = "- 4.6% on $9.4B vs $9.1B, ~5% to ~7%, R&D <10% *net* _of_ <!channel> [x](y) 🚀";
const SECRET: &str = "hush-4417";
const PATIENT: Duration = Duration::from_secs(20);

fn service(settings: &str) -> Service {
    let mut files = domain::files::DeskFiles::default();
    files.insert("rules/delivery.toml", format!("[[channel]]\n{settings}"));
    Delivery::load(&files).expect("valid rules").channels.remove(0).service
}

fn secrets(address: &str) -> Secrets {
    let named = ["TOKEN", "GOOGLE_CLIENT_ID", "GOOGLE_CLIENT_SECRET", "GOOGLE_REFRESH_TOKEN"];
    let others = [("HOOK", format!("{address}/hook?sig={SECRET}")), ("SMTP_PASSWORD", "sesame".to_owned())];
    named.into_iter().map(|name| (name, SECRET.to_owned())).chain(others).collect()
}

fn try_open(settings: &str, address: &str, timeout: Duration) -> Result<Box<dyn Channel>, Problem> {
    channels::open(&service(settings), Setup { secrets: &secrets(address), desk: Path::new("."), timeout })
}

/// The settings of a channel of this kind that talks only to `address`.
fn settings(kind: &str, address: &str) -> String {
    let rest = match kind {
        "telegram" => format!("token = 'TOKEN'\nchat = -100123\napi_url = '{address}'"),
        "drive" => format!("api_url = '{address}'\ntoken_url = '{address}/token'\nsign_in_url = '{address}/auth'"),
        _ => "webhook = 'HOOK'".to_owned(),
    };
    format!("kind = '{kind}'\n{rest}\n")
}

fn open(kind: &str, server: &MockServer) -> Box<dyn Channel> {
    try_open(&settings(kind, &server.uri()), &server.uri(), PATIENT).expect("a channel")
}

async fn answering(reply: ResponseTemplate) -> MockServer {
    let server = MockServer::start().await;
    Mock::given(any()).respond_with(reply).mount(&server).await;
    server
}

async fn requests(server: &MockServer) -> Vec<Request> {
    server.received_requests().await.expect("recorded requests")
}

/// What a chat channel posts for `message`.
async fn posted(kind: &str, message: &Message) -> serde_json::Value {
    let server =
        answering(ResponseTemplate::new(200).set_body_string(if kind == "slack" { "ok" } else { r#"{"ok":true}"# }))
            .await;
    open(kind, &server).send(message).await.expect("a receipt");
    requests(&server).await[0].body_json().expect("JSON")
}

/// A partial brief with this many companies, and one gap after them.
fn message(companies: usize) -> Message {
    let company = |number| Line { opening: format!("T{number} 🚀."), text: format!(" {AWKWARD}"), link: None };
    Message {
        key: "Widgets/2027-03-10".into(),
        title: "Widgets: Wed 10 Mar 2027".into(),
        partial: true,
        headline: "Widgets 10 Mar: R&D <10%.".into(),
        parts: vec![
            Part { heading: "Company watch".into(), lines: (0..companies).map(company).collect() },
            Part { heading: "Gaps".into(), lines: vec![Line::plain("Filings were not read.")] },
        ],
        link: "https://docs.example/d?a=1&b=2".parse().ok(),
        ..Message::default()
    }
}
