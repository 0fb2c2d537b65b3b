//! Text that fits its rectangle.

use midlane_render::glam::{Vec2, vec2};
use midlane_render::{Align, Color, Rect, Text};

use super::Ui;

/// A label is made this much smaller before it is cut.
const SMALLEST: f32 = 0.72;
const LINE_EMS: f32 = 1.35;

impl Ui<'_> {
    /// One line of text, in the middle of the rectangle's height.
    pub fn label(&mut self, rect: Rect, text: &str, align: Align) {
        self.write(rect, text, align, self.theme().text, false);
    }

    /// Text in as many lines as it takes, from the rectangle's top. Returns their height.
    pub fn paragraph(&mut self, rect: Rect, text: &str, align: Align) -> f32 {
        let size = self.theme().text_pt;
        let width = |line: &str| Text::new(line, Vec2::ZERO, size).width();
        let mut line = Rect::at(rect.min(), vec2(rect.width(), size * LINE_EMS));
        for mut rest in text.lines() {
            loop {
                // Without a space, as in Chinese, a line ends wherever it is full.
                let fits = fitting(rest, rect.width(), width).max(rest.ceil_char_boundary(1));
                let space = rest[..rest.ceil_char_boundary(fits + 1)].rfind(' ');
                let end = space.filter(|&end| fits < rest.len() && end > 0).unwrap_or(fits);
                self.label(line, &rest[..end], align);
                (line, rest) = (line.moved(vec2(0.0, line.height())), rest[end..].trim_start());
                if rest.is_empty() {
                    break;
                }
            }
        }
        line.min().y - rect.min().y
    }

    pub(super) fn write(&mut self, rect: Rect, line: &str, align: Align, color: Color, bold: bool) {
        let side = match align {
            Align::Left => 0.0,
            Align::Centre => 0.5,
            Align::Right => 1.0,
        };
        let at = rect.place(vec2(side, 0.5), Vec2::ZERO).centre();
        let width = |line: &str, size| styled(line, at, size, bold).width();
        let full = self.theme().text_pt;
        let shrink = rect.width() / width(line, full).max(f32::MIN_POSITIVE);
        let size = full * shrink.clamp(SMALLEST, 1.0);
        let cut = (shrink < SMALLEST).then(|| {
            let end = fitting(line, rect.width() - width("…", size), |part| width(part, size));
            format!("{}…", &line[..end])
        });
        self.text(styled(cut.as_deref().unwrap_or(line), at, size, bold).align(align).color(color));
    }
}

fn styled(line: &str, at: Vec2, size: f32, bold: bool) -> Text<'_> {
    let text = Text::new(line, at, size);
    if bold { text.bold() } else { text }
}

/// How many bytes from the start of `line` fit in `room`, measured a character at a time.
pub(super) fn fitting(line: &str, mut room: f32, width: impl Fn(&str) -> f32) -> usize {
    let fits = |character: &&str| {
        room -= width(character);
        room >= 0.0
    };
    line.split_inclusive(|_| true).take_while(fits).map(str::len).sum()
}
