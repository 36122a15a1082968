//! When: the period that a term belongs to, and the one that it is compared with.

use std::ops::Range;

use super::{
    lexicon::{Class, is_listed},
    reading::{At, Clause, Reading},
    terms::Term,
};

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

    fn quarter(&self) -> Option<i32> {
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
    fn is_within(&self, source: &Self) -> bool {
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
}

impl Reading<'_> {
    pub fn periods<'a>(&'a self, range: Range<At>, now: &Period<'a>) -> Vec<Period<'a>> {
        let mut periods: Vec<Period> = Vec::new();
        for at in range.filter(|&at| self.terms[at].is_period()) {
            let term = &self.terms[at];
            let leads_base = self.leading(at).any(|led| is_listed("before_base", led.text))
                || self
                    .previous(at)
                    .is_some_and(|led| led.class == Class::Comparison || is_listed("before_base", led.text));
            let is_follows_figure = self.terms[self.in_sentence(at).start..at].iter().any(Term::is_content);
            let goes_on = periods.last().is_some_and(|last| {
                let is_repeat = (term.class == Class::Year && last.year.is_some())
                    || (term.class == Class::Against
                        && !last.is_base
                        && !self.leading(at).any(|led| led.is_spelled("of"))
                        && last.terms.end != at);
                !is_repeat && !leads_base && self.terms[last.terms.end..at].iter().all(|between| between.is_light)
            });
            if !goes_on {
                periods.push(Period { is_base: leads_base && is_follows_figure, terms: at..at, ..Period::default() });
            }
            if let Some(period) = periods.last_mut() {
                period.take(term, now);
                period.terms.end = at + 1;
            }
        }
        periods
    }

    /// The periods that its own sentence gives to `at`: those of the nearest clause that has any.
    fn stated<'a>(&'a self, at: At, is_base: bool, now: &Period<'a>) -> Vec<Period<'a>> {
        let qualifies = |clause: &&Clause| {
            !clause.has_figure
                || self.opens_with(clause, &["("])
                || (is_base
                    && self.opening(clause).any(|term| term.class == Class::Comparison || term.is_spelled("or")))
        };
        let earlier = self.earlier(at).filter(|clause| {
            if is_base {
                !clause.has_figure || self.terms[clause.terms.start].class == Class::Against
            } else {
                !clause.is_aside
            }
        });
        let later = self.later(at).take_while(qualifies).filter(|clause| !self.has(Class::Cause, clause.terms.clone()));
        let (earlier, later): (Vec<_>, Vec<_>) = (earlier.collect(), later.collect());
        let around = if is_base { [later, earlier] } else { [earlier, later] };
        let clauses = around.into_iter().flatten().map(|clause| clause.terms.clone());
        let found = [self.stretch(at), self.in_clause(at)].into_iter().chain(clauses).map(|range| {
            // "Versus $5 in 2026" compares with 2026.
            let is_compared = self.opening(self.clause(range.start)).any(|term| term.class == Class::Comparison);
            let is_own = range.contains(&at);
            let mut periods = self.periods(range, now);
            periods.retain(|period| is_base == (period.is_base || (is_compared && !is_own)));
            // Of "Q4 guidance implies 2027 sales of $5", only the later period is the figure's.
            let is_superseded = |period: &Period| {
                !is_base
                    && self.terms[at].is_figure()
                    && period.terms.end < at
                    && self.terms[period.terms.end..at].iter().skip_while(|term| !term.is_verb()).any(|term| {
                        term.class == Class::Part
                            || (term.class == Class::Year && !self.has(Class::Year, period.terms.clone()))
                    })
            };
            if periods.iter().any(|period| !is_superseded(period)) {
                periods.retain(|period| !is_superseded(period));
            }
            periods
        });
        found.into_iter().find(|periods| !periods.is_empty()).unwrap_or_default()
    }

    /// The periods that `at` may belong to.
    fn possible<'a>(&'a self, at: At, now: &Period<'a>) -> Vec<Period<'a>> {
        let is_forecast = self.is_guidance(at);
        let mut periods = self.stated(at, false, now);
        let mut context = self.periods(0..self.in_sentence(at).start, now);
        context.retain(|period| !period.is_base);
        if periods.is_empty() {
            periods.extend(context.last().cloned());
            if periods.is_empty() && is_forecast {
                periods.extend(self.periods(at..self.terms.len(), now).into_iter().find(|period| !period.is_base));
            }
            if !is_forecast {
                periods.push(now.clone());
            }
        }
        // The year of a date does not make a figure one for the whole year.
        let is_date = |period: &Period| {
            period.part.is_none()
                && self.terms[..period.terms.start]
                    .iter()
                    .rev()
                    .take(3)
                    .any(|term| is_listed("before_label", term.text))
        };
        if !is_forecast && periods.iter().all(is_date) {
            periods.push(now.clone());
        }
        let year = context.iter().rev().find_map(|period| period.year);
        let in_named_year = periods.iter().map(|period| Period { year: period.year.or(year), ..period.clone() });
        periods.iter().cloned().chain(in_named_year).map(|period| period.resolved(now, is_forecast)).collect()
    }
}

