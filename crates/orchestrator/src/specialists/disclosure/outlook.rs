//! Why a set of results could matter beyond its own period.

use domain::{claim::ClaimId, quantity::Quantity};
use readers::filing::{Basis, Card, Metric, When};

use super::{Notes, quoted};

/// Says the first that applies: a result outside its guide, a backlog, the new guide, or the pace of growth.
/// `revenue` is the sentence that gives those figures.
pub(super) fn say_why(card: &Card, guided: Option<&Quantity>, revenue: ClaimId, notes: &mut Notes) -> Option<()> {
    let level = |when| Some(card.get(Metric::Revenue, Basis::Gaap, when)?.quantity.value);
    let now = level(When::Reported)?;
    let carries = |trend: &str, is_up: bool| {
        format!("If {trend}, estimates for later periods could be too {}.", if is_up { "low" } else { "high" })
    };
    let backlog = notes.disclosure.filing.backlog();
    let backlog = backlog.and_then(|span| quoted(notes.tickers(), &notes.disclosure.quote(span)));
    let guide = [When::Guidance, When::YearGuidance].into_iter().find(|when| level(*when).is_some());
    let (why, about) = if guided.is_some_and(|guided| now > guided.high()) {
        (carries("revenue keeps running above its own guidance", true), revenue)
    } else if guided.is_some_and(|guided| now < guided.low()) {
        (carries("revenue keeps falling short of its own guidance", false), revenue)
    } else if let Some(backlog) = backlog {
        (
            "Estimates for later years could turn on how fast its backlog becomes revenue.".into(),
            notes.finding.add(backlog),
        )
    } else if let Some(when) = guide {
        let period = card.period_of(when).short();
        (format!("The {period} revenue guide could reset the base for estimates of later periods."), revenue)
    } else {
        let trend = if now < level(When::YearAgo)? { "shrinking" } else { "growing" };
        (format!("If revenue keeps {trend} at this pace, estimates that assume a turn could have to move."), revenue)
    };
    notes.say_why(&why, about);
    Some(())
}
