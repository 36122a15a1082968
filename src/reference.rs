//! The command and rules references are generated here. `UPDATE_DOCS=1 cargo test reference` writes them.

use std::{collections::BTreeSet, fmt::Write, path::Path};

use clap::{Command, CommandFactory};

use crate::Cli;

const COMMANDS: &str = "# Commands

Generated from the program's own help. Results go to stdout and progress to stderr. Every command takes `--desk DIR`
(else `DAWNBRIEF_DESK`, else `~/dawnbrief`) and `--json`.

| Exit status | Meaning |
|---|---|
| 0 | Passed, or nothing to do |
| 1 | A fault |
| 2 | Bad usage or input |
| 3 | A partial brief, or a sentence that `check` does not support |
| 4 | Written but not delivered |
";

const RULES: &str = "# Rules

Generated from the files that a new desk starts with; a repeated block is shown once. A mistake in one is reported with
its line and the fix. A file that the desk lacks is the built-in one, and so is a setting that a file leaves out, except
in the universe and the lessons, which are wholly yours.
";

#[test]
fn the_command_reference_is_current() {
    let mut cli = Cli::command().disable_help_subcommand(true).disable_help_flag(true).mut_args(|arg| arg.hide(true));
    cli.build();
    let mut page = COMMANDS.to_owned();
    cli.get_subcommands().for_each(|command| describe(command, &mut page));
    assert_current("commands.md", &page);
}

#[test]
fn the_rules_reference_is_current() {
    let mut page = RULES.to_owned();
    for (path, text) in domain::rules::FILES {
        write!(page, "\n## {path}\n\n```toml\n{}\n```\n", without_repeats(text)).unwrap();
    }
    assert_current("rules.md", &page);
}

#[test]
fn every_command_has_an_example() {
    for command in Cli::command().get_subcommands() {
        let example = format!("dawnbrief {}", command.get_name());
        assert!(command.get_after_help().is_some_and(|help| help.to_string().contains(&example)), "{example}");
    }
}

fn describe(command: &Command, page: &mut String) {
    let help = command.clone().term_width(116).render_help().to_string();
    let help: Vec<&str> = help.lines().map(str::trim_end).collect();
    write!(page, "\n## {}\n\n```text\n{}\n```\n", command.get_bin_name().unwrap(), help.join("\n").trim()).unwrap();
    command.get_subcommands().for_each(|inner| describe(inner, page));
}

fn without_repeats(text: &str) -> String {
    let mut seen = BTreeSet::new();
    let is_new = |block: &&str| {
        let first = block.lines().find(|line| !line.starts_with('#')).unwrap_or_default();
        first == "[[lesson]]" || !first.starts_with("[[") || seen.insert(first.to_owned())
    };
    text.trim().split("\n\n").filter(is_new).collect::<Vec<_>>().join("\n\n")
}

fn assert_current(name: &str, page: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, page).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap_or_default();
    assert!(written == page, "docs/{name} is out of date: run `UPDATE_DOCS=1 cargo test reference`");
}
