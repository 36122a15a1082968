//! What did each company report, and do any sources give another figure?

use std::collections::BTreeMap;

use domain::{Ticker, evidence::Trust, rules::universe::Universe};
use readers::{
    news::{Conflict, Report},
    thesis::{self, Reported},
};

use super::Scan;

impl Scan {
    /// The results and guidance in its filings of this window.
    pub fn reported(&self, ticker: &Ticker) -> Vec<Reported> {
        let own = self.disclosures.iter().filter(|filed| filed.ticker == *ticker);
        own.filter_map(|filed| Some(Reported::on(filed.filing.card.as_ref()?, &filed.evidence))).flatten().collect()
    }

    /// Whether a release gave guidance. It is then a better source of that than the call.
    pub fn has_filed_guidance(&self, ticker: &Ticker) -> bool {
        self.reported(ticker).iter().any(|figure| figure.is_guidance)
    }

    /// Contradictions about events, and then about figures.
    pub(super) fn find_conflicts(&self, universe: &Universe) -> Vec<Conflict> {
        let mut stories: BTreeMap<&Ticker, Vec<&Report>> = BTreeMap::new();
        for report in self.news.fresh().filter(|report| report.trust >= Trust::Medium) {
            if let [ticker] = &report.companies[..] {
                stories.entry(ticker).or_default().push(report);
            }
        }
        let on_figures = stories.into_iter().filter_map(|(ticker, reports)| {
            Some(thesis::conflicts(universe.company(ticker)?, &reports, &self.reported(ticker)))
        });
        self.news.conflicts().into_iter().chain(on_figures.flatten()).collect()
    }
}
