//! Links between companies that their own reports state, for the Theme Mapper.

use domain::Ticker;
use readers::news::Quote;

use super::{Assignment, earlier};
use crate::scan::Disclosure;

/// Each annual report is a tool call and a large download.
const MOST_REPORTS: usize = 2;

/// The covered companies that a report ties to one of `named` or `watched`, each with the sentence that does so.
/// It reads the annual reports of the first of `named`, and any report filed this morning.
pub async fn ties(job: &mut Assignment<'_>, named: &[Ticker], watched: &[String]) -> Vec<(Ticker, Quote)> {
    let mut annual: Vec<Disclosure> = Vec::new();
    for ticker in named.iter().take(MOST_REPORTS) {
        let is_foreign = job.rules.universe.company(ticker).is_some_and(|company| company.home.is_some());
        annual.extend(earlier(job, ticker, (if is_foreign { "20-F" } else { "10-K" }, None), job.book.run.as_of).await);
    }
    let fresh = job.scan.disclosures.iter().filter(|disclosure| disclosure.filing.is_periodic());
    let reports: Vec<&Disclosure> = fresh.chain(&annual).collect();
    if reports.is_empty() {
        return Vec::new();
    }

    let mut ties = Vec::<(Ticker, Quote)>::new();
    for (report, span) in reports.iter().flat_map(|report| report.filing.ties().map(move |span| (report, span))) {
        let sentence = &report.filing.text[span.clone()];
        let mut tied = job.scan.reader.companies_in(sentence);
        if !named.contains(&report.ticker) {
            let is_tied = tied.iter().any(|ticker| named.contains(ticker))
                || watched.iter().any(|name| sentence.contains(name.as_str()));
            tied = is_tied.then(|| report.ticker.clone()).into_iter().collect();
        }
        tied.retain(|ticker| !named.contains(ticker) && ties.iter().all(|(known, _)| known != ticker));
        ties.extend(tied.into_iter().map(|ticker| (ticker, report.quote(&span))));
    }
    ties
}
