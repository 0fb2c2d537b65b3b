//! The map editor, through the actions that its window calls.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use journey_rules::{Contest, Journey};
use midlane::content::{Map, Property};
use midlane::math::{Rng, Vec2, fx};
use midlane::tools::internal::{Editor, Layer, Piece, Symmetry, Trial};
use midlane::world::{Game, Outcome};
use tempfile::TempDir;

const ONE_LANE: &str = "maps/one-lane.toml";

struct Desk {
    game: Journey,
    folder: TempDir,
}

impl Desk {
    fn new() -> Self {
        Self { game: Journey::new(), folder: TempDir::new().unwrap() }
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("map.toml")
    }

    fn open(&self) -> Editor {
        Editor::open(&self.path(), self.game.legend(), Journey::built_in()).unwrap()
    }

    fn open_with(&self, text: impl AsRef<[u8]>) -> Editor {
        fs::write(self.path(), text).unwrap();
        self.open()
    }

    fn saved(&self, editor: &mut Editor) -> String {
        assert!(editor.save(), "{}", editor.message());
        fs::read_to_string(self.path()).unwrap()
    }
}

fn at(x: i32, y: i32) -> Vec2 {
    Vec2::from_ints(x, y)
}

fn block(left: i32, top: i32, right: i32, bottom: i32) -> [Vec2; 4] {
    [at(left, top), at(right, top), at(right, bottom), at(left, bottom)]
}

fn built_in(path: &str) -> String {
    Journey::built_in().text(path).unwrap().into()
}

fn warnings(editor: &Editor) -> String {
    editor.warnings().collect::<Vec<_>>().join("\n")
}

#[test]
fn bots_finish_a_match_on_a_map_that_was_drawn_mirrored_and_saved() {
    let desk = Desk::new();
    let mut editor = desk.open();
    editor.draw(Layer::Lane, &[at(-19, 0), at(19, 0)]);
    editor.symmetry = Some(Symmetry::HalfTurn);
    editor.draw(Layer::Wall, &block(-12, 7, -4, 12));
    editor.draw(Layer::Brush, &block(-8, -9, -3, -5));
    editor.place("spawn", 0, at(-27, 0));
    editor.place("base", 0, at(-22, 0));
    editor.place("tower", 0, at(-9, 5));
    editor.press(at(-9, 5), fx!(0.3));
    editor.drag(Vec2::new(fx!(-10.1), fx!(2.9)));
    editor.release();
    assert_eq!(warnings(&editor), "");

    let map = Map::parse(&desk.saved(&mut editor)).unwrap();
    let towers = map.things.iter().filter(|thing| thing.kind == "tower");
    let towers: Vec<_> = towers.map(|tower| (tower.team, tower.at)).collect();
    assert_eq!(towers, [(Some(0), at(-10, 3)), (Some(1), at(10, -3))]);
    assert_eq!((map.walls.len(), map.brush.len(), map.lanes.len()), (2, 2, 1));

    let game = desk.open().put_into(&desk.game, ONE_LANE).unwrap();
    assert_eq!(*game.arena(Contest::OneLane).map(), map);
    let mut trial = Trial::start(game, Contest::OneLane.mode().id(), 1);
    while trial.play(Duration::from_secs(1)).is_none() {
        assert!(trial.elapsed() < Duration::from_secs(25 * 60), "the match does not end");
    }
    assert!(matches!(trial.play(Duration::ZERO), Some(Outcome::Won(_))));
}

#[test]
fn journeys_maps_open_without_a_warning_and_save_unchanged() {
    let desk = Desk::new();
    for (path, _) in desk.game.legend().maps {
        let text = built_in(&path);
        let mut editor = desk.open_with(&text);
        assert_eq!(warnings(&editor), "", "{path}");
        assert_eq!(desk.saved(&mut editor), text);
        assert_eq!(editor.map().to_string(), text, "an edit of {path} would change other lines");
    }
}

