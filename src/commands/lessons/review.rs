use domain::rules::lessons::LessonStatus;
use orchestrator::{Desk, lessons::Trial};

use super::{decide, describe, trial};
use crate::{
    context::Context,
    exit::{Error, Exit, Outcome},
};

pub async fn run(desk: &Desk, context: &Context) -> Outcome {
    let mut decided = Vec::new();
    let proposals: Vec<_> =
        desk.lessons()?.into_iter().filter(|lesson| lesson.status == LessonStatus::Proposed).collect();
    for lesson in &proposals {
        eprintln!("\n{}", describe(lesson));
        if !lesson.enforcement().is_empty() && desk.find_run(None).is_ok() {
            eprintln!("{}", trial::describe(&desk.trial(&Trial::Lesson(lesson.id.clone()), trial::MORNINGS).await?));
        }
        eprint!("[a]pprove, [r]eject, [q]uit, or Enter to leave it: ");
        let Some(answer) = std::io::stdin().lines().next().transpose().map_err(Error::fault)? else { break };
        let status = match answer.trim().to_lowercase().as_str() {
            "a" | "approve" => LessonStatus::Approved,
            "r" | "reject" => LessonStatus::Rejected,
            "q" | "quit" => break,
            _ => continue,
        };
        decided.push(decide(desk, &lesson.id, status, None)?);
    }
    context.result(&decided, || format!("Decided {} of {} proposed.", decided.len(), proposals.len()))?;
    Ok(Exit::Done)
}
