//! The writer sees the draft's claims and nothing else, and returns sentences with the ids that they rest on.

use std::{collections::BTreeSet, fmt::Display};

use domain::{
    Ticker,
    brief::{self, Item, Section, Subject},
    claim::{Claim, ClaimId, Receipt},
    evidence::Clearance,
    model::Role,
    text::one_line,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    dossier::{Dossier, Record},
    wording::Slot,
};
use crate::{
    morning::Look,
    workbook::{Place, Workbook},
};

/// One for what the gate refused, and one for what the critic did.
const MOST_REWRITES: usize = 2;
const MOST_SENTENCES: usize = 60;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Copy {
    sentences: Vec<Written>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Written {
    kind: Kind,
    cites: Vec<String>,
    text: String,
}

#[derive(Clone, Copy, Deserialize, serde::Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Rewording,
    Why,
    Summary,
    SummaryWhy,
    Question,
}

impl Look<'_> {
    /// Drafts the page and, where a critic is there to check it, has the writer reword it.
    pub async fn write(&mut self) {
        self.compose();
        let has_quotes = self
            .book
            .points
            .iter()
            .filter_map(|point| self.book.claim(&point.claim))
            .any(|claim| !claim.receipt.passages().is_empty());
        if has_quotes && self.plays(Role::Writer) && self.plays(Role::Critic) {
            (self.context.progress)("Writing");
            let refused = self.ask_writer(&[]).await;
            self.rewrite(refused).await;
        }
        self.draft();
    }

    /// Has the writer redo just the sentences that failed. Each note gives one, and why.
    pub async fn rewrite(&mut self, notes: Vec<String>) {
        if !notes.is_empty() && self.agents.rewrites < MOST_REWRITES && self.plays(Role::Writer) {
            self.agents.rewrites += 1;
            self.compose();
            self.ask_writer(&notes).await;
        }
    }

    /// Returns a note on each sentence that the gate refused.
    async fn ask_writer(&mut self, notes: &[String]) -> Vec<String> {
        let mut caller = self.caller(Role::Writer, 1);
        // A sentence is cleared by what it cites, so the writer is not shown what it could let slip uncited.
        let mut dossier = Dossier::new(caller.dossier().clearance().min(Clearance::Licensed));
        if !notes.is_empty() {
            dossier.note("## Redo only these, or leave them out");
            notes.iter().for_each(|note| dossier.note(note));
        }
        self.describe_for_writer(&mut dossier);
        let copy: Option<Copy> = caller.ask(&mut dossier).await;
        self.settle(caller);
        let enter = |written: &Written| {
            let (slot, claim) = written.claim(&self.book, &dossier);
            let note = format!("{} \"{}\"", super::dossier::word(&written.kind), claim.text);
            self.book.enter_written(slot, claim).err().map(|reason| format!("{note} failed: {reason}"))
        };
        copy.iter().flat_map(|copy| &copy.sentences).take(MOST_SENTENCES).filter_map(enter).collect()
    }

    fn describe_for_writer(&self, dossier: &mut Dossier) {
        let (book, universe) = (&self.book, &self.context.handbook.rules.universe);
        // Code's own claims, since a sentence cannot rest on another of the writer's.
        describe_page(book, dossier, |id| if book.is_written(id) { originals(book, id) } else { vec![id.clone()] });
        dossier.note("## Open gaps");
        book.run.gaps.iter().filter(|gap| gap.is_open()).for_each(|gap| dossier.gap(gap));
        dossier.note("## The analyst's rules");
        let claims = book.points.iter().filter_map(|point| book.claim(&point.claim));
        let in_the_news: BTreeSet<&str> = claims.flat_map(|claim| &claim.tickers).map(Ticker::as_str).collect();
        let is_relevant = |from: &str, to: &[Ticker]| {
            in_the_news.contains(from) || to.iter().any(|to| in_the_news.contains(to.as_str()))
        };
        for link in universe.links.iter().filter(|link| is_relevant(&link.from, &link.to)) {
            let says = |to: &dyn Display| format!("{} is a {} of {to}", link.from, link.relation.label());
            dossier.rules(&says(&Ticker::list(&link.to)), link.to.iter().map(|to| says(to)).collect());
        }
        for theme in universe
            .themes
            .iter()
            .filter(|theme| book.points.iter().any(|point| point.place == Place::Theme(theme.name.clone())))
        {
            dossier
                .rules(&format!("{}: {}", theme.name, theme.matters), vec![theme.name.clone(), theme.matters.clone()]);
        }
    }
}

