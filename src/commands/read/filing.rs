//! A filing as a card for a person and as JSON for a script.

use domain::{
    number::{Unit, counted},
    quantity::Spread,
    text::{Span, one_line},
    time,
};
use readers::filing::{Card, Change, Figure, Filing, Insider, Metric, Redline, Trade, When};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::table::{name, table};

/// The card shows this many changes each way. The JSON has them all.
const MOST_CHANGES: usize = 8;

pub struct Reading<'a> {
    pub filing: &'a Filing,
    /// With the prior filing, whose text its removals point into.
    pub redline: Option<(&'a Filing, Redline)>,
}

impl Reading<'_> {
    pub fn card(&self) -> String {
        let (filing, verdict) = (self.filing, &self.filing.verdict);
        let accepted =
            filing.accepted.map(|at| time::new_york(at).format("accepted %a %-d %b %Y %H:%M ET").to_string());
        let items = (!filing.items.is_empty()).then(|| format!("Item {}", filing.items.join(", ")));
        let title = [Some(filing.company.clone()), Some(filing.form.clone()), items, accepted];
        let title: Vec<String> = title.into_iter().flatten().filter(|part| !part.is_empty()).collect();
        let standing = format!("{} ({}): {}", verdict.event, name(&verdict.materiality), verdict.reason);
        let mut blocks = vec![format!("{}\n{standing}", one_line(&title.join(" · ")))];

        blocks.extend(filing.card.iter().flat_map(results));
        blocks.extend(filing.insider.as_ref().map(trades));
        blocks.extend(
            filing
                .stake
                .as_ref()
                .map(|stake| format!("{} reports holding {}.", stake.holder, Unit::Percent.print(stake.percent))),
        );
        blocks.extend(list("In its words", filing.key_passages.iter().map(|span| quote(filing, span))));
        if let Some((prior, redline)) = &self.redline {
            blocks.extend([changes("Added", filing, &redline.added), changes("Removed", prior, &redline.removed)]);
        } else if filing.is_periodic() {
            blocks
                .push(format!("{}. Add --prior FILE to see what changed.", counted(filing.sections.len(), "section")));
        }
        blocks.extend(list("Not read", filing.unreadable.iter().map(|what| one_line(what))));
        blocks.join("\n\n").trim_start().into()
    }
}

fn quote(filing: &Filing, span: &Span) -> String {
    one_line(&filing.text[span.clone()])
}

fn list(heading: &str, entries: impl Iterator<Item = String>) -> Option<String> {
    let entries: String = entries.map(|entry| format!("\n  - {entry}")).collect();
    (!entries.is_empty()).then(|| format!("{heading}{entries}"))
}

fn changes(heading: &str, filing: &Filing, changes: &[Change]) -> String {
    let shown = changes.iter().take(MOST_CHANGES).map(|change| {
        let section = change.section.map(|section| format!(" ({section})")).unwrap_or_default();
        format!("{}{section}", quote(filing, &change.span))
    });
    let heading = format!("{heading}: {}", counted(changes.len(), "sentence"));
    list(&format!("{heading}, most telling first"), shown).unwrap_or(heading)
}

/// A table of results, then one of each guidance.
fn results(card: &Card) -> Vec<String> {
    let figures = |when| card.figures.iter().filter(move |one| one.when == when && one.metric != Metric::GrossProfit);
    let row = |figure: &Figure| {
        let beside = |when| card.get(figure.metric, figure.basis, when).map(|base| against(figure, base));
        [
            figure.name(),
            level(figure),
            beside(When::Prior).unwrap_or_default(),
            beside(When::YearAgo).unwrap_or_default(),
        ]
    };
    let ended = card.period.end.map(|end| end.format("to %-d %b %Y").to_string()).unwrap_or_default();
    let prior = if figures(When::Prior).next().is_some() { "period before" } else { "" };
    let year_ago = if figures(When::YearAgo).next().is_some() { "a year ago" } else { "" };
    let mut tables = vec![table([&card.period.to_string(), &ended, prior, year_ago], figures(When::Reported).map(row))];
    for (when, heading) in [(When::FullYear, ""), (When::Guidance, "guidance"), (When::YearGuidance, "guidance")] {
        if figures(when).next().is_some() {
            let rows = figures(when).map(|figure| [figure.name(), level(figure)]);
            tables.push(table([&card.period_of(when).to_string(), heading], rows));
        }
    }
    tables
}

fn level(figure: &Figure) -> String {
    let (unit, quantity) = (figure.unit(), &figure.quantity);
    match quantity.spread {
        Spread::None => unit.print(quantity.value),
        Spread::PlusOrMinus(reach) => format!("{} ±{}", unit.print(quantity.value), unit.print(reach)),
        Spread::Range(_) => format!("{} to {}", unit.print(quantity.low()), unit.print(quantity.high())),
    }
}

