//! The earnings card as sentences: against the company's own guidance, the period before, consensus and our estimates.

use domain::{
    claim::ClaimId,
    evidence::{EvidenceId, Passage},
    formula::{self, Formula},
    number::{Unit, round},
    quantity::Spread,
};
use readers::{
    estimates::{Subject, Whose},
    filing::{Basis, Card, Figure, Length, Metric, When},
};
use rust_decimal::Decimal;

use super::{Assignment, Notes, Words, earlier, outlook, quoted};
use crate::scan::Disclosure;

/// Other filings may lie between two sets of results.
const MOST_STEPS_BACK: usize = 4;

pub(super) async fn tell(job: &mut Assignment<'_>, card: &Card, notes: &mut Notes<'_>) {
    let prior = last_results(job, notes.disclosure, card).await;
    prior.iter().for_each(|prior| notes.keep(prior.evidence.clone()));
    let Disclosure { filing, evidence, .. } = notes.disclosure;
    let restated = if filing.is_periodic() { Vec::new() } else { card.restated(&filing.text) };
    let results = Results { card, id: &evidence.id, prior: prior.as_ref(), restated };

    // The stock trades on the guide against consensus, so that leads.
    let against_consensus = results.against(Whose::Consensus, job, notes);
    let revenue = results.revenue(notes).and_then(|words| notes.calculate(words));
    let profit = results.profit(notes).and_then(|words| notes.calculate(words));
    results.quote_restated(notes);
    results.against(Whose::Ours, job, notes);
    if let Some((claim, direction)) = against_consensus {
        notes.say_why(&format!("Consensus for the coming period could have to move {direction}."), claim);
    } else if let Some(revenue) = revenue.clone().filter(|_| !filing.verdict.is_floor) {
        let guided = results.best(Metric::Revenue, When::Reported).and_then(|figure| results.prior_guide(figure));
        outlook::say_why(card, guided.map(|guide| &guide.quantity), revenue, notes);
    }
    if !filing.is_periodic() {
        results.raise_question(revenue, profit, notes);
    }
}

/// The results that gave guidance for this card's quarter.
async fn last_results(job: &mut Assignment<'_>, disclosure: &Disclosure, card: &Card) -> Option<Disclosure> {
    let filing = &disclosure.filing;
    if card.period.length != Some(Length::Quarter) || filing.is_periodic() {
        return None;
    }
    let kind = (filing.form.trim_end_matches("/A"), filing.items.first().map(|_| "2.02"));
    let mut before = disclosure.evidence.from.published_at?;
    for _ in 0..MOST_STEPS_BACK {
        let prior = earlier(job, &disclosure.ticker, kind, before).await?;
        match prior.filing.card.as_ref().filter(|prior| prior.period.length == Some(Length::Quarter)) {
            Some(prior_card) if prior_card.is_just_before(card) => return Some(prior),
            Some(prior_card) if prior_card.period != card.period => return None,
            _ => before = prior.evidence.from.published_at?,
        }
    }
    None
}

struct Results<'a> {
    card: &'a Card,
    id: &'a EvidenceId,
    prior: Option<&'a Disclosure>,
    restated: Vec<Figure>,
}

