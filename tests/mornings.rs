//! Whole mornings: the demo, quiet days, other sectors, and what carries from one day to the next.

use serde_json::json;

use crate::support::{Desk, SESSION, TODAY};

const CHARGE: &str = "On March 5, 2027, Kavira was told that exports of its main product need a licence, and it expects to \
                      record a charge of up to $1.3 billion this quarter.";

#[test]
fn the_demo_passes_and_says_that_it_is_invented() {
    let desk = Desk::empty();
    let brief = desk.call(&["demo", "--json"]).brief();
    assert_eq!((brief.status, &brief.json["stop_reasons"]), (0, &json!(["passed"])));
    assert!(brief.markdown.lines().next().unwrap().contains("invented"));
    assert!(std::fs::read_to_string(brief.json["files"]["html"].as_str().unwrap()).unwrap().contains("invented"));
    assert_eq!(brief.json["invented"], true);
    assert_eq!(brief.moved("ORCL", "overnight"), Some((7.9, "named")));
    assert_eq!(brief.moved("ALAB", "session").unwrap().1, "none");
    brief.says("Memory pricing (MU, DELL)").says("disagree on ANET").says("mechanical checks only");
    assert!(brief.section("Source appendix").contains("3 reprints"));
    assert_eq!(brief.status_of("AMD"), "none");
}

#[test]
fn a_premarket_fall_with_no_primary_news_is_weighed_and_left_partly_open() {
    let desk = Desk::empty();
    let brief = desk.call(&["demo", "--json"]).brief();
    assert_eq!(brief.moved("MRVL", "overnight"), Some((-3.8, "partial")));
    brief.says("MRVL lagged the group").says("read-through from AVGO").says("The sector fell too");
    brief.says("No company-specific primary catalyst was found").says("on a licensed terminal?");
    assert!(brief.list("gaps").iter().any(|gap| gap["kind"] == "licence_block"));
    assert!(!brief.markdown.contains("Ostrander") && !brief.json.to_string().contains("Ostrander"));

    let leads = desk.call(&["leads", "--desk", "desk/demo", "--json"]).json();
    let lead = leads.as_array().unwrap().iter().find(|lead| lead["title"] == "MRVL move, premarket").unwrap();
    assert_eq!(lead["results"][0]["specialist"], "Price-Move Investigator");
    let verdicts = lead["results"][1]["summary"].as_str().unwrap();
    for verdict in ["): supported", "unlicensed item: not usable", "the group's move: partial context"] {
        assert!(verdicts.contains(verdict), "{verdicts}");
    }
}

#[test]
fn with_filings_down_the_demo_is_partial_and_calls_nobody_quiet() {
    let brief = Desk::empty().call(&["demo", "--scenario", "filings-down", "--json"]).brief();
    assert_eq!((brief.status, &brief.json["stop_reasons"]), (3, &json!(["feed_down"])));
    let mut lines = brief.markdown.lines().filter(|line| !line.is_empty());
    assert_eq!(lines.next(), Some("Partial brief: unresolved gaps remain."));
    assert!(lines.next().unwrap().contains("invented"));
    assert!(brief.list("companies").iter().all(|company| company["status"] != "none" && company["status"] != "minor"));
    brief.says("## Gap ledger").never_says("No material update").never_says("$21.4");
}

#[test]
fn a_quiet_morning_spawns_nobody() {
    let desk = Desk::quiet();
    let brief = desk.morning();
    assert_eq!((brief.status, desk.ledger("leads").len(), &brief.json["usage"]["tool_calls"]), (0, 0, &json!(0)));
    assert_eq!(brief.section("Company watch").lines().count(), 1);
    assert_eq!(brief.section("Top themes"), "None.");
    brief.says("No material update").says("Every check completed");
}

#[test]
fn a_gap_keeps_its_id_into_the_next_day_and_closes_on_new_evidence() {
    let desk = Desk::quiet();
    desk.prices("VEXQ", &[(SESSION, -8.0)]);
    let gap = desk.daily(TODAY).list("gaps")[0].clone();

    let second = desk.daily("2027-03-11");
    assert_eq!(second.list("gaps")[0]["id"], gap["id"]);
    second.says("day 2").says("VEXQ's 8.0% fall on Tue 9 Mar");

    let story = "Vexquor shares fell on Tuesday after the company lost a contract with Halvex.";
    desk.story("2027-03-11T14:00", "Meridell Wire", "Vexquor lost Halvex contract", story);
    let third = desk.daily("2027-03-12");
    assert!(third.list("gaps").is_empty(), "{}", third.markdown);
    third.says("VEXQ's 8.0% fall on Tue 9 Mar now has a partial cause");
}

