#![allow(clippy::unwrap_used)]

mod channels;
mod escaping;
mod html;
mod markdown;
mod morning;
mod pdf;
mod summary;
mod templates;
