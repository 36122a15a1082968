use std::process::Command;

use dawnbrief_publisher::Page;
use domain::{
    brief::{PARTIAL_LINE, Section},
    claim::ClaimId,
    evidence::Clearance,
    lead::{Lead, Reason, Signal, SpecialistResult},
    run::{Action, Criterion, Failure, Target},
    source::Outcome,
    text::one_line,
};
use scraper::{Html, Selector};
use serde_json::{Value, json};

use crate::morning::{Morning, RELEASE, publisher};

/// The text of each element that `selector` matches.
fn texts(html: &str, selector: &str) -> Vec<String> {
    let (html, selector) = (Html::parse_document(html), Selector::parse(selector).unwrap());
    html.select(&selector).map(|element| one_line(&element.text().collect::<String>())).collect()
}

fn html(morning: &Morning) -> String {
    publisher().html(&morning.page())
}

#[test]
fn every_marker_has_a_receipt_with_its_passage_arithmetic_or_gap() {
    let morning = Morning::usual();
    let html = html(&morning);
    for claim in morning.run.items.iter().flat_map(|item| item.claims()) {
        assert!(!texts(&html, &format!("main .marker[popovertarget={claim}]")).is_empty());
        assert_eq!(texts(&html, &format!("#{claim}[popover]:has(mark, .working, .unknown)")).len(), 1);
    }
    assert!(texts(&html, "blockquote").contains(&format!("The quarter has ended. {RELEASE} A call follows.")));
    assert!(texts(&html, ".working").contains(&"NVDA 93.10 (close 9 Mar) / 100.00 (close 8 Mar) - 1 = -6.9%".into()));
}

#[test]
fn companies_have_charts_moves_have_bars_and_quiet_is_shown_to_be_earned() {
    let mut morning = Morning::usual();
    morning.run.companies[2].checks[0].outcome = Outcome::Failed;
    let html = html(&morning);
    assert_eq!(texts(&html, "aside polyline").len(), 3);
    assert_eq!(texts(&html, ".split"), ["NVDA -6.9% Tue market -1.2 sector +0.8 own -6.5"]);
    assert!(html.contains(r#"<rect class="own" x="0.0%" width="42.2%""#));
    assert!(html.contains(r#"<rect class="sector" x="50.0%" width="5.2%""#));
    assert_eq!(texts(&html, ".checked"), ["Checked: filings", "Not fully checked: filings"]);
}

#[test]
fn a_partial_brief_says_so_first_and_the_file_asks_for_nothing() {
    let html = html(&Morning::usual().partial());
    assert!(texts(&html, "body")[0].starts_with(PARTIAL_LINE));
    assert_eq!(texts(&html, "script, link, [src]").len(), 0);
    assert!(!html.contains("url("));
}

#[test]
fn the_run_is_shown_without_rejected_words_and_only_in_an_internal_copy() {
    let mut morning = Morning::usual();
    let mut lead = Lead::new(Signal::Theme("memory".into()), &[], "Memory theme", "news");
    lead.reasons.push(Reason { name: "standing theme".into(), weight: 15 });
    lead.results.push(SpecialistResult { specialist: "theme-mapper".into(), round: 1, summary: "2 exposed".into() });
    morning.run.leads.push(lead);
    let failure = Failure {
        criterion: Criterion::Evidence,
        section: Section::Summary,
        target: Target::Claim(ClaimId("k1".into())),
        problem: "“Sales doubled” is not supported".into(),
        action: Action::Remove,
    };
    morning.run.cycles = vec![vec![failure], vec![]];
    let html = html(&morning);
    assert!(texts(&html, ".trace td")[1].ends_with("Memory theme standing theme +15 Theme mapper, round 1: 2 exposed"));
    assert_eq!(texts(&html, ".trace ol li"), ["Failed: evidence on claim k1 (remove).", "Every criterion passed."]);
    assert!(!html.contains("Sales doubled"));
    assert!(!publisher().html(&Page::new(&morning.admitted(), Clearance::Licensed)).contains("Memory theme"));
}

/// Loads the brief in a frame of each width, taps its first marker, closes the receipt, and reports what was seen.
const DRIVER: &str = r#"
for (const width of [360, 1280]) {
  const frame = Object.assign(document.createElement("iframe"), { width, height: 740, srcdoc: brief });
  frame.onload = () => {
    const page = frame.contentDocument, passages = () => [...page.querySelectorAll("mark")].filter(m => m.checkVisibility());
    const before = passages().length, marker = page.querySelector("main .marker").getBoundingClientRect();
    page.elementFromPoint(marker.x + 2, marker.y - 4).click();
    const receipt = page.querySelector(":popover-open"), box = receipt.getBoundingClientRect();
    const seen = {
      before,
      open: passages().map(mark => mark.textContent),
      on_screen: box.left >= 0 && box.top >= 0 && box.right <= width && box.bottom <= 740,
      beside_the_text: box.left >= page.querySelector("main").getBoundingClientRect().right,
      scrolls_sideways: page.documentElement.scrollWidth > width,
    };
    receipt.querySelector("button").click();
    const output = Object.assign(document.createElement("output"), { className: "w" + width });
    document.body.appendChild(output).textContent = JSON.stringify({ ...seen, after: passages().length });
  };
  document.body.append(frame);
}"#;

#[test]
#[ignore = "needs chromium on PATH"]
fn a_tap_opens_a_receipt_at_phone_and_desktop_width() {
    let folder = tempfile::tempdir().unwrap();
    let brief = json!(html(&Morning::usual())).to_string().replace('<', "\\u003c");
    let driver = folder.path().join("driver.html");
    std::fs::write(&driver, format!("<meta charset=utf-8><body><script>const brief = {brief};{DRIVER}</script>"))
        .unwrap();
    let output = Command::new("chromium")
        .args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"])
        .arg("--host-resolver-rules=MAP * ~NOTFOUND")
        .arg(format!("--user-data-dir={}", folder.path().display()))
        .arg(&driver)
        .output()
        .expect("chromium on PATH");
    let dom = String::from_utf8_lossy(&output.stdout);
    for (width, beside_the_text) in [(360, false), (1280, true)] {
        let seen = texts(&dom, &format!("output.w{width}")).concat();
        let expected = json!({
            "before": 0, "open": [RELEASE], "on_screen": true, "beside_the_text": beside_the_text,
            "scrolls_sideways": false, "after": 0,
        });
        assert_eq!(serde_json::from_str::<Value>(&seen).ok(), Some(expected), "at {width} px");
    }
}
