//! The options that every command takes, and standard output.

use std::{fmt::Display, io::Write, path::PathBuf};

use chrono::NaiveDate;
use clap::Args;
use connectors::SystemClock;
use domain::{
    run::Run,
    time::{self, Clock},
};
use orchestrator::{Brief, Desk};
use publisher::page::INVENTED_LINE;
use serde::Serialize;

use crate::exit::{Error, Exit, Outcome};

#[derive(Args)]
pub struct Context {
    /// The desk folder [default: ~/dawnbrief]
    #[arg(long, global = true, env = "DAWNBRIEF_DESK", value_name = "DIR")]
    desk: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Context {
    pub fn desk_path(&self) -> Result<PathBuf, Error> {
        let home = || Some(std::env::home_dir()?.join("dawnbrief"));
        self.desk
            .clone()
            .or_else(home)
            .ok_or_else(|| Error::bad_input("there is no home folder; name a desk with --desk DIR"))
    }

    pub fn today(&self) -> NaiveDate {
        time::date_of(SystemClock.now())
    }

    pub fn desk(&self) -> Result<Desk, Error> {
        Ok(Desk::open(&self.desk_path()?)?)
    }

    /// Prints a brief, and returns the status that it calls for.
    pub fn brief(&self, brief: &Brief) -> Outcome {
        self.result(&brief.summary(), || brief.markdown.trim_end())?;
        self.hint(format!("\nWith its receipts: {}", brief.files["html"].display()));
        Ok(if brief.admitted.run().is_partial() { Exit::Partial } else { Exit::Done })
    }

    /// Says why no run was needed.
    pub fn nothing(&self, reason: &str) -> Outcome {
        self.result(&serde_json::json!({ "run": null, "reason": reason }), || reason)?;
        Ok(Exit::Done)
    }

    /// Prints rows of a run's ledger, under a warning if they are made up.
    pub fn ledger(&self, run: &Run, rows: &impl Serialize, table: impl FnOnce() -> String) -> Result<(), Error> {
        let label = if run.invented { format!("{INVENTED_LINE}\n\n") } else { String::new() };
        self.result(rows, || label + &table())
    }

    /// A line for a person, kept out of the result.
    pub fn hint(&self, line: impl Display) {
        if !self.json {
            let _ = writeln!(std::io::stderr(), "{line}");
        }
    }

    /// Prints one line of the result. A reader that has gone away, as `head` does, is no fault.
    pub fn print(&self, line: impl Display) {
        let _ = writeln!(std::io::stdout(), "{line}");
    }

    /// Prints `value` under `--json`, and otherwise `text`.
    pub fn result<T: Display>(&self, value: &impl Serialize, text: impl FnOnce() -> T) -> Result<(), Error> {
        if self.json {
            self.print(serde_json::to_string_pretty(value).map_err(Error::fault)?);
        } else {
            self.print(text());
        }
        Ok(())
    }
}
