//! The writer's sentences and where they go. Each stands only while the gate and the critic both accept it; when one
//! is rejected, the next draft falls back on what code had written.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use domain::{
    brief::{Item, Role, Section, Sentence, Subject},
    claim::{Claim, ClaimId, Receipt},
    formula::Formula,
    quantity,
    text::count_words,
    words::{Phrases, WordLists},
};

use crate::workbook::Workbook;

const MOST_WORDS: usize = 45;
/// What would make a link, a marker, a mention or markup in some format.
const MARKUP: [&str; 11] = ["://", "www.", "@", "[", "]", "<", ">", "*", "`", "|", "\\"];

static RESERVED: LazyLock<Phrases<()>> =
    LazyLock::new(|| WordLists::built_in(include_str!("../../../../rules/words/writer.toml")).phrases("reserved"));

#[derive(Default)]
pub struct Wording {
    /// In the order in which they were written.
    pub(super) written: Vec<(Slot, ClaimId)>,
    /// Those that the critic has yet to accept.
    pub(super) pending: BTreeSet<ClaimId>,
}

#[derive(Clone, PartialEq)]
pub enum Slot {
    /// In place of the first claim that it cites, and of any others in the same item.
    Rewording,
    /// After the first claim that it cites.
    Why,
    Summary(Role),
    Question,
}

impl Workbook {
    /// Enters one of the writer's sentences in the ledger, or says why it was rejected.
    pub(super) fn enter_written(&mut self, slot: Slot, claim: Claim) -> Result<(), String> {
        let (id, is_new) = (claim.id.clone(), !self.run.claims.contains_key(&claim.id));
        let overreach = self.overreach(&claim);
        self.add_claim(claim);
        overreach.filter(|_| is_new).into_iter().for_each(|reason| self.reject(&id, &reason));
        if let Some(reason) = self.run.claims.get(&id).and_then(|row| row.rejected.clone()) {
            return Err(reason);
        }
        self.wording.pending.extend(is_new.then(|| id.clone()));
        self.wording.written.push((slot, id));
        Ok(())
    }

    /// What only code may write, even where the cited claims would support it.
    fn overreach(&self, claim: &Claim) -> Option<String> {
        let text = &claim.text;
        let cited = || claim.receipt.cites().iter().filter_map(|id| self.claim(id));
        let sizes = |text: &str| quantity::find(text).into_iter().map(|found| found.value.abs()).collect::<Vec<_>>();
        let prices: Vec<_> = cited().filter(|cited| is_market(cited)).flat_map(|cited| sizes(&cited.text)).collect();
        if count_words(text) > MOST_WORDS {
            Some(format!("it is longer than {MOST_WORDS} words"))
        } else if let Some(mark) = MARKUP.into_iter().find(|mark| text.contains(mark)) {
            Some(format!("it holds {mark:?}; code writes links and markers"))
        } else if let Some((span, ())) = RESERVED.find(text).first() {
            Some(format!("{:?} is a label, which only code may give", &text[span.clone()]))
        } else if sizes(text).iter().any(|size| prices.contains(size))
            || (matches!(claim.receipt, Receipt::Paraphrase { .. }) && cited().any(is_market))
        {
            Some("code writes market figures; leave them out".into())
        } else {
            self.loaded(claim)
        }
    }

    /// Code's questions may ask after an event that no record names. A model's could plant one that way.
    fn loaded(&self, claim: &Claim) -> Option<String> {
        let Receipt::Uncertainty { gaps, cites } = &claim.receipt else { return None };
        let cited = cites.iter().filter_map(|id| self.claim(id)).map(|cited| cited.text.as_str());
        let gaps =
            gaps.iter().filter_map(|id| self.run.gap(*id)).flat_map(|gap| [&gap.text].into_iter().chain(&gap.question));
        let companies = self.run.companies.iter().filter(|report| claim.tickers.contains(&report.ticker));
        let names = companies.flat_map(|report| [report.ticker.as_str(), &report.name]);
        match critic::adds_nothing(&claim.text, cited.chain(gaps.map(String::as_str)).chain(names)) {
            Ok(()) => (!claim.text.ends_with('?')).then(|| "it is not a question".into()),
            Err(rejection) => Some(rejection.0),
        }
    }

