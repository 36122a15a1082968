mod check;
mod claims;
mod completions;
mod deliver;
mod demo;
mod doctor;
mod gaps;
mod init;
mod leads;
mod read;
mod run;
mod schedule;
mod show;
mod status;
mod verify;

use clap::Subcommand;

use crate::{context::Context, exit::Outcome};

#[derive(Subcommand)]
pub enum Command {
    Demo(demo::Args),
    Init(init::Args),
    Doctor(doctor::Args),
    Run(run::Args),
    Schedule(schedule::Args),
    Deliver(deliver::Args),
    Status(status::Args),
    Show(show::Args),
    Leads(leads::Args),
    Claims(claims::Args),
    Gaps(gaps::Args),
    Check(check::Args),
    Verify(verify::Args),
    Read(read::Args),
    Completions(completions::Args),
}

impl Command {
    pub async fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Demo(args) => demo::run(args, context).await,
            Self::Init(args) => init::run(args, context),
            Self::Doctor(args) => doctor::run(args, context).await,
            Self::Run(args) => run::run(args, context).await,
            Self::Schedule(args) => schedule::run(args, context).await,
            Self::Deliver(args) => deliver::run(args, context).await,
            Self::Status(args) => status::run(args, context),
            Self::Show(args) => show::run(args, context),
            Self::Leads(args) => leads::run(args, context),
            Self::Claims(args) => claims::run(args, context),
            Self::Gaps(args) => gaps::run(args, context),
            Self::Check(args) => check::run(args, context),
            Self::Verify(args) => verify::run(args, context),
            Self::Read(args) => read::run(args, context),
            Self::Completions(args) => completions::run(args, context),
        }
    }
}
