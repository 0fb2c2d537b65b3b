//! Polyanya's text format, version 2.

use core::str::FromStr;

use super::fixed;
use crate::error::{Result, ensure};
use crate::mesh::NONE;
use crate::{ErrorKind, MeshBuilder, Polygon};

struct Words<I> {
    /// Each with its line's number.
    words: I,
    line: usize,
}

impl<'a, I: Iterator<Item = (usize, &'a str)>> Words<I> {
    fn next<T: FromStr>(&mut self, what: &str) -> Result<T> {
        let (line, word) = self.words.next().ok_or_else(|| {
            let line = self.line;
            ErrorKind::Truncated
                .because(format!("the file is truncated: {what} should follow line {line}"))
        })?;
        self.line = line;
        let wrong = || format!("line {line}: expected {what}, found {word:.40?}");
        word.parse().map_err(|_| ErrorKind::Malformed.because(wrong()))
    }

    fn index(&mut self, what: &str, count: usize) -> Result<usize> {
        let (index, line) = (self.next(what)?, self.line);
        ensure!(index < count, Malformed, "line {line}: {index} is not {what}; there are {count}");
        Ok(index)
    }
}

pub(super) fn read(text: &str) -> Result<MeshBuilder> {
    let lines = (1..).zip(text.lines());
    let mut words =
        lines.flat_map(|(line, text)| text.split_whitespace().map(move |it| (line, it)));
    ensure!(
        words.next().is_some_and(|(_, word)| word == "mesh"),
        Foreign,
        "this is not a Midlane mesh, a Detour tile set or a Polyanya mesh; a level must be baked first"
    );
    let mut words = Words { words, line: 1 };
    let version: u32 = words.next("the version")?;
    ensure!(version == 2, Foreign, "this Polyanya mesh has version {version}; only 2 can be read");
    let vertex_count: usize = words.next("the number of vertices")?;
    let polygon_count: usize = words.next("the number of polygons")?;

    let mut vertices = Vec::new();
    for number in 0..vertex_count {
        let (x, z) = (words.next("a vertex's x")?, words.next("a vertex's y")?);
        vertices.push(fixed([x, 0.0, z], format_args!("line {}: vertex {number}", words.line))?);
        for _ in 0..words.next::<usize>("a vertex's number of polygons")? {
            words.next::<i32>("a polygon's number")?;
        }
    }
    let mut builder = MeshBuilder::new();
    for _ in 0..polygon_count {
        let count: usize = words.next("a polygon's number of vertices")?;
        let corners = (0..count).map(|_| Ok(vertices[words.index("a vertex", vertex_count)?]));
        let mut polygon = Polygon::new(corners.collect::<Result<Vec<_>>>()?);
        for _ in 0..count {
            polygon.neighbours.push(words.next::<i32>("a neighbour")?.try_into().unwrap_or(NONE));
        }
        // The file gives the neighbour before each corner, and a polygon the one after it.
        polygon.neighbours.rotate_left(count.min(1));
        builder.polygon(polygon);
    }
    Ok(builder)
}
