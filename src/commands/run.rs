use std::{path::PathBuf, sync::Arc};

use chrono::TimeDelta;
use connectors::SystemClock;
use domain::{
    Time,
    run::RunKind,
    time::{self, Clock},
};
use orchestrator::{Lock, Order, World};

use super::deliver::publish;
use crate::{
    arguments,
    context::Context,
    exit::{Error, Outcome},
    progress::Spinner,
};

/// Make a brief now
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dawnbrief run\n  dawnbrief run --data exports/ --as-of 2027-03-10")]
pub struct Args {
    /// Make that date's daily brief: it becomes "yesterday's", and its news is not told again
    #[arg(long)]
    daily: bool,
    /// Read this data folder in place of live sources
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Hide everything later than this: RFC 3339, or a date for 05:30 New York
    #[arg(long, value_name = "TIME", value_parser = arguments::moment)]
    as_of: Option<Time>,
    /// Publish within this time, as a partial brief if need be [default: 15m]
    #[arg(long, value_name = "90s", value_parser = arguments::duration)]
    time_limit: Option<TimeDelta>,
    /// Write the brief and send it nowhere
    #[arg(long)]
    no_deliver: bool,
    #[command(flatten)]
    model: arguments::ModelChoice,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let clock = Arc::new(SystemClock);
    let now = clock.now();
    let desk = context.desk()?;
    let handbook = desk.handbook_using(args.model.name.as_deref(), args.model.url.as_deref())?;
    let rules = &handbook.rules;
    let date = time::date_of(args.as_of.unwrap_or(now));
    if args.daily && !rules.calendar().is_trading_day(date) {
        let text = format!(
            "The market is shut on {}, so there is no daily brief. `dawnbrief run` makes one on any day.",
            time::long_date(date)
        );
        return context.nothing(&text);
    }
    let spinner = Spinner::start();
    let _turn = if args.daily {
        spinner.show("Waiting for any daily run that is under way");
        Some(Lock::DAILY.wait(&desk.path).await.map_err(Error::fault)?)
    } else {
        None
    };
    let kind = if args.daily { RunKind::Daily } else { RunKind::Manual };
    let limit = args.time_limit.unwrap_or(TimeDelta::minutes(rules.standard.budget.manual_minutes.into()));
    let order = Order { as_of: args.as_of, ..Order::within(kind, clock.now(), limit) };
    let sources = desk.sources(rules, args.data.as_deref(), clock.clone())?;
    let brief = desk.run(&handbook, order, World { clock, sources, progress: &|step| spinner.show(step) }).await?;
    drop(spinner);
    if args.no_deliver { context.brief(&brief) } else { publish(&desk, rules, &brief, context).await }
}
