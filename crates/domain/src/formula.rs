//! Derived figures: a formula over cited inputs, worked in exact decimals.

use rust_decimal::{Decimal, dec};
use serde::{Deserialize, Serialize};

use crate::{
    evidence::{EvidenceId, EvidenceSet, Passage},
    measure::{Measure, Worked},
    number::{Unit, fixed},
};

/// A number in a calculation's sentence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub formula: Formula,
    pub unit: Unit,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Formula {
    Market(Measure),
    /// A number that a passage states, in whole units: "9,420" under "in millions" is 9420000000.
    Stated {
        value: Decimal,
        passage: Passage,
    },
    /// A number from the rules, such as a threshold.
    Rule {
        value: Decimal,
        name: String,
    },
    Sum(Vec<Formula>),
    Product(Vec<Formula>),
    Mean(Vec<Formula>),
    Difference(Box<Formula>, Box<Formula>),
    /// The first as a percentage of the second.
    Share(Box<Formula>, Box<Formula>),
    /// By how many percent the first exceeds the second, which must be positive.
    Growth(Box<Formula>, Box<Formula>),
}

impl Figure {
    pub fn print(&self, evidence: &EvidenceSet) -> Option<String> {
        Some(self.unit.print(self.formula.work(evidence)?.value))
    }
}

impl Formula {
    pub fn shown_as(self, unit: Unit) -> Figure {
        Figure { formula: self, unit }
    }

    pub fn minus(self, other: Formula) -> Formula {
        Self::Difference(Box::new(self), Box::new(other))
    }

    pub fn growth_over(self, base: Formula) -> Formula {
        Self::Growth(Box::new(self), Box::new(base))
    }

    /// `None` if an input is missing or the arithmetic has no answer.
    pub fn work(&self, evidence: &EvidenceSet) -> Option<Worked> {
        let terms: Vec<Worked> = self.terms().into_iter().map(|term| term.work(evidence)).collect::<Option<_>>()?;
        let values = || terms.iter().map(|term| term.value);
        let joined = |sign: &str| terms.iter().map(bracketed).collect::<Vec<_>>().join(sign);
        let sum = || values().try_fold(Decimal::ZERO, Decimal::checked_add);
        let percent = || terms[0].value.checked_div(terms[1].value)?.checked_mul(dec!(100));
        let (value, workings) = match self {
            Self::Market(measure) => return measure.work(evidence),
            Self::Stated { value, .. } => (*value, exact(*value)),
            Self::Rule { value, name } => (*value, format!("{} ({name})", exact(*value))),
            Self::Sum(_) => (sum()?, joined(" + ")),
            Self::Product(_) => (values().try_fold(Decimal::ONE, Decimal::checked_mul)?, joined(" x ")),
            Self::Mean(_) => {
                (sum()?.checked_div(terms.len().into())?, format!("({}) / {}", joined(" + "), terms.len()))
            }
            Self::Difference(..) => (terms[0].value.checked_sub(terms[1].value)?, joined(" - ")),
            Self::Share(..) => (percent()?, joined(" / ")),
            Self::Growth(..) if terms[1].value <= Decimal::ZERO => return None,
            Self::Growth(..) => (percent()?.checked_sub(dec!(100))?, format!("{} - 1", joined(" / "))),
        };
        Some(Worked { value, workings })
    }

    /// The market measures, stated numbers and rules that the formula starts from.
    pub fn inputs(&self) -> Vec<&Formula> {
        match self {
            Self::Market(_) | Self::Stated { .. } | Self::Rule { .. } => vec![self],
            _ => self.terms().into_iter().flat_map(Self::inputs).collect(),
        }
    }

    pub fn evidence(&self) -> Vec<&EvidenceId> {
        let ids = self.inputs().into_iter().flat_map(|input| match input {
            Self::Market(measure) => measure.inputs(),
            Self::Stated { passage, .. } => vec![&passage.evidence],
            _ => Vec::new(),
        });
        ids.collect()
    }

    fn terms(&self) -> Vec<&Formula> {
        match self {
            Self::Market(_) | Self::Stated { .. } | Self::Rule { .. } => Vec::new(),
            Self::Sum(terms) | Self::Product(terms) | Self::Mean(terms) => terms.iter().collect(),
            Self::Difference(a, b) | Self::Share(a, b) | Self::Growth(a, b) => vec![a, b],
        }
    }
}

fn exact(value: Decimal) -> String {
    fixed(value, value.normalize().scale())
}

fn bracketed(term: &Worked) -> String {
    if term.workings.contains(' ') { format!("({})", term.workings) } else { term.workings.clone() }
}
