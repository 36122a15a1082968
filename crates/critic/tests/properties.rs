//! Any change to a digit, sign, unit or direction of a verified sentence is rejected.

use dawnbrief_critic::Checker;
use domain::claim::Claim;
use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use rust_decimal::Decimal;

use crate::gate::Bench;

/// Each is a way to corrupt a sentence that holds the first of the pair.
const SWAPS: [(&str, &str); 13] = [
    ("rose", "fell"),
    ("fell", "rose"),
    ("up ", "down "),
    ("down ", "up "),
    ("+", "-"),
    (" -", " +"),
    ("$", "-$"),
    ("$", "€"),
    ("M", "B"),
    ("M", "K"),
    ("%", " bp"),
    ("%", " points"),
    ("%", "x"),
];

/// A passage, and a true sentence about it in one of three styles.
fn stories() -> impl Strategy<Value = (String, String)> {
    let measure = select(&["revenue", "operating income", "backlog", "free cash flow"][..]);
    (measure, 1_000..9_999_i64, 11..999_i64, any::<bool>(), 0..3).prop_map(|(measure, amount, percent, rose, style)| {
        let (amount, percent) = (Decimal::new(amount, 1), Decimal::new(percent, 1));
        let [told, verb, word, sign] =
            if rose { ["increased", "rose", "up", "+"] } else { ["declined", "fell", "down", "-"] };
        let sentence = match style {
            0 => format!("KVRA {measure} {verb} {percent}% to ${amount}M."),
            1 => format!("KVRA: {measure} ${amount}M, {word} {percent}%."),
            _ => format!("KVRA {measure} was ${amount}M, {sign}{percent}%."),
        };
        (format!("Kavira's {measure} {told} {percent} percent to ${amount} million."), sentence)
    })
}

fn with_other_digit(text: &str, place: Index, step: u8) -> String {
    let digits: Vec<usize> = text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
    let at = *place.get(&digits);
    format!("{}{}{}", &text[..at], (text.as_bytes()[at] - b'0' + step) % 10, &text[at + 1..])
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 96, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_corrupted_paraphrase_is_rejected((passage, sentence) in stories(), place: Index, step in 1..10_u8) {
        let mut bench = Bench::new();
        let quote = bench.quote(&passage).unwrap();
        let mut passes = |text: &str| bench.reword(&format!("Meridell Wire reports {text}"), &quote).is_ok();
        prop_assert!(passes(&sentence));
        let swapped = SWAPS.iter().filter(|(from, _)| sentence.contains(from)).map(|(from, to)| sentence.replacen(from, to, 1));
        for corrupted in swapped.chain([with_other_digit(&sentence, place, step)]) {
            prop_assert!(!passes(&corrupted), "{corrupted}");
        }
    }

    #[test]
    fn a_corrupted_calculation_is_rejected(millions in 1..999_i64, place: Index, step in 1..10_u8) {
        let mut bench = Bench::new();
        let claim = bench.stated((millions * 1_000_000).into(), &millions.to_string());
        let swapped = SWAPS.iter().filter(|(from, _)| claim.text.contains(from)).map(|(from, to)| claim.text.replacen(from, to, 1));
        for corrupted in swapped.chain([with_other_digit(&claim.text, place, step)]) {
            prop_assert!(bench.verify(Claim::new(&claim.tickers, corrupted, claim.receipt.clone())).is_err());
        }
        prop_assert!(bench.verify(claim).is_ok());
    }

    #[test]
    fn any_text_gets_a_verdict_and_a_foreign_name_fails(texts in [jumble(), jumble()]) {
        let checker = Checker::default();
        let _ = checker.check(&texts[0], &texts[1]);
        let _ = checker.check(&texts[0], &texts[0]);
        let with_stranger = format!("Vexquor {}", texts[0]);
        prop_assert!(checker.check(&with_stranger, &texts[0]).is_err());
    }
}

fn jumble() -> &'static str {
    "((sales|not|may|rose|said|due to|and|or|from|to|Q3|2027|last year|\\$5 million|7%|adjusted|Acme's|é|[(),;:.?\\[\\]']) ){0,30}"
}
