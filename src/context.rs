//! The options that every command takes, and standard output.

use std::{fmt::Display, io::Write, path::PathBuf};

use clap::Args;
use serde::Serialize;

use crate::exit::Error;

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
