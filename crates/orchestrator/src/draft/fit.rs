//! One page. On overflow the least important words go first; a status, a material item, an unexplained move and a
//! severe gap never do. What is cut stays in the ledgers.

use std::{cmp::Reverse, collections::HashSet};

use domain::{
    brief::{Item, Role, Section, Status, Subject},
    claim::{ClaimId, ClaimKind, Receipt},
    gap::Severity,
    lead::{Lead, Materiality},
    text::count_words,
};

use super::words::pointer;
use crate::workbook::Workbook;

/// About what an item's opening and a pointer to a source take.
const OPENING_WORDS: usize = 3;
const POINTER_WORDS: usize = 7;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cut {
    Item,
    Sentence(usize),
    /// A quote gives way to a pointer to its source.
    Quote(usize),
    Prices,
}

/// Joins the items that say the same, and cuts about `excess` words. Returns false if it changed nothing.
pub fn shorten(book: &mut Workbook, excess: usize) -> bool {
    let before = book.run.items.clone();
    let mut cuts = possible_cuts(book);
    cuts.sort_by_key(|(worth, index, cut)| (*worth, Reverse((*index, *cut))));
    let mut saved = 0;
    let needed = |(_, index, cut): &(u8, usize, Cut)| {
        let is_needed = saved < excess;
        saved += saving(book, &book.run.items[*index], *cut);
        is_needed
    };
    let mut cuts: Vec<(usize, Cut)> = cuts.into_iter().take_while(needed).map(|(_, index, cut)| (index, cut)).collect();
    // From the back, so that no cut moves the target of another.
    cuts.sort_by_key(|(index, cut)| Reverse((*index, *cut)));
    cuts.into_iter().for_each(|(index, cut)| apply(book, index, cut));
    join_alike(&mut book.run.items);
    book.run.items != before
}

/// Each cut with the worth of what it removes, lowest first to go.
fn possible_cuts(book: &Workbook) -> Vec<(u8, usize, Cut)> {
    let mut cuts = Vec::new();
    let (voices, mut first_of_section) = (voices(book), 0);
    for (index, item) in book.run.items.iter().enumerate() {
        if book.run.items[first_of_section].section != item.section {
            first_of_section = index;
        }
        cuts.extend(item_worth(book, item, index - first_of_section).map(|worth| (worth, index, Cut::Item)));
        for (at, sentence) in
            item.sentences.iter().enumerate().filter(|(_, sentence)| !book.pinned.contains(&sentence.claim))
        {
            let kind = book.claim(&sentence.claim).map(|claim| claim.receipt.kind());
            match sentence_worth(item, at, kind).filter(|_| !voices.contains(&sentence.claim)) {
                Some(worth) => cuts.push((worth, index, Cut::Sentence(at))),
                None if matches!(kind, Some(ClaimKind::Quote | ClaimKind::Paraphrase))
                    && item.section != Section::Summary =>
                {
                    let is_material = matches!(item.subject, Subject::Companies { status: Status::Material, .. });
                    cuts.push((if is_material { 10 } else { 8 }, index, Cut::Quote(at)));
                }
                None => {}
            }
        }
        if let Subject::Companies { status, companies } = &item.subject
            && *status != Status::Material
            && companies.iter().any(|company| company.price.is_some())
        {
            cuts.push((if *status == Status::None { 9 } else { 11 }, index, Cut::Prices));
        }
    }
    cuts
}

/// The first claim on the page of each material lead that has no gap to speak for it.
fn voices(book: &Workbook) -> HashSet<&ClaimId> {
    let on_page = || book.run.items.iter().flat_map(Item::claims);
    let material =
        book.run.leads.iter().filter(|lead| lead.materiality == Materiality::Material && lead.gaps.is_empty());
    let rewords = |id: &ClaimId, lead: &Lead| {
        book.claim(id).is_some_and(|claim| matches!(&claim.receipt, Receipt::Paraphrase { of } if of.iter().any(|id| lead.claims.contains(id))))
    };
    material.filter_map(|lead| on_page().find(|id| lead.claims.contains(id) || rewords(id, lead))).collect()
}