fn edit_at_random(editor: &mut Editor, rng: &mut Rng) {
    let mut point = || at(rng.below(90) as i32 - 45, rng.below(30) as i32 - 15);
    let [a, b, c] = [point(), point(), point()];
    let layers = [Layer::Boundary, Layer::Wall, Layer::Brush, Layer::Gate, Layer::Lane];
    match rng.below(10) {
        0 | 1 => editor.draw(layers[rng.below(5) as usize], &[a, b, c]),
        2 => editor.place(["spawn", "tower", "camp", "prop"][rng.below(4) as usize], 1, a),
        3 => editor.toggle_corner(a, fx!(3)),
        4 => editor.delete(),
        5 => editor.symmetry = Symmetry::ALL.get(rng.below(4) as usize).map(|(it, _)| *it),
        6 => editor.mirror_all(Symmetry::LeftRight),
        7 => _ = if rng.below(2) == 0 { editor.undo() } else { editor.redo() },
        _ => {
            editor.press(a, fx!(3));
            [b, c].into_iter().for_each(|to| editor.drag(a + (to - a) / 8));
            editor.release();
        }
    }
}

#[test]
fn undoing_any_edits_restores_the_file_and_redoing_them_the_edited_one() {
    // As someone might keep it, and the editor would never write it.
    let text = format!("\u{feff}# Mine.\n{}", built_in(ONE_LANE)).replace('\n', "  \r\n");
    let desk = Desk::new();
    for seed in 0..8 {
        let (mut editor, mut rng) = (desk.open_with(&text), Rng::new(seed, 0, 0, 0));
        (0..24).for_each(|_| edit_at_random(&mut editor, &mut rng));
        let edited = desk.saved(&mut editor);
        assert!(edited != text && Map::parse(&edited).unwrap() == *editor.map(), "seed {seed}");
        let edits = std::iter::from_fn(|| editor.undo().then_some(())).count();
        assert_eq!(desk.saved(&mut editor), text, "seed {seed}");
        (0..edits).for_each(|_| assert!(editor.redo()));
        assert_eq!(desk.saved(&mut editor), edited, "seed {seed}");
    }
}

#[test]
fn comments_stay_with_their_pieces() {
    let desk = Desk::new();
    let mut editor = desk.open_with(
        "# The yard.\nformat = 1\nname = 'No. #1'\nboundary = [[-9, -9], [9, -9], [0, 9]]\n\
         # Goes.\n[[thing]]\nkind = 'a'\nat = [0, 0]\n\
         # Stays.\n[[thing]]\nkind = 'b'\nat = [0, 4] # Up there.\n",
    );
    editor.press(at(0, 0), fx!(0.3));
    editor.delete();
    let text = desk.saved(&mut editor);
    assert!(text.starts_with("# The yard.\nformat = 1\nname = \"No. #1\"\n"), "{text}");
    assert!(
        text.ends_with("]\n\n# Stays.\n# Up there.\n[[thing]]\nkind = \"b\"\nat = [0, 4]\n"),
        "{text}"
    );
}

#[test]
fn unsaved_work_survives_a_crash_and_can_be_undone() {
    let (desk, text) = (Desk::new(), built_in(ONE_LANE));
    let mut editor = desk.open_with(&text);
    editor.draw(Layer::Brush, &block(0, 0, 2, 2));
    let edited = editor.map().clone();
    std::mem::forget(editor);
    assert_eq!(fs::read_to_string(desk.path()).unwrap(), text);

    let mut editor = desk.open();
    assert_eq!(*editor.map(), edited);
    assert!(editor.message().contains("Unsaved work is back") && editor.undo());
    assert_eq!(desk.saved(&mut editor), text);
    assert_eq!(fs::read_dir(desk.folder.path()).unwrap().count(), 1);
}

#[test]
fn a_save_keeps_what_another_program_wrote_meanwhile() {
    let desk = Desk::new();
    let mut editor = desk.open_with(built_in(ONE_LANE));
    fs::write(desk.path(), "theirs").unwrap();
    assert_eq!(desk.saved(&mut editor), built_in(ONE_LANE));
    assert_eq!(fs::read_to_string(desk.path().with_added_extension("1.bak")).unwrap(), "theirs");
}

