//! The desk: one folder that holds the analyst's rules, lessons, notes, briefs and database.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use domain::{
    files::{BuiltIn, DeskFiles},
    rules::{self, Rules},
    secrets::Secrets,
};
use ledgers::Ledgers;
use publisher::Publisher;
use secrecy::{ExposeSecret, SecretString};

use crate::{
    Error,
    agents::prompts,
    skills::{self, Skills},
};

pub const DATABASE: &str = "dawnbrief.sqlite";
pub const SECRETS: &str = "secrets.env";
/// The folders whose text a run stores with itself.
const EDITABLE: [&str; 2] = ["rules", "lessons"];
const LARGEST_FILE: u64 = 2 << 20;

pub struct Desk {
    pub path: PathBuf,
    pub ledgers: Ledgers,
}

/// All that the analyst has laid down, read and checked.
pub struct Handbook {
    pub files: DeskFiles,
    pub rules: Rules,
    pub skills: Skills,
    pub publisher: Publisher,
}

impl Handbook {
    pub fn read(files: DeskFiles) -> Result<Self, Error> {
        Ok(Self {
            rules: Rules::load(&files)?,
            skills: Skills::load(&files)?,
            publisher: Publisher::new(&files)?,
            files,
        })
    }
}

/// What a new desk is given to edit.
fn starter_files() -> impl Iterator<Item = BuiltIn> {
    [rules::FILES, skills::FILES].into_iter().flatten().copied()
}

/// What stays built in, and so improves with each release, until the analyst asks for a copy.
fn optional_files() -> impl Iterator<Item = BuiltIn> {
    [publisher::FILES, prompts::FILES].into_iter().flatten().copied()
}

pub fn built_in_files() -> DeskFiles {
    starter_files().chain(optional_files()).collect()
}

impl Desk {
    /// A missing desk is created from the defaults.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let path = std::path::absolute(path)?;
        if path.is_file() {
            return Err(Error::input(format!("{} is a file", path.display()), "Give --desk a folder"));
        }
        if !path.join(DATABASE).exists() {
            for folder in ["notes", "briefs", "lessons"] {
                fs_err::create_dir_all(path.join(folder))?;
            }
            write_missing(&path, starter_files())?;
        }
        Ok(Self { ledgers: Ledgers::open(&path.join(DATABASE))?, path })
    }

    /// Writes out the templates and prompts for editing, and returns the paths that were not there before.
    pub fn copy_templates(&self) -> Result<Vec<&'static str>, Error> {
        write_missing(&self.path, optional_files())
    }

    pub fn files(&self) -> Result<DeskFiles, Error> {
        read_files(&self.path)
    }

    pub fn handbook(&self) -> Result<Handbook, Error> {
        Handbook::read(self.files()?)
    }

    /// The handbook with `model` in every role, at `url`. A run stores it, so its replay needs no options.
    pub fn handbook_using(&self, model: Option<&str>, url: Option<&str>) -> Result<Handbook, Error> {
        let mut files = self.files()?;
        if model.or(url).is_some() {
            files.insert(rules::MODELS.0, rules::models::choosing(&files, model, url)?);
        }
        Handbook::read(files)
    }

    /// Makes that choice the desk's own.
    pub fn use_model(&self, model: Option<&str>, url: Option<&str>) -> Result<(), Error> {
        let files = self.handbook_using(model, url)?.files;
        Ok(write_whole(&self.path.join(rules::MODELS.0), files.or_built_in(rules::MODELS).as_bytes())?)
    }

    pub fn secrets(&self) -> Result<Secrets, Error> {
        read_secrets(&self.path)
    }

    /// Replaces one line of `secrets.env`.
    pub fn set_secret(&self, name: &str, value: &SecretString) -> Result<(), Error> {
        let path = self.path.join(SECRETS);
        let old = if path.exists() { fs_err::read_to_string(&path)? } else { String::new() };
        // A temporary file is made readable by its owner alone.
        let mut file = tempfile::NamedTempFile::new_in(&self.path)?;
        for line in old.lines().filter(|line| line.split('=').next().map(str::trim) != Some(name)) {
            writeln!(file, "{line}")?;
        }
        writeln!(file, "{name}={:?}", value.expose_secret())?;
        Ok(file.persist(path).map(drop).map_err(|error| error.error)?)
    }

    /// Changes one setting of a rules file, keeping its comments. Rules that would not load are not written.
    pub fn set_rule(&self, path: &str, table: &str, key: &str, value: &str) -> Result<(), Error> {
        let mut files = self.files()?;
        Rules::load(&files)?;
        let unreadable = |error| Error::input(format!("{path} cannot be edited: {error}"), "Correct it by hand");
        let mut document: toml_edit::DocumentMut = files.get(path).unwrap_or_default().parse().map_err(unreadable)?;
        let setting = &mut document.entry(table).or_insert(toml_edit::table())[key];
        let mut new = toml_edit::Value::from(value);
        if let Some(old) = setting.as_value() {
            *new.decor_mut() = old.decor().clone();
        }
        *setting = toml_edit::value(new);
        files.insert(path, document.to_string());
        Rules::load(&files)?;
        Ok(write_whole(&self.path.join(path), document.to_string().as_bytes())?)
    }
}

