//! A mesh and its paths, drawn as SVG.

use core::fmt::{self, Display, Formatter};

use midlane_math::{Fx, Vec2};

use crate::{Gates, Mesh, Path, Polygon};

const STYLE: &str = "\
*{vector-effect:non-scaling-stroke;stroke-linejoin:round;stroke-linecap:round}\
polygon{stroke:#fff8;stroke-width:.5}polyline{fill:none;stroke-width:1.5}\
.wall{stroke:#1f2933;stroke-width:1}.link{stroke:#8e44ad;stroke-dasharray:2 4}\
.complete{stroke:#1d5fd1}.partial{stroke:#d9480f;stroke-dasharray:6 4}";

/// A mesh seen from above, with x to the right and z down. It [displays](Display) as an SVG file.
///
/// Higher floors are lighter, open gates are amber and closed ones red. A polygon's tooltip gives
/// its number.
#[derive(Clone, Debug)]
pub struct Picture<'a> {
    mesh: &'a Mesh,
    gates: Gates,
    lines: Vec<(&'static str, Vec<Vec2>)>,
}

impl<'a> Picture<'a> {
    /// The mesh with these gates closed.
    pub fn new(mesh: &'a Mesh, gates: Gates) -> Self {
        let walls = mesh.walls().map(|ends| ("wall", ends.to_vec()));
        let links =
            mesh.links().iter().map(|link| ("link", link.ends().map(|end| end.xz()).to_vec()));
        Self { mesh, gates, lines: walls.chain(links).collect() }
    }

    /// Draws a path on it: blue if it is complete, and dashed orange if not.
    pub fn add(&mut self, path: Path<'_>) {
        let class = if path.is_complete() { "complete" } else { "partial" };
        self.lines.push((class, path.waypoints().iter().map(|it| it.position()).collect()));
    }
}

impl Display for Picture<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [low, high] = self.mesh.bounds();
        let margin = Vec2::splat((high.x - low.x).max(high.z - low.z) / 50);
        let (corner, size) = (low.xz() - margin, (high - low).xz() + margin * 2);
        let view = format_args!("{} {} {} {}", corner.x, corner.y, size.x, size.y);
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}" style="background:#fff">"#
        )?;
        writeln!(f, "<style>{STYLE}</style>")?;

        let mut polygons: Vec<(usize, &Polygon)> =
            self.mesh.polygons().iter().enumerate().collect();
        polygons.sort_by_key(|(_, polygon)| polygon.corners()[0].y);
        let names: Vec<_> = self.mesh.gates().collect();
        for (number, polygon) in polygons {
            let rise = (polygon.corners()[0].y - low.y) / (high.y - low.y).max(Fx::ONE);
            let lightness = 68 + (rise.clamp(Fx::ZERO, Fx::ONE) * 22).round_to_int();
            let gate = names.iter().find(|(gate, _)| polygon.gate() == Some(*gate));
            let fill = match gate {
                Some(&(gate, _)) if self.gates.is_closed(gate) => "#e03131".to_owned(),
                Some(_) => "#fab005".to_owned(),
                None => format!("hsl({},35%,{lightness}%)", 130 + 47 * u32::from(polygon.area())),
            };
            let points = Points(polygon.corners().iter().map(|corner| corner.xz()));
            let name = gate.map_or(String::new(), |(_, name)| format!(", gate {}", escape(name)));
            writeln!(
                f,
                r#"<polygon points="{points}" fill="{fill}"><title>{number}{name}</title></polygon>"#
            )?;
        }
        for (class, points) in &self.lines {
            writeln!(
                f,
                r#"<polyline class="{class}" points="{}"/>"#,
                Points(points.iter().copied())
            )?;
        }
        writeln!(f, "</svg>")
    }
}

struct Points<I>(I);

impl<I: Iterator<Item = Vec2> + Clone> Display for Points<I> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.clone().try_for_each(|point| write!(f, "{},{} ", point.x, point.y))
    }
}

/// Makes a name safe as XML text, which cannot hold control characters in any form.
fn escape(name: &str) -> String {
    name.replace(char::is_control, " ")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
