//! Time for one sentence against a three-sentence passage: `cargo bench -p dawnbrief-critic`.

use std::{hint::black_box, time::Instant};

use dawnbrief_critic::Checker;

const PASSAGE: &str = "[KVRA earnings call, Q2 2027] Second-quarter revenue was $9.42 billion, up 14% from a year ago and \
    down 2% sequentially, driven primarily by higher shipments to cloud customers. GAAP gross margin was 71.2% and \
    non-GAAP gross margin was 72.5%, compared to 75.1% last year. For the third quarter, we expect revenue of $10.1 to \
    $10.7 billion, although supply could limit what we ship.";

const SENTENCES: [&str; 4] = [
    "KVRA Q2 revenue rose 14% y/y to $9.4B, mainly because of higher shipments to cloud customers.",
    "KVRA's adjusted gross margin fell to 72.5% from 75.1% a year earlier.",
    "KVRA sees Q3 revenue of $10.1B-$10.7B.",
    "KVRA said supply will limit shipments.",
];
const ROUNDS: u32 = 2_000;

fn main() {
    let checker = Checker::default();
    for sentence in SENTENCES {
        // The first check also builds the word lists.
        let verdict = checker.check(sentence, PASSAGE);
        let start = Instant::now();
        (0..ROUNDS).for_each(|_| drop(black_box(checker.check(black_box(sentence), PASSAGE))));
        println!("{:>10.1?}  {}  {sentence}", start.elapsed() / ROUNDS, if verdict.is_ok() { "ok  " } else { "FAIL" });
    }
}
