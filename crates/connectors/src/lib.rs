//! Everything that reads from outside: providers, the data folder, MCP and the models.

pub mod models;
