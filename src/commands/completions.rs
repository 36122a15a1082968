use clap::CommandFactory;
use clap_complete::Shell;

use crate::{
    Cli,
    context::Context,
    exit::{Exit, Outcome},
};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dawnbrief completions zsh > ~/.zfunc/_dawnbrief")]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "dawnbrief", &mut script);
    context.print(String::from_utf8_lossy(&script).trim_end());
    Ok(Exit::Done)
}