fn item_worth(book: &Workbook, item: &Item, position: usize) -> Option<u8> {
    match (&item.subject, item.section) {
        (Subject::Gap(id), _) => match book.run.gap(*id).map(|gap| (gap.severity, gap.is_open(), gap.age))? {
            (Severity::High, true, 0) => None,
            (Severity::High, true, _) if book.was_raised(*id) => None,
            (Severity::Low, ..) => Some(2),
            (_, true, 1..) => Some(4),
            _ => Some(8),
        },
        (_, Section::Questions) => [12, 9, 7, 5].get(position).copied().or(Some(3)),
        (_, Section::Themes) => [9, 6].get(position).copied().or(Some(4)),
        _ => None,
    }
}

fn sentence_worth(item: &Item, at: usize, kind: Option<ClaimKind>) -> Option<u8> {
    match (&item.subject, item.sentences[at].role) {
        (_, Role::Cause(_)) => None,
        (Subject::Companies { status, .. }, _) => match (status, at) {
            (Status::Material, 0) => None,
            (Status::Material, 1) => Some(7),
            (Status::Material, 2) => Some(5),
            (Status::Material, _) => Some(3),
            (Status::None, _) | (_, 2..) => Some(1),
            (_, 1) => Some(2),
            (_, 0) => Some(6),
        },
        (Subject::Moves { .. }, _) if item.sentences.len() == 1 => None,
        (Subject::Moves { .. }, _) => Some(if kind == Some(ClaimKind::Calculation) { 6 } else { 12 }),
        _ => None,
    }
}

fn saving(book: &Workbook, item: &Item, cut: Cut) -> usize {
    let words = |id: &ClaimId| book.claim(id).map_or(0, |claim| count_words(&claim.text));
    match cut {
        Cut::Item => OPENING_WORDS + item.claims().map(words).sum::<usize>(),
        Cut::Sentence(at) => words(&item.sentences[at].claim),
        Cut::Quote(at) => words(&item.sentences[at].claim).saturating_sub(POINTER_WORDS),
        Cut::Prices => item
            .companies()
            .iter()
            .filter_map(|company| company.price.as_ref())
            .map(|id| words(id).saturating_sub(1))
            .sum(),
    }
}

fn apply(book: &mut Workbook, index: usize, cut: Cut) {
    match cut {
        Cut::Item => drop(book.run.items.remove(index)),
        Cut::Sentence(at) => drop(book.run.items[index].sentences.remove(at)),
        Cut::Quote(at) => {
            let quote = book.run.items[index].sentences[at].claim.clone();
            book.run.items[index].sentences[at].claim = pointer(book, &quote, false).unwrap_or(quote);
        }
        Cut::Prices => {
            if let Subject::Companies { companies, .. } = &mut book.run.items[index].subject {
                companies.iter_mut().for_each(|company| company.price = None);
            }
        }
    }
}

/// Companies with the same status and the same sentences share a line.
fn join_alike(items: &mut Vec<Item>) {
    let mut joined: Vec<Item> = Vec::new();
    for item in std::mem::take(items) {
        let is_alike = |earlier: &&mut Item| {
            let same_subject = match (&earlier.subject, &item.subject) {
                (Subject::Companies { status: a, .. }, Subject::Companies { status: b, .. }) => a == b,
                (Subject::Moves { window, cause, .. }, Subject::Moves { window: w, cause: c, .. }) => {
                    (window, cause) == (w, c)
                }
                _ => false,
            };
            same_subject && earlier.sentences == item.sentences
        };
        match joined.iter_mut().find(is_alike).map(|earlier| &mut earlier.subject) {
            Some(Subject::Companies { companies, .. } | Subject::Moves { companies, .. }) => {
                companies.extend_from_slice(item.companies())
            }
            _ => joined.push(item),
        }
    }
    *items = joined;
}
