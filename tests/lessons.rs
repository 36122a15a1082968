//! Lessons change a brief once they are approved, and not before.

use std::io::Write;

use crate::{
    steering::busy,
    support::{Brief, Desk, SESSION, TODAY},
};

/// The brief with the lesson proposed, which must equal that without it, and then approved.
fn before_and_after(desk: &Desk, options: &[&str]) -> (Brief, Brief) {
    let without = desk.morning();
    assert_eq!(desk.call(&[&["lessons", "add", "A test lesson", "--id", "mine"], options].concat()).status, 0);
    assert_eq!(desk.morning().page(), without.page());
    desk.call(&["lessons", "approve", "mine", "--by", "The desk head"]);
    let with = desk.morning();
    assert!(with.section("Source appendix").contains("Lesson mine fired"), "{}", with.markdown);
    (without, with)
}

#[test]
fn a_filter_sets_stories_aside() {
    let (without, with) = before_and_after(&busy(), &["--filter", "supply agreement"]);
    assert_ne!(without.status_of("OSMN"), "none");
    assert_eq!(with.status_of("OSMN"), "none");
}

#[test]
fn a_forbidden_cause_is_not_given() {
    let (without, with) = before_and_after(&busy(), &["--forbid-cause", "revenue forecast"]);
    assert_eq!(
        [without.moved("KVRA", "session").unwrap().1, with.moved("KVRA", "session").unwrap().1],
        ["partial", "none"]
    );
}

#[test]
fn forced_wording_is_added_to_a_companys_update() {
    let (_, with) = before_and_after(&busy(), &["--say", "Its fiscal year ends in January.", "--for", "OSMN"]);
    assert!(with.section("Company watch").contains("Its fiscal year ends in January."));
}

#[test]
fn a_forced_check_reports_what_it_found_or_that_it_found_nothing() {
    let options = ["--check", "capex", "--about", "hyperscaler", "--for", "KVRA"];
    before_and_after(&busy(), &options).1.says("no story in the window has word from Halvex on capex");

    let desk = busy();
    desk.story("2027-03-09T10:00", "Rackwatch", "A cloud budget", "Halvex plans to hold its capex flat next year.");
    before_and_after(&desk, &options).1.says("Halvex plans to hold its capex flat next year.");
}

#[test]
fn the_capex_lesson_waits_for_approval() {
    let desk = Desk::quiet();
    std::fs::remove_file(desk.path("desk/rules/universe.toml")).unwrap();
    desk.prices("NVDA", &[(SESSION, -6.0)]).prices("DELL", &[(SESSION, -7.0)]);
    desk.story("2027-03-09T10:00", "Rackwatch", "A cloud budget", "Microsoft plans to hold its capex flat next year.");
    assert!(!desk.morning().section("Company watch").contains("capex"));
    desk.call(&["lessons", "approve", "hyperscaler-capex"]);
    assert!(
        desk.morning()
            .section("Source appendix")
            .contains("Lesson hyperscaler-capex fired: checked after NVDA and DELL moved.")
    );
}

#[test]
fn a_premarket_move_is_put_down_to_a_public_broker_note_only_once_that_lesson_is_retired() {
    let desk = Desk::quiet();
    desk.trades("KVRA", &[("2027-03-10T05:25", 93.0, 50_000)]);
    desk.story(
        "2027-03-10T04:00",
        "Meridell Wire",
        "Kavira falls after downgrade",
        "Kavira shares fell after Ostrander downgraded the stock to sell.",
    );
    assert_eq!(desk.morning().moved("KVRA", "overnight").unwrap().1, "none");
    desk.call(&["lessons", "retire", "unlicensed-broker-notes"]);
    assert_eq!(desk.morning().moved("KVRA", "overnight").unwrap().1, "partial");
}

#[test]
fn the_channel_of_a_signal_is_named() {
    let desk = busy();
    desk.write("desk/lessons/lessons.toml", "[[lesson]]\nid = \"a\"\ntext = \"A\"\nstatus = \"approved\"\nwording = { tickers = [\"OSMN\", \"VEXQ\"], name_channel = true }");
    desk.filing(
        103,
        "2027-03-09T17:00",
        "4.01 Changes in Registrant's Certifying Accountant",
        "On March 8, 2027, the Company's auditor resigned with immediate effect.",
    );
    desk.morning().says("That is from the press").says("That is from a US filing.");
}

#[test]
fn testing_a_lesson_or_edited_rules_shows_what_would_be_hidden() {
    let desk = busy();
    desk.daily(TODAY);
    desk.call(&["lessons", "add", "No deals", "--id", "deals", "--filter", "supply agreement"]);
    let trial = desk.call(&["lessons", "test", "deals", "--json"]).json();
    assert!(
        trial[0]["hidden"].to_string().contains("Osmund sign") && trial[0]["changed"].to_string().contains("OSMN"),
        "{trial}"
    );

    assert!(desk.call(&["lessons", "test", "--rules"]).stdout.contains("change 0 of 1"));
    desk.write("desk/rules/standard.toml", "[moves]\nalways_percent = 8\nsigma = 50");
    assert!(
        desk.call(&["lessons", "test", "--rules"]).stdout.contains("VEXQ's move: no identified cause -> not flagged")
    );
}

#[test]
fn runs_propose_without_touching_the_desks_files_and_a_rejection_stands() {
    let desk = Desk::quiet();
    desk.prices("KVRA", &[(SESSION, -8.0), (TODAY, 8.0), ("2027-03-11", -8.0), ("2027-03-12", 8.0)]);
    let deals = [
        ("09", "Osmund signs $4 billion supply agreement with Zeltrin"),
        ("10", "Vexquor signs $900 million licensing deal with Zeltrin"),
        ("11", "Osmund agrees to acquire Zeltrin for $12 billion"),
    ];
    for (day, title) in deals {
        desk.story(&format!("2027-03-{day}T17:00"), "Meridell Wire", title, "");
    }
    desk.call(&["init"]);
    let files = || orchestrator::Desk::open(&desk.path("desk")).unwrap().files().unwrap();
    let before = files();
    let last = [TODAY, "2027-03-11", "2027-03-12"].map(|day| desk.daily(day));
    assert_eq!(files(), before);
    assert!(last[2].section("Source appendix").contains("unexplained-kvra"));
    let status = |id: &str| desk.call(&["lessons", "show", id, "--json"]).json()["status"].clone();
    assert_eq!(
        [status("unexplained-kvra"), status("watch-zeltrin")],
        ["proposed"; 2],
        "{}",
        last.each_ref().map(Brief::page).concat()
    );

    let mut review = desk
        .program(&["lessons", "review"])
        .stdin(std::process::Stdio::piped())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    review.stdin.take().unwrap().write_all(b"\nr\na\n").unwrap();
    assert!(review.wait().unwrap().success());
    assert!(!desk.daily("2027-03-15").section("Source appendix").contains("unexplained-kvra"));
    assert_eq!(
        [status("hyperscaler-capex"), status("unexplained-kvra"), status("watch-zeltrin")],
        ["proposed", "rejected", "approved"]
    );
    let file = desk.read("desk/lessons/lessons.toml");
    assert!(
        file.starts_with("# Corrections") && file.contains("decided_by = \"the analyst\"\ndecided_on = "),
        "{file}"
    );
}
