use super::deliver::publish;
use crate::{context::Context, exit::Outcome};

/// Record a wrong claim or a miss: issue a corrected version, note it in the next brief and propose a lesson
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dawnbrief correct --claim k3f9a01c2de \"That report was about last year's order\"
  dawnbrief correct \"Missed DELL's investor day notice\"")]
pub struct Args {
    /// What was wrong or missed. It is printed in the corrected brief, on every channel
    note: String,
    /// The claim to withdraw: its id from `dawnbrief claims`, or some of its words
    #[arg(long, value_name = "CLAIM")]
    claim: Option<String>,
    /// The brief's id or date [default: the last run]
    #[arg(long)]
    run: Option<String>,
    /// Write the corrected version and send it nowhere
    #[arg(long)]
    no_deliver: bool,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let desk = context.desk()?;
    let run = desk.find_run(args.run.as_deref())?;
    let corrected = desk.correct(&run, args.claim.as_deref(), &args.note, context.today()).await?;
    let outcome = match args.no_deliver {
        true => context.brief(&corrected.brief),
        false => publish(&desk, &desk.handbook()?.rules, &corrected.brief, context).await,
    };
    context.hint(format!("Proposed lesson {}: {}", corrected.proposed.id, corrected.proposed.text));
    outcome
}
