//! How each message fared in each channel. A try is stored as unknown before it is made, so a crash loses no doubt.

use std::fmt;

use domain::Time;
use rusqlite::{Connection, Params};
use serde::{Deserialize, Serialize};

use crate::{LedgerError, Ledgers, error::Fault};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Dispatch {
    pub message: String,
    pub channel: String,
    pub state: DispatchState,
    pub at: Time,
    /// Tries that may or may not have arrived.
    pub doubts: u32,
    /// A document's address, or a cause and its fix.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DispatchState {
    Confirmed,
    Accepted,
    Failed,
    Unknown,
}

impl Dispatch {
    pub fn is_delivered(&self) -> bool {
        matches!(self.state, DispatchState::Confirmed | DispatchState::Accepted)
    }
}

impl fmt::Display for Dispatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = format!("{:?}", self.state).to_lowercase();
        f.write_str(format!("{} to {}: {state}. {}", self.message, self.channel, self.detail).trim_end())
    }
}

impl Ledgers {
    pub fn dispatch(&self, message: &str, channel: &str) -> Result<Option<Dispatch>, LedgerError> {
        self.read(|connection| first(connection, "message = ?1 AND channel = ?2", [message, channel]))
    }

    pub fn last_dispatch(&self, channel: &str) -> Result<Option<Dispatch>, LedgerError> {
        self.read(|connection| first(connection, "channel = ?1 ORDER BY at DESC", [channel]))
    }

    /// Replaces what was known of that message in that channel.
    pub fn record_dispatch(&self, dispatch: &Dispatch) -> Result<(), LedgerError> {
        let Dispatch { message, channel, state, at, doubts, detail } = dispatch;
        self.write(|connection| {
            let row = (message, channel, serde_json::to_value(state)?, at, doubts, detail);
            Ok(connection.execute("INSERT OR REPLACE INTO outbox VALUES (?1, ?2, ?3, ?4, ?5, ?6)", row)?)
        })?;
        // A checkpoint syncs the log. A power cut can undo a commit that is not synced, but cannot unsend a message.
        self.read(|connection| Ok(connection.query_row("PRAGMA wal_checkpoint", [], |_| Ok(()))?))
    }
}

fn first(connection: &Connection, condition: &str, params: impl Params) -> Result<Option<Dispatch>, Fault> {
    let mut statement = connection.prepare(&format!("SELECT * FROM outbox WHERE {condition}"))?;
    let mut dispatches = statement.query_and_then(params, |row| {
        Ok(Dispatch {
            message: row.get("message")?,
            channel: row.get("channel")?,
            state: serde_json::from_value(row.get("state")?)?,
            at: row.get("at")?,
            doubts: row.get("doubts")?,
            detail: row.get("detail")?,
        })
    })?;
    dispatches.next().transpose()
}
