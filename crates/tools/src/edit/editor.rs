//! What a designer can do to a map. The window only turns keys and clicks into these calls.

use std::path::Path;

use midlane_content::{Files, Legend, Map, Thing};
use midlane_math::{Fx, Vec2, fx};

use super::document::{Document, Version};
use super::draft::Draft;
use super::grip::Grip;
use super::mirror::Symmetry;
use super::piece::{Layer, Piece, Shape};
use super::survey::Survey;

/// An open map. An edit that would not leave a valid map changes nothing, and says why in the
/// [`message`](Self::message).
pub struct Editor {
    pub(super) document: Document,
    pub(super) legend: Legend,
    /// The rest of the game's content.
    pub(super) files: Files,
    pub(super) survey: Survey,
    /// What is shown while a drag or a field's edit goes on, to be committed as one edit.
    preview: Option<Version>,
    pub(super) grip: Option<Grip>,
    pub(super) selected: Option<usize>,
    /// The grid that points snap to; zero for none.
    pub snap_m: Fx,
    /// If set, each edit is also made to the piece's twin on the other side.
    pub symmetry: Option<Symmetry>,
    pub(super) message: String,
}

impl Editor {
    /// Opens the map at `path`, or a blank one if there is no such file.
    pub fn open(path: &Path, legend: Legend, files: Files) -> Result<Self, String> {
        let (document, news) = Document::open(path)?;
        Ok(Self {
            survey: Survey::of(document.now(), &legend),
            document,
            legend,
            files,
            preview: None,
            grip: None,
            selected: None,
            snap_m: fx!(0.5),
            symmetry: None,
            message: news.unwrap_or_default(),
        })
    }

    /// The map as it is shown.
    pub fn map(&self) -> &Map {
        &self.shown().map
    }

    /// What became of the last action, if that needs saying.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What is amiss with the map.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.survey.warnings.iter().map(|warning| &*warning.text)
    }

    /// The selected piece.
    pub fn selection(&self) -> Option<&Piece> {
        self.shown().draft.pieces().get(self.selected?)
    }

    /// Adds a wall, a brush, a gate or a lane, or replaces the boundary.
    pub fn draw(&mut self, layer: Layer, points: &[Vec2]) {
        let mut points: Vec<_> = points.iter().map(|&point| self.snap(point)).collect();
        points.dedup();
        if layer == Layer::Boundary {
            self.selected = Some(0);
            self.change(|piece| {
                if let Piece::Shape(shape) = piece {
                    shape.points = points
                }
            });
            return self.release();
        }
        let name = self.settled().free_name(layer);
        self.add(Piece::Shape(Shape { layer, name, points }));
    }

    /// Adds a thing, with the first value that each of its properties allows.
    pub fn place(&mut self, kind: &str, team: u8, at: Vec2) {
        let mut thing = Thing::new(kind, self.snap(at));
        if let Some(declared) = self.legend.find(kind) {
            thing.team = declared.has_team.then_some(team);
            for (name, kind) in &declared.properties {
                let value = self.first_value(kind, thing.at);
                thing.properties.extend(value.map(|value| (name.clone(), value)));
            }
        }
        self.add(Piece::Thing(thing));
    }

    /// Changes the selection from what it was at the last [`release`](Self::release).
    pub fn change(&mut self, change: impl FnOnce(&mut Piece)) {
        let Some(index) = self.selected else { return };
        let mut draft = self.settled().clone();
        change(&mut draft.pieces_mut()[index]);
        if let Some(symmetry) = self.symmetry {
            symmetry.follow(self.settled(), &mut draft, &self.legend, index);
        }
        self.follow_renaming(&mut draft, index);
        self.propose(draft);
    }

    /// Lets go, and makes one edit of all the changes since the last release.
    pub fn release(&mut self) {
        self.grip = None;
        if self.preview.take().is_some_and(|version| self.document.commit(version)) {
            self.keep_safe();
        }
    }

    /// Removes the selection.
    pub fn delete(&mut self) {
        self.release();
        let Some(index) = self.selected.take_if(|index| *index != 0) else { return };
        let mut draft = self.settled().clone();
        let twin = self.symmetry.and_then(|symmetry| symmetry.twin(&draft, &draft.pieces()[index]));
        let twin = twin.unwrap_or(index);
        draft.remove(index.max(twin));
        if twin != index {
            draft.remove(index.min(twin));
        }
        self.edit(draft);
    }

    /// Gives a twin to every piece that has none. Shapes go first, since things name them.
    pub fn mirror_all(&mut self, symmetry: Symmetry) {
        self.release();
        let mut draft = self.settled().clone();
        let mut order: Vec<_> = (0..draft.pieces().len()).collect();
        order.sort_by_key(|&index| draft.pieces()[index].thing().is_some());
        order.into_iter().for_each(|index| symmetry.complete(&mut draft, &self.legend, index));
        self.edit(draft);
    }

    /// Takes back the last edit. False if there is none.
    pub fn undo(&mut self) -> bool {
        self.travel(Document::undo)
    }

    /// Makes the edit that was last taken back. False if there is none.
    pub fn redo(&mut self) -> bool {
        self.travel(Document::redo)
    }

    /// Writes the file. False if that failed.
    pub fn save(&mut self) -> bool {
        self.release();
        let saved = self.document.save();
        self.message = match &saved {
            Ok(None) => format!("Saved {}", self.document.path().display()),
            Ok(Some(copy)) => {
                format!("Saved. Another program had changed the file: see {}", copy.display())
            }
            Err(cause) => cause.clone(),
        };
        saved.is_ok()
    }

    pub(super) fn shown(&self) -> &Version {
        self.preview.as_ref().unwrap_or(self.document.now())
    }

    pub(super) fn snap(&self, point: Vec2) -> Vec2 {
        // Without a grid, centimetres keep the file readable.
        let step = if self.snap_m > Fx::ZERO { self.snap_m.to_f64() } else { 0.01 };
        let snap = |value: Fx| Fx::from_f64((value.to_f64() / step).round() * step);
        Vec2::new(snap(point.x), snap(point.y))
    }

    /// The draft as of the last whole edit.
    pub(super) fn settled(&self) -> &Draft {
        &self.document.now().draft
    }

    fn add(&mut self, piece: Piece) {
        self.release();
        let mut draft = self.settled().clone();
        let index = draft.add(piece);
        self.symmetry.inspect(|symmetry| symmetry.complete(&mut draft, &self.legend, index));
        self.selected = self.edit(draft).then_some(index);
    }

    fn edit(&mut self, draft: Draft) -> bool {
        let is_valid = self.propose(draft);
        self.release();
        is_valid
    }

    fn propose(&mut self, draft: Draft) -> bool {
        self.message.clear();
        if draft == self.shown().draft {
            return true;
        }
        let version =
            Version::of(draft).map_err(|cause| self.message = format!("Not done: {cause}"));
        let Ok(version) = version else { return false };
        self.survey = Survey::of(&version, &self.legend);
        self.preview = Some(version);
        true
    }

    fn travel(&mut self, step: fn(&mut Document) -> bool) -> bool {
        self.release();
        let has_moved = step(&mut self.document);
        (self.selected, self.survey) = (None, Survey::of(self.document.now(), &self.legend));
        self.message.clear();
        if has_moved {
            self.keep_safe();
        }
        has_moved
    }

    fn keep_safe(&mut self) {
        if let Err(cause) = self.document.keep_safe() {
            self.message = format!("A crash would lose this edit: {cause}");
        }
    }
}
