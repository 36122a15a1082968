//! Figures in sentences. A figure is read only if every word between it and its subject is a known one.

use domain::{
    quantity::{Quantity, Unit},
    text::Span,
};

use super::{
    Basis, Figure, Length, Metric, Period, When,
    subject::{Subject, is_earnings},
    tokens::{self, Kind, Token},
    vote::{Reading, Source},
};
use crate::{
    filing::{events::within, sections::lines},
    html::{BULLETS, CELL_BREAK},
};

const LONGEST_HEADING: usize = 110;

/// What headings and earlier sentences say about those that follow.
#[derive(Clone, Copy, Default)]
struct Setting {
    period: Option<Period>,
    basis: Option<Basis>,
    is_outlook: bool,
    /// Under a heading that may name a segment.
    is_in_doubt: bool,
}

pub fn read(text: &str, document: &Span, reported: &Period) -> Vec<Reading> {
    let (mut readings, mut under) = (Vec::new(), Setting::default());
    for (span, line) in lines(text, document.clone()).filter(|(_, line)| line.matches(CELL_BREAK).count() < 2) {
        let mut setting = under;
        // A bullet that no list knows may sit in a cell of its own.
        let start = line.find(CELL_BREAK).filter(|at| *at <= 4).map_or(0, |at| at + CELL_BREAK.len());
        for passage in within(text, span.start + start..span.end) {
            let mut tokens = tokens::read(text, passage.clone());
            for token in tokens.iter_mut().filter(|token| token.kind == Kind::NextQuarter) {
                token.kind = Kind::Period(reported.shifted(When::Guidance));
            }
            if passage.end == span.end && is_heading(line, &tokens) {
                under = under.after_heading(&tokens, line.ends_with(':'), reported);
            }
            setting.is_in_doubt &= !has(&tokens, &Kind::Today);
            let sentence = Sentence { tokens: &tokens, passage, setting, reported };
            readings.extend((0..tokens.len()).flat_map(|head| sentence.read_from(head)));
            setting.period = only_period(&tokens).map(|own| own.under(setting.period.as_ref())).or(setting.period);
        }
    }
    readings
}

fn has(tokens: &[Token], kind: &Kind) -> bool {
    tokens.iter().any(|token| token.kind == *kind)
}

pub fn has_figure(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| matches!(&token.kind, Kind::Number(found) if found.unit != Unit::Plain))
}

fn is_heading(line: &str, tokens: &[Token]) -> bool {
    let is_title = line.len() <= LONGEST_HEADING && !line.starts_with(BULLETS) && !line.ends_with(['.', ',', ';']);
    let is_page_number = !line.contains(char::is_alphabetic);
    line.ends_with(':') || (is_title && !has_figure(tokens) && !is_page_number && !line.contains(CELL_BREAK))
}

/// The period that the tokens are about, unless they name two of different lengths.
pub fn only_period(tokens: &[Token]) -> Option<Period> {
    let first = tokens::periods(tokens).next()?;
    let is_quarter = |period: &Period| period.length == Some(Length::Quarter);
    let mut named = tokens::periods(tokens).filter(|period| period.length.is_some() || period.year.is_some());
    let first = named.next().unwrap_or(first);
    named.all(|period| is_quarter(&period) == is_quarter(&first)).then_some(first).filter(|period| {
        // A bare date is the day on which something happened.
        period.length.is_some() || period.year.is_some()
    })
}

/// The basis that the tokens name, unless they name both.
pub fn only_basis(tokens: &[Token]) -> Option<Basis> {
    let mut named = [Basis::Gaap, Basis::NonGaap].into_iter().filter(|basis| has(tokens, &Kind::Basis(*basis)));
    named.next().filter(|_| named.next().is_none())
}

