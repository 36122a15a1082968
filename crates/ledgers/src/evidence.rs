//! Evidence is stored once, however many runs read it.

use domain::evidence::{Evidence, EvidenceSet, Provenance};
use rusqlite::Connection;

use crate::{LedgerError, Ledgers, blobs, error::Fault};

impl Ledgers {
    /// Each id is worked out again from what is stored, so a claim no longer finds evidence that was altered.
    pub fn evidence(&self, run: &str) -> Result<EvidenceSet, LedgerError> {
        self.read(|connection| {
            let mut statement = connection.prepare(
                "SELECT provenance, text, read_at FROM run_evidence JOIN evidence ON evidence.id = evidence WHERE run = ?1",
            )?;
            let mut rows = statement.query([run])?;
            let mut set = EvidenceSet::default();
            while let Some(row) = rows.next()? {
                let from = Provenance { first_seen: row.get(2)?, ..serde_json::from_str(&row.get::<_, String>(0)?)? };
                set.add(Evidence::new(from, blobs::get_text(connection, &row.get::<_, String>(1)?)?));
            }
            Ok(set)
        })
    }
}

pub(crate) fn store(connection: &Connection, run: &str, set: &EvidenceSet) -> Result<(), Fault> {
    let mut keep = connection.prepare_cached("INSERT OR IGNORE INTO evidence VALUES (?1, ?2, ?3)")?;
    let mut link = connection.prepare_cached("INSERT OR REPLACE INTO run_evidence VALUES (?1, ?2, ?3)")?;
    for evidence in set.iter() {
        let text = blobs::put(connection, evidence.text.as_bytes())?;
        keep.execute((&evidence.id.0, serde_json::to_string(&evidence.from)?, text))?;
        link.execute((run, &evidence.id.0, evidence.from.first_seen))?;
    }
    Ok(())
}
