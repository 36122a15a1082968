mod completions;

use clap::Subcommand;

use crate::{context::Context, exit::Outcome};

#[derive(Subcommand)]
pub enum Command {
    Completions(completions::Args),
}

impl Command {
    pub async fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Completions(args) => completions::run(args, context),
        }
    }
}
