use crate::{
    context::Context,
    exit::{Exit, Outcome},
};

/// Put a question on the brief. Each morning looks for evidence on it, until you close it or it expires
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dawnbrief ask \"Has MU sold out its 2028 HBM supply?\"")]
pub struct Args {
    question: String,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let desk = context.desk()?;
    let gap = desk.ask(&args.question, &desk.handbook()?.rules, context.today())?;
    context.result(&gap, || format!("Opened {0}. Close it with: dawnbrief close {0} \"the answer\"", gap.id))?;
    Ok(Exit::Done)
}
