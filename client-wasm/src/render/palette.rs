//! The canvas's colours. They are the style sheet's variables, so a theme is written once.

use macroquad::color::Color;

use crate::dom::{document, window};

const SEATS: usize = 8;

#[derive(Clone, Copy)]
pub struct Palette {
    pub card: Color,
    pub ink: Color,
    pub accent: Color,
    pub floor: Color,
    pub grid: Color,
    pub wall: Color,
    pub shadow: Color,
    /// The outline of what this machine does not hold.
    pub absent: Color,
    pub wood: Color,
    pub wood_edge: Color,
    pub smoke: Color,
    pub light: Color,
    pub red: Color,
    pub orange: Color,
    pub yellow: Color,
    pub green: Color,
    pub teal: Color,
    pub blue: Color,
    pub pink: Color,
    seats: [Color; SEATS],
}

impl Palette {
    pub fn from_style_sheet() -> Self {
        let root = document().document_element().expect("the page has a root");
        let style = window().get_computed_style(&root).ok().flatten();
        let read = |name: &str| {
            let value =
                style.as_ref().and_then(|s| s.get_property_value(&format!("--{name}")).ok());
            let hex = value.and_then(|v| u32::from_str_radix(v.trim().strip_prefix('#')?, 16).ok());
            Color::from_hex(hex.unwrap_or_default())
        };
        Self {
            card: read("card"),
            ink: read("ink"),
            accent: read("accent"),
            floor: read("floor"),
            grid: read("grid"),
            wall: read("wall"),
            shadow: read("shadow").with_alpha(0.22),
            absent: read("absent"),
            wood: read("wood"),
            wood_edge: read("wood-edge"),
            smoke: read("smoke"),
            light: read("light"),
            red: read("red"),
            orange: read("orange"),
            yellow: read("yellow"),
            green: read("green"),
            teal: read("teal"),
            blue: read("blue"),
            pink: read("pink"),
            seats: std::array::from_fn(|seat| read(&format!("seat-{seat}"))),
        }
    }

    pub fn seat(&self, seat: u32) -> Color {
        self.seats[seat as usize % SEATS]
    }

    /// The colour that an actor's `Colour` names, if it is one that we know.
    pub fn named(&self, name: &str) -> Option<Color> {
        let known = [
            ("red", self.red),
            ("orange", self.orange),
            ("yellow", self.yellow),
            ("green", self.green),
            ("teal", self.teal),
            ("cyan", self.teal),
            ("blue", self.blue),
            ("purple", self.accent),
            ("violet", self.accent),
            ("pink", self.pink),
            ("brown", self.wood_edge),
            ("grey", self.smoke),
            ("gray", self.smoke),
            ("black", Color::from_hex(0x101014)),
            ("white", Color::from_hex(0xffffff)),
        ];
        known.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, colour)| colour)
    }

    /// A pale, opaque wash of `colour`, for the face of something outlined in it.
    pub fn wash(&self, colour: Color) -> Color {
        mix(self.card, colour, 0.16)
    }
}

/// An inline style that gives an element a seat's colour as `--seat`.
pub fn seat_style(seat: u32) -> String {
    format!("--seat: var(--seat-{})", seat as usize % SEATS)
}

pub fn mix(from: Color, to: Color, share: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), share))
}
