//! The loop: scan, rank, investigate, draft, revise and stop.

mod agents;
mod backtest;
mod backup;
mod budget;
mod carry;
pub mod delivery;
pub mod demo;
pub mod desk;
mod draft;
mod error;
pub mod lessons;
mod lock;
pub mod mcp;
mod morning;
mod outside;
mod press;
mod priority;
mod replay;
mod revise;
mod rounds;
mod runner;
mod scan;
pub mod schedule;
mod skills;
mod specialists;
pub mod steering;
pub mod verify;
mod why;
mod workbook;

pub use desk::{Desk, Handbook};
pub use error::Error;
pub use lock::Lock;
pub use press::Brief;
pub use runner::{Order, World};

#[cfg(test)]
mod tests;
