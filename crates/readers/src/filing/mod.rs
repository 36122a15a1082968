//! EDGAR filings: full submissions and single documents.

mod header;
mod words;

pub use header::Header;
