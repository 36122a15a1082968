use dawnbrief_ledgers::{IndexedNote, Ledgers};

fn note(stamp: &str, text: &str) -> IndexedNote {
    IndexedNote { stamp: stamp.into(), name: "memo.md".into(), url: format!("file:{stamp}"), text: text.into() }
}

fn found(ledgers: &Ledgers, query: &str) -> Vec<String> {
    let notes = ledgers.notes().unwrap();
    let matches = ledgers.search_notes(query, 5).unwrap().into_iter();
    matches.map(|found| notes.iter().find(|note| note.stamp == found.stamp).unwrap().text[found.span].into()).collect()
}

#[test]
fn search_gives_the_best_paragraph_first_and_takes_any_text_as_words() {
    let folder = tempfile::tempdir().unwrap();
    let ledgers = Ledgers::open(&folder.path().join("desk.sqlite")).unwrap();
    ledgers.index_notes(&[note("a", "Café margins hold.\nThe 8-K puts margins at risk.\nRent is due.")]).unwrap();
    assert_eq!(found(&ledgers, "8-K margin"), ["The 8-K puts margins at risk.", "Café margins hold."]);
    assert_eq!(found(&ledgers, "NOT (\"rent* AND"), ["Rent is due."]);
    assert_eq!(found(&ledgers, " ? "), [""; 0]);
}

#[test]
fn a_changed_or_deleted_note_leaves_the_index_and_an_unchanged_one_is_there_once() {
    let folder = tempfile::tempdir().unwrap();
    let ledgers = Ledgers::open(&folder.path().join("desk.sqlite")).unwrap();
    ledgers.index_notes(&[note("kept", "Kept view."), note("old", "Old view."), note("gone", "Gone view.")]).unwrap();
    ledgers.index_notes(&[note("kept", "Kept view."), note("new", "New view.")]).unwrap();
    assert_eq!(found(&ledgers, "view"), ["Kept view.", "New view."]);
}
