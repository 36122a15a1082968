//! The loop: scan, rank, investigate, draft, revise and stop.
