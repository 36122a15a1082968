//! The brief as a PDF: page one on one Letter sheet, and the appendix after it.

mod draw;
mod layout;
mod rows;
mod style;

use crate::Page;

#[derive(Debug, thiserror::Error)]
#[error("the PDF could not be written: {0}")]
pub struct PdfError(String);

/// The same page always gives the same bytes. If page one cannot fit, it runs on to a second sheet.
pub fn pdf(page: &Page) -> Result<Vec<u8>, PdfError> {
    draw::document(&page.title, &layout::sheets(page)).map_err(|error| PdfError(format!("{error:?}")))
}

/// Whether all that is above the appendix fits one sheet of the PDF.
pub fn fits_one_page(page: &Page) -> bool {
    layout::page_one(page, layout::TIGHTEST).len() == 1
}