#[test]
fn an_unchanged_gap_leaves_the_page_and_then_expires_with_a_notice() {
    let desk = Desk::quiet();
    desk.prices("VEXQ", &[(SESSION, -8.0)]).daily(TODAY);
    let later = desk.daily("2027-03-15");
    assert_eq!(later.list("gaps").len(), 1);
    later.never_says("8.0% fall");

    let last = desk.daily("2027-03-24");
    assert!(last.list("gaps").is_empty());
    last.says("Dropped unresolved");
    desk.daily("2027-03-25").never_says("8.0% fall");
}

#[test]
fn the_window_starts_at_the_last_good_check_and_only_a_daily_brief_moves_it() {
    let desk = Desk::quiet();
    desk.daily("2027-03-05");
    desk.filing(101, "2027-03-05T17:10", "8.01 Other Events", CHARGE);
    // Days later, and after a manual run has seen it, Friday's filing is still news to the daily brief.
    desk.morning().says("$1.3 billion");
    desk.daily(TODAY).says("$1.3 billion");
    desk.daily("2027-03-11").never_says("$1.3 billion");
}

#[test]
fn a_date_has_one_daily_brief_and_a_holiday_has_none() {
    let desk = Desk::quiet();
    let first = desk.daily(TODAY);
    desk.filing(101, "2027-03-09T17:10", "8.01 Other Events", CHARGE);
    assert_eq!(desk.daily(TODAY).markdown, first.markdown);
    assert_eq!(desk.call(&["show", TODAY]).stdout, first.markdown);

    let holiday = desk.call(&["run", "--daily", "--data", "data", "--as-of", "2027-03-26"]);
    assert!(holiday.status == 0 && holiday.stdout.contains("shut"), "{}", holiday.stdout);
}

#[test]
fn nothing_later_than_the_as_of_time_is_visible() {
    let desk = Desk::quiet();
    desk.prices("KVRA", &[(TODAY, -20.0)]).filing(101, "2027-03-10T05:31", "8.01 Other Events", CHARGE);
    desk.story("2027-03-10T05:31", "Meridell Wire", "Osmund agrees to buy Zeltrin for $4 billion", "");
    assert!(desk.morning().list("companies").iter().all(|company| company["status"] == "none"));
}

#[test]
fn a_universe_of_banks_needs_only_its_rules() {
    let desk = Desk::quiet();
    let universe = r#"
        name = "Regional banks"
        sector_words = ["bank", "banks", "lender*"]
        benchmarks = { market = "MKT", sector = "SECT" }
        company = [
          { ticker = "HRBR", name = "Harbourline", ciks = [201] },
          { ticker = "TLGT", name = "Tollgate Bancorp", aliases = ["Tollgate"], ciks = [202] },
        ]
        theme = [{ name = "Deposit costs", phrases = ["deposit cost*"], matters = "Dearer deposits could narrow margins." }]
    "#;
    desk.write("desk/rules/universe.toml", universe).prices("HRBR", &[(SESSION, -7.0)]).prices("TLGT", &[]);
    desk.story(
        "2027-03-09T07:00",
        "Meridell Wire",
        "Harbourline cuts its profit forecast",
        "Harbourline cut its profit forecast for the year.",
    );
    desk.story(
        "2027-03-09T08:00",
        "Corvane Journal",
        "Lender lowers outlook",
        "Shares of Harbourline fell after the bank lowered its forecast.",
    );
    desk.story(
        "2027-03-09T12:00",
        "Fabline Daily",
        "Savers get more",
        "Harbourline and Tollgate said that deposit costs rose in February.",
    );
    let brief = desk.morning();
    assert_eq!((brief.status, brief.list("companies").len()), (0, 2));
    assert_eq!(brief.moved("HRBR", "session"), Some((-7.0, "named")));
    brief.says("# Regional banks").says("Deposit costs (HRBR, TLGT)").never_says("NVDA");
}

#[test]
fn one_bad_item_is_a_gap_and_not_the_end_of_the_brief() {
    let desk = Desk::quiet();
    desk.append("data/news/stories.jsonl", "{not json").write("data/prices/OSMN.csv", "nothing of use");
    let brief = desk.morning();
    assert_eq!((brief.status, brief.status_of("KVRA"), brief.status_of("OSMN")), (0, "none", "unresolved"));
    brief.says("stories.jsonl").says("OSMN.csv");
}
