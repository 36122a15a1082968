//! The text of a PDF. The library panics on some fonts and broken pages, which here is only an unreadable file.

use std::{cell::Cell, panic, sync::Once};

thread_local!(static IS_READING: Cell<bool> = const { Cell::new(false) });

pub(super) fn text(bytes: &[u8]) -> Option<String> {
    static QUIETEN: Once = Once::new();
    QUIETEN.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_READING.get() {
                report(panic);
            }
        }));
    });
    IS_READING.set(true);
    let text = panic::catch_unwind(|| pdf_extract::extract_text_from_mem(bytes).ok());
    IS_READING.set(false);
    Some(text.ok()??.replace('\0', ""))
}
