//! What a daily brief hands to the next.

use domain::{
    brief::Subject,
    gap::GapKind,
    rules::Rules,
    state::{Carried, Day},
};

use crate::{scan::Scan, workbook::Workbook};

pub fn forward(before: &Carried, book: &Workbook, scan: &Scan, rules: &Rules) -> Carried {
    let (run, earlier) = (&book.run, before.seen());
    let open_gaps: Vec<_> = run.gaps.iter().filter(|gap| gap.is_open()).cloned().collect();
    let theme = |subject: &Subject| if let Subject::Theme { name, .. } = subject { Some(name.clone()) } else { None };
    let conflicts = open_gaps.iter().filter(|gap| gap.kind == GapKind::SourceConflict);
    let today = Day {
        date: book.today(),
        run: run.id.clone(),
        themes: run.items.iter().filter_map(|item| theme(&item.subject)).collect(),
        moves: run.moves.clone(),
        conflicts: conflicts.map(|gap| gap.key.clone()).collect(),
        failures: run.cycles.concat(),
        seen: scan.seen.clone().into_iter().filter(|(fingerprint, _)| !earlier.contains_key(fingerprint)).collect(),
    };
    let forgotten = (before.days.len() + 1).saturating_sub(rules.standard.gaps.memory_days);
    let days = before.days.iter().cloned().chain([today]).skip(forgotten).collect();
    Carried { open_gaps, last_gap: book.last_gap(), marks: scan.marks.clone(), days }
}
