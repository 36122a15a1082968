//! The gate: a claim passes only if its receipt holds.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use domain::{
    claim::{Claim, ClaimId, ClaimKind, Receipt},
    evidence::{Clearance, Evidence, EvidenceId, EvidenceSet, Passage},
    gap::{Gap, GapId},
    rules::Rules,
    text,
    words::{Phrases, WordLists},
};

use crate::grounding::Vocabulary;

static CONDITIONALS: LazyLock<Phrases<()>> =
    LazyLock::new(|| WordLists::built_in(include_str!("../../../rules/words/gate.toml")).phrases("conditionals"));

/// A claim that passed the gate. Nothing outside this module can make one.
#[derive(Clone, Debug)]
pub struct VerifiedClaim {
    claim: Claim,
    clearance: Clearance,
}

impl VerifiedClaim {
    pub fn claim(&self) -> &Claim {
        &self.claim
    }

    /// The highest clearance of anything that it rests on.
    pub fn clearance(&self) -> Clearance {
        self.clearance
    }
}

/// Why a claim failed, in words that a writer can act on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Rejection(pub String);

/// Verifies claims one at a time; each may cite those verified before it.
#[derive(Clone, Debug)]
pub struct Gate {
    /// What code may name without a citation: the universe and its themes.
    from_rules: Vocabulary,
    verified: BTreeMap<ClaimId, VerifiedClaim>,
}

impl Gate {
    pub fn new(rules: &Rules) -> Self {
        Self { from_rules: Vocabulary::of_rules(rules), verified: BTreeMap::new() }
    }

    pub fn get(&self, id: &ClaimId) -> Option<&VerifiedClaim> {
        self.verified.get(id)
    }

    pub fn verify(&mut self, claim: &Claim, evidence: &EvidenceSet, gaps: &[Gap]) -> Result<(), Rejection> {
        if Claim::new(&claim.tickers, &claim.text, claim.receipt.clone()).id != claim.id {
            return Err(Rejection("its words or its receipt were changed after it was written".into()));
        }
        let support = self.support(&claim.receipt, evidence, gaps)?;
        match &claim.receipt {
            Receipt::Calculation { template, .. } => self.check_calculation(claim, template, &support, evidence),
            Receipt::Quote { attribution, passage } => {
                self.check_quote(claim, attribution, passage, &support, evidence)
            }
            Receipt::Paraphrase { .. } => Err(Rejection("a paraphrase needs the sentence checker".into())),
            Receipt::Inference { rules, .. } => check_inference(claim, rules, &support),
            Receipt::Uncertainty { .. } => check_uncertainty(claim, &support),
        }?;
        self.verified.insert(claim.id.clone(), VerifiedClaim { claim: claim.clone(), clearance: support.clearance() });
        Ok(())
    }

    fn support<'a>(
        &'a self,
        receipt: &Receipt,
        evidence: &'a EvidenceSet,
        gaps: &'a [Gap],
    ) -> Result<Support<'a>, Rejection> {
        let stored = |id: &EvidenceId| {
            evidence
                .get(id)
                .map(AsRef::as_ref)
                .ok_or_else(|| Rejection(format!("its source {id} is missing or was changed")))
        };
        let verified =
            |id: &ClaimId| self.get(id).ok_or_else(|| Rejection(format!("it cites {id}, which is not verified")));
        let open = |id: &GapId| {
            gaps.iter()
                .find(|gap| gap.id == *id)
                .ok_or_else(|| Rejection(format!("it points to {id}, which is no gap")))
        };
        let gap_ids = if let Receipt::Uncertainty { gaps, .. } = receipt { &gaps[..] } else { &[] };
        Ok(Support {
            sources: receipt
                .evidence()
                .into_iter()
                .collect::<BTreeSet<_>>()
                .into_iter()
                .map(stored)
                .collect::<Result<_, _>>()?,
            cites: receipt.cites().iter().map(verified).collect::<Result<_, _>>()?,
            gaps: gap_ids.iter().map(open).collect::<Result<_, _>>()?,
        })
    }

    fn check_calculation(
        &self,
        claim: &Claim,
        template: &str,
        support: &Support,
        evidence: &EvidenceSet,
    ) -> Result<(), Rejection> {
        if support.sources.is_empty() {
            return Err(Rejection("it rests on no stored record".into()));
        }
        recomposes(claim, evidence)?;
        let mut known = Vocabulary::default();
        for source in &support.sources {
            known.add_record(source);
        }
        known.holds(&template.replace("{}", " "), Some(&self.from_rules))
    }

    fn check_quote(
        &self,
        claim: &Claim,
        attribution: &str,
        passage: &Passage,
        support: &Support,
        evidence: &EvidenceSet,
    ) -> Result<(), Rejection> {
        recomposes(claim, evidence)?;
        let mut known = Vocabulary::default();
        for source in &support.sources {
            known.add_record(source);
            if !is_whole_clause(&source.text, passage) {
                return Err(Rejection("the quote is not a whole clause or sentence".into()));
            }
        }
        known.holds(attribution, Some(&self.from_rules))
    }
}

