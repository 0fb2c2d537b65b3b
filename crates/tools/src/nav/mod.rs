//! `midlane nav`: baking, querying and drawing navigation meshes.

mod answer;
mod table;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use midlane_content::Map;
use midlane_math::Fx;
use midlane_nav::{BakeSettings, Gates, Level, Mesh, Outline, internal::Picture};

use self::answer::Asker;
use self::table::Table;
use crate::failure::{Failure, print};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Bake a mesh from a map, or an OBJ, glTF or GLB level whose gates are objects named gate_NAME
    Bake(Bake),
    /// Save a Detour or Polyanya mesh in Midlane's own format
    Convert {
        /// A Detour tile set or a Polyanya mesh
        mesh: PathBuf,
        /// The mesh to write
        #[arg(short, long, value_name = "MESH")]
        output: PathBuf,
    },
    /// Find the nearest ground to each x,y,z within half_x,half_y,half_z
    Nearest(Queries),
    /// Follow the ground in a straight line from each start_x,start_y,start_z to end_x,end_z
    Raycast(Queries),
    /// Move as a stick does, sliding along walls, from each start towards its end
    Step(Queries),
    /// Find a path from each start to its end
    Path {
        #[command(flatten)]
        queries: Queries,
        /// Find the truly shortest path, not the fast one
        #[arg(long)]
        shortest: bool,
    },
    /// Draw a mesh, and paths on it, as SVG
    Draw {
        #[command(flatten)]
        ground: Ground,
        /// The paths to draw, as for `nav path`
        #[arg(long, value_name = "CSV")]
        queries: Option<PathBuf>,
        /// Draw the truly shortest paths
        #[arg(long, requires = "queries")]
        shortest: bool,
        /// The picture to write
        #[arg(short, long, value_name = "SVG")]
        output: PathBuf,
    },
}

#[derive(Args)]
pub(crate) struct Bake {
    /// A map (.toml), or a 3D level in metres with y up
    level: PathBuf,
    /// The mesh to write
    #[arg(short, long, value_name = "MESH")]
    output: PathBuf,
    /// How far units' centres stay from walls
    #[arg(long, default_value_t = BakeSettings::default().radius_m)]
    radius_m: f32,
    /// The headroom that units need
    #[arg(long, default_value_t = BakeSettings::default().height_m)]
    height_m: f32,
    /// The highest step that units walk up
    #[arg(long, default_value_t = BakeSettings::default().climb_m)]
    climb_m: f32,
    /// The steepest slope that units walk up
    #[arg(long, default_value_t = BakeSettings::default().slope_degrees)]
    slope_degrees: f32,
    /// The width of a voxel
    #[arg(long, default_value_t = BakeSettings::default().cell_m)]
    cell_m: f32,
    /// The height of a voxel
    #[arg(long, default_value_t = BakeSettings::default().cell_height_m)]
    cell_height_m: f32,
}

#[derive(Args)]
pub(crate) struct Ground {
    /// A Midlane mesh, a Detour tile set or a Polyanya mesh
    mesh: PathBuf,
    /// Close these polygons, by number, and these gates, by name
    #[arg(long, value_delimiter = ',', value_name = "3,7,NAME")]
    closed: Vec<String>,
}

#[derive(Args)]
pub(crate) struct Queries {
    #[command(flatten)]
    ground: Ground,
    /// One query a row, under a header that names the columns
    #[arg(long, value_name = "CSV")]
    queries: PathBuf,
}

pub(crate) fn run(command: Command) -> Result<(), Failure> {
    print(output(command)?)
}

/// Does the work, and returns what to print. Nothing is printed unless every query was answered.
fn output(command: Command) -> Result<String, Failure> {
    match command {
        Command::Bake(options) => options.run(),
        Command::Convert { mesh, output } => {
            save(&Mesh::import(&read(&mesh)?).map_err(about(&mesh))?, &output, &mesh)
        }
        Command::Nearest(queries) => queries.answer(|asker, table| asker.nearest(table)),
        Command::Raycast(queries) => queries.answer(|asker, table| asker.raycast(table)),
        Command::Step(queries) => queries.answer(|asker, table| asker.step(table)),
        Command::Path { queries, shortest } => {
            queries.answer(|asker, table| asker.path(table, shortest))
        }
        Command::Draw { ground, queries, shortest, output } => {
            let (mesh, gates) = ground.load()?;
            let mut picture = Picture::new(&mesh, gates);
            if let Some(queries) = &queries {
                let (asker, table) = (Asker::new(&mesh, &gates), Table::new(&read(queries)?));
                asker
                    .each_path(&table, shortest, |path, _| picture.add(path))
                    .map_err(about(queries))?;
            }
            write(&output, picture.to_string().as_bytes(), queries.iter().chain([&ground.mesh]))?;
            Ok(format!("{}: {} polygons", output.display(), mesh.polygons().len()))
        }
    }
}