/// Checks the periods that `claim` gives to its term `at` against those of the term `found` of `source`.
pub fn check(claim: &Reading, at: At, source: &Reading, found: At) -> Result<(), String> {
    let now = Period::of_header(&source.header);
    let possible = source.possible(found, &now);
    let wrong = |period: &Period, verb: &str| {
        Err(format!(
            "the passage does not {verb} {:?} {:?}",
            source.terms[found].text,
            claim.quote(period.terms.clone())
        ))
    };
    for period in claim.stated(at, false, &now) {
        // A figure that is only compared with takes its period from its own clause.
        let is_inherited = claim.is_base(at) && !claim.in_clause(at).contains(&period.terms.start);
        // "2027 sales" are those of the whole year.
        let is_widened = period.part.is_none()
            && claim.terms[at].is_figure()
            && source.stated(found, false, &now).iter().any(|stated| stated.quarter().is_some())
            && !claim.has(Class::Part, claim.all());
        if !is_inherited && (is_widened || !possible.iter().any(|other| period.is_within(other))) {
            return wrong(&period, "give the period of");
        }
    }
    let current = possible.first().unwrap_or(&now);
    let mut bases = source.stated(found, true, &now);
    let is_compared = source.terms[found..source.stretch(found).end].iter().any(|term| term.class == Class::Former);
    if bases.is_empty() && !is_compared {
        bases = source.periods(source.all(), &now);
        bases.retain(|base| base.is_base);
        bases.dedup_by_key(|base| base.step(current));
        bases.truncate(usize::from(bases.len() == 1));
        bases.extend(source.stated(found, false, &now).into_iter().filter(|_| source.is_base(found)));
    }
    let current = if source.is_base(found) { &now } else { current };
    // In "rose 5% from last year to $9", the comparison is checked with the 5%.
    if claim.is_change(at) == Some(false)
        && claim.of(Class::Figure, claim.in_sentence(at)).any(|other| claim.is_change(other) == Some(true))
    {
        return Ok(());
    }
    for base in claim.stated(at, true, &now) {
        let is_same = |other: &Period| match (base.step(current), other.step(current)) {
            (Some(step), Some(other)) => step == other,
            _ => base.against.is_none() && base.is_within(&other.resolved(&Period::default(), false)),
        };
        if !bases.iter().any(is_same)
            && (base.against.is_some()
                || !possible.iter().any(|other| base.is_within(other) && !source.terms[found].is_figure()))
        {
            return wrong(&base, "compare");
        }
    }
    Ok(())
}

/// Whether both texts name, in the clauses of these figures, one and the same period.
pub fn is_named_alike(claim: &Reading, at: At, source: &Reading, found: At) -> bool {
    let now = Period::of_header(&source.header);
    let theirs = source.periods(source.in_clause(found), &now);
    claim.periods(claim.in_clause(at), &now).iter().any(|ours| {
        theirs.iter().any(|theirs| {
            (ours.year.is_some() && ours.year == theirs.year)
                || (ours.against.is_some() && ours.against == theirs.against)
        })
    })
}
