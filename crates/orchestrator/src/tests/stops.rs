use std::sync::Arc;

use chrono::TimeDelta;
use domain::{
    brief::Status,
    gap::{GapKind, Severity},
    moves::Cause,
    run::{Run, StopReason},
    source::{Need, Problem, SourceError},
    time::Clock,
};

use super::world::{MemoryJournal, Script, start};

const FORECAST: [(&str, &str, &str); 2] = [
    ("Reuters", "Kavira cuts its revenue forecast", "Kavira cut its revenue forecast for the year."),
    ("CNBC", "Server maker lowers outlook", "Shares of Kavira fell after the company lowered its forecast."),
];

fn reasons(run: &Run) -> Vec<StopReason> {
    run.stops.iter().map(|stop| stop.reason).collect()
}

fn statuses(run: &Run) -> Vec<Status> {
    run.companies.iter().map(|report| report.status).collect()
}

#[tokio::test(start_paused = true)]
async fn a_call_that_hangs_is_cancelled_at_the_cutoff_and_the_rest_is_finished() {
    let script = Script {
        hangs: Some(Need::Filings),
        closes: vec![("KVRA", 90)],
        stories: FORECAST.into(),
        ..Script::default()
    };
    let stage = script.stage(Arc::default());
    let run = stage.run().await;
    assert_eq!(stage.clock.now(), start() + TimeDelta::minutes(55));
    assert_eq!(reasons(&run), [StopReason::FeedDown, StopReason::Cutoff]);
    assert_eq!(statuses(&run), [Status::Material, Status::Unresolved, Status::Unresolved]);
    assert_eq!(run.moves[0].cause, Cause::Named);
}

#[tokio::test(start_paused = true)]
async fn each_required_feed_that_is_down_makes_the_brief_partial_and_nobody_quiet() {
    for need in [Need::Prices, Need::Filings, Need::News] {
        let run =
            Script { fails: Some((need, Problem::new("it answered 503", "Try later").into())), ..Script::default() }
                .run()
                .await;
        assert_eq!((reasons(&run), statuses(&run)), (vec![StopReason::FeedDown], vec![Status::Unresolved; 3]));
        assert_eq!(run.gaps[0].severity, Severity::High);
        assert_eq!(run.cycles, [[]], "a partial brief still passes the rubric");
    }
}

#[tokio::test(start_paused = true)]
async fn a_required_source_that_is_not_licensed_stops_as_a_licence_block() {
    let error = SourceError::Unlicensed(Problem::new("the plan has no news", "Upgrade the plan"));
    let run = Script { fails: Some((Need::News, error)), ..Script::default() }.run().await;
    assert_eq!((reasons(&run), run.gaps[0].kind), (vec![StopReason::LicenceBlock], GapKind::LicenceBlock));
}

#[tokio::test(start_paused = true)]
async fn a_spent_tool_budget_leaves_leads_unresolved() {
    let standard = "[budget]\ntool_calls = 0";
    let run =
        Script { standard, closes: vec![("KVRA", 90)], stories: FORECAST.into(), ..Script::default() }.run().await;
    assert_eq!((reasons(&run), run.moves[0].cause), (vec![StopReason::ToolBudget], Cause::None));
    assert_eq!(reasons(&Script { standard, ..Script::default() }.run().await), [], "a quiet morning needs no budget");
}

#[tokio::test(start_paused = true)]
async fn trusted_outlets_that_contradict_each_other_on_a_mover_make_it_partial() {
    let stories = vec![
        ("Reuters", "Kavira wins $4 billion order from Zeltrin", "Kavira won a $4 billion server order from Zeltrin."),
        (
            "Bloomberg",
            "Zeltrin order put at $900 million",
            "Kavira won a $900 million server order from Zeltrin, suppliers said.",
        ),
    ];
    let calm = Script { stories, ..Script::default() };
    let run = calm.run().await;
    assert_eq!((reasons(&run), run.gaps[0].kind), (vec![], GapKind::SourceConflict), "a disclosed gap alone passes");
    assert_eq!(reasons(&Script { closes: vec![("KVRA", 110)], ..calm }.run().await), [StopReason::Contradiction]);
}

#[tokio::test(start_paused = true)]
async fn revising_ends_after_cycles_that_change_nothing_or_at_the_limit() {
    // No revision of the draft can give this template its sections.
    let broken = Script { template: Some("{{title}}"), ..Script::default() };
    let run = broken.run().await;
    assert_eq!((reasons(&run), run.cycles.len()), (vec![StopReason::NoProgress], 4));

    let run = Script { standard: "[budget]\nidle_cycles = 9", ..broken }.run().await;
    assert_eq!((reasons(&run), run.cycles.len()), (vec![StopReason::RevisionLimit], 6));
}

#[tokio::test(start_paused = true)]
async fn a_second_run_over_the_same_journal_asks_nothing_and_gives_the_same_run() {
    let journal = Arc::new(MemoryJournal::default());
    let script = Script {
        closes: vec![("KVRA", 90)],
        stories: FORECAST.into(),
        hangs: Some(Need::Filings),
        ..Script::default()
    };
    let first = script.stage(journal.clone()).run().await;
    assert_eq!(Script::default().stage(journal).run().await, first);
}
