//! What a designer can do to a map. The window only turns keys and clicks into these calls.

use std::path::Path;

use midlane_content::{Files, Legend, Map, Property, PropertyKind, Thing};
use midlane_math::{Fx, Vec2, fx};

use super::document::{Document, Version};
use super::draft::Draft;
use super::mirror::{Symmetry, named_layer};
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
    grip: Option<Grip>,
    pub(super) selected: Option<usize>,
    /// The grid that points snap to; zero for none.
    pub snap_m: Fx,
    /// If set, each edit is also made to the piece's twin on the other side.
    pub symmetry: Option<Symmetry>,
    pub(super) message: String,
}

/// What the pointer holds of the selected piece.
#[derive(Clone, Copy)]
pub(super) enum Grip {
    Corner(usize),
    Whole { from: Vec2 },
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

    /// Takes hold of a corner of the selection within `reach_m` of `at`, or else selects and takes
    /// hold of what is there.
    pub fn press(&mut self, at: Vec2, reach_m: Fx) {
        self.release();
        if self.corner_near(at, reach_m).is_none() {
            self.selected = self.under(at, reach_m).first().copied();
        }
        let corner = self.corner_near(at, reach_m);
        self.grip = self.selected.map(|_| corner.map_or(Grip::Whole { from: at }, Grip::Corner));
    }

    /// Selects what is at `at`. Of things that stand on one spot, each call selects the next.
    pub fn select_next(&mut self, at: Vec2, reach_m: Fx) {
        self.release();
        let under = self.under(at, reach_m);
        let is_thing = |index: &&usize| self.settled().pieces()[**index].thing().is_some();
        let later =
            under.iter().filter(is_thing).skip_while(|&&it| Some(it) != self.selected).nth(1);
        self.selected = later.or(under.first()).copied();
    }

    /// Moves what is held.
    pub fn drag(&mut self, to: Vec2) {
        match self.grip {
            Some(Grip::Corner(corner)) => {
                let to = self.snap(to);
                self.change(|piece| piece.points_mut()[corner] = to);
            }
            Some(Grip::Whole { from }) => {
                let by = self.snap(to - from);
                self.change(|piece| piece.points_mut().iter_mut().for_each(|point| *point += by));
            }
            None => {}
        }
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

    /// Removes the selection's corner near `at` if there is one, or else adds one to its nearest edge.
    pub fn toggle_corner(&mut self, at: Vec2, reach_m: Fx) {
        self.release();
        let (corner, point) = (self.corner_near(at, reach_m), self.snap(at));
        self.change(|piece| match (piece, corner) {
            (Piece::Shape(shape), Some(corner)) => _ = shape.points.remove(corner),
            (Piece::Shape(shape), None) => shape.points.insert(shape.nearest_edge(at).1 + 1, point),
            _ => {}
        });
        self.release();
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

    /// The names that a property may hold; none if it is not a choice of names.
    pub(super) fn choices(&self, kind: &PropertyKind) -> Option<Vec<String>> {
        let is_model = |path: &&str| path.ends_with(".glb") || path.ends_with(".gltf");
        Some(match kind {
            PropertyKind::OneOf(names) => names.clone(),
            PropertyKind::Model => self.files.paths().filter(is_model).map(Into::into).collect(),
            _ => {
                self.settled().shapes(named_layer(kind)?).map(|shape| shape.name.clone()).collect()
            }
        })
    }

    pub(super) fn first_value(&self, kind: &PropertyKind, at: Vec2) -> Option<Property> {
        Some(match kind {
            PropertyKind::Flag => Property::Flag(false),
            PropertyKind::Number { usual } => Property::Number(*usual),
            PropertyKind::Whole(range) => Property::Number(Fx::from_int((*range.start()).into())),
            PropertyKind::Text => Property::Text(String::new()),
            PropertyKind::Lane => {
                let nearest =
                    self.settled().shapes(Layer::Lane).min_by_key(|it| it.nearest_edge(at));
                Property::Text(nearest?.name.clone())
            }
            PropertyKind::Gate => return None,
            _ => Property::Text(self.choices(kind)?.into_iter().next()?),
        })
    }

    /// The draft as of the last whole edit.
    fn settled(&self) -> &Draft {
        &self.document.now().draft
    }

    /// The pieces that a press at `at` may mean, the likeliest first.
    fn under(&self, at: Vec2, reach_m: Fx) -> Vec<usize> {
        let claims = self.settled().pieces().iter().map(|piece| piece.claim(at, reach_m));
        let mut found: Vec<_> =
            claims.zip(0..).filter_map(|(it, index)| Some((it?, index))).collect();
        found.sort();
        found.into_iter().map(|(_, index)| index).collect()
    }

    fn corner_near(&self, at: Vec2, reach_m: Fx) -> Option<usize> {
        let distances = self.selection()?.points().iter().map(|corner| corner.distance(at));
        distances.zip(0..).min().filter(|&(distance_m, _)| distance_m <= reach_m).map(|(_, it)| it)
    }

    /// Things keep the lane or the gate that they name.
    fn follow_renaming(&self, draft: &mut Draft, index: usize) {
        let new = draft.pieces()[index].shape().map(|shape| shape.name.clone());
        let Some((old, new)) = self.settled().pieces()[index].shape().zip(new) else { return };
        for piece in draft.pieces_mut() {
            let Piece::Thing(thing) = piece else { continue };
            for (name, kind) in self.legend.find(&thing.kind).map_or(&[][..], |it| &it.properties) {
                if let Some(Property::Text(named)) = thing.properties.get_mut(name)
                    && (named_layer(kind), &*named) == (Some(old.layer), &old.name)
                {
                    named.clone_from(&new);
                }
            }
        }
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
