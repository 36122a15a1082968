//! The loop: scan, rank, investigate, draft, revise and stop.

mod budget;
mod carry;
pub mod demo;
pub mod desk;
mod draft;
mod error;
mod morning;
mod outside;
mod press;
mod priority;
mod revise;
mod rounds;
mod runner;
mod scan;
mod skills;
mod specialists;
mod workbook;

pub use desk::{Desk, Handbook};
pub use error::Error;
pub use press::Brief;
pub use runner::{Order, World};

#[cfg(test)]
mod tests;
