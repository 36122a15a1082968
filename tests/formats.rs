//! The files that a run writes.

use std::fs;

use crate::support::Desk;

#[test]
fn a_run_writes_every_format() {
    let desk = Desk::quiet();
    let files = &desk.morning().json["files"];
    for (format, start) in [("markdown", "# Test sector"), ("html", "<!doctype html>"), ("pdf", "%PDF"), ("json", "{")]
    {
        assert!(fs::read(files[format].as_str().unwrap()).unwrap().starts_with(start.as_bytes()), "{format}");
    }
}

#[test]
fn a_page_of_few_words_that_cannot_fit_the_sheet_does_not_pass() {
    let desk = Desk::quiet();
    let universe = desk.read("desk/rules/universe.toml").replace("Test sector", &"Long".repeat(800));
    let brief = desk.write("desk/rules/universe.toml", universe).morning();
    assert_eq!(brief.status, 3);
    assert!(fs::read_to_string(brief.json["files"]["html"].as_str().unwrap()).unwrap().contains("format on the page"));
}

#[test]
fn a_broken_template_stops_the_run_with_its_file_and_line() {
    let desk = Desk::quiet();
    let ran = desk.write("desk/rules/templates/brief.md.hbs", "#\n{{titel}}").call(&["run", "--data", "data"]);
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("rules/templates/brief.md.hbs line 2"), "{}", ran.stderr);
}
