use dawnbrief_publisher::channels::{Receipt, SendError};
use domain::brief::PARTIAL_LINE;
use serde_json::{Value, json};

use super::*;

const KINDS: [&str; 3] = ["slack", "teams", "telegram"];

/// The text as the service would show it, and whether it is within the service's limits.
fn shown(kind: &str, payload: &Value) -> (String, bool) {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let text = |value: &Value| value["text"].as_str().unwrap_or_default().to_owned();
    match kind {
        "slack" => {
            let blocks: Vec<_> = list(&payload["blocks"]).iter().map(|block| text(&block["text"])).collect();
            let within = blocks.len() <= 50 && blocks.iter().all(|text| (1..=3000).contains(&text.chars().count()));
            (blocks.join("\n").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"), within)
        }
        "teams" => {
            let body = list(&payload["attachments"][0]["content"]["body"]);
            let lines: Vec<String> =
                body.iter().map(|block| list(&block["inlines"]).iter().map(text).collect()).collect();
            (lines.join("\n"), payload.to_string().len() <= 20_000)
        }
        _ => (text(payload), text(payload).encode_utf16().count() <= 4096),
    }
}

#[tokio::test]
async fn the_partial_line_comes_first_and_every_sign_survives() {
    for kind in KINDS {
        let (text, _) = shown(kind, &posted(kind, &message(2)).await);
        assert_eq!(text.lines().take(2).collect::<Vec<_>>(), [PARTIAL_LINE, "Widgets 10 Mar: R&D <10%."], "{kind}");
        assert_eq!(text.matches(AWKWARD).count(), 2, "{kind}");
    }
}

#[tokio::test]
async fn a_long_brief_loses_whole_lines_says_how_many_and_keeps_its_gaps() {
    for (kind, companies) in KINDS.into_iter().flat_map(|kind| [30, 45, 80, 500].map(|count| (kind, count))) {
        let (text, within_limits) = shown(kind, &posted(kind, &message(companies)).await);
        let kept = text.matches(AWKWARD).count();
        assert!(within_limits && kept >= 20 && text.ends_with("Filings were not read."), "{kind} {companies}");
        assert_eq!(text.matches("- 4.6%").count(), kept);
        assert!(kept == companies || text.contains(&format!("\n{} more in the full brief.", companies - kept)));
    }
}

#[tokio::test]
async fn an_enormous_headline_or_line_still_fits() {
    let mut huge = Message { headline: "é&🚀 ".repeat(5000), notes: vec!["&".repeat(9000)], ..message(1) };
    huge.parts[0].lines[0].text = "<".repeat(30_000);
    for kind in KINDS {
        let (text, within_limits) = shown(kind, &posted(kind, &huge).await);
        assert!(within_limits && text.starts_with(PARTIAL_LINE) && text.ends_with("Filings were not read."), "{kind}");
    }
}

#[tokio::test]
async fn slack_reads_no_outside_text_as_markup_or_a_mention() {
    let payload = posted("slack", &message(1)).await;
    assert_eq!(payload["text"], format!("{PARTIAL_LINE} Widgets 10 Mar: R&amp;D &lt;10%."));
    assert!(!payload.to_string().contains("<!channel>"));
    let blocks = payload["blocks"].as_array().unwrap();
    let company = blocks.iter().find(|block| block.to_string().contains("~5%")).unwrap();
    assert_eq!(company["text"]["type"], "plain_text");
}

#[tokio::test]
async fn telegram_counts_ranges_in_utf16() {
    let payload = posted("telegram", &message(2)).await;
    let text: Vec<u16> = payload["text"].as_str().unwrap().encode_utf16().collect();
    let marked = payload["entities"].as_array().unwrap().iter().map(|entity| {
        let [offset, length] = ["offset", "length"].map(|name| entity[name].as_u64().unwrap() as usize);
        String::from_utf16(&text[offset..offset + length]).unwrap()
    });
    assert_eq!(marked.collect::<Vec<_>>(), ["Open the full brief", "Company watch", "T0 🚀.", "T1 🚀.", "Gaps"]);
}

#[tokio::test]
async fn the_body_decides_the_outcome_and_no_error_repeats_a_secret() {
    let flood = json!({"ok": false, "error_code": 429, "parameters": {"retry_after": 9}}).to_string();
    let moved = json!({"ok": false, "error_code": 400, "parameters": {"migrate_to_chat_id": -1009}}).to_string();
    for (kind, status, body, expected) in [
        ("slack", 200, "ok", "Ok(Confirmed"),
        ("slack", 200, r#"{"ok":false}"#, "Refused"),
        ("slack", 200, "<html>Sign in to the guest network</html>", "Unknown"),
        ("slack", 410, "channel_is_archived", "archived"),
        ("slack", 404, SECRET, "Refused"),
        ("slack", 302, "", "Refused"),
        ("slack", 429, "", "Some(7s)"),
        ("slack", 502, "", "Unknown"),
        ("teams", 202, "", "Ok(Accepted"),
        ("teams", 401, SECRET, "Refused"),
        ("teams", 503, "", "Unavailable"),
        ("telegram", 200, r#"{"ok":true,"result":{}}"#, "Ok(Confirmed"),
        ("telegram", 200, r#"{"ok":false,"error_code":403}"#, "Refused"),
        ("telegram", 401, r#"{"ok":false,"error_code":401}"#, "BotFather"),
        ("telegram", 429, &flood, "Some(9s)"),
        ("telegram", 400, &moved, "chat = -1009"),
    ] {
        let reply = ResponseTemplate::new(status).set_body_string(body).insert_header("Retry-After", "7");
        let server = answering(reply.insert_header("Location", "/elsewhere")).await;
        let outcome = format!("{:?}", open(kind, &server).send(&message(1)).await);
        assert!(outcome.contains(expected) && !outcome.contains(SECRET), "{kind} {status}: {outcome}");
        assert_eq!(requests(&server).await.len(), 1);
    }
}

#[tokio::test]
async fn a_dropped_connection_is_unknown_and_a_refused_one_can_be_retried() {
    for kind in KINDS {
        let socket = tokio::net::TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let address = format!("http://{}", socket.local_addr().unwrap());
        let (channel, message) = (try_open(&settings(kind, &address), &address, PATIENT).unwrap(), message(1));
        let refused = channel.send(&message).await.unwrap_err();
        let listener = socket.listen(1).unwrap();
        let hang_up = async { listener.accept().await.unwrap().0.readable().await };
        let dropped = tokio::join!(channel.send(&message), hang_up).0.unwrap_err();
        assert!(matches!((&refused, &dropped), (SendError::Unavailable(..), SendError::Unknown(_))), "{kind}");
        assert!(!format!("{refused} {dropped}").contains(SECRET));
    }
}

#[tokio::test]
async fn probes_post_nothing() {
    let live = answering(ResponseTemplate::new(400).set_body_string("no_text")).await;
    assert!(open("slack", &live).probe().await.is_ok());
    assert_eq!(requests(&live).await[0].body, b"{}");
    let dead = answering(ResponseTemplate::new(404).set_body_string("no_service")).await;
    assert!(open("slack", &dead).probe().await.is_err());
    assert!(open("telegram", &dead).probe().await.is_err());
    assert_eq!(requests(&dead).await[1].url.path(), format!("/bot{SECRET}/getChat"));
}

#[tokio::test]
async fn teams_can_take_the_bare_card_at_its_address_unchanged() {
    let server = answering(ResponseTemplate::new(202)).await;
    let channel = try_open(&(settings("teams", "") + "bare_card = true"), &server.uri(), PATIENT).unwrap();
    assert_eq!(channel.send(&message(1)).await, Ok(Receipt::Accepted));
    let request = &requests(&server).await[0];
    assert_eq!(request.body_json::<Value>().unwrap()["type"], "AdaptiveCard");
    assert_eq!(request.url.query(), Some(format!("sig={SECRET}").as_str()));
}

#[test]
fn unsafe_or_retired_addresses_are_refused_on_opening() {
    for (settings, address, cause) in [
        (settings("slack", ""), "http://hooks.invalid", "not an https address"),
        (settings("slack", ""), "hooks", "not a web address"),
        (settings("teams", ""), "https://invalid.webhook.office.com", "retired"),
        ("kind = 'slack'\nwebhook = 'ABSENT'".into(), "", "ABSENT is not set"),
        (
            "kind = 'email'\nhost = 'mail.invalid'\ntls = 'none'\nfrom = 'a@b.c'\nto = ['a@b.c']".into(),
            "",
            "unencrypted",
        ),
    ] {
        let problem = try_open(&settings, address, PATIENT).err().unwrap().to_string();
        assert!(problem.contains(cause) && !problem.contains(SECRET), "{problem}");
    }
}
