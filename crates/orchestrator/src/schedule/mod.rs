//! The unattended morning: when it is due, the daemon that sees it through, and the entry that keeps the daemon up.

mod checkup;
mod daemon;
mod duties;
mod service;
mod timetable;

pub use daemon::{Daemon, Duties};
pub use duties::DeskDuties;
pub use service::{Manager, Service};
pub use timetable::{Morning, Timetable};
