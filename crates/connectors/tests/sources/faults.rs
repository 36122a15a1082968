//! One suite for every connector: no fault may pass for a quiet day, and no key may show.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
};

use chrono::TimeDelta;
use domain::source::{Outcome, Request};
use futures::future::join_all;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpListener,
};
use url::Url;
use wiremock::ResponseTemplate;

use super::{live::*, *};

/// Asks each connector, on its own, and gives its outcome and how far its clock moved.
async fn outcomes(base: &str, http: &str) -> Vec<(&'static str, Outcome, TimeDelta)> {
    let rules = rules(&universe(base), &settings(base, http));
    let ask = async |(name, request): (&'static str, Request)| {
        let live = Live::with(rules.clone(), Arc::new(Instant(Mutex::new(as_of()))));
        let result = live.ask(name, &request).await;
        assert!(!format!("{result:?}").contains(KEY), "{name} shows its key");
        (name, result.map_or(Outcome::Failed, |answer| answer.outcome()), live.clock.now() - as_of())
    };
    join_all(connectors().into_iter().map(ask)).await
}

async fn all_end_as(expected: Outcome, base: &str, http: &str) {
    let others: Vec<_> =
        outcomes(base, http).await.into_iter().filter(|(_, outcome, _)| *outcome != expected).collect();
    assert_eq!(others, []);
}

/// Sends these bytes to every request, and then hangs up or says no more.
async fn raw(reply: &'static str, hang_up: bool) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let base = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        let mut held = Vec::new();
        while let Ok((mut socket, _)) = listener.accept().await {
            let _ = socket.read(&mut [0; 4096]).await;
            let _ = socket.write_all(reply.as_bytes()).await;
            held.extend((!hang_up).then_some(socket));
        }
    });
    base
}

#[test]
fn the_suite_covers_every_source_in_its_order_of_fallback() {
    let names = Live::at(&closed_port().1).sources.iter().map(|source| source.info().name).collect::<Vec<_>>();
    let tried_elsewhere = |name: &&String| *name != "Linked pages";
    let covered: Vec<_> = connectors().iter().map(|(name, _)| *name).collect();
    assert_eq!(names.iter().filter(tried_elsewhere).collect::<Vec<_>>(), covered);
}

#[tokio::test]
async fn a_good_reply_is_found() {
    all_end_as(Outcome::Found, &serve(usual_reply).await.uri(), "").await;
}

#[tokio::test]
async fn a_refusal_a_fault_or_a_reply_that_is_not_data_fails() {
    let error = json!({"error": format!("bad key {KEY}"), "status": "ERROR"});
    let replies = [401, 403, 404, 429, 500, 503].map(|status| ResponseTemplate::new(status).set_body_json(&error));
    let not_data =
        [ok(""), ok(&error), ok("<html><body>Are you a robot?</body></html>"), ok(" ".repeat(1 << 20) + "[]")];
    for reply in replies.into_iter().chain(not_data) {
        let server = serve(move |_| reply.clone()).await;
        all_end_as(Outcome::Failed, &server.uri(), "").await;
    }
}

#[tokio::test]
async fn a_body_that_is_cut_off_or_never_ends_fails() {
    const START: &str = "HTTP/1.1 200 OK\r\ncontent-length: 900\r\n\r\n[]";
    all_end_as(Outcome::Failed, &raw(START, true).await, "").await;
    all_end_as(Outcome::Failed, &raw(START, false).await, "timeout_seconds = 1").await;
}

#[tokio::test]
async fn a_request_to_wait_is_obeyed_and_then_answered() {
    for (name, request) in connectors() {
        let asked = Mutex::new(HashSet::new());
        let server =
            serve(move |url| match asked.lock().unwrap().insert(url.path().split('/').nth(1).map(String::from)) {
                true => ResponseTemplate::new(429).insert_header("retry-after", "20"),
                false => usual_reply(url),
            })
            .await;
        let live = Live::at(&server.uri());
        assert_eq!(live.ask(name, &request).await.map(|answer| answer.outcome()), Ok(Outcome::Found), "{name}");
        assert!(live.clock.now() - as_of() >= TimeDelta::seconds(20), "{name}");
    }
}

#[tokio::test]
async fn a_wait_that_is_too_long_fails_at_once() {
    let server = serve(|_| ResponseTemplate::new(429).insert_header("retry-after", "600")).await;
    for (name, outcome, waited) in outcomes(&server.uri(), "").await {
        assert!(outcome == Outcome::Failed && waited < TimeDelta::seconds(10), "{name} {outcome:?} {waited}");
    }
}

#[tokio::test]
async fn a_source_that_stopped_long_ago_is_incomplete() {
    let server = serve(|url| ok(usual(url, "2026-06-09"))).await;
    let outcomes = outcomes(&server.uri(), "").await;
    let stale: Vec<_> = outcomes.iter().filter(|row| row.1 == Outcome::Incomplete).map(|row| row.0).collect();
    // The others are asked for a window, or give each trade's own time, so their age shows in the answer itself.
    let prices = ["Yahoo Finance prices", "Alpaca prices", "Nasdaq prices", "Massive prices"];
    assert_eq!(
        stale,
        [&prices[..], &["SEC EDGAR", "Yahoo Finance headlines", "Company feeds", "Added feeds", "TWSE"]].concat()
    );
}

#[tokio::test]
async fn later_pages_are_read_and_a_missing_one_is_incomplete() {
    fn paged(url: &Url, link: &str, last_page: Option<ResponseTemplate>) -> ResponseTemplate {
        if url.as_str().contains("=second") {
            return last_page.unwrap_or_else(|| usual_reply(url));
        }
        let mut page: Value = serde_json::from_str(&usual(url, "2027-03-09")).unwrap();
        (page["next_page_token"], page["next_url"], page["next_page_url"]) =
            (json!("second"), json!(link), json!(link));
        ok(page)
    }
    let (_socket, elsewhere) = closed_port();
    let [one, other] = [(); 2].map(|()| format!("{elsewhere}/next?cursor=second"));
    let whole = serve(move |url| paged(url, &one, None)).await;
    let broken = serve(move |url| paged(url, &other, Some(ResponseTemplate::new(500)))).await;
    for (name, ticker) in [("Alpaca news", Some(acme())), ("Massive news", Some(acme())), ("Federal Register", None)] {
        let answer = Live::at(&whole.uri()).ask(name, &news(ticker.clone())).await.unwrap();
        assert_eq!((answer.stories.len(), answer.outcome()), (2, Outcome::Found), "{name}");
        let answer = Live::at(&broken.uri()).ask(name, &news(ticker)).await.unwrap();
        assert_eq!((answer.stories.len(), answer.outcome()), (1, Outcome::Incomplete), "{name}");
    }
}

#[tokio::test]
async fn a_service_that_cannot_be_reached_is_given_up_on_for_every_ticker() {
    let (_socket, base) = closed_port();
    let live = Live::at(&base);
    for name in ["Yahoo Finance prices", "Massive prices"] {
        for _ in 0..50 {
            assert!(live.ask(name, &prices()).await.unwrap_err().problem().cause.ends_with("could not be reached"));
        }
    }
    assert!(live.clock.now() - as_of() < TimeDelta::seconds(3));
}
