//! When: the period that a term belongs to, and the one that it is compared with.

use std::ops::Range;

use super::{At, Class, Clause, Reading, Term, is_listed};

/// A run of period words, such as "the fourth quarter of fiscal 2027".
#[derive(Clone, Debug, Default)]
pub struct Period<'a> {
    /// "q4", "h1", "year", or "quarter" for one that is not numbered.
    part: Option<&'a str>,
    year: Option<i32>,
    /// "year_ago" or "sequential".
    against: Option<&'a str>,
    /// Whether something is compared with it.
    is_base: bool,
    pub terms: Range<At>,
}

impl<'a> Period<'a> {
    /// The period of a header, which relative words such as "next year" count from.
    pub fn of_header(header: &'a [Term]) -> Self {
        let mut period = Self::default();
        header.iter().for_each(|term| period.take(term, &Self::default()));
        period
    }

    fn take(&mut self, term: &'a Term, now: &Self) {
        match (term.class, term.key.parse::<i32>()) {
            (Class::Part, _) if matches!(self.part, None | Some("year" | "quarter")) => {
                self.part = self.part.filter(|_| term.key == "year").or(Some(&term.key));
            }
            (Class::Year, Ok(offset @ 0..=1)) => self.year = Some(now.year.unwrap_or_default() + offset),
            (Class::Year, Ok(year)) => self.year = Some(year),
            (Class::Against, _) => (self.against, self.is_base) = (Some(term.key.as_str()), true),
            _ => {}
        }
    }

    pub fn quarter(&self) -> Option<i32> {
        self.part?.strip_prefix('q')?.parse().ok()
    }

    /// With what goes without saying filled in: "the quarter" is the header's, and a forecast looks past it.
    fn resolved(&self, now: &Self, is_forecast: bool) -> Self {
        let next = now.quarter().map(|quarter| ["q2", "q3", "q4", "q1"][(quarter as usize + 3) % 4]);
        let part = match self.part {
            Some("quarter") if !is_forecast => now.part.or(self.part),
            Some("quarter" | "next_quarter") => next.or(self.part),
            None if self.year.is_some() => Some("year"),
            part => part,
        };
        let mut period = Self { part, ..self.clone() };
        let is_over = now.quarter().is_some_and(|current| current >= period.quarter().unwrap_or(4));
        period.year = self.year.or(now.year.map(|year| year + i32::from(is_forecast && is_over)));
        period
    }

    /// Whether this says no more than `source` does.
    pub fn is_within(&self, source: &Self) -> bool {
        let is_same_part = match self.part {
            None => true,
            Some("quarter") => source.quarter().is_some() || source.part == self.part,
            part => part == source.part,
        };
        is_same_part && self.year.is_none_or(|year| source.year == Some(year))
    }

    /// "year_ago" or "sequential", however it is written, for a change in the period `current`.
    fn step(&self, current: &Self) -> Option<&'a str> {
        let years_back = current.year.zip(self.year).map(|(current, base)| current - base);
        let quarters_back = current.quarter().zip(self.quarter()).map(|(current, base)| (current - base).rem_euclid(4));
        self.against.or(match (years_back, quarters_back) {
            (Some(1), None | Some(0)) => Some("year_ago"),
            (None | Some(0 | 1), Some(1)) => Some("sequential"),
            _ => None,
        })
    }

    /// Whether it is a particular period rather than a step back, such as "a year ago".
    pub fn is_named(&self) -> bool {
        self.against.is_none()
    }

    pub fn is_same_base(&self, other: &Self, current: &Self) -> bool {
        match (self.step(current), other.step(current)) {
            (Some(step), Some(other)) => step == other,
            _ => self.is_named() && self.is_within(&other.resolved(&Self::default(), false)),
        }
    }

    pub fn is_dated_like(&self, other: &Self) -> bool {
        (self.year.is_some() && self.year == other.year) || (!self.is_named() && self.against == other.against)
    }
}

