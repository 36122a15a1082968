//! Runs, their three ledgers, and the state that a daily brief carries forward.

use chrono::NaiveDate;
use domain::{
    claim::ClaimRow,
    evidence::EvidenceSet,
    run::{Run, RunKind},
    state::Carried,
};
use rusqlite::{Connection, OptionalExtension, Params, ToSql};
use serde::{Serialize, de::DeserializeOwned};

use crate::{LedgerError, Ledgers, blobs, error::Fault, evidence};

/// A run that has begun.
#[derive(Clone, Debug, PartialEq)]
pub struct RunEntry {
    pub id: String,
    pub kind: RunKind,
    pub date: NaiveDate,
    pub finished: bool,
}

impl Ledgers {
    /// Stores what a run begins with. Returns false, and changes nothing, if that id has already begun.
    pub fn begin(&self, id: &str, kind: RunKind, date: NaiveDate, setup: &impl Serialize) -> Result<bool, LedgerError> {
        self.write(|connection| {
            if connection.prepare("SELECT 1 FROM runs WHERE id = ?1")?.exists([id])? {
                return Ok(false);
            }
            let row = (id, serde_json::to_value(kind)?, date, blobs::put_json(connection, setup)?);
            connection.execute("INSERT INTO runs (id, kind, date, setup) VALUES (?1, ?2, ?3, ?4)", row)?;
            Ok(true)
        })
    }

    /// Changes nothing once the run has finished.
    pub fn amend_setup(&self, id: &str, setup: &impl Serialize) -> Result<(), LedgerError> {
        self.write(|connection| {
            let row = (id, blobs::put_json(connection, setup)?);
            connection.execute("UPDATE runs SET setup = ?2 WHERE id = ?1 AND finished IS NULL", row)?;
            Ok(())
        })
    }

    pub fn setup<T: DeserializeOwned>(&self, id: &str) -> Result<Option<T>, LedgerError> {
        self.read(|connection| blob_at(connection, "SELECT setup FROM runs WHERE id = ?1", [id]))
    }

    /// Stores the brief so far, in place of any earlier one of the same run. The run stays resumable.
    pub fn save(&self, run: &Run, evidence: &EvidenceSet) -> Result<(), LedgerError> {
        self.write(|connection| {
            evidence::store(connection, &run.id, evidence)?;
            replace_rows(connection, "leads", &run.id, run.leads.iter().map(|lead| (lead.id.0, lead)))?;
            replace_rows(connection, "claims", &run.id, run.claims.iter().map(|(id, row)| (&id.0, row)))?;
            replace_rows(connection, "gaps", &run.id, run.gaps.iter().map(|gap| (gap.id.0, gap)))?;
            let rest = Run { leads: Vec::new(), claims: Default::default(), gaps: Vec::new(), ..run.clone() };
            connection
                .execute("UPDATE runs SET record = ?2 WHERE id = ?1", (&run.id, blobs::put_json(connection, &rest)?))?;
            Ok(())
        })
    }

    /// Marks a saved run as published. `carried` is a daily brief's state for the next.
    pub fn finish(&self, id: &str, carried: Option<&Carried>) -> Result<(), LedgerError> {
        self.write(|connection| {
            let carried = carried.map(|carried| blobs::put_json(connection, carried)).transpose()?;
            let next = "(SELECT coalesce(max(finished), 0) + 1 FROM runs)";
            connection
                .execute(&format!("UPDATE runs SET carried = ?2, finished = {next} WHERE id = ?1"), (id, carried))?;
            Ok(())
        })
    }

    pub fn run(&self, id: &str) -> Result<Option<Run>, LedgerError> {
        self.read(|connection| {
            let query = "SELECT record FROM runs WHERE id = ?1 AND record IS NOT NULL";
            let Some(rest): Option<Run> = blob_at(connection, query, [id])? else { return Ok(None) };
            let claims = rows::<ClaimRow>(connection, "claims", id)?.into_iter().map(|row| (row.claim.id.clone(), row));
            Ok(Some(Run {
                leads: rows(connection, "leads", id)?,
                claims: claims.collect(),
                gaps: rows(connection, "gaps", id)?,
                ..rest
            }))
        })
    }

    /// Every run that has begun, in the order in which they finished, with unfinished ones first.
    pub fn runs(&self) -> Result<Vec<RunEntry>, LedgerError> {
        self.read(|connection| {
            let mut statement =
                connection.prepare("SELECT id, kind, date, finished IS NOT NULL FROM runs ORDER BY finished")?;
            let entries = statement.query_and_then([], |row| {
                Ok(RunEntry {
                    id: row.get(0)?,
                    kind: serde_json::from_value(row.get(1)?)?,
                    date: row.get(2)?,
                    finished: row.get(3)?,
                })
            });
            entries?.collect()
        })
    }

    /// The state left by the last daily brief dated before `date`. Later ones are the future, and stay hidden.
    pub fn carried_into(&self, date: NaiveDate) -> Result<Carried, LedgerError> {
        let query =
            "SELECT carried FROM runs WHERE carried IS NOT NULL AND date < ?1 ORDER BY date DESC, finished DESC";
        self.read(|connection| Ok(blob_at(connection, query, [date])?.unwrap_or_default()))
    }
}

fn blob_at<T: DeserializeOwned>(connection: &Connection, query: &str, params: impl Params) -> Result<Option<T>, Fault> {
    let hash: Option<String> = connection.query_row(query, params, |row| row.get(0)).optional()?;
    hash.map(|hash| blobs::get_json(connection, &hash)).transpose()
}

fn replace_rows(
    connection: &Connection,
    ledger: &str,
    run: &str,
    rows: impl Iterator<Item = (impl ToSql, impl Serialize)>,
) -> Result<(), Fault> {
    connection.execute(&format!("DELETE FROM {ledger} WHERE run = ?1"), [run])?;
    let mut insert = connection.prepare(&format!("INSERT INTO {ledger} VALUES (?1, ?2, ?3)"))?;
    for (id, row) in rows {
        insert.execute((run, id, serde_json::to_string(&row)?))?;
    }
    Ok(())
}

fn rows<T: DeserializeOwned>(connection: &Connection, ledger: &str, run: &str) -> Result<Vec<T>, Fault> {
    let mut statement = connection.prepare(&format!("SELECT json FROM {ledger} WHERE run = ?1 ORDER BY rowid"))?;
    statement.query_and_then([run], |row| Ok(serde_json::from_str(&row.get::<_, String>(0)?)?))?.collect()
}
