//! Each criterion fails on a spoiled draft, names its action, and passes once that is taken.

use domain::{
    brief::{Item, Role, Section, Sentence, Status, Subject},
    claim::Claim,
    gap::Severity,
    lead::{Lead, LeadStatus, Materiality, Signal},
    moves::Cause,
    run::{Action, Criterion, Run},
};

use super::world::Script;
use crate::morning::Look;

fn busy() -> Script {
    let stories = vec![
        ("Reuters", "Kavira cuts its revenue forecast", "Kavira cut its revenue forecast for the year."),
        ("CNBC", "Server maker lowers outlook", "Shares of Kavira fell after the company lowered its forecast."),
        ("Reuters", "Parts cost more", "Osmund and Kavira said that memory prices rose in February."),
    ];
    Script { closes: vec![("KVRA", 90), ("VEXQ", 107)], stories, ..Script::default() }
}

/// Checks that the first cycle failed as expected and that the run then passed.
#[track_caller]
fn assert_repaired(run: &Run, criterion: Criterion, action: Action) {
    assert!(
        run.cycles[0].iter().any(|failure| failure.criterion == criterion && failure.action == action),
        "{:?}",
        run.cycles
    );
    assert!(!run.is_partial() && run.cycles.last().unwrap().is_empty(), "{:?}", run.cycles);
}

fn first<'a>(look: &'a mut Look, section: Section) -> &'a mut Item {
    look.book.run.items.iter_mut().find(|item| item.section == section).unwrap()
}

#[tokio::test(start_paused = true)]
async fn an_unspoiled_draft_passes_at_once() {
    assert_eq!(busy().run().await.cycles, [[]]);
}

#[tokio::test(start_paused = true)]
async fn a_company_left_out_is_written_back() {
    let run = busy()
        .spoiled(|look| {
            look.book
                .run
                .items
                .retain(|item| !matches!(item.subject, Subject::Companies { status: Status::Unresolved, .. }))
        })
        .await;
    assert_repaired(&run, Criterion::Coverage, Action::Rewrite);
    assert_eq!(run.section(Section::Companies).flat_map(Item::companies).count(), 3);
}

#[tokio::test(start_paused = true)]
async fn a_sentence_with_no_receipt_is_removed_and_kept_in_the_ledger() {
    let claim = Claim::inference(&[], "KVRA could lose $9 billion.", Vec::new(), Vec::new());
    let run = busy()
        .spoiled(|look| {
            assert_eq!(look.book.add_claim(claim.clone()), None);
            first(look, Section::Summary).sentences.push(Sentence { claim: claim.id.clone(), role: Role::Fact });
        })
        .await;
    assert_repaired(&run, Criterion::Evidence, Action::Remove);
    assert!(
        run.claims[&claim.id].rejected.is_some() && !run.items.iter().flat_map(Item::claims).any(|id| *id == claim.id)
    );
}

#[tokio::test(start_paused = true)]
async fn a_company_called_quiet_without_its_checks_is_marked_unresolved() {
    let run = Script::default().spoiled(|look| look.book.run.companies[0].checks.clear()).await;
    assert_repaired(&run, Criterion::Evidence, Action::MarkUnresolved);
    assert_eq!(run.companies[0].status, Status::Unresolved);
}

#[tokio::test(start_paused = true)]
async fn a_theme_is_made_to_say_why_it_matters() {
    let run = busy()
        .spoiled(|look| first(look, Section::Themes).sentences.retain(|sentence| sentence.role != Role::WhyItMatters))
        .await;
    assert_repaired(&run, Criterion::Materiality, Action::Rewrite);
}

#[tokio::test(start_paused = true)]
async fn a_material_lead_with_no_evidence_is_gathered_for_and_then_escalated() {
    let tickers = ["OSMN".parse().unwrap()];
    let lead = Lead::new(Signal::Filing(Default::default()), &tickers, "OSMN 8-K", "SEC");
    let lead = Lead { materiality: Materiality::Material, status: LeadStatus::Closed, ..lead };
    let run = Script::default().spoiled(|look| _ = look.book.open(lead, [])).await;
    assert_repaired(&run, Criterion::Materiality, Action::Gather);
    assert_eq!((run.leads[0].results.len(), run.cycles[1][0].action), (1, Action::Escalate));
    assert_eq!((run.gaps[0].severity, run.companies[1].status), (Severity::High, Status::Unresolved));
    assert_eq!(run.section(Section::Questions).count(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_cause_that_no_claim_states_becomes_no_identified_cause() {
    let run = busy().spoiled(|look| look.book.run.moves[1].cause = Cause::Named).await;
    assert_repaired(&run, Criterion::CausalityDiscipline, Action::MarkUnresolved);
    assert_eq!(run.moves[1].cause, Cause::None);
}

#[tokio::test(start_paused = true)]
async fn a_move_that_lost_its_label_gets_it_back() {
    let run = busy().spoiled(|look| look.book.run.items.retain(|item| item.section != Section::Unexplained)).await;
    assert_repaired(&run, Criterion::CausalityDiscipline, Action::Rewrite);
}

#[tokio::test(start_paused = true)]
async fn a_ticker_pasted_into_a_stock_question_is_removed() {
    let run = busy()
        .spoiled(|look| {
            let gap = look.book.run.gaps[0].clone();
            let question = Claim::uncertainty(&gap.tickers, "What is the outlook for VEXQ?", vec![gap.id], Vec::new());
            first(look, Section::Questions).sentences[0].claim = look.book.add_claim(question).unwrap();
        })
        .await;
    assert_repaired(&run, Criterion::AnalystUtility, Action::Remove);
}

#[tokio::test(start_paused = true)]
async fn a_page_that_is_too_long_is_cut_again() {
    let run = busy()
        .spoiled(|look| {
            let summary = first(look, Section::Summary);
            summary.sentences = summary.sentences.iter().cycle().take(80).cloned().collect();
        })
        .await;
    assert_repaired(&run, Criterion::Format, Action::Rewrite);
}

#[tokio::test(start_paused = true)]
async fn on_overflow_minor_items_go_and_statuses_causes_and_unexplained_moves_stay() {
    let (full, short) = (busy().run().await, Script { standard: "[page]\nwords = 135", ..busy() }.run().await);
    assert!(short.items.len() < full.items.len() && !short.is_partial(), "{:?}", short.cycles);
    assert_eq!(short.section(Section::Unexplained).count(), 1);
    assert_eq!(short.section(Section::Companies).flat_map(Item::companies).count(), 3);
}
