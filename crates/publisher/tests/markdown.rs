use dawnbrief_publisher::Page;
use domain::{
    brief::{PARTIAL_LINE, Role, Section, Status, Subject},
    claim::{Claim, Receipt},
    evidence::Clearance,
    gap::GapState,
    number::Unit,
    run::RunKind,
};

use crate::morning::{Morning, NOTE, publisher, story};

fn headings(markdown: &str) -> Vec<&str> {
    markdown.lines().filter_map(|line| line.strip_prefix("## ")).collect()
}

#[test]
fn a_brief_has_its_labels_markers_and_appendix() {
    let expected = "\
# Widgets: Wed 10 Mar 2027

Data quality: 3 of 3 feeds current; 1 open gap.

## Sector summary

Meridell Wire says: “Revenue was $9.4B vs $9.1B a year ago.” [1]

## Top themes

- **Memory pricing (NVDA, MU; day 2).** Our note says: “We model memory prices down 10%.” [2] Why it matters: Margins could fall. [1,2]

## Company watch

- **NVDA -6.9% [c1], material update.** Named cause: Meridell Wire says: “Revenue was $9.4B vs $9.1B a year ago.” [1]
- **No material update:** AMD -0.1% [c2], MU +0.3% [c3].

## Market moves without identified cause

None.

## Source conflicts and data gaps

- **g1, new.** A broker note is not licensed. [g1]

## Outstanding analyst questions

1. Is the note on a terminal? [g1]

## Source appendix

1. Meridell Wire: Results (Tue 9 Mar 2027 16:05 ET). High trust. <https://example.com/results>
2. Our note: Results (Tue 9 Mar 2027 16:05 ET). Our research, internal.
3. Exchange feed: 3 price series (read Wed 10 Mar 2027 05:30 ET). Market data.

- **c1.** NVDA 93.10 (close 9 Mar) / 100.00 (close 8 Mar) - 1 = -6.9% [3].
- **c2.** AMD 99.90 (close 9 Mar) / 100.00 (close 8 Mar) - 1 = -0.1% [3].
- **c3.** MU 100.30 (close 9 Mar) / 100.00 (close 8 Mar) - 1 = +0.3% [3].

Run 2027-03-10: critic and auditor passed after 0 revisions; 0 tool calls; no model calls.
";
    assert_eq!(Morning::usual().markdown(), expected);
}

#[test]
fn a_partial_brief_says_so_first_and_moves_its_gaps_up() {
    let mut morning = Morning::usual().partial();
    morning.run.invented = true;
    let markdown = morning.markdown();
    let lines: Vec<&str> = markdown.lines().filter(|line| !line.is_empty()).collect();
    assert_eq!(markdown.lines().next(), Some(PARTIAL_LINE));
    assert!(lines[1].contains("invented"));
    assert_eq!(lines[3], "Why partial: SEC filings unavailable.");
    assert_eq!(headings(&markdown)[..3], ["Sector summary", "Gap ledger", "Top themes"]);
    assert!(markdown.contains("## Gap ledger\n\n- **g1, high, new.** A broker note"));
    assert!(markdown.contains("## Source conflicts and data gaps\n\nSee the gap ledger above."));
}

#[test]
fn an_event_brief_has_its_five_headings() {
    let mut morning = Morning::usual();
    morning.run.kind = RunKind::Event;
    let markdown = morning.markdown();
    assert!(markdown.starts_with("# Event brief: Widgets, Wed 10 Mar 2027, 05:30 ET\n"));
    let expected = ["What changed", "Why", "Who matters", "Still unknown", "Investigate next", "Source appendix"];
    assert_eq!(headings(&markdown), expected);
}

#[test]
fn a_copy_holds_nothing_above_its_clearance_and_says_so() {
    let mut morning = Morning::usual();
    morning.run.remarks.push("A lesson of ours fired.".into());
    morning.gap("Our thesis is in doubt.");
    morning.run.gaps[1].clearance = Clearance::Internal;
    let secrets = [NOTE, "Our note", "Margins could fall", "lesson of ours", "thesis"];
    let model = |page: &Page| serde_json::to_string(page).unwrap();
    assert!(secrets.iter().all(|secret| model(&morning.page()).contains(secret)));

    let page = Page::new(&morning.admitted(), Clearance::Licensed);
    assert_eq!(secrets.iter().find(|secret| model(&page).contains(*secret)), None);
    let markdown = publisher().markdown(&page);
    assert!(markdown.contains("Withheld: 2 statements above this copy's clearance."));
    assert!(markdown.contains("## Top themes\n\nWithheld from this copy."));
}

#[test]
fn a_marker_group_stays_short_and_the_appendix_keeps_every_source() {
    let mut morning = Morning::empty();
    let quotes = (0..12).map(|n| morning.quote(story("Wire", &format!("https://example.com/{n}")), "Orders rose."));
    let inference = Claim::inference(&[], "Sales could rise.", quotes.collect(), vec![]);
    let inference = morning.claim(inference);
    morning.item(Section::Summary, Subject::Plain, &[(Role::Fact, &inference)]);
    let markdown = morning.markdown();
    assert!(markdown.contains("Sales could rise. [1,2,3,4,5,6,7,8]\n"));
    assert!(markdown.contains("\n12. Wire"));
}

#[test]
fn gaps_that_left_page_one_are_in_the_appendix() {
    let mut morning = Morning::empty();
    for (index, state) in [GapState::Open, GapState::Closed("it was read".into()), GapState::Expired].iter().enumerate()
    {
        morning.gap("A note is unread.");
        let gap = &mut morning.run.gaps[index];
        (gap.state, gap.age, gap.unchanged_for) = (state.clone(), 4, 4);
    }
    let expected = "\
- **g1, high, day 5.** A note is unread. To close it: a licence.
- **g2, closed.** A note is unread. Closed: it was read.
- **g3, expired.** A note is unread. It was never resolved.
";
    assert!(morning.markdown().contains(expected));
}

#[test]
fn arithmetic_keeps_the_sign_that_a_sentence_gives_in_words() {
    let mut morning = Morning::empty();
    let price = morning.company("MU", Status::Minor, 96.into()).price.unwrap();
    let Receipt::Calculation { figures, .. } = &morning.run.claims[&price].claim.receipt else { panic!("a price") };
    let figures = vec![figures[0].formula.clone().shown_as(Unit::Size)];
    let fall = morning.claim(Claim::calculation(&[], "MU fell {}.", figures, vec![], &morning.evidence).unwrap());
    morning.item(Section::Summary, Subject::Plain, &[(Role::Fact, &fall)]);
    let markdown = morning.markdown();
    assert!(markdown.contains("MU fell 4.0%. [c1]") && markdown.contains(" - 1 = -4.0% [1]"), "{markdown}");
}
