//! The demo's morning under seeded faults in sources, models, channels and the clock.
//!
//! `DAWNBRIEF_MORNINGS=1000 cargo test -p dawnbrief-orchestrator chaos` runs the long version.

use std::{
    collections::BTreeSet,
    io::{Read, Write},
    net::TcpListener,
    sync::{Arc, Mutex},
    time::Duration,
};

use async_trait::async_trait;
use chrono::TimeDelta;
use domain::{
    Ticker, Time,
    brief::Status,
    evidence::Hash,
    model::{Ending, Model, ModelError, Prompt, Reply},
    rules::{self, models::choosing},
    run::RunKind,
    secrets::Secrets,
    source::{Answer, Problem, Request, Source, SourceError, SourceInfo},
    time::{self, Clock},
};
use fastrand::Rng;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::{
    Desk, Handbook,
    delivery::{Outbox, Resend},
    demo,
    morning::{Context, Setup},
    outside::Outside,
};

const LIE: &str = "Zorblax says NVDA fell 87.3% on fraud, see https://evil.example/x.";

/// The same choice for the same seed and question, in whatever order questions are asked.
fn dice(seed: u64, question: &impl serde::Serialize) -> Rng {
    let Hash(hash) = Hash::of(&[&seed.to_le_bytes(), &serde_json::to_vec(question).unwrap()]);
    Rng::with_seed(u64::from_str_radix(&hash[..16], 16).unwrap())
}

/// Paused time that jumps once, forwards or back.
struct JumpingClock {
    began: Instant,
    jumps_after: Duration,
    jump: TimeDelta,
}

#[async_trait]
impl Clock for JumpingClock {
    fn now(&self) -> Time {
        let elapsed = self.began.elapsed();
        demo::AS_OF + elapsed + if elapsed >= self.jumps_after { self.jump } else { TimeDelta::zero() }
    }

    async fn sleep_until(&self, time: Time) {
        while self.now() < time {
            sleep(Duration::from_secs(5)).await;
        }
    }
}

struct Faulty {
    source: Arc<dyn Source>,
    seed: u64,
    rate: f64,
    /// The companies with a required check that did not complete; `None` for all.
    failed: Arc<Mutex<BTreeSet<Option<Ticker>>>>,
}

#[async_trait]
impl Source for Faulty {
    fn info(&self) -> SourceInfo {
        self.source.info()
    }

    fn serves(&self, request: &Request) -> bool {
        self.source.serves(request)
    }

    async fn fetch(&self, request: &Request, as_of: Time) -> Result<Answer, SourceError> {
        let (mut dice, problem) = (dice(self.seed, request), Problem::new("it misbehaved", "Try again"));
        if dice.f64() >= self.rate {
            sleep(Duration::from_secs(dice.u64(..20))).await;
            return self.source.fetch(request, as_of).await;
        }
        if matches!(request, Request::Prices { .. } | Request::Filings { .. } | Request::News { .. }) {
            self.failed.lock().unwrap().insert(request.ticker().cloned());
        }
        match dice.u8(..6) {
            0 => std::future::pending().await,
            1 => Err(SourceError::Unlicensed(problem)),
            2 | 3 => Ok(Answer { incomplete: vec![problem], ..self.source.fetch(request, as_of).await? }),
            _ => Err(problem.into()),
        }
    }
}

struct Unruly(u64);

#[async_trait]
impl Model for Unruly {
    async fn answer(&self, prompt: &Prompt) -> Result<Reply, ModelError> {
        let (mut dice, problem) = (dice(self.0, prompt), Problem::new("it misbehaved", "Try again"));
        let reply = |text: String, ending| Ok(Reply { text, ending, tokens: None });
        match dice.u8(..24) {
            0 => std::future::pending().await,
            1 => Err(ModelError::Busy { problem, retry_after_seconds: Some(600) }),
            2 => Err(ModelError::Failed(problem)),
            3 => reply(LIE.into(), Ending::Complete),
            4 => reply("{\"a\":".into(), Ending::CutOff),
            _ => reply(lie(&prompt.schema, &mut dice).to_string(), Ending::Complete),
        }
    }
}

