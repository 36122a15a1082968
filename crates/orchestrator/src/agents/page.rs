//! The draft as the writer and the critic are shown it.

use domain::{
    Ticker,
    brief::{Item, Role, Section, Subject},
    claim::{Claim, ClaimId, Receipt},
};

use super::dossier::{Dossier, describe};
use crate::workbook::Workbook;

/// Page one under its headings, with the sentences that `is_shown` lets through.
pub fn describe_page(book: &Workbook, dossier: &mut Dossier, is_shown: impl Fn(&ClaimId) -> bool) {
    for section in Section::ORDER {
        dossier.note(format!("## {}", section.heading()));
        for item in book.run.section(section).filter(|item| !item.sentences.is_empty()) {
            opening(book, item, dossier).into_iter().for_each(|opening| dossier.note(opening));
            for sentence in item.sentences.iter().filter(|sentence| is_shown(&sentence.claim)) {
                let label = match sentence.role {
                    Role::Fact => String::new(),
                    Role::Cause(cause) => format!("({})", cause.label()),
                    Role::WhyItMatters => "(why it matters)".to_owned(),
                };
                dossier.claim(book, &sentence.claim, &label);
            }
        }
    }
}

fn opening(book: &Workbook, item: &Item, dossier: &Dossier) -> Option<String> {
    let priced = item.companies().iter().map(|company| {
        let price = company.price.as_ref().and_then(|id| dossier.cleared(book, id));
        price.map_or(company.ticker.to_string(), |claim| claim.text.clone())
    });
    let companies = priced.collect::<Vec<_>>().join(", ");
    match &item.subject {
        Subject::Plain => None,
        Subject::Theme { name, tickers, .. } => Some(format!("### {name} ({})", Ticker::list(tickers))),
        Subject::Companies { status, .. } => Some(format!("### {companies}, {}", status.label())),
        Subject::Moves { cause, .. } => Some(format!("### {companies}, {}", cause.label())),
        Subject::Gap(id) => Some(format!("### {id}")),
    }
}

/// The claims, rules and gaps that a sentence rests on.
pub fn describe_grounds(book: &Workbook, claim: &Claim, dossier: &mut Dossier) {
    for id in claim.receipt.cites() {
        let passage = book.claim(id).and_then(|cited| cited.receipt.passages().pop());
        let source = passage.and_then(|passage| book.evidence.get(&passage.evidence));
        dossier.claim(book, id, &source.map(|source| format!("({})", describe(&source.from))).unwrap_or_default());
    }
    match &claim.receipt {
        Receipt::Inference { rules, .. } if !rules.is_empty() => dossier.rules(&rules.join("; "), rules.clone()),
        Receipt::Uncertainty { gaps, .. } => {
            gaps.iter().filter_map(|id| book.run.gap(*id)).for_each(|gap| dossier.gap(gap))
        }
        _ => {}
    }
}
