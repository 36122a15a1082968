//! Checks which way things moved.

use std::ops::Range;

use super::{Alignment, Verdict};
use crate::checker::reading::{At, Class, Clause, Reading};

impl Alignment<'_> {
    pub fn check_directions(&self) -> Verdict {
        let claim = self.claim;
        for at in claim.all() {
            let term = &claim.terms[at];
            let (way, head) = match claim.signed(at) {
                Some(way) => (way, Some(at)),
                None if term.class == Class::Direction && !term.is_light => (term.key.as_str(), self.head(at)),
                None => continue,
            };
            let is_supported = match head.and_then(|head| self.best[head]) {
                Some(found) => self.moves(at, way, found),
                None => !self.candidates[at].is_empty(),
            };
            if !is_supported {
                let what = head.map_or("it", |head| claim.terms[head].text);
                return Err(format!("the passage does not give the direction {:?} to {what:?}", term.text));
            }
        }
        Ok(())
    }

    /// What a word of direction is said of: the nearest figure of its clause, or else the nearest topic.
    fn head(&self, at: At) -> Option<At> {
        let claim = self.claim;
        let nearest = |is_figure: bool| {
            let heads = self.pairs(claim.in_clause(at)).map(|(head, _)| head).filter(|&head| {
                let term = &claim.terms[head];
                if is_figure { term.is_figure() } else { term.is_topic() }
            });
            heads.min_by_key(|&head| (head.abs_diff(at), head < at))
        };
        let is_adjective =
            claim.terms[at].text.ends_with("er") && claim.terms.get(at + 1).is_some_and(|next| next.is_topic());
        let earlier = || self.pairs(claim.in_sentence(at).start..at).next_back().map(|(head, _)| head);
        nearest(!is_adjective).or_else(|| nearest(false)).or_else(earlier)
    }

    /// Whether the source says that its term `found` went `way`, as the claim's term `at` does.
    fn moves(&self, at: At, way: &str, found: At) -> bool {
        let (claim, source) = (self.claim, self.source);
        let is_figure = source.terms[found].is_figure();
        let own = if is_figure { ways(source, source.stretch(found)) } else { nearest_way(source, found) };
        if own.is_empty() {
            let rate = (is_figure && source.is_rate(found)).then_some("up");
            return rate.or_else(|| by_comparison(source, found)).or_else(|| by_context(source, found)) == Some(way);
        }
        // "Cut its growth forecast" holds both ways, and only "growth" may be repeated without the other.
        let ours = ways(claim, claim.in_clause(at));
        let keeps_all = claim.terms[at].is_spelled("growth") || own.iter().all(|theirs| ours.contains(theirs));
        let is_plain_change =
            ours.len() == 1 && source.is_change(found) == Some(true) && nearest_way(source, found) == [way];
        own.contains(&way) && (keeps_all || is_plain_change)
    }
}

fn way_of<'a>(text: &'a Reading, at: At) -> Option<&'a str> {
    text.signed(at).or((text.terms[at].class == Class::Direction).then_some(&text.terms[at].key))
}

fn ways<'a>(text: &'a Reading, range: Range<At>) -> Vec<&'a str> {
    range.filter_map(|at| way_of(text, at)).collect()
}

fn nearest_way<'a>(text: &'a Reading, to: At) -> Vec<&'a str> {
    let found = text.in_clause(to).filter_map(|at| Some((at.abs_diff(to), way_of(text, at)?)));
    found.min_by_key(|(distance, _)| *distance).map(|(_, way)| way).into_iter().collect()
}

/// The way that a figure went from the nearest one of the same measure that it is compared with.
fn by_comparison(text: &Reading, figure: At) -> Option<&'static str> {
    let now = text.terms[figure].quantity.as_ref().filter(|_| !text.is_base(figure) && !text.is_loss(figure))?;
    let measure = |at: At| text.measures(at).first().map(|&measure| &text.terms[measure].key);
    let bases = text
        .of(Class::Figure, text.all())
        .filter(|&at| text.is_base(at) && measure(at) == measure(figure) && !text.is_loss(at));
    let bases = bases.filter_map(|at| Some((at.abs_diff(figure), text.terms[at].quantity.as_ref()?)));
    let (_, before) = bases.filter(|(_, base)| base.unit == now.unit).min_by_key(|(distance, _)| *distance)?;
    Some(match now.value.cmp(&before.value) {
        std::cmp::Ordering::Greater => "up",
        std::cmp::Ordering::Less => "down",
        std::cmp::Ordering::Equal => "flat",
    })
}

/// The one way given by the nearest clause that is about the same measure, about no figure, or about the outlook.
fn by_context<'a>(text: &'a Reading, at: At) -> Option<&'a str> {
    let is_figure = text.terms[at].is_figure();
    let is_related = |clause: &&Clause| {
        let figure = text.of(Class::Figure, clause.terms.clone()).next().filter(|_| is_figure);
        !text.has(Class::Cause, clause.terms.clone())
            && figure.is_none_or(|figure| text.measure(figure) == text.measure(at))
    };
    let near =
        std::iter::once(text.clause(at)).chain(text.later(at).take(1)).chain(text.earlier(at)).filter(is_related);
    let before = text.clauses.iter().rev().filter(|clause| is_figure && clause.sentence.end <= at);
    let outlook = before.filter(|clause| !clause.has_figure && text.has(Class::Forward, clause.terms.clone()));
    let found = near.chain(outlook).map(|clause| ways(text, clause.terms.clone())).find(|ways| !ways.is_empty())?;
    found.iter().all(|way| *way == found[0]).then_some(found[0])
}
