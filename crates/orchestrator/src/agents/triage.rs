//! Triage reads the morning's stories in batches, for the events that code missed and the noise that it let through.

use std::{collections::BTreeSet, slice::from_ref};

use domain::{
    claim::{ClaimId, ClaimKind},
    evidence::Trust,
    lead::{Lead, LeadStatus, Signal},
    model::Role,
};
use futures::future::join_all;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    dossier::{Dossier, word},
    library::{self, Story},
    selection::{Chosen, Pick},
};
use crate::{morning::Look, priority::Factor, specialists::Finding, workbook::Place};

const STORIES_PER_BATCH: usize = 120;
const PICKS_PER_BATCH: usize = 12;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Sorted {
    updates: Vec<Pick>,
    themes: Vec<ThemePick>,
    drop: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ThemePick {
    theme: String,
    pick: Pick,
}

/// A finding with the lead that it opens or joins.
type Opening = (Lead, Vec<Factor>, Finding);

impl Look<'_> {
    pub(super) async fn triage(&mut self) {
        let most = self.context.handbook.rules.models.limits.concurrent_agents;
        let wanted = worth_reading(self).len().div_ceil(STORIES_PER_BATCH);
        let batches = wanted.min(most);
        if batches == 0 {
            return;
        } else if batches < wanted {
            self.book.remark(format!("Triage read only the {} most trusted stories.", batches * STORIES_PER_BATCH));
        }
        (self.context.progress)("Triaging the stories");
        let mut callers: Vec<_> = (0..batches).map(|_| self.caller(Role::Triage, batches)).collect();
        let (look, stories) = (&*self, worth_reading(self));
        let work = callers.iter_mut().zip(stories.chunks(STORIES_PER_BATCH)).map(|(caller, batch)| async move {
            let mut dossier = caller.dossier();
            describe(look, batch, &mut dossier);
            let sorted: Sorted = caller.ask(&mut dossier).await?;
            let dropped: Vec<ClaimId> = sorted.drop.iter().filter_map(|id| dossier.claim_id(id).cloned()).collect();
            Some((sorted.openings(look, &dossier, batch), dropped))
        });
        let (openings, dropped): (Vec<_>, Vec<_>) = join_all(work).await.into_iter().flatten().unzip();
        callers.into_iter().for_each(|caller| self.settle(caller));
        for (lead, factors, finding) in openings.into_iter().flatten() {
            let id = self.book.open(lead, factors);
            if self.book.lead(id).status != LeadStatus::Unresolved {
                self.apply(id, "Triage", finding);
            }
        }
        dropped.iter().flatten().for_each(|id| _ = self.book.doubt(id, "triage judged it not to be news"));
    }
}

fn worth_reading<'a>(look: &'a Look) -> Vec<Story<'a>> {
    let mut stories = library::stories(look);
    stories.retain(|story| story.is_new && story.trust() >= Trust::Medium);
    stories
}

fn describe(look: &Look, batch: &[Story], dossier: &mut Dossier) {
    let book = &look.book;
    let names: Vec<String> =
        book.run.companies.iter().map(|report| format!("{} {}", report.ticker, report.name)).collect();
    dossier.note(format!("Covered: {}", names.join("; ")));
    dossier.note("## Already chosen");
    let mut shown = BTreeSet::new();
    let is_quote = |id| book.claim(id).is_some_and(|claim| claim.receipt.kind() == ClaimKind::Quote);
    for point in book.points.iter().filter(|point| is_quote(&point.claim) && shown.insert(&point.claim)) {
        let place = match &point.place {
            Place::Company(ticker) => format!("{ticker}, {}", word(&point.materiality)),
            Place::Theme(name) => name.clone(),
            _ => continue,
        };
        // Causes are for the specialists to judge.
        if book.run.moves.iter().any(|moved| moved.claims.contains(&point.claim)) {
            dossier
                .cleared(book, &point.claim)
                .into_iter()
                .for_each(|claim| dossier.note(format!("({place}, cause) {}", claim.text)));
        } else {
            dossier.claim(book, &point.claim, &format!("({place})"));
        }
    }
    dossier.note("## Stories");
    batch.iter().for_each(|story| story.show(|_| true, dossier));
}

impl Sorted {
    fn openings(&self, look: &Look, dossier: &Dossier, stories: &[Story]) -> Vec<Opening> {
        let update = |pick: &Pick| {
            let (chosen, mut finding) =
                (Chosen::new(&pick.passage, dossier, stories)?, Finding::new("Found an update"));
            let (ticker, materiality) = pick.as_update(&chosen, look, &mut finding)?;
            let source = &chosen.quote.evidence.from.publisher;
            let lead = Lead::new(Signal::News(ticker.clone()), from_ref(&ticker), format!("{ticker} news"), source);
            Some((Lead { materiality, ..lead }, Vec::from_iter(Factor::of_trust(chosen.trust())), finding))
        };
        let theme = |ThemePick { theme, pick }: &ThemePick| {
            let (chosen, mut finding) = (Chosen::new(&pick.passage, dossier, stories)?, Finding::new("Found a story"));
            let name = &look.context.handbook.rules.universe.theme(theme)?.name;
            pick.as_theme(name, &chosen, look, &mut finding)?;
            let lead = Lead::new(Signal::Theme(name.clone()), &[], name, &chosen.quote.evidence.from.publisher);
            Some((lead, [Factor::StandingTheme].into_iter().chain(Factor::of_trust(chosen.trust())).collect(), finding))
        };
        let updates = self.updates.iter().filter_map(update).take(PICKS_PER_BATCH);
        updates.chain(self.themes.iter().filter_map(theme).take(PICKS_PER_BATCH)).collect()
    }
}
