//! A copy of the desk that is itself a desk.

use std::path::{Path, PathBuf};

use crate::{
    Desk, Error,
    desk::{DATABASE, SECRETS},
};

/// What can be made again, or must not spread.
const LEFT_OUT: [&str; 3] = [SECRETS, "demo", "backtests"];

impl Desk {
    pub fn back_up(&self, to: &Path) -> Result<PathBuf, Error> {
        let to = std::path::absolute(to)?;
        let is_taken = to.is_file() || fs_err::read_dir(&to).is_ok_and(|mut entries| entries.next().is_some());
        if is_taken || to.starts_with(&self.path) {
            return Err(Error::input(
                format!("{} is not empty, or is inside the desk", to.display()),
                "Name a new folder elsewhere",
            ));
        }
        fs_err::create_dir_all(&to)?;
        // The database goes first, so that every brief that it knows of has its files in the copy.
        self.ledgers.back_up(&to.join(DATABASE))?;
        let is_kept = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() != 1 || !(LEFT_OUT.contains(&&*name) || name.starts_with(DATABASE) || name.ends_with(".lock"))
        };
        for entry in walkdir::WalkDir::new(&self.path).follow_links(true).into_iter().filter_entry(is_kept) {
            let entry = entry.map_err(std::io::Error::from)?;
            let copy = to.join(entry.path().strip_prefix(&self.path).unwrap_or(entry.path()));
            if entry.file_type().is_dir() {
                fs_err::create_dir_all(copy)
            } else {
                fs_err::copy(entry.path(), copy).map(drop)
            }?;
        }
        Ok(to)
    }
}
