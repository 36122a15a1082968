//! The PDF's type and colours. Lengths are in points.

use std::sync::LazyLock;

use domain::brief::Status;
use ttf_parser::Face;

/// Regular and semibold. They have no kerning or ligatures, so a text is as wide as the sum of its characters.
pub const FONTS: [&[u8]; 2] =
    [include_bytes!("../../fonts/Inter-Regular.otf"), include_bytes!("../../fonts/Inter-SemiBold.otf")];

static FACES: LazyLock<[Face; 2]> = LazyLock::new(|| FONTS.map(|font| Face::parse(font, 0).expect("a built-in font")));
/// Nearly every character of a brief is one of these, so they are looked up once.
static ASCII: LazyLock<[Vec<Glyph>; 2]> =
    LazyLock::new(|| FACES.each_ref().map(|face| ('\0'..='~').map(|character| Glyph::of(character, face)).collect()));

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
        text.chars().map(|character| self.glyph(character).advance).sum::<f32>() * self.size
    }

    /// An empty box for a character that the font lacks.
    pub fn glyph(self, character: char) -> Glyph {
        let font = usize::from(self.bold);
        ASCII[font].get(character as usize).copied().unwrap_or_else(|| Glyph::of(character, &FACES[font]))
    }
}

#[derive(Clone, Copy)]
pub struct Glyph {
    pub id: u16,
    /// As a share of the type size.
    pub advance: f32,
}

impl Glyph {
    fn of(character: char, face: &Face) -> Self {
        let id = face.glyph_index(character).unwrap_or_default();
        let advance = f32::from(face.glyph_hor_advance(id).unwrap_or_default()) / f32::from(face.units_per_em());
        Self { id: id.0, advance }
    }
}
