//! A Slack incoming webhook. Outside text goes in plain-text blocks, where `~5% to ~7%` is not struck through.

use async_trait::async_trait;
use domain::{rules::delivery, source::Problem};
use reqwest::{Client, StatusCode};
use serde_json::{Value, json};
use url::Url;

use super::{
    Channel, Message, Part, Receipt, SendError, Setup,
    http::{self, Reply},
    message::{LINK_LABEL, escape, units},
};

const LONGEST_SECTION: usize = 3000;

pub struct Slack {
    client: Client,
    webhook: Url,
}

impl Slack {
    pub fn open(rules: &delivery::Slack, setup: Setup) -> Result<Self, Problem> {
        Ok(Self { webhook: setup.secret_url(&rules.webhook)?, client: http::client(setup)? })
    }

    async fn post(&self, payload: &Value) -> Result<Reply, SendError> {
        http::exchange("Slack", self.client.post(self.webhook.clone()).json(payload)).await
    }
}

#[async_trait]
impl Channel for Slack {
    async fn send(&self, message: &Message) -> Result<Receipt, SendError> {
        let fits = |block: &Value| block["text"]["text"].as_str().is_none_or(|text| units(text) <= LONGEST_SECTION);
        let blocks = message.fitted(|parts| blocks(message, parts), |blocks| blocks.iter().all(fits));
        let payload = json!({
            "text": escape(&message.preview()),
            "mrkdwn": false,
            "unfurl_links": false,
            "unfurl_media": false,
            "blocks": blocks,
        });
        let reply = self.post(&payload).await?;
        if reply.status.is_success() && reply.body.trim_ascii() == b"ok" {
            Ok(Receipt::Confirmed(None))
        } else {
            Err(error(&reply))
        }
    }

    /// A live webhook refuses an empty message for being empty, and a dead one for being dead.
    async fn probe(&self) -> Result<&'static str, SendError> {
        let reply = self.post(&json!({})).await?;
        if reply.status == StatusCode::BAD_REQUEST { Ok("the webhook is live") } else { Err(error(&reply)) }
    }
}

fn blocks(message: &Message, parts: &[Part]) -> Vec<Value> {
    let plain =
        |text: &str| json!({"type": "section", "text": {"type": "plain_text", "text": escape(text), "emoji": false}});
    let marked = |text: String| json!({"type": "section", "text": {"type": "mrkdwn", "text": text}});
    let opening = message.opening();
    let link = message.link.iter().map(|link| marked(format!("<{}|{LINK_LABEL}>", escape(link.as_str()))));
    let parts = parts.iter().flat_map(|part| [marked(format!("*{}*", escape(&part.heading))), plain(&part.text())]);
    opening.iter().map(|line| plain(line)).chain(link).chain(parts).collect()
}

fn error(reply: &Reply) -> SendError {
    const NEW_WEBHOOK: &str = "Make a new incoming webhook for the channel and put its address in secrets.env";
    match reply.body.trim_ascii() {
        b"channel_is_archived" => SendError::refused("The Slack channel is archived", NEW_WEBHOOK),
        b"action_prohibited" => SendError::refused("Slack forbids posting there", "Ask the workspace's administrator"),
        _ if reply.json()["ok"] == false => SendError::refused("Slack refused the message", NEW_WEBHOOK),
        _ => reply.error(NEW_WEBHOOK),
    }
}
