//! Numbers sources and calculations in the order in which the page first relies on them.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use critic::{Admitted, VerifiedClaim};
use domain::{
    claim::{Claim, ClaimId, Receipt},
    evidence::{Clearance, Evidence, EvidenceId, EvidenceKind, EvidenceSet},
    formula::{Figure, Formula},
    gap::GapId,
    prices::Prices,
    run::{CompanyReport, Run},
};

use super::Phrase;

/// Characters between the brackets. A longer group is harder to read past than the sentence that it marks.
const LONGEST_GROUP: usize = 16;

pub(super) struct Citations<'a> {
    admitted: &'a Admitted,
    clearance: Clearance,
    /// Each source's evidence: one document, or every series of one price feed.
    sources: Vec<Vec<&'a Evidence>>,
    numbers: BTreeMap<&'a EvidenceId, usize>,
    feeds: BTreeMap<&'a str, usize>,
    calculations: Vec<&'a Claim>,
    markers: BTreeMap<&'a ClaimId, Vec<Marker>>,
    shown: BTreeMap<&'a ClaimId, &'a Claim>,
    withheld: BTreeSet<&'a ClaimId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Marker {
    Source(usize),
    Calculation(usize),
    Gap(GapId),
}

impl<'a> Citations<'a> {
    pub fn new(admitted: &'a Admitted, clearance: Clearance) -> Self {
        Self {
            admitted,
            clearance,
            sources: Vec::new(),
            numbers: BTreeMap::new(),
            feeds: BTreeMap::new(),
            calculations: Vec::new(),
            markers: BTreeMap::new(),
            shown: BTreeMap::new(),
            withheld: BTreeSet::new(),
        }
    }

    /// The claim with its markers, or `None` if it is withheld.
    pub fn phrase(&mut self, id: &ClaimId) -> Option<Phrase> {
        let verified = self.admitted.claim(id)?;
        let claim = verified.claim();
        if !self.clears(verified.clearance()) {
            self.withheld.insert(&claim.id);
            return None;
        }
        self.shown.insert(&claim.id, claim);
        let markers = short_group(&self.cite(claim));
        Some(Phrase { text: claim.text.clone(), claim: Some(id.clone()), markers, tail: String::new() })
    }

    /// The claim's own markers, then those of what it cites.
    fn cite(&mut self, claim: &'a Claim) -> Vec<Marker> {
        if let Some(markers) = self.markers.get(&claim.id) {
            return markers.clone();
        }
        let mut markers: Vec<Marker> = gaps(claim).iter().copied().map(Marker::Gap).collect();
        let is_worked = derived(claim).next().is_some();
        if is_worked {
            self.calculations.push(claim);
            markers.push(Marker::Calculation(self.calculations.len()));
        }
        let stored = self.evidence();
        for evidence in claim.receipt.evidence().into_iter().filter_map(|id| stored.get(id)) {
            let number = self.number(evidence);
            // A calculation names its price feed in the appendix, which keeps the same number off every line.
            if !is_worked || evidence.from.kind != EvidenceKind::Prices {
                markers.push(Marker::Source(number));
            }
        }
        for cited in self.cited_by(claim) {
            markers.extend(self.cite(cited));
        }
        let mut seen = BTreeSet::new();
        markers.retain(|marker| seen.insert(*marker));
        self.markers.insert(&claim.id, markers.clone());
        markers
    }

    fn number(&mut self, evidence: &'a Evidence) -> usize {
        *self.numbers.entry(&evidence.id).or_insert_with(|| {
            let next = self.sources.len() + 1;
            let is_feed = evidence.from.kind == EvidenceKind::Prices;
            let number = if is_feed { *self.feeds.entry(&evidence.from.publisher).or_insert(next) } else { next };
            self.sources.resize_with(self.sources.len().max(number), Vec::new);
            self.sources[number - 1].push(evidence);
            number
        })
    }

    pub fn run(&self) -> &'a Run {
        self.admitted.run()
    }

    pub fn evidence(&self) -> &'a EvidenceSet {
        self.admitted.evidence()
    }

    pub fn clears(&self, clearance: Clearance) -> bool {
        clearance <= self.clearance
    }

    pub fn visible_prices(&self, company: &CompanyReport) -> Option<&'a Prices> {
        self.evidence().get(company.prices.as_ref()?).filter(|prices| self.clears(prices.from.clearance))?.prices()
    }

    pub fn cited_by(&self, claim: &Claim) -> Vec<&'a Claim> {
        claim.receipt.cites().iter().filter_map(|id| self.admitted.claim(id)).map(VerifiedClaim::claim).collect()
    }

    pub fn number_of(&self, evidence: &EvidenceId) -> Option<usize> {
        self.numbers.get(evidence).copied()
    }

    pub fn sources(&self) -> &[Vec<&'a Evidence>] {
        &self.sources
    }

    pub fn calculations(&self) -> &[&'a Claim] {
        &self.calculations
    }

    pub fn shown(&self) -> impl Iterator<Item = &'a Claim> {
        self.shown.values().copied()
    }

    pub fn withheld(&self) -> usize {
        self.withheld.len()
    }
}

/// The figures of a claim that were worked out, rather than copied from a passage.
pub(super) fn derived(claim: &Claim) -> impl Iterator<Item = &Figure> {
    let figures = if let Receipt::Calculation { figures, .. } = &claim.receipt { &figures[..] } else { &[] };
    figures.iter().filter(|figure| !matches!(figure.formula, Formula::Stated { .. }))
}

pub(super) fn gaps(claim: &Claim) -> &[GapId] {
    if let Receipt::Uncertainty { gaps, .. } = &claim.receipt { gaps } else { &[] }
}

/// "2,c1,g3".
pub(super) fn group(markers: impl IntoIterator<Item = Marker>) -> String {
    markers.into_iter().collect::<BTreeSet<_>>().iter().map(Marker::to_string).collect::<Vec<_>>().join(",")
}

/// As many of the first markers as fit. The appendix and the receipt hold the rest too.
fn short_group(markers: &[Marker]) -> String {
    let groups = (1..=markers.len()).map(|count| group(markers[..count].iter().copied()));
    groups.take_while(|group| group.len() <= LONGEST_GROUP).last().unwrap_or_default()
}

impl fmt::Display for Marker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Source(number) => write!(f, "{number}"),
            Self::Calculation(number) => write!(f, "c{number}"),
            Self::Gap(id) => id.fmt(f),
        }
    }
}
