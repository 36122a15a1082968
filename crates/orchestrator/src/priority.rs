//! A lead's priority is a visible sum of the weights in the rules.

use domain::{
    evidence::Trust,
    lead::{Lead, Materiality, Reason, Signal},
    moves::{Cause, Move},
    rules::standard::Priority,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    LargeMove,
    PrimarySource,
    HighTrustSource,
    SeveralCompanies,
    StandingTheme,
    Conflict,
    ChangedThesis,
    NoIdentifiedCause,
    OldGap,
    Reprint,
    Routine,
    Unsourceable,
    OutsideUniverse,
    Old,
    Promotional,
    Immaterial,
}

impl Factor {
    pub fn of_trust(trust: Trust) -> Option<Self> {
        match trust {
            Trust::Primary => Some(Self::PrimarySource),
            Trust::High => Some(Self::HighTrustSource),
            Trust::Medium => None,
            Trust::Low => Some(Self::Unsourceable),
        }
    }

    pub fn reason(self, weights: &Priority) -> Reason {
        let (name, weight) = match self {
            Self::LargeMove => ("large move", weights.large_move),
            Self::PrimarySource => ("primary source", weights.primary_source),
            Self::HighTrustSource => ("high-trust source", weights.high_trust_source),
            Self::SeveralCompanies => ("several companies", weights.several_companies),
            Self::StandingTheme => ("standing theme", weights.standing_theme),
            Self::Conflict => ("conflict", weights.conflict),
            Self::ChangedThesis => ("changed thesis", weights.changed_thesis),
            Self::NoIdentifiedCause => ("no identified cause", weights.no_identified_cause),
            Self::OldGap => ("old gap", weights.old_gap),
            Self::Reprint => ("reprint", weights.reprint),
            Self::Routine => ("routine", weights.routine),
            Self::Unsourceable => ("no credible source", weights.unsourceable),
            Self::OutsideUniverse => ("outside the universe", weights.outside_universe),
            Self::Old => ("old", weights.old),
            Self::Promotional => ("promotional", weights.promotional),
            Self::Immaterial => ("immaterial", weights.immaterial),
        };
        Reason { name: name.into(), weight }
    }
}

/// Sets the reasons that follow from what is known now, and keeps those that the lead opened with.
pub fn rescore(lead: &mut Lead, moves: &[Move], weights: &Priority) {
    let is_unexplained = matches!(&lead.signal, Signal::Move { ticker, window }
        if moves.iter().any(|moved| moved.ticker == *ticker && moved.window == *window && moved.cause == Cause::None));
    let factors = [
        (Factor::SeveralCompanies, lead.tickers.len() > 1),
        (Factor::NoIdentifiedCause, is_unexplained),
        (Factor::Routine, lead.materiality == Materiality::Routine),
    ];
    for (factor, applies) in factors {
        let reason = factor.reason(weights);
        lead.reasons.retain(|known| known.name != reason.name);
        lead.reasons.extend(applies.then_some(reason));
    }
}
