//! A Teams Workflows webhook. The card is made of text runs, which Teams does not read as Markdown.

use async_trait::async_trait;
use domain::{rules::delivery, source::Problem};
use reqwest::Client;
use serde_json::{Value, json};
use url::Url;

use super::{Channel, Message, Part, Receipt, SendError, Setup, http, message::LINK_LABEL};

/// Teams allows 28,672 bytes by its own count, which runs a fifth above the request's.
const LONGEST_CARD: usize = 18_000;
const NEW_WORKFLOW: &str = "Make a workflow with the trigger \"When a Teams webhook request is received\", open to anyone, and use its address";

pub struct Teams {
    client: Client,
    webhook: Url,
    bare_card: bool,
}

impl Teams {
    pub fn open(rules: &delivery::Teams, setup: Setup) -> Result<Self, Problem> {
        let webhook = setup.secret_url(&rules.webhook)?;
        if webhook.domain().is_some_and(|domain| domain.ends_with(".webhook.office.com")) {
            return Err(Problem::new(format!("{} is a retired Office 365 connector", rules.webhook), NEW_WORKFLOW));
        }
        Ok(Self { client: http::client(setup)?, webhook, bare_card: rules.bare_card })
    }
}

#[async_trait]
impl Channel for Teams {
    async fn send(&self, message: &Message) -> Result<Receipt, SendError> {
        let card = message.fitted(|parts| card(message, parts), |card| card.to_string().len() <= LONGEST_CARD);
        let payload = if self.bare_card {
            card
        } else {
            let attachment = json!({"contentType": "application/vnd.microsoft.card.adaptive", "content": card});
            json!({"type": "message", "summary": message.preview(), "attachments": [attachment]})
        };
        let reply = http::exchange("Teams", self.client.post(self.webhook.clone()).json(&payload)).await?;
        // The flow runs after it has answered, and can still fail.
        if reply.status.is_success() { Ok(Receipt::Accepted) } else { Err(reply.error(NEW_WORKFLOW)) }
    }

    async fn probe(&self) -> Result<&'static str, SendError> {
        Ok("the address is set; a workflow can only be tested by posting, with `dawnbrief deliver test`")
    }
}

fn card(message: &Message, parts: &[Part]) -> Value {
    let paragraph = |bold: &str, plain: &str, spacing: &str| {
        let runs = [(bold, "bolder"), (plain, "default")].into_iter().filter(|(text, _)| !text.is_empty());
        let runs: Vec<_> =
            runs.map(|(text, weight)| json!({"type": "TextRun", "text": text, "weight": weight})).collect();
        json!({"type": "RichTextBlock", "spacing": spacing, "inlines": runs})
    };
    let mut body: Vec<_> = message.opening().iter().map(|line| paragraph(line, "", "small")).collect();
    for part in parts {
        body.push(paragraph(&part.heading, "", "large"));
        body.extend(part.lines.iter().map(|line| paragraph(&line.opening, &line.text, "small")));
    }
    let open = |link| json!({"type": "Action.OpenUrl", "title": LINK_LABEL, "url": link});
    json!({
        "type": "AdaptiveCard",
        "version": "1.4",
        "fallbackText": message.preview(),
        "body": body,
        "actions": message.link.iter().map(open).collect::<Vec<_>>(),
    })
}
