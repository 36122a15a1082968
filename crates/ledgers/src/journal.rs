use domain::{
    evidence::Hash,
    journal::{Entry, Journal, JournalError},
    source::Content,
};
use rusqlite::OptionalExtension;

use crate::{Ledgers, blobs, error::Fault};

/// One run's part of the journal.
#[derive(Clone, Debug)]
pub struct RunJournal {
    ledgers: Ledgers,
    run: String,
}

impl Ledgers {
    pub fn journal(&self, run: &str) -> RunJournal {
        RunJournal { ledgers: self.clone(), run: run.to_owned() }
    }
}

impl Journal for RunJournal {
    fn recall(&self, key: &str) -> Result<Option<Entry>, JournalError> {
        let entry = self.ledgers.read(|connection| {
            let mut statement =
                connection.prepare_cached("SELECT answer, contents FROM journal WHERE run = ?1 AND key = ?2")?;
            let row = statement.query_row([&self.run, key], |row| Ok((row.get(0)?, row.get(1)?))).optional()?;
            let Some((answer, contents)): Option<(String, String)> = row else { return Ok(None) };
            let content = |hash: Hash| Ok(Content { bytes: blobs::get(connection, &hash.0)?.into(), hash });
            let contents =
                serde_json::from_str::<Vec<Hash>>(&contents)?.into_iter().map(content).collect::<Result<_, Fault>>()?;
            Ok(Some(Entry { json: blobs::get_text(connection, &answer)?, contents }))
        });
        entry.map_err(|error| JournalError(error.to_string()))
    }

    fn record(&self, key: &str, entry: &Entry) -> Result<(), JournalError> {
        let stored = self.ledgers.write(|connection| {
            let contents: Vec<String> = entry
                .contents
                .iter()
                .map(|content| blobs::put(connection, &content.bytes))
                .collect::<Result<_, _>>()?;
            let row =
                (&self.run, key, blobs::put(connection, entry.json.as_bytes())?, serde_json::to_string(&contents)?);
            connection.prepare_cached("INSERT INTO journal VALUES (?1, ?2, ?3, ?4)")?.execute(row)?;
            Ok(())
        });
        stored.map_err(|error| JournalError(error.to_string()))
    }
}
