use dawnbrief_critic::{Gate, adds_nothing};
use domain::{
    Ticker, Time,
    claim::{Claim, ClaimId, Receipt},
    evidence::{Clearance, Evidence, EvidenceKind, EvidenceSet, Passage, Provenance, Trust},
    formula::Formula,
    gap::{Gap, GapKind, Severity},
    number::Unit,
};
use rust_decimal::{Decimal, dec};

use crate::rules;

/// A gate, and one gap.
pub struct Bench {
    gate: Gate,
    evidence: EvidenceSet,
    gap: Gap,
}

fn kvra() -> [Ticker; 1] {
    ["KVRA".parse().unwrap()]
}

impl Bench {
    pub fn new() -> Self {
        let gap =
            Gap::new("key", (GapKind::MissingData, Severity::Low), &kvra(), "KVRA -4.6% has no cause.", "a filing");
        Self { gate: Gate::new(&rules()), evidence: EvidenceSet::default(), gap }
    }

    /// Stores a story, and points to the part of it within braces, or to all of it.
    fn passage(&mut self, marked: &str) -> Passage {
        let from = Provenance {
            kind: EvidenceKind::News,
            issuer: None,
            title: String::new(),
            publisher: "Meridell Wire".into(),
            url: "https://example.com/1".into(),
            published_at: None,
            first_seen: Time::default(),
            trust: Trust::High,
            clearance: Clearance::Public,
        };
        let span = marked.find('{').unwrap_or(0)..marked.find('}').map_or(marked.len(), |end| end - 1);
        self.evidence.add(Evidence::new(from, marked.replace(['{', '}'], ""))).passage(span)
    }

    pub fn verify(&mut self, claim: Claim) -> Result<ClaimId, String> {
        let verdict = self.gate.verify(&claim, &self.evidence, std::slice::from_ref(&self.gap));
        verdict.map(|()| claim.id).map_err(|rejection| rejection.0)
    }

    pub fn quote(&mut self, marked: &str) -> Result<ClaimId, String> {
        let passage = self.passage(marked);
        self.verify(Claim::quote(&kvra(), "Meridell Wire reports", passage, &self.evidence).unwrap())
    }

    pub fn stated(&mut self, value: Decimal, marked: &str) -> Claim {
        let figure = Formula::Stated { value, passage: self.passage(marked) }.shown_as(Unit::dollars());
        Claim::calculation(&kvra(), "KVRA revenue was {}.", vec![figure], Vec::new(), &self.evidence).unwrap()
    }

