use domain::number::counted;
use orchestrator::{
    Desk,
    lessons::{Difference, Trial},
};

use crate::{
    context::Context,
    exit::{Exit, Outcome},
};

pub const MORNINGS: usize = 10;

/// Redo recent mornings with and without a lesson, and show what it would add and hide
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dawnbrief lessons test hyperscaler-capex\n  dawnbrief lessons test --rules")]
pub struct Args {
    #[arg(required_unless_present = "rules")]
    id: Option<String>,
    /// Test the rules as they are now against those that each morning had
    #[arg(long, conflicts_with = "id")]
    rules: bool,
    /// How many stored mornings to redo
    #[arg(long, value_name = "N", default_value_t = MORNINGS)]
    mornings: usize,
}

pub async fn run(args: Args, desk: &Desk, context: &Context) -> Outcome {
    let differences = desk.trial(&args.id.map_or(Trial::Rules, Trial::Lesson), args.mornings).await?;
    context.result(&differences, || describe(&differences))?;
    Ok(Exit::Done)
}

pub fn describe(differences: &[Difference]) -> String {
    let changed: Vec<&Difference> = differences.iter().filter(|difference| !difference.is_empty()).collect();
    let mut lines =
        vec![format!("It would change {} of {}.", changed.len(), counted(differences.len(), "stored morning"))];
    for difference in changed {
        lines.push(format!("\n{}", difference.run));
        for (label, texts) in
            [("changes", &difference.changed), ("hides  ", &difference.hidden), ("adds   ", &difference.added)]
        {
            lines.extend(texts.iter().map(|text| format!("  {label}  {text}")));
        }
    }
    lines.join("\n")
}
