//! Locks on a desk. The system releases one when its process ends, however that happens.

use std::{fs::TryLockError, io, path::Path, time::Duration};

use fs_err::File;

/// A lock file's name. The lock is held for as long as the file that takes it stays open.
#[derive(Clone, Copy)]
pub struct Lock(&'static str);

impl Lock {
    pub const DAILY: Self = Self(".daily.lock");
    pub(crate) const OUTBOX: Self = Self(".outbox.lock");

    /// `None` if it is held.
    fn take(self, desk: &Path) -> io::Result<Option<File>> {
        fs_err::create_dir_all(desk)?;
        let file = File::create(desk.join(self.0))?;
        match file.file().try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    pub async fn wait(self, desk: &Path) -> io::Result<File> {
        loop {
            if let Some(file) = self.take(desk)? {
                return Ok(file);
            }
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    }
}
