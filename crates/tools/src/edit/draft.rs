//! A map as the editor holds it: one list of pieces, each with the comments that stood by it.

use std::collections::BTreeMap;

use midlane_content::{Error, Gate, Lane, Map, Polygon};
use midlane_math::Vec2;

use super::piece::{Layer, Piece, Shape};

/// The boundary comes first. The others may be in any order, since the file sorts them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Draft {
    pieces: Vec<Piece>,
    /// For each piece, whole lines of comment.
    comments: Vec<String>,
}

impl Draft {
    pub(super) fn blank(name: &str) -> Self {
        let corners = [(-30, -16), (30, -16), (30, 16), (-30, 16)];
        let points = corners.map(|(x, y)| Vec2::from_ints(x, y)).into();
        let boundary = Shape { layer: Layer::Boundary, name: name.into(), points };
        Self { pieces: vec![Piece::Shape(boundary)], comments: vec![String::new()] }
    }

    pub(super) fn parse(text: &str) -> Result<Self, Error> {
        let map = Map::parse(text)?;
        let shape = |layer, name: &str, points: &[Vec2]| {
            Piece::Shape(Shape { layer, name: name.into(), points: points.into() })
        };
        let mut pieces = vec![shape(Layer::Boundary, &map.name, map.boundary.points())];
        pieces.extend(map.walls.iter().map(|wall| shape(Layer::Wall, "", wall.points())));
        pieces.extend(map.brush.iter().map(|brush| shape(Layer::Brush, "", brush.points())));
        pieces.extend(
            map.gates.iter().map(|gate| shape(Layer::Gate, &gate.name, gate.area.points())),
        );
        pieces.extend(map.lanes.iter().map(|lane| shape(Layer::Lane, &lane.name, &lane.points)));
        pieces.extend(map.things.into_iter().map(Piece::Thing));
        let mut draft = Self { comments: vec![String::new(); pieces.len()], pieces };
        draft.gather_comments(text);
        Ok(draft)
    }

    /// The text of its file, which [`Map::parse`] is sure to read, and the map that it gives.
    pub(super) fn write(&self) -> Result<(String, Map), Error> {
        let (mut text, mut tables) = (self.comments[0].clone(), Tables::default());
        for line in self.to_map()?.to_string().split_inclusive('\n') {
            text.extend(tables.opened_by(line, self).map(|index| &*self.comments[index]));
            text += line;
        }
        Map::parse(&text).map(|map| (text, map))
    }

    pub(super) fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub(super) fn shapes(&self, layer: Layer) -> impl Iterator<Item = &Shape> {
        self.pieces.iter().filter_map(Piece::shape).filter(move |shape| shape.layer == layer)
    }

    pub(super) fn pieces_mut(&mut self) -> &mut [Piece] {
        &mut self.pieces
    }

    pub(super) fn add(&mut self, piece: Piece) -> usize {
        self.pieces.push(piece);
        self.comments.push(String::new());
        self.pieces.len() - 1
    }

    pub(super) fn remove(&mut self, index: usize) {
        self.pieces.remove(index);
        self.comments.remove(index);
    }

    /// A name that no shape of `layer` has yet.
    pub(super) fn free_name(&self, layer: Layer) -> String {
        let mut names = (1..).map(|number| format!("{}-{number}", layer.name()));
        let free = names.find(|name| self.shapes(layer).all(|shape| shape.name != *name));
        free.filter(|_| layer.is_named()).unwrap_or_default()
    }

    fn to_map(&self) -> Result<Map, Error> {
        let area = |shape: &Shape| {
            Polygon::new(shape.points.clone())
                .map_err(|error| Error::new(format_args!("this {}: {error}", shape.layer.name())))
        };
        let boundary = self.pieces[0].shape().expect("the boundary comes first");
        let mut map = Map::new(&boundary.name, area(boundary)?);
        for piece in &self.pieces[1..] {
            match piece {
                Piece::Thing(thing) => map.things.push(thing.clone()),
                Piece::Shape(shape) => match shape.layer {
                    Layer::Boundary | Layer::Wall => map.walls.push(area(shape)?),
                    Layer::Brush => map.brush.push(area(shape)?),
                    Layer::Gate => map.gates.push(Gate::new(&shape.name, area(shape)?)),
                    Layer::Lane => map.lanes.push(Lane::new(&shape.name, shape.points.clone())),
                },
            }
        }
        Ok(map)
    }

    /// A comment goes with the table of the next line that says something; so one that stands
    /// beside a key goes with that key's table.
    fn gather_comments(&mut self, text: &str) {
        let (mut tables, mut current, mut waiting) = (Tables::default(), 0, String::new());
        for line in text.lines() {
            let (code, comment) = line.split_at(comment_start(line));
            waiting.extend([comment, "\n"].into_iter().filter(|_| !comment.is_empty()));
            if !code.trim().is_empty() {
                current = tables.opened_by(code, self).unwrap_or(current);
                self.comments[current] += &std::mem::take(&mut waiting);
            }
        }
        self.comments[current] += &waiting;
    }
}

/// Counts the `[[table]]` lines of a file as they pass.
#[derive(Default)]
struct Tables(BTreeMap<String, usize>);

impl Tables {
    /// The piece whose table `line` opens.
    fn opened_by(&mut self, line: &str, draft: &Draft) -> Option<usize> {
        let table = line.trim().strip_prefix("[[")?.strip_suffix("]]")?.trim();
        let seen = self.0.entry(table.into()).or_default();
        *seen += 1;
        (0..draft.pieces.len()).filter(|&index| draft.pieces[index].table() == table).nth(*seen - 1)
    }
}

/// Where the first `#` outside a string is, or the end of the line.
fn comment_start(line: &str) -> usize {
    let (mut quote, mut is_escaped) = (None, false);
    let found = line.find(|letter| {
        match (quote, letter) {
            _ if is_escaped => is_escaped = false,
            (Some('"'), '\\') => is_escaped = true,
            (Some(open), _) if open == letter => quote = None,
            (None, '"' | '\'') => quote = Some(letter),
            _ => {}
        }
        quote.is_none() && letter == '#'
    });
    found.unwrap_or(line.len())
}
