//! What was expected: consensus and the firm's own estimates.

use domain::{
    evidence::{EvidenceKind, Trust},
    source::Need,
};
use readers::estimates::Estimates;

use super::{Asked, Scanner, checks};
use crate::workbook::Workbook;

pub(super) fn read(scanner: &Scanner, asked: &[Asked], book: &mut Workbook) -> Estimates {
    let mut estimates = Estimates::default();
    for (source, file) in asked.iter().flat_map(Asked::files) {
        let sheet = scanner.provenance(file, source, (EvidenceKind::Estimates, Trust::High));
        let read = estimates.add(sheet, &file.content.bytes, &scanner.context.handbook.rules.universe);
        checks::skipped(&read.unwrap_or_else(|problem| vec![problem]), Need::Estimates, None, book);
    }
    estimates
}
