//! The lesson file changes only here, and only on the analyst's command. Their comments and layout are kept.

use chrono::NaiveDate;
use domain::{
    files::DeskFiles,
    rules::{
        LESSONS, Rules,
        lessons::{Lesson, LessonStatus},
    },
    text::nearest,
};
use serde::Serialize;
use toml_edit::{DocumentMut, Item, ser::ValueSerializer, value};

use crate::{Desk, Error, desk::write_whole};

impl Desk {
    /// Those in the file, then the proposals of runs that are still undecided.
    pub fn lessons(&self) -> Result<Vec<Lesson>, Error> {
        let lessons = Rules::load(&self.files()?)?.lessons;
        let undecided: Vec<_> =
            self.ledgers.proposals()?.into_iter().filter(|proposal| lessons.get(&proposal.id).is_none()).collect();
        Ok([lessons.all, undecided].concat())
    }

    pub fn lesson(&self, id: &str) -> Result<Lesson, Error> {
        let lessons = self.lessons()?;
        let fix = match nearest(id, lessons.iter().map(|lesson| lesson.id.as_str())) {
            Some(nearest) => format!("Write {nearest} if you meant that"),
            None => "Take an id from `dawnbrief lessons list`".to_owned(),
        };
        lessons
            .into_iter()
            .find(|lesson| lesson.id == id)
            .ok_or_else(|| Error::input(format!("there is no lesson {id:?}"), fix))
    }

    /// Adds a proposal, which has no effect until it is approved. An empty id is made from its text.
    pub fn add_lesson(&self, mut lesson: Lesson) -> Result<Lesson, Error> {
        let known = self.lessons()?;
        let is_taken = |id: &str| known.iter().any(|lesson| lesson.id == id);
        if lesson.id.is_empty() {
            let stem = slug(&lesson.text);
            lesson.id = std::iter::once(stem.clone())
                .chain((2..).map(|count| format!("{stem}-{count}")))
                .find(|id| !is_taken(id))
                .unwrap_or(stem);
        } else if is_taken(&lesson.id) {
            return Err(Error::input(format!("there is already a lesson {:?}", lesson.id), "Choose another id"));
        }
        self.store_lesson(lesson)
    }

    pub fn decide(&self, id: &str, status: LessonStatus, by: &str, on: NaiveDate) -> Result<Lesson, Error> {
        self.store_lesson(Lesson {
            status,
            decided_by: Some(by.to_owned()),
            decided_on: Some(on.to_string()),
            ..self.lesson(id)?
        })
    }

    fn store_lesson(&self, lesson: Lesson) -> Result<Lesson, Error> {
        let files = with_lesson(self.files()?, &lesson)?;
        Rules::load(&files)?;
        write_whole(&self.path.join(LESSONS.0), files.or_built_in(LESSONS).as_bytes())?;
        Ok(lesson)
    }
}

/// The files with this lesson added, or with its status and decision brought up to date.
pub(super) fn with_lesson(mut files: DeskFiles, lesson: &Lesson) -> Result<DeskFiles, Error> {
    let unusable = |cause: String| {
        Error::input(format!("{} cannot be edited: {cause}", LESSONS.0), "Write each lesson as a [[lesson]] block")
    };
    let mut document: DocumentMut = files.or_built_in(LESSONS).parse().map_err(|error| unusable(format!("{error}")))?;
    let written = lesson.serialize(ValueSerializer::new()).map_err(|error| unusable(error.to_string()))?;
    let mut written = Item::Value(written).into_table().map_err(|_| unusable("a lesson is not a table".into()))?;
    for settings in written.iter_mut().filter_map(|(_, item)| item.as_inline_table_mut()) {
        settings.retain(|_, setting| {
            !setting.as_array().is_some_and(|list| list.is_empty()) && setting.as_bool() != Some(false)
        });
    }
    let blocks = document.entry("lesson").or_insert(toml_edit::array()).as_array_of_tables_mut();
    let blocks = blocks.ok_or_else(|| unusable("its lessons are an inline list".into()))?;
    let known = blocks.iter_mut().find(|block| block.get("id").and_then(Item::as_str) == Some(&lesson.id));
    match known {
        None => blocks.push(written),
        Some(block) => {
            for key in ["status", "decided_by", "decided_on"] {
                written.get(key).and_then(Item::as_str).into_iter().for_each(|text| block[key] = value(text));
            }
        }
    }
    files.insert(LESSONS.0, document.to_string());
    Ok(files)
}

/// A short id from the first few telling words.
pub(super) fn slug(text: &str) -> String {
    let words: Vec<String> =
        crate::steering::terms::terms(text).iter().take(3).map(|word| word.to_lowercase().replace('.', "")).collect();
    if words.is_empty() { "lesson".into() } else { words.join("-") }
}