/// "$39.33B (+12.0%)". A loss has no growth rate.
fn against(figure: &Figure, base: &Figure) -> String {
    let change = figure.change_from(base).map(|(unit, value)| format!(" ({})", unit.print(value)));
    level(base) + &change.unwrap_or_default()
}

fn trades(insider: &Insider) -> String {
    let sold = if insider.is_notice { "Gives notice of a sale of" } else { "Sold" };
    let sides = [(Trade::SALE, sold), (Trade::PURCHASE, "Bought")].into_iter();
    let sides = sides.filter(|(code, _)| insider.coded(code).next().is_some());
    let mut lines: Vec<String> =
        sides.map(|(code, verb)| format!("{verb} {}", Unit::dollars().print(insider.usd(code)))).collect();
    lines.extend(insider.planned.filter(|planned| *planned).map(|_| "Under a Rule 10b5-1 plan".into()));
    let others = insider.trades.iter().filter(|trade| ![Trade::SALE, Trade::PURCHASE].contains(&trade.code.as_str()));
    lines.extend(Some(others.count()).filter(|others| *others > 0).map(|others| {
        format!("{} outside the open market (grants, exercises, gifts or tax withheld)", counted(others, "row"))
    }));
    let who = insider.who();
    list(&who, lines.into_iter()).unwrap_or(who)
}

impl Serialize for Reading<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (filing, verdict) = (self.filing, &self.filing.verdict);
        let figures = |is_main: bool| {
            let card = filing.card.as_ref()?;
            let chosen =
                card.figures.iter().filter(|one| matches!(one.when, When::Reported | When::Guidance) == is_main);
            Some(chosen.map(|one| figure(filing, card, one)).collect::<Value>())
        };
        let texts = |filing: &Filing, changes: &[Change]| -> Value {
            changes.iter().map(|change| quote(filing, &change.span)).collect()
        };
        let sections =
            filing.sections.iter().map(|one| json!({ "name": one.name, "text": filing.text[one.span.clone()] }));
        let object = json!({
            "form": filing.form,
            "company": filing.company,
            "accepted": filing.accepted.map(time::rfc3339),
            "items": filing.items,
            "routine": filing.is_routine(),
            "materiality": verdict.materiality,
            "event": verdict.event,
            "reason": verdict.reason,
            "floor": verdict.is_floor,
            "passages": filing.key_passages.iter().map(|span| quote(filing, span)).collect::<Value>(),
            "figures": figures(true),
            "other_figures": figures(false),
            "insider": filing.insider.as_ref().map(|insider| without_blanks(json!({
                "owner": insider.owner,
                "role": insider.role,
                "notice": insider.is_notice,
                "sold_usd": insider.usd(Trade::SALE).as_f64(),
                "bought_usd": insider.usd(Trade::PURCHASE).as_f64(),
                "planned": insider.planned,
            }))),
            "stake": filing.stake.as_ref().map(|one| json!({ "holder": one.holder, "percent": one.percent.as_f64() })),
            "changes": self.redline.as_ref().map(|(prior, redline)| {
                json!({ "added": texts(filing, &redline.added), "removed": texts(prior, &redline.removed) })
            }),
            "unreadable": filing.unreadable,
            "sections": sections.collect::<Value>(),
        });
        without_blanks(object).serialize(serializer)
    }
}

fn figure(filing: &Filing, card: &Card, figure: &Figure) -> Value {
    let (period, quantity) = (card.period_of(figure.when), &figure.quantity);
    let is_range = quantity.spread != Spread::None;
    without_blanks(json!({
        "metric": figure.metric,
        "basis": figure.basis,
        "guidance": figure.when.is_guidance(),
        "when": figure.when,
        "period": period.to_string(),
        "start": period.start,
        // Only the reported period's dates are read; the others' are worked out, and may be a week off.
        "end": period.end.filter(|_| matches!(figure.when, When::Reported | When::FullYear)),
        "value": quantity.value.as_f64(),
        "low": is_range.then(|| quantity.low().as_f64()),
        "high": is_range.then(|| quantity.high().as_f64()),
        "currency": if let Unit::Money(symbol) = figure.unit() { symbol } else { String::new() },
        "quote": quote(filing, &figure.passage),
    }))
}

/// Leaves out what does not apply.
fn without_blanks(mut object: Value) -> Value {
    if let Value::Object(fields) = &mut object {
        fields.retain(|_, value| !value.is_null() && *value != json!("") && *value != json!([]));
    }
    object
}
