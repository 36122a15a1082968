//! The default 14-ticker scan, with 100 ms of latency on every request, against the time that the rate limits alone
//! impose. Run it with `cargo bench --bench scan_latency`.

#![allow(clippy::unwrap_used)]

#[path = "../tests/services.rs"]
mod services;

use std::{
    collections::BTreeMap,
    fs,
    process::Command,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use domain::{rules::Rules, time};
use services::Services;

const LATENCY: Duration = Duration::from_millis(100);
const DAY: &str = "2027-03-10";

#[tokio::main]
async fn main() {
    let arrivals: Arc<Mutex<BTreeMap<String, Vec<Instant>>>> = Arc::default();
    let seen = arrivals.clone();
    let services = Services::start(time::at(DAY.parse().unwrap(), time::clock(5, 30)), LATENCY, move |request| {
        seen.lock().unwrap().entry(services::service(request).into()).or_default().push(Instant::now());
        None
    })
    .await;
    let (desk, base) = (tempfile::TempDir::new().unwrap(), services.server.uri());
    fs::create_dir(desk.path().join("rules")).unwrap();
    fs::write(desk.path().join("rules/sources.toml"), services::settings(&base, None)).unwrap();
    fs::write(desk.path().join("rules/universe.toml"), services::universe(&base)).unwrap();
    let mut run = Command::new(env!("CARGO_BIN_EXE_dawnbrief"));
    let ran = run.env_clear().args(["run", "--as-of", DAY, "--desk"]).arg(desk.path()).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stdout));

    let (arrivals, limits) = (arrivals.lock().unwrap(), Rules::built_in().sources.services);
    let mut floor: f64 = 0.0;
    for (service, times) in arrivals.iter() {
        let least = (times.len() - 1) as f64 * 60.0 / f64::from(limits[service].per_minute.get());
        println!("{service}: {} requests, which its limit spreads over {least:.2} s", times.len());
        floor = floor.max(least);
    }
    let times = || arrivals.values().flatten();
    let took = (*times().max().unwrap() + LATENCY - *times().min().unwrap()).as_secs_f64();
    println!("first request to last reply: {took:.2} s, or {:.2}x the limits alone", took / floor);
}
