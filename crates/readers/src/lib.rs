//! Bytes to passages and figures: filings, transcripts, articles and notes.