#[test]
fn a_save_of_recovered_work_keeps_a_map_that_changed_after_the_crash() {
    let (desk, text) = (Desk::new(), built_in(ONE_LANE));
    let mut editor = desk.open_with(&text);
    editor.draw(Layer::Brush, &block(0, 0, 2, 2));
    std::mem::forget(editor);
    let unsaved = fs::File::options().write(true).open(desk.path().with_added_extension("unsaved"));
    unsaved.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let theirs = format!("# Theirs.\n{text}");
    fs::write(desk.path(), &theirs).unwrap();

    desk.saved(&mut desk.open());
    assert_eq!(fs::read_to_string(desk.path().with_added_extension("1.bak")).unwrap(), theirs);
}

#[test]
fn an_edit_that_would_break_the_map_is_refused_with_its_cause() {
    let mut editor = Desk::new().open();
    let blank = editor.map().clone();
    editor.draw(Layer::Wall, &[at(0, 0), at(4, 4), at(4, 0), at(0, 4)]);
    assert!(editor.message().contains("this wall: the edges from points 1 and 3 cross"));
    editor.place("spawn", 0, at(99, 0));
    assert_eq!(editor.message(), "Not done: this \"spawn\" is outside the boundary");
    assert!(*editor.map() == blank && !editor.undo());
}

#[test]
fn it_warns_of_an_unreachable_spawn_and_of_a_gate_that_seals_nothing() {
    let desk = Desk::new();
    let mut editor = desk.open();
    editor.place("spawn", 0, at(-20, 0));
    editor.place("spawn", 1, at(20, 0));
    editor.draw(Layer::Gate, &block(-1, -3, 1, 3));
    assert!(warnings(&editor).starts_with("gate \"gate-1\" seals nothing"));
    editor.draw(Layer::Wall, &block(-1, 3, 1, 16));
    editor.draw(Layer::Wall, &block(-1, -16, 1, -3));
    assert_eq!(warnings(&editor), "");
    editor.draw(Layer::Wall, &block(10, -16, 12, 16));
    assert_eq!(warnings(&editor), "spawn of team 1 is unreachable: walls cut it off");
    editor.undo();
    editor.draw(Layer::Wall, &block(-22, -2, -18, 2));
    assert_eq!(warnings(&editor), "spawn of team 0 is unreachable: no unit can stand there");
}

#[test]
fn a_mirrored_tower_takes_the_mirrored_lane_and_follows_its_new_name() {
    let desk = Desk::new();
    let mut editor = desk.open();
    editor.draw(Layer::Lane, &[at(-20, 10), at(20, 10)]);
    editor.place("tower", 0, at(-9, 8));
    editor.mirror_all(Symmetry::HalfTurn);
    assert_eq!(editor.map().lanes[1].points, [at(-20, -10), at(20, -10)]);
    editor.press(at(0, -10), fx!(0.3));
    editor.change(|piece| {
        if let Piece::Shape(lane) = piece {
            lane.name = "top".into()
        }
    });
    let lanes = editor.map().things.iter().map(|tower| &tower.properties["lane"]);
    assert!(lanes.eq(&["lane-1", "top"].map(|name| Property::Text(name.into()))));
}

#[test]
fn a_bad_file_gets_its_line_and_cause_and_is_left_alone() {
    let desk = Desk::new();
    let text = "format = 1\nname = 'a'\nboundry = []\n";
    fs::write(desk.path(), text).unwrap();
    let open = |path: &Path| Editor::open(path, desk.game.legend(), Journey::built_in()).err();
    let cause = open(&desk.path()).unwrap();
    assert!(
        cause.ends_with(r#"map.toml:3: unknown key "boundry"; did you mean "boundary"?"#),
        "{cause}"
    );
    assert_eq!(fs::read_to_string(desk.path()).unwrap(), text);
    assert!(open(&desk.path().join("nowhere/map.toml")).is_some());
}
