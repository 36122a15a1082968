//! Everything that reads from outside: providers, the data folder, MCP and the models.

mod catalogue;
mod clock;
mod folder;
mod market;
pub mod models;
mod offer;
mod story;

pub use catalogue::sources;
pub use clock::SystemClock;
pub use folder::DataFolder;
