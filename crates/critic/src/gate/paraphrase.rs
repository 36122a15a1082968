//! A paraphrase says no more than the quotes and calculations that it rewords, and still says whose word they are.

use domain::{
    Ticker,
    claim::{Claim, Receipt},
    evidence::{EvidenceKind, EvidenceSet},
    text,
};

use super::{Gate, Rejection, Support};

/// What one source says.
struct Said<'a> {
    header: String,
    text: String,
    /// The outlet that a paraphrase must name.
    outlet: Option<&'a str>,
}

impl Gate {
    pub(super) fn check_paraphrase(
        &self,
        claim: &Claim,
        support: &Support,
        evidence: &EvidenceSet,
    ) -> Result<(), Rejection> {
        let mut sources: Vec<Said> = Vec::new();
        for cited in &support.cites {
            let said = said(&cited.claim, evidence)
                .ok_or_else(|| Rejection("only quotes and calculations can be reworded".into()))?;
            match sources.iter_mut().find(|source| source.header == said.header) {
                Some(source) => source.text += &format!("\n{}", said.text),
                None => sources.push(said),
            }
        }
        let sentences = text::sentences(&claim.text);
        if sentences.is_empty() {
            return Err(Rejection("it says nothing".into()));
        }
        for sentence in sentences.into_iter().map(|sentence| &claim.text[sentence]) {
            // The source with the most of its words gives the reason that a writer can act on.
            sources.sort_by_key(|source| sentence.split(' ').filter(|word| !source.text.contains(word)).count());
            let verdicts: Vec<_> = sources.iter().map(|source| self.rewords(sentence, &claim.text, source)).collect();
            if !verdicts.iter().any(Result::is_ok) {
                return verdicts.into_iter().next().unwrap_or_else(|| Err(Rejection("it rewords no claim".into())));
            }
        }
        Ok(())
    }

    fn rewords(&self, sentence: &str, whole: &str, source: &Said) -> Result<(), Rejection> {
        self.known.checker.check_headed(sentence, &source.header, &source.text)?;
        match source.outlet.filter(|outlet| !whole.to_lowercase().contains(&outlet.to_lowercase())) {
            Some(outlet) => Err(Rejection(format!("it does not say that this is what {outlet} reports"))),
            None => Ok(()),
        }
    }
}

fn said<'a>(claim: &Claim, evidence: &'a EvidenceSet) -> Option<Said<'a>> {
    match &claim.receipt {
        Receipt::Quote { attribution, passage } => {
            let from = &evidence.get(&passage.evidence)?.from;
            let is_reported = from.kind == EvidenceKind::News && attribution.contains(&from.publisher);
            Some(Said {
                header: format!("{attribution}, {}", Ticker::list(&from.issuer)),
                text: text::one_line(evidence.text(passage)?),
                outlet: is_reported.then_some(&from.publisher),
            })
        }
        Receipt::Calculation { .. } => {
            Some(Said { header: Ticker::list(&claim.tickers), text: claim.text.clone(), outlet: None })
        }
        _ => None,
    }
}
