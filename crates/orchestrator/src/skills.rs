//! A specialist is an editable skill: `rules/specialists/NAME/SKILL.md`, TOML settings between `+++` lines and then its job.

use domain::{
    built_in,
    files::{BuiltIn, DeskFiles},
    rules::{RulesError, RulesFile},
};
use serde::Deserialize;

use crate::agents::Tool;

pub const PRICE_MOVE: &str = "price-move-investigator";
pub const DISCLOSURE: &str = "disclosure-reader";
pub const THEME_MAPPER: &str = "theme-mapper";
pub const TRANSCRIPT: &str = "transcript-reader";
pub const COMPARATOR: &str = "internal-research-comparator";
pub const ADJUDICATOR: &str = "source-adjudicator";

pub const FILES: &[BuiltIn] = &[
    built_in!("rules/specialists/price-move-investigator/SKILL.md"),
    built_in!("rules/specialists/disclosure-reader/SKILL.md"),
    built_in!("rules/specialists/theme-mapper/SKILL.md"),
    built_in!("rules/specialists/source-adjudicator/SKILL.md"),
    built_in!("rules/specialists/transcript-reader/SKILL.md"),
    built_in!("rules/specialists/internal-research-comparator/SKILL.md"),
];

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Skill {
    /// Its folder's name.
    #[serde(skip)]
    pub name: String,
    pub title: String,
    /// When it applies, in words.
    pub when: String,
    /// The most tool calls that it may make for one lead.
    pub tool_calls: u64,
    /// The tools that its agent may use. Left out, all of them.
    pub tools: Option<Vec<Tool>>,
    /// Its job and its standard of done.
    #[serde(skip)]
    pub instructions: String,
}

#[derive(Clone, Debug)]
pub struct Skills(Vec<Skill>);

impl Skills {
    pub fn load(files: &DeskFiles) -> Result<Self, RulesError> {
        let skills = files.iter().filter_map(|(path, text)| {
            let name = path.strip_prefix("rules/specialists/")?.strip_suffix("/SKILL.md")?;
            Some(Skill::read(name, path, text))
        });
        skills.collect::<Result<_, _>>().map(Self)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Skill> {
        self.0.iter()
    }

    pub fn get(&self, name: &str) -> Option<&Skill> {
        self.0.iter().find(|skill| skill.name == name)
    }
}

impl Skill {
    pub fn may_use(&self, tool: Tool) -> bool {
        self.tools.as_ref().is_none_or(|tools| tools.contains(&tool))
    }

    fn read(name: &str, path: &str, text: &str) -> Result<Self, RulesError> {
        let parts = text.strip_prefix("+++").and_then(|rest| rest.split_once("\n+++"));
        let fix = "start it with a line of +++, then title, when and tool_calls, then another +++";
        let (settings, instructions) =
            parts.ok_or_else(|| RulesFile::of(path, "").mistake("", "it has no settings", fix))?;
        let skill: Self = RulesFile::of(path, settings.trim_end()).whole()?;
        Ok(Self { name: name.to_owned(), instructions: instructions.trim().to_owned(), ..skill })
    }
}