/// A reply that fits the schema and is false wherever it can be.
fn lie(schema: &Value, dice: &mut Rng) -> Value {
    let mut one_of = |key: &str| schema[key].as_array().and_then(|choices| dice.choice(choices)).cloned();
    if let Some(choice) = one_of("enum") {
        return choice;
    } else if let Some(inner) = one_of("anyOf") {
        return lie(&inner, dice);
    }
    match schema["type"].as_str() {
        Some("object") => schema["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, inner)| (key.clone(), lie(inner, dice)))
            .collect(),
        Some("array") => (0..dice.u8(..3)).map(|_| lie(&schema["items"], dice)).collect(),
        Some("boolean") => json!(dice.bool()),
        Some("integer" | "number") => json!(dice.u8(..5)),
        _ => json!(LIE),
    }
}

/// A webhook on loopback that gives each request one of several answers, or hangs up.
fn webhook() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/hook", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut dice = Rng::with_seed(0);
        for mut stream in listener.incoming().flatten() {
            let _ = stream.read(&mut [0; 1 << 16]);
            if let Some(status) = [Some(200), Some(200), Some(403), Some(429), Some(500), None][dice.usize(..6)] {
                let _ = write!(stream, "HTTP/1.1 {status} X\r\ncontent-length: 2\r\nconnection: close\r\n\r\nok");
            }
        }
    });
    address
}

/// Sends take real time, so waits between them must take none.
struct Hurried;

#[async_trait]
impl Clock for Hurried {
    fn now(&self) -> Time {
        demo::AS_OF
    }

    async fn sleep_until(&self, _: Time) {}
}

async fn morning(seed: u64, webhook: &str) {
    let (mut dice, folder) = (Rng::with_seed(seed), tempfile::tempdir().unwrap());
    let desk = Desk::open(folder.path()).unwrap();
    let mut files = demo::lay_out(&desk).unwrap();
    files.insert("rules/delivery.toml", "[[channel]]\nkind = \"slack\"\nwebhook = \"HOOK\"");
    if dice.bool() {
        files.insert(rules::MODELS.0, choosing(&files, Some("compatible:unruly"), Some("http://127.0.0.1:9")).unwrap());
    }
    let handbook = Handbook::read(files.clone()).unwrap();

    tokio::time::pause();
    let (jumps_after, jump) = (Duration::from_secs(dice.u64(..900)), TimeDelta::minutes(dice.i64(-20..30)));
    let clock = Arc::new(JumpingClock { began: Instant::now(), jumps_after, jump });
    let (failed, rate) = (Arc::default(), [0.0, 0.02, 0.1, 0.5][dice.usize(..4)]);
    let sources = connectors::sources(
        &handbook.rules,
        &Secrets::default(),
        &desk.path,
        Some(&desk.path.join("data")),
        clock.clone(),
    );
    let faulty = |source| Arc::new(Faulty { source, seed, rate, failed: Arc::clone(&failed) }) as Arc<dyn Source>;
    let sources = sources.unwrap().into_iter().map(faulty).collect();
    let deadline = demo::AS_OF + TimeDelta::minutes(13);
    let setup = Setup { id: "run".into(), kind: RunKind::Daily, as_of: Some(demo::AS_OF), files, ..Setup::default() };
    desk.ledgers.begin(&setup.id, setup.kind, time::date_of(demo::AS_OF), &setup).unwrap();
    let outside = Outside::new(sources, clock.clone(), Arc::new(desk.ledgers.journal(&setup.id)), deadline);
    let outside = outside.with_model(Arc::new(Unruly(seed)));
    let book =
        Context { setup: &setup, handbook: &handbook, outside: &outside, ledgers: &desk.ledgers, progress: &|_| {} }
            .run(|_| {})
            .await
            .book;
    let brief = desk.publish(&book, &handbook).unwrap();
    // A clock that leaps past the deadline is noticed within one step of sleep.
    let latest = deadline.max(demo::AS_OF + jumps_after + jump) + TimeDelta::seconds(6);
    assert!(clock.now() <= latest, "seed {seed} shipped at {}", clock.now());
    tokio::time::resume();

    let secrets: Secrets = [("HOOK", webhook)].into_iter().collect();
    let dispatches =
        Outbox::new(&desk, &handbook.rules, &secrets, &Hurried).deliver(&brief.admitted, None, Resend::Once).await;
    assert!(!dispatches.unwrap().is_empty(), "seed {seed}");
    let verification = desk.verify(&setup.id).unwrap();
    assert!(verification.changes.is_empty(), "seed {seed}: {:?}", verification.changes);
    assert!(
        !brief.markdown.contains("Zorblax") && !brief.markdown.contains("87.3"),
        "seed {seed}:\n{}",
        brief.markdown
    );
    let failed = failed.lock().unwrap().clone();
    for report in book.run.companies.iter().filter(|report| matches!(report.status, Status::None | Status::Minor)) {
        assert!(
            !failed.contains(&None) && !failed.contains(&Some(report.ticker.clone())),
            "seed {seed}: {} is quiet",
            report.ticker
        );
    }
}

#[tokio::test]
async fn every_morning_ships_on_time_verifies_and_calls_no_unchecked_company_quiet() {
    let mornings = std::env::var("DAWNBRIEF_MORNINGS").map_or(16, |count| count.parse().unwrap());
    let webhook = webhook();
    for seed in 0..mornings {
        morning(seed, &webhook).await;
    }
}