impl Reading<'_> {
    pub fn periods<'a>(&'a self, range: Range<At>, now: &Period<'a>) -> Vec<Period<'a>> {
        let mut periods: Vec<Period> = Vec::new();
        for at in range.filter(|&at| self.terms[at].is_period()) {
            let mut leaders = self.leading(at).chain(self.previous(at));
            let is_compared = leaders.any(|led| led.class == Class::Comparison || is_listed("before_base", led.text));
            if is_compared || !periods.last().is_some_and(|last| self.continues(last, at)) {
                let is_base = is_compared && self.any(self.in_sentence(at).start..at, Term::is_content);
                periods.push(Period { is_base, terms: at..at, ..Period::default() });
            }
            if let Some(period) = periods.last_mut() {
                period.take(&self.terms[at], now);
                period.terms.end = at + 1;
            }
        }
        periods
    }

    fn continues(&self, period: &Period, at: At) -> bool {
        let fits = match self.terms[at].class {
            Class::Year => period.year.is_none(),
            Class::Against => period.is_base || period.terms.end == at || self.is_led_by(at, "of"),
            _ => true,
        };
        fits && !self.any(period.terms.end..at, |between| !between.is_light)
    }

    /// The periods that its sentence gives to `at`: those of the nearest clause that has any.
    pub fn own_periods<'a>(&'a self, at: At, now: &Period<'a>) -> Vec<Period<'a>> {
        let clauses = self.earlier(at).filter(|clause| !clause.is_aside).chain(self.trailing(at, &["("]));
        let periods = self.nearest_periods(at, clauses, false, now);
        // Of "Q4 guidance implies 2027 sales of $5", only the later period is the figure's.
        let is_superseded = |period: &Period| {
            let mut after_verb = self.terms[period.terms.end.min(at)..at].iter().skip_while(|term| !term.is_verb());
            after_verb.any(|term| term.class == Class::Part || (term.class == Class::Year && period.year.is_none()))
        };
        let (old, kept): (Vec<_>, Vec<_>) = periods.into_iter().partition(is_superseded);
        if kept.is_empty() { old } else { kept }
    }

    /// The periods that its sentence compares `at` with.
    pub fn base_periods<'a>(&'a self, at: At, now: &Period<'a>) -> Vec<Period<'a>> {
        let is_shared = |clause: &&Clause| !clause.has_figure || self.terms[clause.terms.start].class == Class::Against;
        let clauses = self.trailing(at, &["(", "versus", "or"]).chain(self.earlier(at).filter(is_shared));
        self.nearest_periods(at, clauses, true, now)
    }

    /// The later clauses that still speak of `at`: those up to the next figure, unless one of `openers` brings it in.
    fn trailing(&self, at: At, openers: &[&str]) -> impl Iterator<Item = &Clause> {
        let later = self.later(at).take_while(|clause| !clause.has_figure || self.opens_with(clause, openers));
        later.filter(|clause| !self.has(Class::Cause, clause.terms.clone()))
    }

    fn nearest_periods<'a>(
        &'a self,
        at: At,
        others: impl Iterator<Item = &'a Clause>,
        is_base: bool,
        now: &Period<'a>,
    ) -> Vec<Period<'a>> {
        let own = [self.stretch(at), self.in_clause(at)].map(|range| (range, false));
        // "Versus $5 in 2026" compares with 2026.
        let others = others.map(|clause| (clause.terms.clone(), self.opens_with(clause, &["versus"])));
        let mut found = own.into_iter().chain(others).map(|(range, is_compared)| {
            let periods = self.periods(range, now).into_iter();
            periods.filter(|period| is_base == (period.is_base || is_compared)).collect::<Vec<_>>()
        });
        found.find(|periods| !periods.is_empty()).unwrap_or_default()
    }

    /// The periods that `at` may belong to: its own, or else those that the passage or its header is speaking of.
    pub fn possible_periods<'a>(&'a self, at: At, now: &Period<'a>) -> Vec<Period<'a>> {
        let is_forecast = self.is_guidance(at);
        let named = |range: Range<At>| self.periods(range, now).into_iter().filter(|period| !period.is_base);
        let context: Vec<_> = named(0..self.in_sentence(at).start).collect();
        let mut periods = self.own_periods(at, now);
        if is_forecast {
            // In "after a good first quarter we expect more", the quarter is over.
            let is_ahead = |period: &Period| period.quarter().is_none() || !period.is_within(now);
            if !periods.iter().any(is_ahead) {
                let earlier = context.iter().rfind(|period| is_ahead(period)).cloned();
                let year = (now.quarter().is_some() && self.revises_guidance())
                    .then(|| Period { part: Some("year"), ..Period::default() });
                periods.extend(earlier.or_else(|| named(at..self.terms.len()).find(is_ahead)).or(year));
            }
        } else if periods.is_empty() {
            periods.extend(context.last().into_iter().chain([now]).cloned());
        } else if periods.iter().all(|period| self.is_date(period)) {
            periods.push(now.clone());
        }
        let year = context.iter().rev().find_map(|period| period.year);
        let in_named_year = periods.iter().map(|period| Period { year: period.year.or(year), ..period.clone() });
        periods.iter().cloned().chain(in_named_year).map(|period| period.resolved(now, is_forecast)).collect()
    }

    /// A quarterly call guides a quarter only once, so the guidance that it changes or keeps is the year's.
    fn revises_guidance(&self) -> bool {
        let revises =
            |term: &Term| term.class == Class::Former || term.key == "keep" || is_listed("revising", term.text);
        // "Sales beat our prior guidance" is about the quarter just ended.
        let is_result = |term: &Term| term.class == Class::Measure || (term.is_past && !revises(term));
        self.of(Class::Forward, self.all()).filter(|&at| self.terms[at].key == "guidance").any(|at| {
            let before = &self.terms[self.in_sentence(at).start..at];
            before.iter().position(revises).is_some_and(|verb| !before[..verb].iter().any(is_result))
        })
    }

    /// The year of "June 30, 2027" does not make a figure one for the whole year.
    fn is_date(&self, period: &Period) -> bool {
        let start = period.terms.start;
        period.part.is_none() && self.any(start.saturating_sub(3)..start, |term| is_listed("before_label", term.text))
    }

    /// What `at` may be compared with: its own bases, or else the only one that the passage has.
    pub fn possible_bases<'a>(&'a self, at: At, now: &Period<'a>, current: &Period<'a>) -> Vec<Period<'a>> {
        let own = self.base_periods(at, now);
        if !own.is_empty() || self.has(Class::Former, at..self.stretch(at).end) {
            return own;
        }
        let mut bases: Vec<_> = self.periods(self.all(), now).into_iter().filter(|period| period.is_base).collect();
        bases.dedup_by_key(|base| base.step(current));
        bases.truncate(usize::from(bases.len() == 1));
        bases.extend(self.own_periods(at, now).into_iter().filter(|_| self.is_base(at)));
        bases
    }
}
