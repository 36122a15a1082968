//! A specialist's agent starts from what its procedure found, reads further with the tools, and returns a finding.

use domain::{
    claim::{ClaimId, ClaimKind},
    lead::{Lead, LeadId, Signal},
    model::Role,
    number::counted,
    text::Span,
    time,
};
use futures::future::join_all;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    call::Caller,
    causes::{Proposal, moves_of},
    dossier::{Dossier, word},
    library::{self, Story},
    selection::{Chosen, Pick},
    tools::{self, ToolCall, Tools},
};
use crate::{
    morning::Look,
    skills::Skill,
    specialists::{Assignment, Finding},
    workbook::{Place, Workbook},
};

/// The last of them must be the answer.
const MOST_TURNS: usize = 3;
const MOST_PICKS: usize = 4;
/// What an agent is handed to begin with. It asks for the rest.
const DOCUMENT_BYTES: usize = 3_500;
const OPENING_BYTES: usize = 9_000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Turn {
    tools: Vec<ToolCall>,
    causes: Vec<Proposal>,
    picks: Vec<Pick>,
    drop: Vec<String>,
}

impl<'a> Look<'a> {
    /// One round of agents, side by side. Returns false if the budget allowed none.
    pub(super) async fn send_agents(&mut self, orders: Vec<(LeadId, &'a Skill)>) -> bool {
        let allotted = |(id, skill): (LeadId, &'a Skill)| Some((id, skill, self.budget.allot(skill.tool_calls)?));
        let orders: Vec<_> = orders.into_iter().map_while(allotted).collect();
        let count = orders.len();
        let callers: Vec<Caller> = (0..count).map(|_| self.caller(Role::Specialist, count)).collect();
        self.round += 1;
        (self.context.progress)(&format!("Round {}: {}", self.round, counted(count, "agent")));
        let (look, stories) = (&*self, &library::stories(self));
        let work = orders.into_iter().zip(callers).map(|((id, skill, allowance), mut caller)| async move {
            let mut job = Assignment::new(look, look.book.lead(id), skill, allowance);
            let result = investigate(&mut job, &mut caller, stories).await;
            (id, skill, result, job.allowance, caller)
        });
        let results = join_all(work).await;
        for (id, skill, result, allowance, caller) in results {
            self.budget.settle(allowance);
            self.settle(caller);
            if let Some((finding, dropped)) = result {
                self.apply(id, &format!("{} (agent)", skill.title), finding);
                let reason = format!("the {} judged it weak or beside the point", skill.title);
                dropped.iter().for_each(|claim| _ = self.book.doubt(claim, &reason));
            }
        }
        count > 0
    }
}

/// The finding, and the claims that the agent would drop.
async fn investigate(
    job: &mut Assignment<'_>,
    caller: &mut Caller<'_>,
    stories: &[Story<'_>],
) -> Option<(Finding, Vec<ClaimId>)> {
    let (skill, mut dossier, mut tools) = (job.skill, caller.dossier(), Tools::new(stories));
    let allowed = skill.tools.iter().flatten().map(word).collect::<Vec<_>>().join(", ");
    let allowed =
        skill.tools.as_ref().map(|_| format!("You may use only these tools: {allowed}.\n")).unwrap_or_default();
    caller.addendum = format!("\n## You are the {}\n{}\n{allowed}", skill.title, skill.instructions);
    describe(job, stories, &mut dossier)?;
    let mut turn: Turn = caller.ask(&mut dossier).await?;
    for turns_left in (0..MOST_TURNS - 1).rev() {
        let mut has_news = false;
        for call in &turn.tools {
            has_news |= tools.call(call, job, &mut dossier).await;
        }
        if !has_news {
            break;
        } else if turns_left == 0 {
            dossier.note("No more tools: give your answer.");
        }
        turn = caller.ask(&mut dossier).await?;
    }
    Some(turn.finding(job, &dossier, stories))
}

/// `None` if the model may not see the lead.
fn describe(job: &Assignment, stories: &[Story], dossier: &mut Dossier) -> Option<()> {
    let (book, lead) = (job.book, job.lead);
    dossier.lead(book, lead).then_some(())?;
    for moved in moves_of(job) {
        let (from, to) = (moved.interval.start(), moved.halfway_at.unwrap_or(moved.interval.end()));
        dossier.note(format!(
            "{}: a cause must have happened from {} to {}.",
            moved.ticker,
            time::short(from),
            time::short(to)
        ));
        tools::prices(&moved.ticker, job, dossier);
    }
    dossier.note("## Found so far");
    describe_finding(book, lead, dossier);
    // A company's move, filing and news are one story to the reader, so its agent edits them together.
    let siblings = book
        .run
        .leads
        .iter()
        .filter(|other| other.id != lead.id && other.tickers.len() == 1 && other.tickers == lead.tickers);
    siblings.for_each(|other| describe_finding(book, other, dossier));
    dossier.note("## Sources");
    // The documents of the lead's own company, from where code began to quote them.
    let own = book
        .points
        .iter()
        .filter(|point| matches!(&point.place, Place::Company(ticker) if lead.tickers == [ticker.clone()]));
    let quoted = own.filter_map(|point| book.claim(&point.claim)).flat_map(|claim| claim.receipt.passages());
    let limit = dossier.size() + DOCUMENT_BYTES;
    for passage in quoted {
        let Some(document) = book.evidence.get(&passage.evidence).filter(|source| source.from.issuer.is_some()) else {
            continue;
        };
        let start = document.text[..passage.span.start].rfind('\n').unwrap_or(0);
        let end = document.text.floor_char_boundary(start + limit.saturating_sub(dossier.size()));
        let is_whole = |span: &Span| span.end + 1 < end || end == document.text.len();
        dossier.passages(document, library::passages(document, start..end).filter(is_whole));
    }
    for story in stories.iter().filter(|story| bears_on(story, job)) {
        if dossier.size() < OPENING_BYTES {
            story.show(|ticker| lead.tickers.contains(ticker), dossier);
        }
    }
    Some(())
}

fn bears_on(story: &Story, job: &Assignment) -> bool {
    let is_in_time = moves_of(job).any(|moved| story.evidence.from.published_at >= Some(moved.interval.start()));
    (story.is_new || is_in_time)
        && match &job.lead.signal {
            Signal::Theme(name) => story.report.is_some_and(|report| report.themes.contains(name)),
            Signal::SectorMove(_) => story.report.is_some(),
            _ => job.lead.tickers.iter().any(|ticker| story.names(ticker)),
        }
}

/// What the ledgers hold for a lead.
pub(super) fn describe_finding(book: &Workbook, lead: &Lead, dossier: &mut Dossier) {
    for point in book.points.iter().filter(|point| point.lead == Some(lead.id)) {
        let is_fact = |id| {
            book.claim(id)
                .is_some_and(|claim| matches!(claim.receipt.kind(), ClaimKind::Quote | ClaimKind::Calculation))
        };
        let explained = book.run.moves.iter().find(|moved| moved.claims.first() == Some(&point.claim));
        let label = explained.map_or_else(|| word(&point.materiality), |moved| moved.cause.label().to_owned());
        let whose = if let Place::Company(ticker) = &point.place { format!("{ticker}, ") } else { String::new() };
        if is_fact(&point.claim) {
            dossier.claim(book, &point.claim, &format!("({whose}{label})"));
        }
    }
    lead.gaps.iter().filter_map(|id| book.run.gap(*id)).filter(|gap| gap.is_open()).for_each(|gap| dossier.gap(gap));
}

impl Turn {
    fn finding(&self, job: &Assignment, dossier: &Dossier, stories: &[Story]) -> (Finding, Vec<ClaimId>) {
        let mut finding = Finding::default();
        let causes = self
            .causes
            .iter()
            .take(MOST_PICKS)
            .filter_map(|cause| cause.weigh(job, dossier, stories, &mut finding))
            .count();
        let pick = |pick: &Pick| {
            let chosen = Chosen::new(&pick.passage, dossier, stories)?;
            match &job.lead.signal {
                Signal::Theme(name) => pick.as_theme(name, &chosen, job.look, &mut finding),
                _ => pick.as_update(&chosen, job.look, &mut finding).map(drop),
            }
        };
        let picks = self.picks.iter().filter_map(pick).take(MOST_PICKS).count();
        let dropped = self.drop.iter().filter_map(|id| dossier.claim_id(id));
        let dropped: Vec<ClaimId> =
            dropped.filter(|id| finding.claims.iter().all(|kept| kept.id != **id)).cloned().collect();
        let counts = [(causes, "cause"), (picks, "passage"), (dropped.len(), "objection")];
        finding.summary = counts.map(|(count, noun)| counted(count, noun)).join(", ");
        (finding, dropped)
    }
}
