use chrono::NaiveDate;
use dawnbrief_ledgers::Ledgers;
use domain::{
    evidence::{Evidence, EvidenceKind, EvidenceSet, Provenance},
    gap::{Gap, GapId, GapKind, Severity},
    journal::{Entry, Journal},
    run::{Run, RunKind},
    source::Content,
    state::Carried,
};
use tempfile::TempDir;

fn day(day: u32) -> NaiveDate {
    NaiveDate::from_ymd_opt(2027, 3, day).unwrap()
}

fn open() -> (TempDir, Ledgers) {
    let folder = TempDir::new().unwrap();
    let ledgers = Ledgers::open(&folder.path().join("desk.sqlite")).unwrap();
    (folder, ledgers)
}

fn story() -> EvidenceSet {
    let from = Provenance {
        kind: EvidenceKind::News,
        issuer: None,
        title: "Orders slip".into(),
        publisher: "Fabline Daily".into(),
        url: "https://example.com/1".into(),
        published_at: None,
        first_seen: "2027-03-10T10:30:00Z".parse().unwrap(),
        trust: Default::default(),
        clearance: Default::default(),
    };
    let mut set = EvidenceSet::default();
    set.add(Evidence::new(from, "Orders slip\nA buyer moved its orders.".into()));
    set
}

#[test]
fn a_saved_run_comes_back_whole() {
    let (_folder, ledgers) = open();
    let mut run = Run::new("r", RunKind::Daily, "Banks", "2027-03-10T10:30:00Z".parse().unwrap());
    run.gaps.push(Gap::new("key", (GapKind::MissingData, Severity::Low), &[], "No close.", "A close"));
    assert!(ledgers.begin("r", run.kind, day(10), &"setup").unwrap());
    assert!(!ledgers.begin("r", run.kind, day(10), &"other").unwrap());
    ledgers.save(&run, &story()).unwrap();
    ledgers.save(&run, &story()).unwrap();

    assert_eq!(ledgers.run("r").unwrap(), Some(run));
    assert_eq!(ledgers.setup::<String>("r").unwrap().unwrap(), "setup");
    let ids = |set: EvidenceSet| set.iter().map(|evidence| evidence.id.clone()).collect::<Vec<_>>();
    assert_eq!(ids(ledgers.evidence("r").unwrap()), ids(story()));
}

#[test]
fn the_journal_returns_the_bytes_that_it_was_given() {
    let (_folder, ledgers) = open();
    ledgers.begin("r", RunKind::Manual, day(10), &()).unwrap();
    let entry = Entry { json: "{}".into(), contents: vec![Content::new(vec![0, 159, 146])] };
    ledgers.journal("r").record("scan/filings", &entry).unwrap();

    assert_eq!(ledgers.journal("r").recall("scan/filings").unwrap(), Some(entry));
    assert_eq!(ledgers.journal("other").recall("scan/filings").unwrap(), None);
}

#[test]
fn state_is_carried_only_from_earlier_days() {
    let (_folder, ledgers) = open();
    for date in [8, 9, 10] {
        ledgers.begin(&date.to_string(), RunKind::Daily, day(date), &()).unwrap();
        ledgers.finish(&date.to_string(), Some(&Carried { last_gap: GapId(date), ..Carried::default() })).unwrap();
    }
    assert_eq!(ledgers.carried_into(day(10)).unwrap().last_gap, GapId(9));
    assert_eq!(ledgers.carried_into(day(8)).unwrap(), Carried::default());
}

#[test]
fn a_database_from_a_newer_version_is_refused_untouched() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("desk.sqlite");
    rusqlite::Connection::open(&path).unwrap().pragma_update(None, "user_version", 999).unwrap();
    let before = std::fs::read(&path).unwrap();

    let error = Ledgers::open(&path).unwrap_err().to_string();
    assert!(error.contains("newer dawnbrief") && error.contains("Upgrade"), "{error}");
    assert_eq!(std::fs::read(&path).unwrap(), before);
}

#[test]
fn a_damaged_database_is_named_and_kept() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("desk.sqlite");
    std::fs::write(&path, "not a database ".repeat(100)).unwrap();

    let error = Ledgers::open(&path).unwrap_err().to_string();
    assert!(error.contains("desk.sqlite") && error.contains("backup"), "{error}");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "not a database ".repeat(100));
}