    fn written(&self, is_wanted: impl Fn(&Slot) -> bool) -> impl Iterator<Item = (&Slot, &Claim)> {
        let wanted = self.wording.written.iter().filter(move |(slot, _)| is_wanted(slot));
        wanted.filter_map(|(slot, id)| Some((slot, self.claim(id)?)))
    }

    pub fn is_written(&self, id: &ClaimId) -> bool {
        self.wording.written.iter().any(|(_, written)| written == id)
    }

    /// The writer's opening of the summary, if it still says what happened and then why that matters.
    pub fn written_summary(&self, room: usize) -> Option<Vec<Sentence>> {
        let having = |role| {
            let written = self.written(move |slot| *slot == Slot::Summary(role));
            written.map(move |(_, claim)| Sentence { claim: claim.id.clone(), role })
        };
        let why = having(Role::WhyItMatters).next()?;
        let mut sentences: Vec<Sentence> = having(Role::Fact).take(room.saturating_sub(1)).collect();
        (!sentences.is_empty()).then(|| sentences.push(why))?;
        Some(sentences)
    }

    /// Puts the writer's sentences into a fresh draft.
    pub fn reword(&mut self, most_questions: usize) {
        let mut items = std::mem::take(&mut self.run.items);
        let rewordings = self.written(|slot| *slot == Slot::Rewording);
        let instead: BTreeMap<_, _> =
            rewordings.filter_map(|(_, claim)| Some((claim.receipt.cites().first()?, claim))).collect();
        let mut reasons: Vec<&Claim> = self.written(|slot| *slot == Slot::Why).map(|(_, claim)| claim).collect();
        for item in &mut items {
            if matches!(item.section, Section::Themes | Section::Companies) {
                explain(item, &mut reasons);
            }
            let mut absorbed = BTreeSet::new();
            for sentence in &mut item.sentences {
                if let Some(claim) = instead.get(&sentence.claim).filter(|_| !absorbed.contains(&sentence.claim)) {
                    sentence.claim = claim.id.clone();
                    absorbed.extend(claim.receipt.cites());
                }
            }
            item.sentences.retain(|sentence| sentence.role != Role::Fact || !absorbed.contains(&sentence.claim));
        }
        self.ask(&mut items, most_questions);
        self.run.items = items;
    }

    /// The writer's questions come first. Code's stay where they ask about a gap that the writer did not.
    fn ask(&self, items: &mut Vec<Item>, most: usize) {
        let written: Vec<&Claim> = self.written(|slot| *slot == Slot::Question).map(|(_, claim)| claim).collect();
        if written.is_empty() {
            return;
        }
        let covered: BTreeSet<_> = written.iter().flat_map(|claim| gaps_of(claim)).collect();
        let is_still_open = |item: &Item| {
            item.claims().filter_map(|id| self.claim(id)).flat_map(gaps_of).any(|gap| !covered.contains(gap))
        };
        let kept: Vec<Item> =
            items.extract_if(.., |item| item.section == Section::Questions).filter(is_still_open).collect();
        let item = |claim: &&Claim| Item {
            section: Section::Questions,
            subject: Subject::Plain,
            sentences: vec![Sentence { claim: claim.id.clone(), role: Role::Fact }],
        };
        items.extend(written.iter().map(item).chain(kept).take(most));
    }
}

/// Gives an item the first unused reason that is about one of its sentences, in place of code's.
fn explain(item: &mut Item, reasons: &mut Vec<&Claim>) {
    let is_about =
        |reason: &&Claim| item.sentences.iter().any(|sentence| reason.receipt.cites().first() == Some(&sentence.claim));
    if let Some(reason) = reasons.iter().position(is_about).map(|at| reasons.remove(at)) {
        item.sentences.retain(|sentence| sentence.role != Role::WhyItMatters);
        item.sentences.push(Sentence { claim: reason.id.clone(), role: Role::WhyItMatters });
    }
}

fn gaps_of(claim: &Claim) -> &[domain::gap::GapId] {
    if let Receipt::Uncertainty { gaps, .. } = &claim.receipt { gaps } else { &[] }
}

pub(super) fn is_market(claim: &Claim) -> bool {
    let Receipt::Calculation { figures, .. } = &claim.receipt else { return false };
    figures.iter().flat_map(|figure| figure.formula.inputs()).any(|input| matches!(input, Formula::Market(_)))
}
