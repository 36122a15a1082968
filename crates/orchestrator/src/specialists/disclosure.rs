//! The Disclosure Reader: what is in a new filing.

use std::slice::from_ref;

use domain::lead::Signal;

use super::{Assignment, Finding, quoted};
use crate::workbook::Place;

pub async fn read(job: &mut Assignment<'_>) -> Option<Finding> {
    let Signal::Filing(id) = &job.lead.signal else { return None };
    let disclosure = job.scan.disclosures.iter().find(|disclosure| disclosure.evidence.id == *id)?;
    let ticker = &disclosure.ticker;
    let mut finding = Finding::new(format!("Read the {}", disclosure.evidence.from.title));
    for claim in disclosure.quotes().filter_map(|quote| quoted(from_ref(ticker), &quote)) {
        finding.say(Place::Company(ticker.clone()), claim, disclosure.materiality);
    }
    Some(finding)
}
