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
    /// In place of the claims that it rewords.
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
            Some(format!("{:?} is a label or a call, which the writer may not give", &text[span.clone()]))
        } else if sizes(text).iter().any(|size| prices.contains(size))
            || (matches!(claim.receipt, Receipt::Paraphrase { .. }) && cited().any(is_market))
        {
            Some("code writes market figures; leave them out".into())
        } else {
            None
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
        let mut instead: BTreeMap<&ClaimId, &Claim> = BTreeMap::new();
        for (_, claim) in self.written(|slot| *slot == Slot::Rewording) {
            instead.extend(claim.receipt.cites().iter().map(|original| (original, claim)));
        }
        let mut reasons: Vec<&Claim> = self.written(|slot| *slot == Slot::Why).map(|(_, claim)| claim).collect();
        for item in &mut items {
            if matches!(item.section, Section::Themes | Section::Companies) {
                explain(item, &mut reasons);
            }
            let mut said = BTreeSet::new();
            item.sentences.retain_mut(|sentence| {
                sentence.claim = instead.get(&sentence.claim).map_or(&sentence.claim, |claim| &claim.id).clone();
                said.insert(sentence.claim.clone()) || matches!(sentence.role, Role::Cause(_))
            });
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