fn originals(book: &Workbook, id: &ClaimId) -> Vec<ClaimId> {
    match book.claim(id).map(|claim| &claim.receipt) {
        Some(Receipt::Paraphrase { of }) => of.clone(),
        _ => Vec::new(),
    }
}

/// Page one under its headings. `shown` gives the claims that stand for each sentence.
pub(super) fn describe_page(book: &Workbook, dossier: &mut Dossier, shown: impl Fn(&ClaimId) -> Vec<ClaimId>) {
    for section in Section::ORDER {
        dossier.note(format!("## {}", section.heading()));
        for item in book.run.section(section) {
            if let Some(opening) = opening(book, item, dossier).filter(|_| !item.sentences.is_empty()) {
                dossier.note(opening);
            }
            for sentence in &item.sentences {
                let label = match sentence.role {
                    brief::Role::Fact => String::new(),
                    brief::Role::Cause(cause) => format!("({})", cause.label()),
                    brief::Role::WhyItMatters => "(why it matters)".to_owned(),
                };
                shown(&sentence.claim).iter().for_each(|id| _ = dossier.claim(book, id, &label));
            }
        }
    }
}

fn opening(book: &Workbook, item: &Item, dossier: &Dossier) -> Option<String> {
    let priced = item.companies().iter().map(|company| {
        let price = company.price.as_ref().and_then(|id| dossier.cleared(book, id));
        price.map_or(company.ticker.to_string(), |claim| claim.text.clone())
    });
    let companies = priced.collect::<Vec<_>>().join(", ");
    match &item.subject {
        Subject::Plain => None,
        Subject::Theme { name, tickers, .. } => Some(format!("### {name} ({})", Ticker::list(tickers))),
        Subject::Companies { status, .. } => Some(format!("### {companies}, {}", status.label())),
        Subject::Moves { cause, .. } => Some(format!("### {companies}, {}", cause.label())),
        Subject::Gap(id) => Some(format!("### {id}")),
    }
}

impl Written {
    fn claim(&self, book: &Workbook, dossier: &Dossier) -> (Slot, Claim) {
        let (mut cites, mut gaps, mut rules, mut tickers) = (Vec::new(), Vec::new(), Vec::new(), BTreeSet::new());
        for record in self.cites.iter().filter_map(|handle| dossier.get(handle)) {
            match record {
                Record::Claim(id) => {
                    tickers.extend(book.claim(id).into_iter().flat_map(|claim| claim.tickers.clone()));
                    cites.push(id.clone());
                }
                Record::Gap(id) => {
                    tickers.extend(book.run.gap(*id).into_iter().flat_map(|gap| gap.tickers.clone()));
                    gaps.push(*id);
                }
                Record::Rules(statements) => rules.extend_from_slice(statements),
                Record::Passage(_) | Record::Lead(_) => {}
            }
        }
        let (slot, receipt) = match self.kind {
            Kind::Rewording => (Slot::Rewording, Receipt::Paraphrase { of: cites }),
            Kind::Summary => (Slot::Summary(brief::Role::Fact), Receipt::Paraphrase { of: cites }),
            Kind::Why => (Slot::Why, Receipt::Inference { cites, rules }),
            Kind::SummaryWhy => (Slot::Summary(brief::Role::WhyItMatters), Receipt::Inference { cites, rules }),
            Kind::Question => (Slot::Question, Receipt::Uncertainty { gaps, cites }),
        };
        (slot, Claim::new(&Vec::from_iter(tickers), one_line(&self.text), receipt))
    }
}