    pub fn reword(&mut self, text: &str, of: &ClaimId) -> Result<ClaimId, String> {
        self.verify(Claim::new(&kvra(), text, Receipt::Paraphrase { of: vec![of.clone()] }))
    }
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(verdict: Result<T, String>, words: &str) {
    let reason = verdict.expect_err(words);
    assert!(reason.contains(words), "{words:?} is not in {reason:?}");
}

#[test]
fn a_quote_keeps_the_negation_hedge_and_source_of_its_sentence() {
    let mut bench = Bench::new();
    for whole in [
        "{Kavira cut prices}, and rivals did not follow.",
        "Osmund may follow; {Kavira cut prices}.",
        "It may not last. {Kavira cut prices.}",
    ] {
        bench.quote(whole).unwrap();
    }
    for (cut, words) in [
        ("Kavira never {cut prices}.", "whole clause"),
        ("Kavira did not cut prices, {close factories}, or delay orders.", "\"not\""),
        ("Kavira may cut prices, {close factories}, or delay orders.", "\"may\""),
        ("If the ban holds, {Kavira loses its market}.", "\"If\""),
        ("{Kavira cut prices}, people familiar with the matter said.", "people familiar"),
        ("{Demand is weak}, analysts at Brokerline said.", "\"said\""),
    ] {
        assert_refused(bench.quote(cut), words);
    }
}

#[test]
fn a_stated_number_must_be_in_its_passage() {
    let mut bench = Bench::new();
    for (value, passage, holds) in [
        (dec!(9_420_000_000), "Revenue | {9,420} | 8,100", true),
        (dec!(8_100_000_000), "Revenue | {9,420} | 8,100", false),
        (dec!(9_420_000_000), "$9.42 billion", true),
        (dec!(9_420_000_000), "$9.42 million", false),
        (dec!(-0.09), "$(0.09)", true),
        (dec!(0.09), "$(0.09)", false),
        (dec!(-0.09), "a loss of $0.09", true),
        (dec!(-0.09), "a profit of $0.09", false),
        (dec!(49_000_000), "$50 million, plus or minus 2%", true),
    ] {
        let claim = bench.stated(value, passage);
        assert_eq!(bench.verify(claim).is_ok(), holds, "{value} in {passage}");
    }
}

#[test]
fn a_paraphrase_must_be_supported_and_attributed() {
    let mut bench = Bench::new();
    let quote = bench.quote("Kavira may take a charge of $5.5 billion.").unwrap();
    let reworded = bench.reword("Meridell Wire reports KVRA could take a $5.5B charge.", &quote).unwrap();
    assert_refused(bench.reword("Meridell Wire reports KVRA took a $5.5B charge.", &quote), "forecast");
    assert_refused(bench.reword("Meridell Wire reports OSMN could take a $5.5B charge.", &quote), "OSMN");
    assert_refused(bench.reword("KVRA could take a $5.5B charge.", &quote), "Meridell Wire");
    assert_refused(bench.reword("Meridell Wire reports KVRA could take a charge.", &reworded), "only quotes");

    let sum = bench.stated(dec!(9_420_000_000), "9,420");
    let sum = bench.verify(sum).unwrap();
    bench.reword("Kavira had sales of $9.4 billion.", &sum).unwrap();
    assert_refused(bench.reword("Kavira had a profit of $9.4 billion.", &sum), "profit");
}

#[test]
fn an_inference_adds_nothing_to_what_it_cites() {
    let mut bench = Bench::new();
    let fact = bench.quote("Kavira's orders fell 12% to $5.5 billion.").unwrap();
    let mut infer = |text: &str, rules: &[&str]| {
        bench.verify(Claim::inference(
            &kvra(),
            text,
            vec![fact.clone()],
            rules.iter().map(|rule| rule.to_string()).collect(),
        ))
    };
    infer("Estimates for KVRA could fall if orders stay near $5.5B.", &[]).unwrap();
    infer("OSMN is a supplier of KVRA, so this could read across.", &["OSMN is a supplier of KVRA"]).unwrap();
    infer("Input prices could move margins.", &["Input prices could move margins."]).unwrap();
    assert_refused(
        infer("KVRA is a supplier of OSMN, so it could suffer.", &["KVRA is a supplier of OSMN"]),
        "rules do not say",
    );
    for (text, words) in [
        ("Margins will fall.", "worded as a fact"),
        ("Margins could fall. Demand has collapsed.", "worded as a fact"),
        ("Margins could fall 12 points.", "12 points"),
        ("Orders of +12% could recur.", "+12%"),
        ("Margins could fall five percent.", "five percent"),
        ("Vexquor could benefit.", "Vexquor"),
        ("This could help OSMN.", "OSMN"),
        ("The lawsuit could cut margins.", "lawsuit"),
        ("Orders fell because of tariffs and could fall again.", "cause"),
        ("It could matter, see www.example.com.", "web address"),
        ("This could be a buying opportunity.", "trade call"),
    ] {
        assert_refused(infer(text, &[]), words);
    }
}

#[test]
fn an_uncertainty_says_only_what_is_not_known() {
    let mut bench = Bench::new();
    let gap = bench.gap.id;
    let mut say = |text: &str| bench.verify(Claim::uncertainty(&kvra(), text, vec![gap], Vec::new()));
    for text in [
        "KVRA -4.6% has no cause.",
        "Nothing that was read explains the 4.6% fall.",
        "Kavira: is the fall due to a filing?",
    ] {
        say(text).unwrap();
    }
    assert_refused(say("KVRA +4.6% has no cause."), "+4.6%");
    assert_refused(say("KVRA lost an order."), "states a fact");
    assert_refused(say("The recall is not confirmed."), "recall");
}

#[test]
fn free_text_is_held_to_its_records() {
    let records = ["Kavira's finance chief resigned on 9 March."];
    assert_eq!(adds_nothing("Has Kavira explained the departure?", records), Ok(()));
    assert_refused(adds_nothing("Has Kavira explained the fraud?", records).map_err(|rejection| rejection.0), "fraud");
}
