use dawnbrief_publisher::summary;
use domain::{
    brief::{Role, Section, Subject},
    claim::{Claim, Receipt},
};
use serde_json::{Value, json};

use crate::morning::{Morning, RELEASE, story};

fn summary_of(morning: &Morning) -> Value {
    json!(summary(&morning.admitted(), [("markdown", "briefs/a.md")]))
}

#[test]
fn the_summary_gives_moves_and_the_passages_behind_them() {
    let summary = summary_of(&Morning::usual());
    assert_eq!(summary["as_of"], "2027-03-10T05:30:00-05:00");
    assert_eq!(summary["stop_reasons"], json!(["passed"]));
    assert_eq!(summary["files"], json!({"markdown": "briefs/a.md"}));
    assert_eq!(summary["companies"][1], json!({"ticker": "AMD", "status": "none"}));
    let claims = summary["claims"].as_array().unwrap();
    let moved =
        json!({"ticker": "NVDA", "window": "session", "percent": -6.9, "cause": "named", "claims": [claims[0]["id"]]});
    assert_eq!(summary["moves"], json!([moved]));
    let source =
        json!({"url": "https://example.com/results", "published_at": "2027-03-09T16:05:00-05:00", "quote": RELEASE});
    assert_eq!(claims[0]["sources"], json!([source]));
    let price = claims.iter().find(|claim| claim["text"] == "NVDA -6.9%").unwrap();
    assert_eq!(price["sources"], json!([{"url": "NVDA", "published_at": null}]));
}

#[test]
fn a_partial_summary_gives_its_reasons_and_gaps() {
    let summary = summary_of(&Morning::usual().partial());
    assert_eq!((&summary["partial"], &summary["stop_reasons"]), (&json!(true), &json!(["feed_down"])));
    let gap =
        json!({"id": "g1", "kind": "licence_block", "severity": "high", "text": "A broker note is not licensed."});
    assert_eq!(summary["gaps"], json!([gap]));
}

#[test]
fn a_paraphrase_has_the_sources_and_the_marker_of_what_it_rewords() {
    let mut morning = Morning::empty();
    let quote = morning.quote(story("Wire", "https://example.com/orders"), "Orders rose 12% in the quarter.");
    let text = "Wire says orders rose 12% in the quarter.";
    let paraphrase = morning.claim(Claim::new(&[], text, Receipt::Paraphrase { of: vec![quote] }));
    morning.item(Section::Summary, Subject::Plain, &[(Role::Fact, &paraphrase)]);
    let claim = &summary_of(&morning)["claims"][1];
    assert_eq!(claim["kind"], "paraphrase");
    assert_eq!(claim["sources"][0]["quote"], "Orders rose 12% in the quarter.");
    assert!(morning.markdown().contains(&format!("{text} [1]")));
}