/// The records that one claim points to.
struct Support<'a> {
    sources: Vec<&'a Evidence>,
    cites: Vec<&'a VerifiedClaim>,
    gaps: Vec<&'a Gap>,
}

impl Support<'_> {
    fn clearance(&self) -> Clearance {
        let sources = self.sources.iter().map(|source| source.from.clearance);
        let cites = self.cites.iter().map(|cited| cited.clearance);
        sources.chain(cites).chain(self.gaps.iter().map(|gap| gap.clearance)).max().unwrap_or_default()
    }

    /// What the cited claims and gaps say.
    fn vocabulary(&self) -> Vocabulary {
        let mut known = Vocabulary::default();
        for cited in &self.cites {
            known.add(&cited.claim.text);
            known.add_tickers(&cited.claim.tickers);
        }
        for gap in &self.gaps {
            [&gap.text, &gap.closes_with].into_iter().chain(&gap.question).for_each(|text| known.add(text));
            known.add_tickers(&gap.tickers);
        }
        known
    }
}

fn recomposes(claim: &Claim, evidence: &EvidenceSet) -> Result<(), Rejection> {
    match claim.receipt.compose(evidence) {
        Some(text) if text == claim.text => Ok(()),
        Some(text) => Err(Rejection(format!("its receipt gives {text:?}"))),
        None => Err(Rejection("it cannot be worked out from the stored evidence".into())),
    }
}

/// A quote starts and ends where a sentence does, or at a mark that ends a clause, so no "not" is cut off.
fn is_whole_clause(source: &str, passage: &Passage) -> bool {
    const MARKS: [char; 8] = [';', ':', '—', '–', '•', '|', '*', ','];
    let span = &passage.span;
    let line_start = source[..span.start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = source[span.end..].find('\n').map_or(source.len(), |at| span.end + at);
    let sentences = text::sentences(&source[line_start..line_end]);
    let (before, after) = (source[line_start..span.start].trim_end(), source[span.end..line_end].trim_start());
    let starts = sentences.iter().any(|sentence| line_start + sentence.start == span.start)
        || before.ends_with(MARKS)
        || before.ends_with(['.', '?', '!'])
        || before.ends_with(" -")
        || before.ends_with("--");
    let ends = sentences.iter().any(|sentence| line_start + sentence.end == span.end)
        || after.starts_with(MARKS)
        || after.starts_with("- ")
        || after.starts_with(['.', '?', '!']);
    // "5.5" and "1,200" hold marks that end nothing.
    let in_number = |at: usize| {
        let digit = |c: char| c.is_ascii_digit();
        let (left, right) = (&source[..at], &source[at..]);
        (left.ends_with(digit) && right.strip_prefix(['.', ',', ':']).is_some_and(|rest| rest.starts_with(digit)))
            || (right.starts_with(digit)
                && left.strip_suffix(['.', ',', ':']).is_some_and(|rest| rest.ends_with(digit)))
    };
    starts && ends && !span.is_empty() && !in_number(span.start) && !in_number(span.end)
}

fn check_inference(claim: &Claim, rules: &[String], support: &Support) -> Result<(), Rejection> {
    if support.cites.iter().all(|cited| cited.claim.receipt.kind() == ClaimKind::Uncertainty) && rules.is_empty() {
        return Err(Rejection("it cites no verified fact and no rule".into()));
    }
    if !CONDITIONALS.is_in(&claim.text) {
        return Err(Rejection("it is worded as a fact; say what could or would follow".into()));
    }
    let mut known = support.vocabulary();
    rules.iter().for_each(|rule| known.add(rule));
    known.holds(&claim.text, None)
}

fn check_uncertainty(claim: &Claim, support: &Support) -> Result<(), Rejection> {
    let is_question = claim.text.ends_with('?') && !support.cites.is_empty();
    if support.gaps.is_empty() && !is_question {
        return Err(Rejection("it points to no gap".into()));
    }
    support.vocabulary().holds(&claim.text, None)
}
