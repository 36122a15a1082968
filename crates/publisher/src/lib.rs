//! Templates, formats and delivery channels.
