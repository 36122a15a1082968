use dawnbrief_publisher::summary;
use serde_json::{Value, json};

use crate::morning::{Morning, RELEASE};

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
