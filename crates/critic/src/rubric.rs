//! The six criteria, as code tests over a draft. Each failure names what is at fault and one next action.

use std::{collections::BTreeSet, sync::LazyLock};

use domain::{
    Ticker,
    brief::{Item, Role, Section, Status, Subject},
    claim::ClaimId,
    lead::{Lead, LeadStatus, Materiality},
    moves::{Cause, Move},
    rules::Rules,
    run::{Action, Criterion, Failure, Run, RunKind, Target},
    text,
    words::WordLists,
};

use crate::Gate;

static GENERIC: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let lists = WordLists::built_in(include_str!("../../../rules/words/questions.toml"));
    lists.list("generic").iter().flat_map(|line| line.split(' ')).map(str::to_owned).collect()
});

/// `covered` is the universe, or the focus. An empty result is a pass.
pub fn review(run: &Run, gate: &Gate, covered: &[Ticker], rules: &Rules) -> Vec<Failure> {
    let mut review = Review { run, gate, failures: Vec::new() };
    review.coverage(covered);
    review.evidence();
    review.materiality();
    review.causality_discipline();
    review.analyst_utility();
    review.format(rules);
    review.failures
}

struct Review<'a> {
    run: &'a Run,
    gate: &'a Gate,
    failures: Vec<Failure>,
}

impl<'a> Review<'a> {
    fn fail(
        &mut self,
        criterion: Criterion,
        section: Section,
        target: Target,
        problem: impl Into<String>,
        action: Action,
    ) {
        self.failures.push(Failure { criterion, section, target, problem: problem.into(), action });
    }

    fn coverage(&mut self, covered: &[Ticker]) {
        let mut missing: BTreeSet<&Ticker> = covered.iter().collect();
        let listed = self.run.section(Section::Companies).flat_map(Item::companies).map(|company| &company.ticker);
        let extra: Vec<&Ticker> = listed.filter(|ticker| !missing.remove(ticker)).collect();
        let faults = missing.into_iter().map(|ticker| (ticker, "is missing"));
        for (ticker, fault) in
            faults.chain(extra.into_iter().map(|ticker| (ticker, "is listed twice, or is not covered")))
        {
            let target = Target::Company(ticker.clone());
            self.fail(Criterion::Coverage, Section::Companies, target, format!("{ticker} {fault}"), Action::Rewrite);
        }
    }

    fn evidence(&mut self) {
        for item in &self.run.items {
            for id in item.claims().filter(|id| self.gate.get(id).is_none()) {
                let target = Target::Claim(id.clone());
                self.fail(
                    Criterion::Evidence,
                    item.section,
                    target,
                    "a sentence has no verified receipt",
                    Action::Remove,
                );
            }
            if let Subject::Companies { status: Status::None, companies } = &item.subject {
                let reports = self.run.companies.iter().filter(|report| !report.is_checked());
                for report in reports.filter(|report| companies.iter().any(|company| company.ticker == report.ticker)) {
                    let (target, problem) =
                        (Target::Company(report.ticker.clone()), "is called quiet without its checks");
                    let problem = format!("{} {problem}", report.ticker);
                    self.fail(Criterion::Evidence, item.section, target, problem, Action::MarkUnresolved);
                }
            }
        }
    }

    fn materiality(&mut self) {
        let says_why = |item: &Item| item.sentences.iter().any(|sentence| sentence.role == Role::WhyItMatters);
        for item in self.run.section(Section::Themes).filter(|item| !says_why(item)) {
            let Subject::Theme { name, .. } = &item.subject else { continue };
            let problem = format!("{name} does not say why it matters");
            self.fail(Criterion::Materiality, Section::Themes, Target::Theme(name.clone()), problem, Action::Rewrite);
        }
        let statuses = self.run.section(Section::Companies).filter_map(|item| match item.subject {
            Subject::Companies { status, .. } => Some(status),
            _ => None,
        });
        if statuses.clone().any(|status| status == Status::Material)
            && !self.run.section(Section::Summary).any(says_why)
        {
            let problem = "the summary does not say why the top item matters";
            self.fail(Criterion::Materiality, Section::Summary, Target::Page, problem, Action::Rewrite);
        }
        if !statuses.is_sorted() {
            let problem = "a lesser update stands above a more material one";
            self.fail(Criterion::Materiality, Section::Companies, Target::Page, problem, Action::Rewrite);
        }
        let shown = self.shown();
        for lead in self.run.leads.iter().filter(|lead| lead.materiality == Materiality::Material) {
            if lead.gaps.is_empty() && !lead.claims.iter().any(|id| shown.contains(id)) {
                let problem = format!("the material lead \"{}\" is neither on the page nor a gap", lead.title);
                self.fail(Criterion::Materiality, Section::Companies, Target::Lead(lead.id), problem, self.cure(lead));
            }
        }
    }

