//! All that Journey loads from its files.

use midlane::{
    combat::{Class, Codex, Kind},
    content::{Error, Errors, Files, Map},
};

use crate::{Arena, Contest, Shop, shop, tuning::Tuning};

const TUNING: &str = "tuning.toml";
const UNITS: &str = "units.toml";
const BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/content.rs"));

/// Journey's content, with its rules as their [`Game`](midlane::world::Game).
pub struct Journey {
    pub(crate) files: Files,
    pub(crate) codex: Codex,
    pub(crate) tuning: Tuning,
    pub(crate) kinds: Kinds,
    shop: Shop,
    /// One for each of [`Contest::ALL`].
    arenas: Vec<Arena>,
}

/// The kinds of unit that the rules themselves send out.
pub(crate) struct Kinds {
    pub(crate) soldier: Kind,
    pub(crate) archer: Kind,
    pub(crate) tower: Kind,
    pub(crate) base: Kind,
}

impl Journey {
    /// The game with the content that is built in.
    pub fn new() -> Self {
        Self::load(Self::built_in())
            .unwrap_or_else(|errors| panic!("the built-in content is broken:\n{errors}"))
    }

    /// The files that were in `games/journey/content` when this was compiled.
    pub fn built_in() -> Files {
        let mut files = Files::new();
        for (path, bytes) in BUILT_IN {
            files.insert(path, bytes).unwrap_or_else(|error| panic!("{error}"));
        }
        files
    }

    /// The game with other content, or every fault in it.
    pub fn load(files: Files) -> Result<Self, Errors> {
        let mut errors = Errors::default();
        check_paths(&files, &mut errors);
        let codex = errors.keep(Codex::load(&files));
        let tuning: Option<Tuning> = errors.keep(files.read(TUNING));
        let shop = errors.keep(Shop::load(&files));
        let maps = Contest::ALL.map(|contest| {
            let path = contest.map_path();
            let parse = |text| Map::parse(text).map_err(|error| error.in_file(path));
            errors.keep(files.text(path).and_then(parse))
        });
        // What a map means cannot be judged without the names that these give.
        let (Some(codex), Some(tuning)) = (codex, tuning) else { return Err(errors) };
        let Some(kinds) = Kinds::find(&codex, &files, &mut errors) else { return Err(errors) };
        check_monsters(&codex, &tuning, &files, &mut errors);
        if codex.heroes().is_empty() {
            errors.push(Error::new("there is no hero; each is a file in `heroes/`"));
        }
        let arenas = Contest::ALL.into_iter().zip(maps).filter_map(|(contest, map)| {
            errors.keep(Arena::new(contest, map?, &codex, &kinds, &tuning))
        });
        let arenas = arenas.collect();
        match shop {
            Some(shop) if errors.is_empty() => {
                Ok(Self { files, codex, tuning, kinds, shop, arenas })
            }
            _ => Err(errors),
        }
    }

    /// The heroes, their abilities, and every other kind of unit.
    pub fn codex(&self) -> &Codex {
        &self.codex
    }

    /// The numbers of the rules.
    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// What heroes can buy.
    pub fn shop(&self) -> &Shop {
        &self.shop
    }

    /// Where `contest` is played.
    pub fn arena(&self, contest: Contest) -> &Arena {
        &self.arenas[contest as usize]
    }
}

impl Default for Journey {
    fn default() -> Self {
        Self::new()
    }
}

impl Kinds {
    fn find(codex: &Codex, files: &Files, errors: &mut Errors) -> Option<Self> {
        let mut find = |name, class| {
            errors.keep(unit(codex, name, class).map_err(|error| at(error, files, UNITS, name)))
        };
        let [soldier, archer] = ["soldier", "archer"].map(|name| find(name, Class::Creature));
        let [tower, base] = ["tower", "base"].map(|name| find(name, Class::Structure));
        Some(Self { soldier: soldier?, archer: archer?, tower: tower?, base: base? })
    }
}

fn check_monsters(codex: &Codex, tuning: &Tuning, files: &Files, errors: &mut Errors) {
    for (name, monster) in &tuning.monsters {
        if let Err(error) = unit(codex, name, Class::Creature) {
            errors.push(at(error, files, TUNING, name));
        }
        if let Some(blessing) = &monster.blessing
            && let Err(error) = codex.find_status(&blessing.status)
        {
            errors.push(at(error, files, TUNING, &blessing.status));
        }
    }
}

fn unit(codex: &Codex, name: &str, class: Class) -> Result<Kind, Error> {
    let kind = codex.find(name)?;
    if codex[kind].class != class {
        let class = format!("{class:?}").to_lowercase();
        return Err(Error::new(format_args!("{name:?} must have `class = {class:?}`")));
    }
    Ok(kind)
}

/// A text file that nothing reads has most likely been misnamed, or saved in the wrong folder.
fn check_paths(files: &Files, errors: &mut Errors) {
    let known = [TUNING, UNITS, shop::PATH];
    let is_text = |path: &&str| path.ends_with(".toml") || path.ends_with(".rhai");
    for path in files.paths().filter(is_text) {
        if !known.contains(&path) && !path.starts_with("heroes/") && !path.starts_with("maps/") {
            let cause = format!(
                "nothing reads this file; heroes go in `heroes/`, maps in `maps/`, and the rest in {}",
                known.join(", ")
            );
            errors.push(Error::new(cause).in_file(path));
        }
    }
}

/// Points `error` at the first of [`lines_with`].
fn at(error: Error, files: &Files, path: &str, name: &str) -> Error {
    placed(error, path, lines_with(files, path, name).next())
}

pub(crate) fn placed(error: Error, path: &str, line: Option<u32>) -> Error {
    line.into_iter().fold(error.in_file(path), Error::at_line)
}

/// The lines of `path` that have `name` as a string or as the name of a table.
pub(crate) fn lines_with(files: &Files, path: &str, name: &str) -> impl Iterator<Item = u32> {
    let forms = [format!("\"{name}\""), format!("'{name}'"), format!(".{name}]")];
    let lines = (1..).zip(files.text(path).unwrap_or_default().lines());
    lines.filter_map(move |(number, line)| {
        forms.iter().any(|it| line.contains(it)).then_some(number)
    })
}
