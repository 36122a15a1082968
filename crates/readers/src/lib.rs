//! Bytes to passages and figures: filings, transcripts, articles and notes.

pub mod article;
pub mod document;
pub mod filing;
pub mod html;
pub mod news;
pub mod table;
pub mod transcript;