    /// A rewrite cannot cure missing evidence, and a second look that found nothing is not repeated.
    fn cure(&self, lead: &Lead) -> Action {
        let has_evidence = lead.claims.iter().any(|id| self.gate.get(id).is_some());
        let was_gathered = self.run.cycles.iter().flatten().any(|failure| failure.target == Target::Lead(lead.id));
        match (was_gathered || lead.status == LeadStatus::Unresolved, has_evidence) {
            (true, _) => Action::Escalate,
            (false, true) => Action::Rewrite,
            (false, false) => Action::Gather,
        }
    }

    /// The claims on the page or behind a cause, and those that they reword or rest on.
    fn shown(&self) -> BTreeSet<&'a ClaimId> {
        let causes = self.run.moves.iter().flat_map(|moved| &moved.claims);
        let direct = self.run.items.iter().flat_map(Item::claims).chain(causes);
        let cited =
            direct.clone().filter_map(|id| self.gate.get(id)).flat_map(|verified| verified.claim().receipt.cites());
        direct.chain(cited).collect()
    }

    fn causality_discipline(&mut self) {
        for moved in &self.run.moves {
            let target = Target::Company(moved.ticker.clone());
            let section = if moved.cause == Cause::None { Section::Unexplained } else { Section::Companies };
            if moved.cause != Cause::None && !moved.claims.iter().any(|id| self.gate.get(id).is_some()) {
                let problem =
                    format!("{} is given a {} that no verified claim states", moved.ticker, moved.cause.label());
                self.fail(Criterion::CausalityDiscipline, section, target, problem, Action::MarkUnresolved);
            } else if !self.run.section(section).any(|item| labels(item, moved)) {
                let problem = format!("{}'s move is not labelled {}", moved.ticker, moved.cause.label());
                self.fail(Criterion::CausalityDiscipline, section, target, problem, Action::Rewrite);
            }
        }
    }

    fn analyst_utility(&mut self) {
        for id in self.run.section(Section::Questions).flat_map(Item::claims) {
            let Some(claim) = self.gate.get(id).map(|verified| verified.claim()) else { continue };
            if !is_checkable(&claim.text, &claim.tickers) {
                let problem = "a question is generic, or names nothing that can be checked";
                self.fail(
                    Criterion::AnalystUtility,
                    Section::Questions,
                    Target::Claim(id.clone()),
                    problem,
                    Action::Remove,
                );
            }
        }
    }

    /// What shows in the structure. The auditor checks the rest in the rendered text.
    fn format(&mut self, rules: &Rules) {
        let page = &rules.standard.page;
        for (section, most) in [(Section::Themes, page.themes), (Section::Questions, page.questions)] {
            if self.run.section(section).count() > most {
                let problem = format!("{} has more than {most} items", section.heading());
                self.fail(Criterion::Format, section, Target::Page, problem, Action::Rewrite);
            }
        }
        let claims = self.run.section(Section::Summary).flat_map(Item::claims).filter_map(|id| self.gate.get(id));
        if claims.map(|verified| text::count_words(&verified.claim().text)).sum::<usize>() == 0
            && self.run.kind != RunKind::Event
        {
            self.fail(Criterion::Format, Section::Summary, Target::Page, "the summary is empty", Action::Rewrite);
        }
    }
}

fn labels(item: &Item, moved: &Move) -> bool {
    let is_about = item.companies().iter().any(|company| company.ticker == moved.ticker);
    is_about
        && match item.subject {
            Subject::Moves { window, cause, .. } => window == moved.window && cause == moved.cause,
            _ => item.sentences.iter().any(|sentence| sentence.role == Role::Cause(moved.cause)),
        }
}

/// A question must name something, and say more than a ticker pasted into a stock phrase.
fn is_checkable(question: &str, tickers: &[Ticker]) -> bool {
    let words = || question.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_ticker = |word: &str| tickers.iter().any(|ticker| ticker.as_str() == word);
    let names = words().any(is_ticker)
        || words().skip(1).any(|word| word.contains(|c: char| c.is_uppercase() || c.is_numeric()));
    names && words().filter(|word| !is_ticker(word) && !GENERIC.contains(&word.to_lowercase())).count() >= 2
}