impl Bake {
    fn run(self) -> Result<String, Failure> {
        let is_map = self.level.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
        let mesh = if is_map { self.map()? } else { self.level()? };
        save(&mesh, &self.output, &self.level)
    }

    fn map(&self) -> Result<Mesh, Failure> {
        let map = Map::parse(&encoding_rs::UTF_8.decode(&read(&self.level)?).0)
            .map_err(about(&self.level))?;
        let outline = map
            .walls
            .iter()
            .fold(Outline::new(map.boundary.points()), |it, wall| it.wall(wall.points()));
        let outline =
            map.gates.iter().fold(outline, |it, gate| it.gate(&gate.name, gate.area.points()));
        if !self.radius_m.is_finite() {
            return Err(Failure::call("--radius-m must be a finite number"));
        }
        outline.bake(Fx::from_f32(self.radius_m)).map_err(about(&self.level))
    }

    fn level(&self) -> Result<Mesh, Failure> {
        let mut settings = BakeSettings::default();
        settings.radius_m = self.radius_m;
        settings.height_m = self.height_m;
        settings.climb_m = self.climb_m;
        settings.slope_degrees = self.slope_degrees;
        settings.cell_m = self.cell_m;
        settings.cell_height_m = self.cell_height_m;
        let level = Level::read(&read(&self.level)?, |name| {
            let path = self.level.parent().unwrap_or(Path::new("")).join(name);
            // A level could name a device or a pipe, which would be read for ever.
            if fs::metadata(&path)?.is_file() {
                fs::read(path)
            } else {
                Err(std::io::Error::other("not a file"))
            }
        });
        level.and_then(|level| level.bake(&settings)).map_err(about(&self.level))
    }
}

impl Ground {
    fn load(&self) -> Result<(Mesh, Gates), Failure> {
        let mut mesh = Mesh::import(&read(&self.mesh)?).map_err(about(&self.mesh))?;
        let (mut gates, mut polygons) = (Gates::OPEN, Vec::new());
        for word in self.closed.iter().map(|word| word.trim()).filter(|word| !word.is_empty()) {
            if let Ok(polygon) = word.parse() {
                polygons.push(polygon);
            } else if let Some(gate) = mesh.gate(word) {
                gates.close(gate);
            } else {
                let names = Vec::from_iter(mesh.gates().map(|(_, name)| name));
                let cause = format!(
                    "--closed {word:?} is neither a polygon's number nor one of the gates {names:?}"
                );
                return Err(about(&self.mesh)(cause));
            }
        }
        if !polygons.is_empty() {
            let mut builder = mesh.to_builder();
            gates.close(builder.gate("--closed", &polygons).map_err(about(&self.mesh))?);
            mesh = builder.build().map_err(about(&self.mesh))?;
        }
        Ok((mesh, gates))
    }
}

impl Queries {
    fn answer(
        &self,
        ask: impl FnOnce(Asker<'_>, &Table) -> Result<Vec<String>, String>,
    ) -> Result<String, Failure> {
        let (mesh, gates) = self.ground.load()?;
        let lines = ask(Asker::new(&mesh, &gates), &Table::new(&read(&self.queries)?));
        Ok(lines.map_err(about(&self.queries))?.join("\n"))
    }
}

fn about<E: Display>(path: &Path) -> impl Fn(E) -> Failure {
    move |cause| Failure::call(format!("{}: {cause}", path.display()))
}

fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    fs::read(path).map_err(about(path))
}

fn write<'a>(
    path: &Path,
    bytes: &[u8],
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(), Failure> {
    let is_input =
        |own: PathBuf| inputs.into_iter().any(|it| it.canonicalize().is_ok_and(|it| it == own));
    if path.canonicalize().is_ok_and(is_input) {
        return Err(about(path)("this is an input; give -o another file"));
    }
    fs::write(path, bytes).map_err(about(path))
}

fn save(mesh: &Mesh, path: &Path, source: &PathBuf) -> Result<String, Failure> {
    write(path, &mesh.to_bytes(), [source])?;
    let gates = Vec::from_iter(mesh.gates().map(|(_, name)| name));
    Ok(format!("{}: {} polygons, gates {gates:?}", path.display(), mesh.polygons().len()))
}
