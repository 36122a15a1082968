//! The firm's notes as text, with a full-text index of their paragraphs.

use domain::text::Span;
use serde::{Deserialize, Serialize};

use crate::{LedgerError, Ledgers};

/// A query's later words are ignored.
const LONGEST_QUERY: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct IndexedNote {
    /// Changes when the file does.
    pub stamp: String,
    pub name: String,
    pub url: String,
    pub text: String,
}

/// A paragraph of the note with this stamp.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NoteMatch {
    pub stamp: String,
    pub span: Span,
}

impl Ledgers {
    pub fn notes(&self) -> Result<Vec<IndexedNote>, LedgerError> {
        self.read(|connection| {
            let mut statement = connection.prepare("SELECT stamp, name, url, text FROM notes ORDER BY url")?;
            let notes = statement.query_map([], |row| {
                Ok(IndexedNote { stamp: row.get(0)?, name: row.get(1)?, url: row.get(2)?, text: row.get(3)? })
            })?;
            Ok(notes.collect::<Result<_, _>>()?)
        })
    }

    /// Makes the index hold just `notes`. Those that it already holds are not indexed again.
    pub fn index_notes(&self, notes: &[IndexedNote]) -> Result<(), LedgerError> {
        self.write(|connection| {
            let stamps = serde_json::to_string(&notes.iter().map(|note| &note.stamp).collect::<Vec<_>>())?;
            if connection.execute("DELETE FROM notes WHERE stamp NOT IN (SELECT value FROM json_each(?1))", [stamps])?
                > 0
            {
                connection.execute("DELETE FROM note_paragraphs WHERE stamp NOT IN (SELECT stamp FROM notes)", [])?;
            }
            let mut add_note = connection.prepare("INSERT OR IGNORE INTO notes VALUES (?1, ?2, ?3, ?4)")?;
            let mut add_paragraph = connection.prepare("INSERT INTO note_paragraphs VALUES (?1, ?2, ?3)")?;
            for note in notes {
                if add_note.execute((&note.stamp, &note.name, &note.url, &note.text))? == 0 {
                    continue;
                }
                let mut start = 0;
                for paragraph in note.text.split('\n') {
                    add_paragraph.execute((paragraph, &note.stamp, start))?;
                    start += paragraph.len() as i64 + 1;
                }
            }
            Ok(())
        })
    }

    /// The paragraphs that hold any of the words of `query`, best first. The query is words, never FTS5 syntax.
    pub fn search_notes(&self, query: &str, limit: u32) -> Result<Vec<NoteMatch>, LedgerError> {
        let words = query.split(|c: char| c.is_whitespace() || c.is_control() || c == '"');
        let words = words.filter(|word| word.contains(char::is_alphanumeric)).take(LONGEST_QUERY);
        let query = words.map(|word| format!("\"{word}\"")).collect::<Vec<_>>().join(" OR ");
        if query.is_empty() {
            return Ok(Vec::new());
        }
        self.read(|connection| {
            let mut statement = connection.prepare_cached(
                "SELECT stamp, start, octet_length(words) FROM note_paragraphs WHERE words MATCH ?1
                 ORDER BY rank, stamp, start LIMIT ?2",
            )?;
            let matches = statement.query_map((query, limit), |row| {
                let (start, length) = (row.get::<_, u32>(1)? as usize, row.get::<_, u32>(2)? as usize);
                Ok(NoteMatch { stamp: row.get(0)?, span: start..start + length })
            })?;
            Ok(matches.collect::<Result<_, _>>()?)
        })
    }
}
