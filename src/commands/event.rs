use domain::run::RunKind;

use super::run::Options;
use crate::{context::Context, exit::Outcome};

/// Make a short brief on one event, within five minutes
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dawnbrief event \"NVDA export licence\"\n  dawnbrief event \"MU results\" --at 16:20"
)]
pub struct Args {
    /// The companies and the event, in plain words
    text: String,
    #[command(flatten)]
    options: Options,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    args.options.make(RunKind::Event, Some(&args.text), context).await
}