impl Setting {
    fn after_heading(self, tokens: &[Token], is_lead_in: bool, reported: &Period) -> Self {
        // Results follow "Reports Second Quarter and Raises Outlook", not guidance.
        let opening = tokens::until_outlook(tokens);
        let tokens = if !is_lead_in && has(opening, &Kind::Results) { opening } else { tokens };
        let (period, basis) = (only_period(tokens), only_basis(tokens));
        let names_period = tokens::periods(tokens).next().is_some();
        let is_past = period.is_some_and(|period| period.is_named() && reported.place(&period) == Some(When::Reported));
        let is_new_subject = has(tokens, &Kind::Other) || has(tokens, &Kind::Part);
        let goes_on = !is_past && !has(tokens, &Kind::Results) && (is_lead_in || !is_new_subject);
        let is_outlook = (has(tokens, &Kind::Outlook) && !is_past) || (self.is_outlook && goes_on);
        let keeps_period =
            !names_period && is_outlook == self.is_outlook && (is_outlook || basis.is_some() || !is_new_subject);
        let is_company_wide = names_period || is_outlook || basis.is_some();
        let is_in_doubt = has(tokens, &Kind::Part) || (is_new_subject && !is_company_wide);
        Self { period: if keeps_period { self.period } else { period }, basis, is_outlook, is_in_doubt }
    }
}

struct Sentence<'a> {
    tokens: &'a [Token],
    passage: Span,
    setting: Setting,
    reported: &'a Period,
}

/// A subject and the way from it to its value.
#[derive(Default)]
struct Clause {
    subject: Subject,
    period: Option<Period>,
    is_past: bool,
    /// Indexes of the subject's first token and of the value.
    start: usize,
    value: usize,
}

