//! What a real morning costs with a model that takes one second a call.
//!
//!     DAWNBRIEF_RECORDINGS=DIR cargo bench --bench model_calls
#![allow(dead_code, clippy::unwrap_used, reason = "it borrows the tests' helpers, and needs only some")]

#[path = "../tests/models/server.rs"]
mod server;
#[path = "../tests/support.rs"]
mod support;

use std::time::{Duration, Instant};

fn main() {
    let start = Instant::now();
    let (server, _) = server::real_morning(Duration::from_secs(1));
    let (wall, asked) = (start.elapsed().as_secs_f64(), server.asked());
    let (in_sequence, tokens) = (server::in_sequence(&asked), server::prompt_tokens(&asked));
    let outside = (1.0 - in_sequence as f64 / wall) * 100.0;
    println!("{} calls, {in_sequence} in sequence, {tokens} prompt tokens", asked.len());
    println!("{wall:.2} s, {outside:.1}% of it outside the calls");
}
