//! `check` and `verify`.

use serde_json::{Value, json};

use crate::support::{Desk, Ran};

fn lines(ran: &Ran) -> Vec<Value> {
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn check_gives_a_verdict_a_line_and_fails_on_any_unsupported_one() {
    let desk = Desk::quiet();
    let row = |id: &str, claim: &str| json!({ "id": id, "claim": claim, "evidence": "Kavira's sales rose 14%." });
    desk.write("rows.jsonl", format!("\u{feff}{}\r\n\r\n", row("a", "KVRA revenue grew 14%.")));
    assert_eq!(desk.call(&["check", "rows.jsonl"]).status, 0);

    desk.append("rows.jsonl", &row("b", "KVRA revenue fell 14%.").to_string());
    let ran = desk.call(&["check", "rows.jsonl", "--json"]);
    let verdicts = lines(&ran);
    assert_eq!((ran.status, &verdicts[0]["supported"], &verdicts[1]["id"]), (3, &json!(true), &json!("b")));
    assert!(verdicts[1]["reason"].as_str().unwrap().contains("fell"));
}

#[test]
fn check_names_the_line_that_it_cannot_read() {
    let desk = Desk::quiet();
    desk.write("note.md", "\nSales rose.").write("empty.jsonl", "");
    let ran = desk.call(&["check", "note.md"]);
    assert!(ran.status == 2 && ran.stderr.contains("note.md, line 2") && ran.stderr.contains("--against"));
    assert_eq!(desk.call(&["check", "empty.jsonl"]).status, 2);
}

#[test]
fn check_finds_each_sentence_of_a_draft_in_its_sources() {
    let desk = Desk::quiet();
    desk.filing(101, "2027-03-09T16:05", "8.01 Other Events", "Kavira expects a charge of up to $1.3 billion.");
    desk.write("OSMN_call.html", "<p>Good morning.</p><p>Our revenue was $9,420 million.</p>").write(
        "note.md",
        "# Notes\n\n- OSMN revenue was **$9.4B**.\n- KVRA expects a charge of up to $1.3B.\n- KVRA revenue was $9.4B.\n",
    );
    let filing = std::fs::read_dir(desk.path("data/filings")).unwrap().next().unwrap().unwrap().path();
    let ran = desk.call(&["check", "note.md", "--json", "--against", "OSMN_call.html", filing.to_str().unwrap()]);
    let verdicts = lines(&ran);
    assert_eq!(verdicts.iter().map(|verdict| verdict["supported"] == true).collect::<Vec<_>>(), [true, true, false]);
    assert!(verdicts[0]["source"] == "OSMN_call.html" && verdicts[0]["passage"].as_str().unwrap().contains("9,420"));
}

/// A desk with one brief, and the start of its files' paths.
fn published() -> (Desk, String) {
    let desk = Desk::quiet();
    desk.prices("KVRA", &[("2027-03-09", -8.0)]).story(
        "2027-03-09T10:00",
        "Meridell Wire",
        "Kavira loses Halvex order",
        "Kavira shares fell after Halvex cancelled a $900 million order.",
    );
    let brief = desk.morning();
    brief.says("-8.0%").says("Meridell Wire");
    let stem = format!("desk/briefs/{}", brief.json["run"].as_str().unwrap());
    (desk, stem)
}

#[track_caller]
fn assert_names(desk: &Desk, words: &[&str]) {
    let ran = desk.call(&["verify"]);
    assert_eq!(ran.status, 1, "{}", ran.stdout);
    assert!(words.iter().all(|word| ran.stdout.contains(word)), "{words:?} are not all in {}", ran.stdout);
}

#[test]
fn an_untouched_brief_verifies_without_its_data_and_after_the_rules_change() {
    let (desk, _) = published();
    let moved = Desk::empty();
    desk.write("desk/rules/universe.toml", "name = \"Other\"\ncompany = [{ ticker = \"X\", name = \"X\" }]");
    std::fs::rename(desk.path("desk"), moved.path("desk")).unwrap();
    let ran = moved.call(&["verify", "--json"]);
    assert_eq!((ran.status, &ran.json()["changes"]), (0, &json!([])));
    assert!(ran.json()["sentences"].as_u64().unwrap() > 3);
}

#[test]
fn verify_names_a_change_to_any_file() {
    let (desk, stem) = published();
    for ending in ["md", "html", "json"] {
        let path = format!("{stem}.{ending}");
        let original = desk.read(&path);
        for (from, to) in [("8.0%", "3.0%"), ("https://example.com/Meridell", "https://example.org/Meridell")] {
            desk.write(&path, original.replacen(from, to, 1));
            assert_names(&desk, &[&format!(".{ending}: line"), from, to]);
        }
        desk.write(&path, original);
    }
    std::fs::remove_file(desk.path(&format!("{stem}.md"))).unwrap();
    desk.write(&format!("{stem}.pdf"), "%PDF");
    assert_names(&desk, &[".md: cannot be read", ".pdf: is not"]);
}

#[test]
fn verify_names_a_sentence_or_source_that_was_changed_in_the_database() {
    for (change, words) in [
        ("UPDATE claims SET json = replace(json, '8.0%', '3.0%')", ["3.0%", "changed after it was written"]),
        (
            "UPDATE evidence SET provenance = replace(provenance, 'Meridell Wire', 'Rackwatch')",
            ["Halvex", "example.com/Meridell"],
        ),
    ] {
        let (desk, _) = published();
        rusqlite::Connection::open(desk.path("desk/dawnbrief.sqlite")).unwrap().execute(change, []).unwrap();
        assert_names(&desk, &words);
    }
}
