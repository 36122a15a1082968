//! Aligns each term of a sentence with one of its passage, and compares the pairs.

mod binding;
mod cause;
mod direction;
mod figures;
mod period;
mod wording;

use crate::checker::reading::{At, Class, Clause, Reading, Term};

/// Why a sentence fails.
type Verdict = Result<(), String>;

const WORDS_FOR_EACH_GENERAL: usize = 5;

pub const NOTHING: &str = "it says nothing that the passage holds";

pub fn compare(claim: &Reading, source: &Reading) -> Verdict {
    let alignment = Alignment::new(claim, source)?;
    if alignment.pairs(claim.all()).next().is_none() {
        return Err(NOTHING.into());
    }
    alignment.check_negations()?;
    alignment.check_hedges()?;
    alignment.check_directions()?;
    alignment.check_labels()?;
    alignment.check_subjects()?;
    alignment.check_order()?;
    alignment.check_periods()?;
    alignment.check_forecasts()?;
    alignment.check_attribution()?;
    alignment.check_causes()
}

struct Alignment<'a> {
    claim: &'a Reading<'a>,
    source: &'a Reading<'a>,
    /// For each term of the claim, the terms of the source that mean the same.
    candidates: Vec<Vec<At>>,
    /// For each term of the claim, the candidate with the most of the same neighbours.
    best: Vec<Option<At>>,
}

impl<'a> Alignment<'a> {
    /// Fails on the first word or figure that the passage does not hold.
    fn new(claim: &'a Reading<'a>, source: &'a Reading<'a>) -> Result<Self, String> {
        let mut candidates = claim.all().map(|at| candidates(claim, at, source)).collect::<Result<Vec<_>, _>>()?;
        for figure in claim.of(Class::Figure, claim.all()) {
            if let Some(measure) = claim.measure(figure) {
                candidates[measure] = candidates[figure].iter().flat_map(|&found| source.measures(found)).collect();
            }
        }
        check_content(claim, source, &candidates)?;
        let closeness = |at: At, found: At| -> f32 {
            let sentence = source.in_sentence(found);
            let pull = |other: At| {
                let near = candidates[other].iter().filter(|near| sentence.contains(near) && **near != found);
                let distance = near.map(|near| near.abs_diff(found)).min();
                distance.map_or(0.0, |distance| 0.05 + 1.0 / ((distance * other.abs_diff(at)) as f32).sqrt())
            };
            claim.all().filter(|&other| other != at).map(pull).sum()
        };
        let best = claim.all().map(|at| {
            let scored = candidates[at].iter().rev().map(|&found| (closeness(at, found), found));
            scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, found)| found)
        });
        Ok(Self { claim, source, best: best.collect(), candidates })
    }

    /// The pairs of a clause, but for names.
    fn said(&self, range: std::ops::Range<At>) -> impl DoubleEndedIterator<Item = (At, At)> {
        self.pairs(range).filter(|&(at, _)| !self.claim.terms[at].is_name)
    }

    /// The first figure of a clause, with its place in the source.
    fn first_figure(&self, clause: &Clause) -> Option<(At, At)> {
        self.pairs(clause.terms.clone()).find(|&(at, _)| self.claim.terms[at].is_figure())
    }

    /// The claim's figures and topic words within `range`, each with its place in the source.
    fn pairs(&self, range: std::ops::Range<At>) -> impl DoubleEndedIterator<Item = (At, At)> {
        let is_paired = |&at: &At| {
            let term = &self.claim.terms[at];
            // The direction of a figure is checked with the figure.
            let is_of_figure =
                self.claim.clause(at).has_figure && matches!(term.class, Class::Direction | Class::Forward);
            term.is_content() && !is_of_figure && !(term.is_name && self.source.is_speaker(term))
        };
        range.filter(is_paired).filter_map(|at| Some((at, self.best[at]?)))
    }
}

fn candidates(claim: &Reading, at: At, source: &Reading) -> Result<Vec<At>, String> {
    let term = &claim.terms[at];
    if term.is_figure() {
        return figures::bind(claim, at, source);
    }
    if term.class == Class::Joint || (term.class == Class::Light && term.key.len() < 4) {
        return Ok(Vec::new());
    }
    let is_spelled_out = |found: At| {
        let initials = source.terms[found..]
            .iter()
            .flat_map(|term| term.text.split([' ', '-']))
            .filter_map(|word| word.chars().next());
        term.is_name
            && term.class == Class::Word
            && source.terms[found].is_topic()
            && term.text.len() > 1
            && initials.take(term.text.len()).map(|initial| initial.to_ascii_uppercase()).eq(term.text.chars())
    };
    let found: Vec<At> =
        source.all().filter(|&found| supports(&source.terms[found], term) || is_spelled_out(found)).collect();
    Ok(found)
}

/// Every word of substance must be in the passage or its header, but for a few general ones.
fn check_content(claim: &Reading, source: &Reading, candidates: &[Vec<At>]) -> Verdict {
    let measures: Vec<At> = claim.of(Class::Figure, claim.all()).filter_map(|figure| claim.measure(figure)).collect();
    let held = claim.all().filter(|&at| claim.terms[at].is_content() && !candidates[at].is_empty()).count();
    let mut allowance = (held + 1) / WORDS_FOR_EACH_GENERAL;
    // The measure of a figure was checked with it.
    for at in claim.all().filter(|at| candidates[*at].is_empty() && !measures.contains(at)) {
        let term = &claim.terms[at];
        let matters =
            term.is_topic() || matches!(term.class, Class::Hedge | Class::Hearsay | Class::Condition | Class::Aside);
        if !matters || source.header.iter().any(|theirs| theirs.key == term.key) {
            continue;
        }
        let is_in_label = measures.iter().any(|&measure| claim.qualifiers(measure).any(|word| word == at));
        if allowance == 0 || is_in_label || !term.is_general() {
            return Err(format!("the passage does not say {:?}", term.text));
        }
        allowance -= 1;
    }
    Ok(())
}

fn supports(theirs: &Term, ours: &Term) -> bool {
    match (ours.class, ours.key.as_str()) {
        (Class::Hedge, "may") => matches!(theirs.class, Class::Hedge | Class::Condition),
        (Class::Aside, "after") => theirs.key == ours.key || theirs.class == Class::Cause,
        (Class::Aside, "including") => matches!(theirs.key.as_str(), "including" | "include"),
        (Class::Aside, "excluding") => matches!(theirs.key.as_str(), "excluding" | "exclude"),
        (Class::Measure, "loss") => theirs.key == ours.key,
        (Class::Measure, _) => ours.can_stand_for(theirs),
        // A word may be listed in one inflection and not in another: "projects", "project".
        _ => {
            theirs.key == ours.key
                || (ours.class == Class::Word
                    && theirs.class != Class::Word
                    && theirs.text.split(' ').any(|word| word.eq_ignore_ascii_case(ours.text)))
        }
    }
}
