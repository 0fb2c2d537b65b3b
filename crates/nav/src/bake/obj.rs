//! Wavefront OBJ: vertices, faces and the names of objects. All else is passed over.

use glam::Vec3;

use super::{Level, checked, gate_name};
use crate::ErrorKind;
use crate::error::{Result, ensure};

const MAX_FACE_CORNERS: usize = 1024;

pub(super) fn read(text: &str) -> Result<Level> {
    let (mut level, mut vertices) = (Level::default(), Vec::new());
    // The line that started the present object and group, and their names.
    let (mut object, mut group) = ((0, String::new()), (0, String::new()));
    let mut statement = String::new();
    for (line, part) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r']).chain([""])) {
        let part = part.split('#').next().unwrap_or("").trim_end();
        statement.push_str(part.trim_end_matches('\\'));
        statement.push(' ');
        if part.ends_with('\\') {
            continue;
        }
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => vertices.push(vertex(line, words)?),
            Some("f") => {
                let corners = words.map(|word| corner(line, word, &vertices));
                let corners = corners.collect::<Result<Vec<_>>>()?;
                let (count, most) = (corners.len(), MAX_FACE_CORNERS);
                ensure!(
                    (3..=most).contains(&count),
                    Shape,
                    "line {line}: a face has {count} corners, not 3 to {most}"
                );
                let (number, name) = if gate_name(&object.1).is_some() { &object } else { &group };
                triangulate(corners)
                    .into_iter()
                    .try_for_each(|it| level.add((*number, name), it))?;
            }
            Some("o") => {
                (object, group) = ((line, Vec::from_iter(words).join(" ")), (line, String::new()))
            }
            Some("g") => group = (line, Vec::from_iter(words).join(" ")),
            _ => {}
        }
        statement.clear();
    }
    Ok(level)
}

fn vertex<'a>(line: usize, mut words: impl Iterator<Item = &'a str>) -> Result<Vec3> {
    let mut number = || {
        let word = words.next().unwrap_or("");
        word.parse().map_err(|_| {
            let message =
                format!("line {line}: a vertex needs three numbers such as -1.5, not {word:.40?}");
            ErrorKind::Malformed.because(message)
        })
    };
    checked(Vec3::new(number()?, number()?, number()?), format_args!("line {line}: a vertex"))
}

/// The vertex that a word such as `7`, `7/2/3` or `-1//4` names.
fn corner(line: usize, word: &str, vertices: &[Vec3]) -> Result<Vec3> {
    let index = word.split('/').next().and_then(|index| match index.parse::<isize>().ok()? {
        index @ ..0 => vertices.len().checked_add_signed(index),
        index => (index as usize).checked_sub(1),
    });
    index.and_then(|index| vertices.get(index).copied()).ok_or_else(|| {
        let count = vertices.len();
        ErrorKind::Malformed
            .because(format!("line {line}: {word:.40?} is not one of the {count} vertices so far"))
    })
}

/// Cuts off ears, so that a face may be hollow, like an L-shaped floor. A convex one becomes a fan.
fn triangulate(mut corners: Vec<Vec3>) -> Vec<[Vec3; 3]> {
    let fan = corners.windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0]));
    let normal: Vec3 = fan.sum();
    let turn = |a: Vec3, b: Vec3, c: Vec3| (b - a).cross(c - a).dot(normal);
    let mut triangles = Vec::new();
    while corners.len() >= 3 {
        let ear = |first: usize| [0, 1, 2].map(|offset| corners[(first + offset) % corners.len()]);
        let is_ear = |&first: &usize| {
            let [a, b, c] = ear(first);
            let is_inside = |&it: &Vec3| {
                ![a, b, c].contains(&it)
                    && turn(a, b, it).min(turn(b, c, it)).min(turn(c, a, it)) >= 0.0
            };
            turn(a, b, c) > 0.0 && !corners.iter().any(is_inside)
        };
        let first = (0..corners.len()).find(is_ear).unwrap_or(0);
        triangles.push(ear(first));
        corners.remove((first + 1) % corners.len());
    }
    triangles
}
