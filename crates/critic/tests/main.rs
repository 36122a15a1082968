//! The sentence checker and the gate. Every company, outlet and figure here is invented.

#![allow(clippy::unwrap_used)]

mod checker;
mod gate;
mod properties;

use domain::{files::DeskFiles, rules::Rules};

const UNIVERSE: &str = r#"
name = "Test sector"
company = [{ ticker = "KVRA", name = "Kavira" }, { ticker = "OSMN", name = "Osmund" }]
link = [{ from = "OSMN", relation = "supplier", to = ["KVRA"] }]
theme = [{ name = "Input prices", phrases = ["input pric*"], matters = "Input prices could move margins." }]
"#;

fn rules() -> Rules {
    let mut files = DeskFiles::default();
    files.insert("rules/universe.toml", UNIVERSE);
    Rules::load(&files).unwrap()
}