impl Sentence<'_> {
    /// The figures of the subject whose head is `tokens[head]`.
    fn read_from(&self, head: usize) -> Vec<Reading> {
        let Some(mut clause) = self.subject(head).and_then(|clause| self.walk_to_value(clause, head)) else {
            return Vec::new();
        };
        let mut values = vec![clause.value];
        let kind = |offset: usize| self.tokens.get(clause.value + offset).map(|token| &token.kind);
        let is_paired = kind(1) == Some(&Kind::And) && matches!(kind(2), Some(Kind::Number(_)));
        match (clause.subject.bases.len(), is_paired) {
            (2, true) => values.push(clause.value + 2),
            (2, false) if !has(self.tokens, &Kind::Respectively) => values.push(clause.value),
            _ if has(self.tokens, &Kind::Respectively) || !self.read_tail(&mut clause) => return Vec::new(),
            _ => {}
        }
        let readings = values.iter().enumerate().filter_map(|(index, value)| match &self.tokens[*value].kind {
            Kind::Number(quantity) => self.reading(&clause, clause.subject.bases.get(index).copied(), quantity),
            _ => None,
        });
        readings.collect()
    }

    /// The words that lead up to the head, unless one of them narrows it.
    fn subject(&self, head: usize) -> Option<Clause> {
        let Kind::Head(_) = self.tokens[head].kind else { return None };
        let mut clause = Clause { start: head, ..Clause::default() };
        for (index, token) in self.tokens[..head].iter().enumerate().rev() {
            let joins_two = |index: usize| {
                let is_qualifier = |token: &Token| matches!(token.kind, Kind::Basis(_) | Kind::Basic | Kind::Diluted);
                index > 0 && is_qualifier(&self.tokens[index - 1]) && is_qualifier(&self.tokens[index + 1])
            };
            match &token.kind {
                Kind::And if joins_two(index) => {}
                Kind::Period(period) => clause.period = Some(*period),
                Kind::Head(_) | Kind::PerShare => return None,
                kind if clause.subject.take(kind) => {}
                Kind::Comma | Kind::Stop | Kind::And | Kind::Opener | Kind::Outlook | Kind::Results => break,
                Kind::Number(_) if index + 1 < head => break,
                _ => return None,
            }
            clause.start = index;
        }
        clause.subject.bases.reverse();
        let mut before = self.tokens[..clause.start].iter().rev().take_while(|token| token.kind != Kind::Stop);
        let is_narrowed = before.clone().any(|token| matches!(token.kind, Kind::Aside | Kind::Part));
        // "Compared with net income of $5 million, or $0.10 a share" is another period's; "from Q1, and" is not.
        let mut compared = before.by_ref().take_while(|token| token.kind != Kind::Comma);
        (!is_narrowed && !compared.any(|token| token.kind == Kind::Comparison)).then_some(clause)
    }

    fn walk_to_value(&self, mut clause: Clause, head: usize) -> Option<Clause> {
        let (mut is_change, mut has_passed_number) = (false, false);
        for (index, token) in self.tokens.iter().enumerate().skip(head) {
            match &token.kind {
                Kind::Number(quantity) => {
                    let mut subject = clause.subject.clone();
                    let after = self.tokens[index + 1..].iter().take(3);
                    let tail =
                        after.take_while(|token| matches!(token.kind, Kind::PerShare | Kind::Basic | Kind::Diluted));
                    for token in tail {
                        subject.take(&token.kind);
                    }
                    let is_loose = self.tokens[index - 1].kind == Kind::Comma;
                    if !is_change && !is_loose && quantity.unit != Unit::Plain && subject.measure(quantity).is_some() {
                        return Some(Clause { subject, value: index, ..clause });
                    }
                    has_passed_number = true;
                }
                Kind::Period(_) if tokens::is_compared(self.tokens, index) => {}
                Kind::Period(period) if clause.period.is_some_and(|own| own.joined(period).is_none()) => return None,
                Kind::Period(period) => clause.period = clause.period.map_or(Some(*period), |own| own.joined(period)),
                Kind::Change | Kind::Comparison => is_change = true,
                Kind::Link => is_change = false,
                Kind::Past => clause.is_past = true,
                Kind::Of => {}
                Kind::Head(_) | Kind::Basis(_) if has_passed_number => return None,
                Kind::And if !clause.subject.head().is_some_and(is_earnings) && !has_passed_number => return None,
                Kind::Comma | Kind::And | Kind::Outlook | Kind::Opener | Kind::Bound => {}
                Kind::PerShare if has_passed_number => {}
                kind if clause.subject.take(kind) => {}
                _ => return None,
            }
            if token.kind == Kind::Comparison && has_passed_number && clause.subject.head().is_some_and(is_earnings) {
                return None;
            }
        }
        None
    }

    /// Takes the basis and the period that follow the value. Returns false if what follows narrows it.
    fn read_tail(&self, clause: &mut Clause) -> bool {
        let mut is_after_comma = false;
        for token in &self.tokens[clause.value + 1..] {
            match &token.kind {
                Kind::Basis(basis) if clause.subject.bases.is_empty() && !is_after_comma => {
                    clause.subject.bases.push(*basis);
                }
                Kind::Period(period) => {
                    clause.period = clause.period.map_or(Some(*period), |own| own.joined(period).or(Some(own)));
                    break;
                }
                Kind::Comma => is_after_comma = true,
                Kind::Aside => return !clause.subject.bases.is_empty(),
                Kind::Part => return is_after_comma,
                Kind::Filler | Kind::Of | Kind::PerShare | Kind::Diluted | Kind::Basic | Kind::BasisWord => {}
                _ => break,
            }
        }
        true
    }

    fn reading(&self, clause: &Clause, named: Option<Basis>, quantity: &Quantity) -> Option<Reading> {
        let (metric, quantity) = clause.subject.measure(quantity)?;
        let (before, setting) = (&self.tokens[..clause.start], &self.setting);
        let is_named = |period: &Period| period.length.is_some() || period.year.is_some();
        let own = clause.period.filter(is_named).or_else(|| tokens::periods(before).filter(is_named).last());
        let period = own.map(|own| own.under(setting.period.as_ref())).or(setting.period);
        let when = period.map_or(Some(When::Reported), |period| self.reported.place(&period))?;

        let looks_ahead = !clause.is_past && (setting.is_outlook || has(&self.tokens[..clause.value], &Kind::Outlook));
        if looks_ahead != when.is_guidance() || matches!(when, When::Prior | When::YearAgo) {
            return None;
        }
        let earlier = before.iter().rev().find_map(|token| match token.kind {
            Kind::Basis(basis) => Some(basis),
            _ => None,
        });
        let basis = named.or(earlier).or(setting.basis);
        let basis = match metric {
            Metric::Revenue if named == Some(Basis::NonGaap) => return None,
            Metric::Revenue => Some(Basis::Gaap),
            _ => basis,
        };
        let is_basis_guessed =
            metric != Metric::Revenue && named.is_none() && earlier.is_some() && !has(before, &Kind::BasisWord);
        let is_period_guessed = period.is_none() && self.reported.quarter == Some(4);
        Some(Reading {
            figure: Figure::new(metric, basis.unwrap_or(Basis::Gaap), when, quantity, self.passage.clone()),
            source: Source::Prose,
            names_basis: basis.is_some(),
            is_sure: !setting.is_in_doubt && !is_basis_guessed && !is_period_guessed,
        })
    }
}
