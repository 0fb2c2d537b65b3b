//! `edit`: the map editor.

mod document;
mod draft;
mod editor;
mod grip;
mod mirror;
mod piece;
mod probe;
mod survey;
mod trial;
mod ui;
mod values;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use editor::Editor;
use midlane_content::Files;
use midlane_world::Game;
pub use mirror::Symmetry;
pub use piece::{Layer, Piece, Shape};
pub use trial::Trial;

use crate::content::folder;
use crate::failure::Failure;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The map's file; if there is none, a new map is started
    map: PathBuf,
}

pub(crate) fn run<G: Game>(game: Arc<G>, options: &Options) -> Result<(), Failure> {
    let legend = game.legend();
    let whole = std::path::absolute(&options.map).unwrap_or_else(|_| options.map.clone());
    let slot = legend.maps.iter().position(|(path, _)| whole.ends_with(path));
    // A map of a new name stands in for the first, if it is in the same kind of folder.
    let path = legend.maps.get(slot.unwrap_or(0)).map(|(path, _)| path);
    let files = path.and_then(|path| files_around(&whole, path));
    let files = files.or_else(|| game.files().cloned()).unwrap_or_default();
    let editor = Editor::open(&options.map, legend, files).map_err(Failure::call)?;
    let mut studio = ui::Studio::new(game.clone(), editor, slot.unwrap_or(0));
    let title = format!("{} · map editor", options.map.display());
    midlane_client::Window::<G>::new(&title, game)
        .run_tool(move |ui| studio.show(ui))
        .map_err(Failure::run)
}

/// The folder of content in which `map` is at `path`, so that it is tried with the tuning and the
/// models that lie beside it. A folder with nothing but maps is no such thing.
fn files_around(map: &Path, path: &str) -> Option<Files> {
    let maps = Path::new(path).parent().filter(|maps| map.with_file_name("").ends_with(maps))?;
    let dir = map.ancestors().nth(Path::new(path).components().count())?;
    let files = folder::read(dir, &folder::list(dir).ok()?).ok()?;
    let has_more = files.paths().any(|other| !Path::new(other).starts_with(maps));
    has_more.then_some(files)
}
