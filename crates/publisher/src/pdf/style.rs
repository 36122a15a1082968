//! The PDF's type and colours. Lengths are in points.

use std::sync::LazyLock;

use domain::brief::Status;
use rustybuzz::ttf_parser::Face;

/// Regular and semibold. They have no kerning or ligatures, so a text is as wide as the sum of its characters.
pub const FONTS: [&[u8]; 2] =
    [include_bytes!("../../fonts/Inter-Regular.otf"), include_bytes!("../../fonts/Inter-SemiBold.otf")];

static FACES: LazyLock<[Face; 2]> = LazyLock::new(|| FONTS.map(|font| Face::parse(font, 0).expect("a built-in font")));

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour(pub u8, pub u8, pub u8);

pub const INK: Colour = Colour(0x1a, 0x20, 0x2c);
pub const MUTED: Colour = Colour(0x5b, 0x64, 0x72);
pub const RULE: Colour = Colour(0xd0, 0xd4, 0xda);
pub const ACCENT: Colour = Colour(0x1d, 0x4f, 0x91);
pub const UP: Colour = Colour(0x0d, 0x70, 0x48);
pub const DOWN: Colour = Colour(0xb4, 0x28, 0x28);
pub const WARNING: Colour = Colour(0xa8, 0x5a, 0x00);

pub fn colour_of(status: Status) -> Colour {
    match status {
        Status::Material => ACCENT,
        Status::Unresolved => WARNING,
        Status::Minor | Status::None => MUTED,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub size: f32,
    pub bold: bool,
    pub colour: Colour,
}

impl Style {
    pub const fn plain(size: f32) -> Self {
        Self { size, bold: false, colour: INK }
    }

    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub const fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn width(self, text: &str) -> f32 {
        let face = &FACES[usize::from(self.bold)];
        let advance = |character| face.glyph_hor_advance(face.glyph_index(character).unwrap_or_default());
        text.chars().filter_map(advance).map(f32::from).sum::<f32>() * self.size / f32::from(face.units_per_em())
    }
}
