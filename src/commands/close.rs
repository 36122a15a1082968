use crate::{
    context::Context,
    exit::{Exit, Outcome},
};

/// Close a gap or a question with a note, which the next brief shows once
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dawnbrief close g3 \"A block trade, per our sales desk\"")]
pub struct Args {
    /// Its id, such as g3
    gap: String,
    note: String,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let gap = context.desk()?.close_gap(&args.gap, &args.note, context.today())?;
    context.result(&gap, || format!("Closed {}: {}", gap.id, gap.text))?;
    Ok(Exit::Done)
}
