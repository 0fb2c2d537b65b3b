//! A line of text that the player writes.

use midlane_render::glam::{Vec2, vec2};
use midlane_render::{Align, Rect, Text};

use super::writing::fitting;
use super::{Response, Role, Ui};

const PADDING_PT: f32 = 12.0;

/// What a keyboard or an input method did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "a page edits the text itself, and a native window never does")]
pub(in crate::window) enum Typing {
    Insert(String),
    /// What an input method shows while the player is still choosing.
    Compose(String),
    Replace(String),
    Backspace,
    Delete,
    Left,
    Right,
    Home,
    End,
    Submit,
    Leave,
}

/// The entry that is being written in.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::window) struct Focus {
    pub(in crate::window) id: u64,
    /// Where its text is.
    pub(in crate::window) rect: Rect,
    pub(in crate::window) text: String,
    pub(in crate::window) size_pt: f32,
    pub(in crate::window) color: [u8; 4],
    pub(in crate::window) max_chars: usize,
    caret: usize,
    composing: String,
}

/// What happened to a text entry since the frame before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// Its text is not what it was.
    pub changed: bool,
    /// The player pressed the enter key.
    pub submitted: bool,
}

impl Ui<'_> {
    /// A line of at most `max_chars` characters, which shows `hint` while it is empty. A tap brings
    /// up the phone's keyboard, or the desktop's input method.
    pub fn text_entry(
        &mut self,
        rect: Rect,
        hint: &str,
        text: &mut String,
        max_chars: usize,
    ) -> Edit {
        let id = self.claim(rect, hint, Role::Entry);
        let (news, mut edit) = (&self.controls.news, Edit::default());
        let mut focus = self.memory.focus.take_if(|focus| focus.id == id);
        if self.memory.typed_into == Some(id) {
            let mut last = focus.clone().unwrap_or_default();
            let before = text.clone();
            news.typing.iter().for_each(|typing| last.apply(typing, text, max_chars));
            edit =
                Edit { changed: *text != before, submitted: news.typing.contains(&Typing::Submit) };
            let elsewhere = news.tapped_ground || news.releases.iter().any(|hold| hold.zone != id);
            let leaves = edit.submitted || elsewhere || news.typing.contains(&Typing::Leave);
            focus = focus.and(Some(last)).filter(|_| !leaves);
        }

        let (response, theme) = (self.respond(id, rect), self.theme().clone());
        let inner = Rect::around(rect.centre(), rect.size() - vec2(2.0 * PADDING_PT, 0.0));
        if response.tapped {
            let room =
                response.held.map_or(f32::MAX, |at| at.x - inner.min().x + theme.text_pt / 4.0);
            let caret =
                fitting(text, room, |part| Text::new(part, Vec2::ZERO, theme.text_pt).width());
            focus = Some(Focus { id, caret, max_chars, ..Focus::default() });
        }

        self.face(rect, theme.control.shade(0.6), Response { held: None, ..response });
        if text.is_empty() && focus.is_none() {
            self.write(inner, hint, Align::Left, theme.muted, false);
        }
        let Some(mut focus) = focus else {
            self.label(inner, text, Align::Left);
            return edit;
        };
        self.figure(rect.figure().rounded(theme.corner_pt).stroke(2.0).color(theme.accent));
        (focus.rect, focus.size_pt, focus.color) = (inner, theme.text_pt, theme.text.to_bytes());
        focus.text.clone_from(text);
        // A page lays a real input over it, which has the browser's own caret and selection.
        if cfg!(not(target_arch = "wasm32")) {
            self.draw_editing(&focus);
        }
        self.memory.focus = Some(focus);
        edit
    }

    fn draw_editing(&mut self, focus: &Focus) {
        let (before, after) = focus.text.split_at(focus.text.floor_char_boundary(focus.caret));
        let width = |part: &str| Text::new(part, Vec2::ZERO, focus.size_pt).width();
        let (composed, caret) = (width(before), width(before) + width(&focus.composing));
        let start = vec2(focus.rect.min().x.min(focus.rect.max().x - caret), focus.rect.centre().y);

        let (outer, room) = (self.clip(), focus.rect.shrunk(-2.0));
        let (ink, accent) = (self.theme().text, self.theme().accent);
        self.set_clip(Some(outer.map_or(room, |clip| clip.overlap(room))));
        let line = format!("{before}{}{after}", focus.composing);
        self.text(Text::new(&line, start, focus.size_pt).align(Align::Left).color(ink));
        if caret > composed {
            let under =
                Rect::at(start + vec2(composed, 0.6 * focus.size_pt), vec2(caret - composed, 1.5));
            self.figure(under.figure().color(accent));
        }
        if self.time_s.fract() < 0.65 {
            let bar = Rect::around(start + vec2(caret, 0.0), vec2(1.5, 1.2 * focus.size_pt));
            self.figure(bar.figure().color(accent));
        }
        self.set_clip(outer);
    }
}

impl Focus {
    fn apply(&mut self, typing: &Typing, text: &mut String, max_chars: usize) {
        // The game may have changed the text since.
        let caret = text.floor_char_boundary(self.caret);
        let previous = text.floor_char_boundary(caret.saturating_sub(1));
        let next = text.ceil_char_boundary(caret + 1);
        let mut replace = |range: core::ops::Range<usize>, new: &str| {
            text.replace_range(range.clone(), "");
            let room = max_chars.saturating_sub(text.chars().count());
            let new: String =
                new.chars().filter(|character| !character.is_control()).take(room).collect();
            text.insert_str(range.start, &new);
            range.start + new.len()
        };
        self.caret = match typing {
            Typing::Insert(new) => {
                self.composing.clear();
                replace(caret..caret, new)
            }
            Typing::Replace(new) => {
                text.clear();
                self.caret = 0;
                return self.apply(&Typing::Insert(new.clone()), text, max_chars);
            }
            Typing::Compose(composing) => return self.composing.clone_from(composing),
            Typing::Backspace => replace(previous..caret, ""),
            Typing::Delete => replace(caret..next, ""),
            Typing::Left => previous,
            Typing::Right => next,
            Typing::Home => 0,
            Typing::End | Typing::Submit | Typing::Leave => text.len(),
        };
    }
}
