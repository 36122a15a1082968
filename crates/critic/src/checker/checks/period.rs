//! Checks when something happened, and what it is compared with.

use super::{Alignment, Verdict, figures::Pair};
use crate::checker::reading::{Class, Period};

impl Pair<'_> {
    pub fn check_period(&self) -> Verdict {
        let Self { claim, at, source, found } = *self;
        let now = Period::of_header(&source.header);
        let possible = source.possible_periods(found, &now);
        // "2027 sales" are those of the whole year.
        let widens = claim.terms[at].is_figure()
            && !claim.has(Class::Part, claim.all())
            && source.own_periods(found, &now).iter().any(|stated| stated.quarter().is_some());
        // A figure that is only compared with takes no period from the clause before.
        let is_own = |period: &Period| !claim.is_base(at) || claim.in_clause(at).contains(&period.terms.start);
        let is_wrong = |period: &Period| widens || !possible.iter().any(|theirs| period.is_within(theirs));
        match claim.own_periods(at, &now).into_iter().filter(is_own).find(is_wrong) {
            Some(period) => {
                let (what, when) = (source.terms[found].text, claim.quote(period.terms));
                Err(format!("the passage does not give {when:?} as the period of {what:?}"))
            }
            None => self.check_base(&now, &possible),
        }
    }

    fn check_base(&self, now: &Period, possible: &[Period]) -> Verdict {
        let Self { claim, at, source, found } = *self;
        // In "rose 5% from last year to $9", the comparison is checked with the 5%.
        let has_change =
            claim.of(Class::Figure, claim.in_sentence(at)).any(|other| claim.is_change(other) == Some(true));
        if has_change && claim.is_change(at) == Some(false) {
            return Ok(());
        }
        let current = possible.first().filter(|_| !source.is_base(found)).unwrap_or(now);
        let bases = source.possible_bases(found, now, current);
        // Without a figure, "from Q3" may be when something starts.
        let is_start = |ours: &Period| {
            !source.terms[found].is_figure() && ours.is_named() && possible.iter().any(|theirs| ours.is_within(theirs))
        };
        let is_wrong =
            |ours: &Period| !bases.iter().any(|theirs| ours.is_same_base(theirs, current)) && !is_start(ours);
        claim.base_periods(at, now).into_iter().find(is_wrong).map_or(Ok(()), |base| {
            Err(format!(
                "the passage does not compare {:?} with {:?}",
                source.terms[found].text,
                claim.quote(base.terms)
            ))
        })
    }

    /// Whether the clauses of both figures name one and the same period.
    pub fn is_dated_alike(&self) -> bool {
        let now = Period::of_header(&self.source.header);
        let theirs = self.source.periods(self.source.in_clause(self.found), &now);
        let ours = self.claim.periods(self.claim.in_clause(self.at), &now);
        ours.iter().any(|ours| theirs.iter().any(|theirs| ours.is_dated_like(theirs)))
    }
}

impl Alignment<'_> {
    /// A period in a clause without a figure must suit one of the two words nearest to it.
    pub fn check_periods(&self) -> Verdict {
        let (claim, source) = (self.claim, self.source);
        let starts = claim.periods(claim.all(), &Period::default()).into_iter().map(|period| period.terms.start);
        for at in starts.filter(|&at| !claim.clause(at).has_figure) {
            let mut near: Vec<_> = self.pairs(claim.in_sentence(at)).collect();
            near.sort_by_key(|&(other, _)| {
                (claim.terms[other].clause.abs_diff(claim.terms[at].clause), other.abs_diff(at))
            });
            let verdicts = near.iter().take(2).map(|&(_, found)| Pair { claim, at, source, found }.check_period());
            verdicts.reduce(|first, second| second.or(first)).unwrap_or(Ok(()))?;
        }
        Ok(())
    }
}
