mod ask;
mod backtest;
mod backup;
mod check;
mod claims;
mod close;
mod completions;
mod correct;
mod deliver;
mod demo;
mod doctor;
mod event;
mod gaps;
mod init;
mod leads;
mod lessons;
mod mcp;
mod read;
mod replay;
mod run;
mod schedule;
mod show;
mod status;
mod verify;
mod why;

use clap::Subcommand;

use crate::{context::Context, exit::Outcome};

#[derive(Subcommand)]
pub enum Command {
    Demo(demo::Args),
    Init(init::Args),
    Doctor(doctor::Args),
    Run(run::Args),
    Event(event::Args),
    Schedule(schedule::Args),
    Deliver(deliver::Args),
    Status(status::Args),
    Show(show::Args),
    Leads(leads::Args),
    Claims(claims::Args),
    Gaps(gaps::Args),
    Why(why::Args),
    Ask(ask::Args),
    Close(close::Args),
    Correct(correct::Args),
    Lessons(lessons::Args),
    Verify(verify::Args),
    Read(read::Args),
    Replay(replay::Args),
    Backtest(backtest::Args),
    Check(check::Args),
    Mcp(mcp::Args),
    Backup(backup::Args),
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
            Self::Event(args) => event::run(args, context).await,
            Self::Why(args) => why::run(args, context).await,
            Self::Ask(args) => ask::run(args, context),
            Self::Close(args) => close::run(args, context),
            Self::Correct(args) => correct::run(args, context).await,
            Self::Lessons(args) => lessons::run(args, context).await,
            Self::Replay(args) => replay::run(args, context).await,
            Self::Backtest(args) => backtest::run(args, context).await,
            Self::Mcp(args) => mcp::run(args, context).await,
            Self::Backup(args) => backup::run(args, context),
            Self::Completions(args) => completions::run(args, context),
        }
    }
}