/// The desk's files over the built-in ones. This and [`read_secrets`] work when the database does not.
pub(crate) fn read_files(desk: &Path) -> Result<DeskFiles, Error> {
    let mut files = built_in_files();
    for folder in EDITABLE.into_iter().filter(|folder| desk.join(folder).is_dir()) {
        read_folder(desk, folder, &mut files)?;
    }
    Ok(files)
}

fn read_folder(desk: &Path, folder: &str, files: &mut DeskFiles) -> Result<(), Error> {
    for entry in fs_err::read_dir(desk.join(folder))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let path = format!("{folder}/{name}");
        if name.starts_with('.') {
            continue;
        } else if entry.path().is_dir() && path.matches('/').count() < 4 {
            read_folder(desk, &path, files)?;
        } else if [".toml", ".md", ".hbs", ".css", ".js"].iter().any(|ending| name.ends_with(ending)) {
            if entry.metadata()?.len() > LARGEST_FILE {
                return Err(Error::input(
                    format!("{path} is larger than 2 MB"),
                    "Shorten it, or move it out of the desk",
                ));
            }
            files.insert(path, encoding_rs::UTF_8.decode(&fs_err::read(entry.path())?).0);
        }
    }
    Ok(())
}

/// The environment, over the desk's `secrets.env`.
pub(crate) fn read_secrets(desk: &Path) -> Result<Secrets, Error> {
    let path = desk.join(SECRETS);
    let mut pairs = Vec::new();
    if path.exists() {
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::mode(&fs_err::metadata(&path)?) & 0o077 != 0 {
            let shown = path.display();
            return Err(Error::input(format!("other users can read {shown}"), format!("Run `chmod 600 {shown}`")));
        }
        let bytes = fs_err::read(&path)?;
        // The parser's own message would quote the line, and with it the secret.
        let unreadable =
            |_| Error::input(format!("{SECRETS} has a line that cannot be read"), "Write each as NAME=\"value\"");
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        pairs = dotenvy::from_read_iter(text.as_bytes()).collect::<Result<_, _>>().map_err(unreadable)?;
    }
    let environment =
        std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    Ok(pairs.into_iter().chain(environment).collect())
}

fn write_missing(desk: &Path, files: impl Iterator<Item = BuiltIn>) -> Result<Vec<&'static str>, Error> {
    let missing = files.filter(|(path, _)| !desk.join(path).exists());
    missing.map(|(path, text)| Ok(write_whole(&desk.join(path), text.as_bytes()).map(|()| path)?)).collect()
}

/// A reader sees the old file or the new one, never a part.
pub fn write_whole(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs_err::create_dir_all(folder)?;
    let named = |error: std::io::Error| {
        std::io::Error::new(error.kind(), format!("{} cannot be written: {error}", path.display()))
    };
    let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path)).map_err(named)?;
    file.write_all(bytes).map_err(named)?;
    file.persist(path).map(drop).map_err(|error| named(error.error))
}
