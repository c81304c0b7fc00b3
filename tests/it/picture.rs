//! The pictures in the docs are drawn from the real screen. `UPDATE_PICTURES=1` draws them again.

use std::fmt::Write;
use std::time::Duration;

use vt100::{Cell, Color, Screen};

use crate::support::*;
use crate::terminal::{Terminal, size};

const COLUMNS: u16 = 96;
const ROWS: u16 = 22;
const CELL_WIDTH: u16 = 9;
const CELL_HEIGHT: u16 = 18;

struct Theme {
    name: &'static str,
    background: &'static str,
    text: &'static str,
    /// Black, red, green, yellow, blue, magenta, cyan and white.
    colours: [&'static str; 8],
}

const DARK: Theme = Theme {
    name: "dark",
    background: "#1b1d21",
    text: "#dcdfe4",
    colours: [
        "#000", "#f0717a", "#8fce74", "#e5c07b", "#61afef", "#d58cf0", "#56b6c2", "#fff",
    ],
};
const LIGHT: Theme = Theme {
    name: "light",
    background: "#fff",
    text: "#24292f",
    colours: [
        "#000", "#c4252e", "#17752f", "#9a6700", "#0969da", "#9a2fb5", "#1b7c83", "#fff",
    ],
};
/// The badges' backgrounds, which are about the same in any theme.
const BRIGHT: [&str; 8] = [
    "#666", "#ff8f8f", "#8fe38f", "#f5e27a", "#8fbcff", "#e3a5ff", "#8fe3e3", "#fff",
];

impl Theme {
    fn colour(&self, colour: Color) -> Option<&'static str> {
        match colour {
            Color::Idx(index @ 0..8) => Some(self.colours[usize::from(index)]),
            Color::Idx(index @ 8..16) => Some(BRIGHT[usize::from(index - 8)]),
            _ => None,
        }
    }

    fn attributes(&self, cell: &Cell) -> String {
        let fill = self.colour(cell.fgcolor()).unwrap_or(self.text);
        let weight = if cell.bold() {
            r#" font-weight="bold""#
        } else {
            ""
        };
        let opacity = if cell.dim() { r#" opacity="0.6""# } else { "" };
        format!(r#"fill="{fill}"{weight}{opacity}"#)
    }

    /// Each character gets its own place, so that the columns line up in any font.
    fn draw_row(&self, svg: &mut String, screen: &Screen, row: u16) {
        let top = (row * CELL_HEIGHT) + CELL_HEIGHT / 2;
        let cell = |column| ((column + 1) * CELL_WIDTH, screen.cell(row, column).unwrap());
        let mut cells: Vec<(u16, &Cell)> = (0..COLUMNS).map(cell).collect();
        for (x, cell) in &cells {
            if let Some(fill) = self.colour(cell.bgcolor()) {
                let width = CELL_WIDTH + 1;
                write!(svg, r#"<rect x="{x}" y="{top}" width="{width}" height="{CELL_HEIGHT}" fill="{fill}"/>"#).unwrap();
            }
        }
        cells.retain(|(_, cell)| !cell.contents().trim().is_empty());
        // Some viewers place only the first character of a text, so each word is one.
        let is_same_word = |(left, a): &(u16, &Cell), (right, b): &(u16, &Cell)| {
            left + CELL_WIDTH == *right && self.attributes(a) == self.attributes(b)
        };
        for run in cells.chunk_by(is_same_word) {
            let places: Vec<String> = run.iter().map(|(x, _)| x.to_string()).collect();
            let text: String = run.iter().map(|(_, cell)| cell.contents()).collect();
            let text = text.replace('&', "&amp;").replace('<', "&lt;");
            let (x, y, attributes) = (places.join(" "), top + 14, self.attributes(run[0].1));
            write!(svg, r#"<text x="{x}" y="{y}" {attributes}>{text}</text>"#).unwrap();
        }
        svg.push('\n');
    }

    fn draw(&self, screen: &Screen) -> String {
        let (width, height) = ((COLUMNS + 2) * CELL_WIDTH, (ROWS + 1) * CELL_HEIGHT);
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="15"><rect width="100%" height="100%" rx="6" fill="{}"/>"#,
            self.background
        );
        (0..ROWS).for_each(|row| self.draw_row(&mut svg, screen, row));
        svg + "</svg>\n"
    }
}

#[test]
fn the_readme_shows_the_real_screen() {
    let home = Home::new();
    let mut terminal =
        Terminal::of_size(&home, "exec \"$W\" --tool find_books", size(COLUMNS, ROWS));
    terminal.sees("0 of").types("yyy").sees("3 of");
    terminal.falls_silent(Duration::from_millis(300));
    for theme in [DARK, LIGHT] {
        let file = format!(
            "{}/docs/screen-{}.svg",
            env!("CARGO_MANIFEST_DIR"),
            theme.name
        );
        let drawn = theme.draw(terminal.parser.screen());
        if std::env::var_os("UPDATE_PICTURES").is_some() {
            std::fs::write(&file, &drawn).unwrap();
        }
        let stored = std::fs::read_to_string(&file)
            .unwrap()
            .replace("\r\n", "\n");
        assert!(
            stored == drawn,
            "{file} is not this screen:\n{}",
            terminal.text()
        );
    }
}
