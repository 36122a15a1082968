//! A claim is one sentence and its receipt. Anyone can draft one; only the critic's gate can verify it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    Ticker,
    evidence::{EvidenceId, EvidenceSet, Hash, Passage},
    formula::{Figure, Formula},
    gap::GapId,
    text::one_line,
};

/// Made from the claim's content, so work done side by side needs no counter and a repeated claim is one row.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClaimId(pub String);

impl fmt::Display for ClaimId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub id: ClaimId,
    pub tickers: Vec<Ticker>,
    pub text: String,
    pub receipt: Receipt,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Receipt {
    /// The text is `template` with each `{}` filled by a figure. Any other name, date or number in the template
    /// comes from the rules or from `records`, such as a filing's form or a calendar entry.
    Calculation { template: String, figures: Vec<Figure>, records: Vec<EvidenceId> },
    /// The text is `attribution`, then the passage in quotation marks.
    Quote { attribution: String, passage: Passage },
    /// A model's rewording of the claims `of`, which stand in for it if it is rejected.
    Paraphrase { of: Vec<ClaimId> },
    /// Why something matters. `rules` holds the words of any rule that it relies on.
    Inference { cites: Vec<ClaimId>, rules: Vec<String> },
    /// What is not known, or a question about it.
    Uncertainty { gaps: Vec<GapId>, cites: Vec<ClaimId> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClaimKind {
    Calculation,
    Quote,
    Paraphrase,
    Inference,
    Uncertainty,
}

/// A row of the claims ledger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClaimRow {
    pub claim: Claim,
    pub confidence: Confidence,
    /// Why the gate or the critic refused it. A rejected claim stays in the ledger and off the page.
    pub rejected: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    Low,
    Medium,
    High,
}

impl Claim {
    pub fn new(tickers: &[Ticker], text: impl Into<String>, receipt: Receipt) -> Self {
        let text = text.into();
        let content = serde_json::to_vec(&(tickers, &text, &receipt)).unwrap_or_default();
        let id = ClaimId(format!("k{}", &Hash::of(&[&content]).0[..10]));
        Self { id, tickers: tickers.to_vec(), text, receipt }
    }

    /// `None` if a figure cannot be worked out.
    pub fn calculation(
        tickers: &[Ticker],
        template: impl Into<String>,
        figures: Vec<Figure>,
        records: Vec<EvidenceId>,
        evidence: &EvidenceSet,
    ) -> Option<Self> {
        let receipt = Receipt::Calculation { template: template.into(), figures, records };
        Some(Self::new(tickers, receipt.compose(evidence)?, receipt))
    }

    /// `attribution` is such as "Reuters reports". `None` if the passage is not in the evidence.
    pub fn quote(
        tickers: &[Ticker],
        attribution: impl Into<String>,
        passage: Passage,
        evidence: &EvidenceSet,
    ) -> Option<Self> {
        let receipt = Receipt::Quote { attribution: attribution.into(), passage };
        Some(Self::new(tickers, receipt.compose(evidence)?, receipt))
    }

    pub fn inference(tickers: &[Ticker], text: impl Into<String>, cites: Vec<ClaimId>, rules: Vec<String>) -> Self {
        Self::new(tickers, text, Receipt::Inference { cites, rules })
    }

    pub fn uncertainty(tickers: &[Ticker], text: impl Into<String>, gaps: Vec<GapId>, cites: Vec<ClaimId>) -> Self {
        Self::new(tickers, text, Receipt::Uncertainty { gaps, cites })
    }
}

impl Receipt {
    pub fn kind(&self) -> ClaimKind {
        match self {
            Self::Calculation { .. } => ClaimKind::Calculation,
            Self::Quote { .. } => ClaimKind::Quote,
            Self::Paraphrase { .. } => ClaimKind::Paraphrase,
            Self::Inference { .. } => ClaimKind::Inference,
            Self::Uncertainty { .. } => ClaimKind::Uncertainty,
        }
    }

    /// The sentence that code writes from a calculation or a quote.
    pub fn compose(&self, evidence: &EvidenceSet) -> Option<String> {
        match self {
            Self::Calculation { template, figures, .. } => {
                let mut words = template.split("{}");
                let mut text = words.next()?.to_owned();
                for figure in figures {
                    text += &figure.print(evidence)?;
                    text += words.next()?;
                }
                words.next().is_none().then_some(text)
            }
            Self::Quote { attribution, passage } => {
                let quoted = one_line(evidence.text(passage)?);
                let stop =
                    if quoted.trim_end_matches(['"', '”', '’']).ends_with(['.', '?', '!']) { "" } else { "." };
                Some(format!("{attribution}: “{quoted}”{stop}"))
            }
            _ => None,
        }
    }

    /// The other claims that this one rests on.
    pub fn cites(&self) -> &[ClaimId] {
        match self {
            Self::Paraphrase { of: cites } | Self::Inference { cites, .. } | Self::Uncertainty { cites, .. } => cites,
            Self::Calculation { .. } | Self::Quote { .. } => &[],
        }
    }

    /// The passages that it points to directly.
    pub fn passages(&self) -> Vec<&Passage> {
        match self {
            Self::Quote { passage, .. } => vec![passage],
            Self::Calculation { figures, .. } => figures
                .iter()
                .flat_map(|figure| figure.formula.inputs())
                .filter_map(|input| if let Formula::Stated { passage, .. } = input { Some(passage) } else { None })
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The evidence that it points to directly, repeats included.
    pub fn evidence(&self) -> Vec<&EvidenceId> {
        match self {
            Self::Quote { passage, .. } => vec![&passage.evidence],
            Self::Calculation { figures, records, .. } => {
                figures.iter().flat_map(|figure| figure.formula.evidence()).chain(records).collect()
            }
            _ => Vec::new(),
        }
    }
}