impl Results<'_> {
    /// On the basis that analysts follow, where the company gives it.
    fn best(&self, metric: Metric, when: When) -> Option<&Figure> {
        self.card.get(metric, Basis::NonGaap, when).or_else(|| self.card.get(metric, Basis::Gaap, when))
    }

    /// Next quarter's guidance, or else the year's.
    fn guide(&self, metric: Metric) -> Option<&Figure> {
        self.best(metric, When::Guidance).or_else(|| self.best(metric, When::YearGuidance))
    }

    /// What the company had guided `figure` to.
    fn prior_guide(&self, figure: &Figure) -> Option<&Figure> {
        let guide = self.prior?.filing.card.as_ref()?.get(figure.metric, figure.basis, When::Guidance)?;
        (guide.quantity.unit == figure.quantity.unit).then_some(guide)
    }

    fn guided(&self, figure: &Figure) -> Option<formula::Figure> {
        Some(self.prior_guide(figure)?.shown(&self.prior?.evidence.id))
    }

    /// What the company says `figure` comes to without a one-off item.
    fn without_item(&self, figure: &Figure) -> Option<&Figure> {
        self.restated
            .iter()
            .find(|other| (other.metric, other.basis, other.when) == (figure.metric, figure.basis, figure.when))
    }

    /// Such an item can reverse a comparison, so the figure without it goes in the same sentence.
    fn add_without_item(&self, words: &mut Words, figure: &Figure) {
        if let Some(restated) = self.without_item(figure) {
            words.add(", but was {} excluding an item", [restated.shown(self.id)]);
        }
    }

    /// The company's own words on that item, which no cut removes.
    fn quote_restated(&self, notes: &mut Notes) {
        let figures =
            [Metric::Revenue, Metric::GrossMargin, Metric::Eps].map(|metric| self.best(metric, When::Reported));
        for restated in figures.into_iter().flatten().filter_map(|figure| self.without_item(figure)) {
            let quote = quoted(notes.tickers(), &notes.disclosure.quote(&restated.passage));
            if let Some(quote) = quote.filter(|quote| !notes.finding.pinned.contains(&quote.id)) {
                let quote = notes.say(quote);
                notes.finding.pinned.push(quote);
            }
        }
    }

    fn period(&self, figure: &Figure) -> String {
        self.card.period_of(figure.when).short()
    }

    /// "X FQ1 (Apr) revenue $44.06B (+69.2% y/y), 2.5% above its $43B guide; guides FQ2 (Jul) to $45B ±$900M."
    fn revenue(&self, notes: &Notes) -> Option<Words> {
        let revenue = self.best(Metric::Revenue, When::Reported)?;
        let mut words = Words::default();
        words.add(
            format!("{} {} revenue {{}}", notes.disclosure.ticker, self.period(revenue)),
            [revenue.shown(self.id)],
        );
        let sequential = if self.card.period.length == Some(Length::Month) { "m/m" } else { "q/q" };
        let growth = [(When::YearAgo, "y/y"), (When::Prior, sequential)].into_iter().filter_map(|(when, label)| {
            let base = self.card.get(Metric::Revenue, Basis::Gaap, when)?;
            Some((format!("{{}} {label}"), revenue.compared(revenue.formula(self.id), base.formula(self.id))?))
        });
        let (labels, growth): (Vec<String>, Vec<_>) = growth.unzip();
        if !labels.is_empty() {
            words.add(format!(" ({})", labels.join(", ")), growth);
        }
        if let Some(guide) = self.guided(revenue) {
            words.text(", ");
            add_gap(&mut words, revenue, self.id, &guide.formula, notes)?;
            words.add(" its {} guide", [guide]);
        }
        self.add_without_item(&mut words, revenue);
        if let Some(guide) = self.guide(Metric::Revenue) {
            words.text(format!("; guides {} to ", self.period(guide)));
            self.add_range(&mut words, guide);
        }
        Some(words)
    }

    /// "Non-GAAP gross margin 61.0% against a 71.0% guide, next guided to 72.0%; non-GAAP EPS $0.81 (GAAP $0.76)."
    fn profit(&self, notes: &Notes) -> Option<Words> {
        let mut words = Words::default();
        for figure in
            [Metric::GrossMargin, Metric::Eps].into_iter().filter_map(|metric| self.best(metric, When::Reported))
        {
            let opening = match (words.figures.is_empty(), &notes.first) {
                (false, _) => "; ".into(),
                (true, Some(_)) => "Its ".into(),
                (true, None) => format!("{} {} ", notes.disclosure.ticker, self.period(figure)),
            };
            words.add(format!("{opening}{} was {{}}", figure.name()), [figure.shown(self.id)]);
            let beside = |basis, when| Some(self.card.get(figure.metric, basis, when)?.shown(self.id));
            let gaap = beside(Basis::Gaap, When::Reported)
                .filter(|_| figure.basis == Basis::NonGaap && figure.metric == Metric::Eps);
            let base = (self.guided(figure).map(|guide| ("guide {}", guide)))
                .or_else(|| Some(("{} a year ago", beside(figure.basis, When::YearAgo)?)));
            let (labels, asides): (Vec<&str>, Vec<_>) =
                base.into_iter().chain(gaap.map(|gaap| ("GAAP {}", gaap))).unzip();
            if !labels.is_empty() {
                words.add(format!(" ({})", labels.join(", ")), asides);
            }
            self.add_without_item(&mut words, figure);
            if let Some(guide) = self.card.get(figure.metric, figure.basis, When::Guidance) {
                let joint = if self.without_item(figure).is_some() { " and is" } else { "," };
                words.add(format!("{joint} guided to {{}} next"), [guide.shown(self.id)]);
            }
        }
        (!words.figures.is_empty()).then_some(words)
    }

    fn add_range(&self, words: &mut Words, guide: &Figure) {
        let passage = Passage { evidence: self.id.clone(), span: guide.passage.clone() };
        let stated = |value| Formula::Stated { value, passage: passage.clone() }.shown_as(guide.unit());
        match guide.quantity.spread {
            Spread::None => words.add("{}", [guide.shown(self.id)]),
            Spread::PlusOrMinus(reach) => words.add("{} ±{}", [guide.shown(self.id), stated(reach)]),
            Spread::Range(_) => words.add("{}–{}", [stated(guide.quantity.low()), stated(guide.quantity.high())]),
        }
    }

    /// Says how the guide and the results stand to estimates made before the release. It is a sentence of its own,
    /// as its clearance is higher. Returns it with the way the guide points, if there is an estimate of that.
    fn against(&self, whose: Whose, job: &Assignment, notes: &mut Notes) -> Option<(ClaimId, &'static str)> {
        let Disclosure { ticker, evidence, .. } = notes.disclosure;
        let figures = [
            self.guide(Metric::Revenue),
            self.best(Metric::Revenue, When::Reported),
            self.card.get(Metric::Eps, Basis::NonGaap, When::Reported),
            self.card.get(Metric::Eps, Basis::Gaap, When::Reported),
            self.guide(Metric::GrossMargin),
        ];
        let (mut words, mut direction) = (Words::default(), None);
        for figure in figures.into_iter().flatten() {
            let subject = Subject::of(ticker, self.card, figure);
            let estimate =
                subject.and_then(|subject| job.scan.estimates.find(whose, &subject, evidence.from.published_at?));
            let Some((record, estimate)) = estimate.map(|estimate| estimate.cite()) else { continue };
            notes.keep(record);
            let is_first = words.figures.is_empty();
            let opening = if is_first { format!("{ticker}'s ") } else { "; ".into() };
            let noun = if figure.when.is_guidance() { " guide" } else { "" };
            let period =
                if is_first || figure.metric != Metric::Eps { self.period(figure) + " " } else { String::new() };
            words.add(format!("{opening}{period}{}{noun} of {{}} is ", figure.name()), [figure.shown(self.id)]);
            let gap = add_gap(&mut words, figure, self.id, &estimate, notes)?;
            let owner = match (whose, is_first) {
                (Whose::Consensus, true) => " consensus of {}",
                (Whose::Consensus, false) => " {}",
                (Whose::Ours, _) => " our {}",
            };
            words.add(owner, [estimate.shown_as(figure.unit())]);
            self.add_without_item(&mut words, figure);
            if figure.when.is_guidance() && figure.metric == Metric::Revenue && gap.abs() >= Decimal::ONE {
                direction = Some(if gap.is_sign_negative() { "down" } else { "up" });
            }
        }
        let claim = (!words.figures.is_empty()).then(|| notes.calculate(words))??;
        Some((claim, direction?))
    }

    fn raise_question(&self, revenue: Option<ClaimId>, profit: Option<ClaimId>, notes: &mut Notes) -> Option<()> {
        let print = |figure: &Figure| figure.unit().print(figure.quantity.value);
        // A release that restates its margin has already explained the step.
        let margin = self.best(Metric::GrossMargin, When::Reported).filter(|now| self.without_item(now).is_none());
        let step = margin.and_then(|now| Some((now, self.card.get(now.metric, now.basis, When::Guidance)?)));
        let step = step.filter(|(now, next)| (next.quantity.value - now.quantity.value).abs() >= Decimal::ONE);
        let (question, about) = match (step, self.guide(Metric::Revenue)) {
            (Some((now, next)), _) => (
                format!(
                    "what takes {} from {} to the guided {}, and will it hold?",
                    now.name(),
                    print(now),
                    print(next)
                ),
                profit?,
            ),
            (None, Some(guide)) => (format!("what does the {} revenue guide assume?", self.period(guide)), revenue?),
            (None, None) if self.card.period.length == Some(Length::Month) => return None,
            (None, None) => (format!("what does management expect after {}?", self.card.period.short()), revenue?),
        };
        notes.ask(&question, about);
        Some(())
    }
}

/// Adds "2.5% above", "$0.03 below" or "in line with", and returns the gap.
fn add_gap(words: &mut Words, figure: &Figure, id: &EvidenceId, base: &Formula, notes: &Notes) -> Option<Decimal> {
    let (own, base) = (figure.formula(id), base.clone());
    let difference = own.clone().minus(base.clone());
    let is_below = difference.work(&notes.evidence)?.value.is_sign_negative();
    let size = if is_below { base.clone().minus(own.clone()) } else { difference };
    let (template, shown, places) = match figure.metric {
        Metric::Eps => ("{}", size.shown_as(figure.unit()), 2),
        Metric::GrossMargin => ("{} points", size.shown_as(Unit::Magnitude), 1),
        _ => ("{}", own.growth_over(base).shown_as(Unit::Size), 1),
    };
    let gap = round(shown.formula.work(&notes.evidence)?.value.abs(), places);
    if gap.is_zero() {
        words.text("in line with");
    } else {
        words.add(format!("{template} {}", if is_below { "below" } else { "above" }), [shown]);
    }
    Some(if is_below { -gap } else { gap })
}
