//! Memos for the next daily brief, and proposed lessons.

use chrono::NaiveDate;
use domain::{rules::lessons::Lesson, steering::Memo};

use crate::{LedgerError, Ledgers};

impl Ledgers {
    pub fn leave_memo(&self, date: NaiveDate, memo: &Memo) -> Result<(), LedgerError> {
        self.write(|connection| {
            connection
                .execute("INSERT INTO memos (date, json) VALUES (?1, ?2)", (date, serde_json::to_string(memo)?))?;
            Ok(())
        })
    }

    /// Those left after memo `after` and not later than `date`, oldest first, with their ids.
    pub fn memos(&self, after: u32, date: NaiveDate) -> Result<Vec<(u32, Memo)>, LedgerError> {
        self.read(|connection| {
            let mut statement =
                connection.prepare("SELECT id, json FROM memos WHERE id > ?1 AND date <= ?2 ORDER BY id")?;
            let memo = |row: &rusqlite::Row| Ok((row.get(0)?, serde_json::from_str(&row.get::<_, String>(1)?)?));
            statement.query_and_then((after, date), memo)?.collect()
        })
    }

    /// A proposal is made once: one with the same id is left as it is.
    pub fn propose(&self, lesson: &Lesson) -> Result<(), LedgerError> {
        self.write(|connection| {
            connection.execute(
                "INSERT OR IGNORE INTO proposals VALUES (?1, ?2)",
                (&lesson.id, serde_json::to_string(lesson)?),
            )?;
            Ok(())
        })
    }

    pub fn proposals(&self) -> Result<Vec<Lesson>, LedgerError> {
        self.read(|connection| {
            let mut statement = connection.prepare("SELECT json FROM proposals ORDER BY rowid")?;
            statement.query_and_then([], |row| Ok(serde_json::from_str(&row.get::<_, String>(0)?)?))?.collect()
        })
    }
}
