//! From files to a codex: first every name, then the definitions, then the scripts.

use core::cell::RefCell;
use std::sync::Arc;

use midlane_content::{Error, Errors, Files};

use super::{
    Codex, Kind, KindDef, Names, StatusDef,
    hero::{FOLDER, Hero},
    identity,
    ids::{Ids, Table},
    section::{Document, Section},
};
use crate::script::{Folding, Library};

const UNITS: &str = "units.toml";

/// A definition that has its id, and has yet to be read.
struct Named<'a> {
    id: u8,
    name: &'a str,
    section: Section<'a>,
}

pub(super) fn codex(files: &Files, folding: Folding) -> Result<Codex, Errors> {
    let errors = RefCell::new(Errors::default());
    let codex = read(files, folding, &errors);
    let mut found = errors.into_inner().to_vec();
    found.sort_by(|a, b| (a.file(), a.line()).cmp(&(b.file(), b.line())));
    found.dedup();
    let mut errors = Errors::default();
    found.into_iter().for_each(|error| errors.push(error));
    errors.into_result().map(|()| codex)
}

fn read(files: &Files, folding: Folding, errors: &RefCell<Errors>) -> Codex {
    let parse = |path| Document::parse(path, files.text(path).ok()?, errors);
    let built_in = Document::parse("built-in statuses", include_str!("statuses.toml"), errors);
    let common: Vec<_> = built_in.into_iter().chain(parse(UNITS)).collect();
    let hero_files = files.paths().filter_map(|path| Some((hero_name(path)?, parse(path)?)));
    let hero_files: Vec<_> = hero_files.collect();

    // Long-lived kinds are named first, so that no new thing can take the id of one.
    let mut names = Names::default();
    let (mut units, mut statuses, mut roots) = (Vec::new(), Vec::new(), Vec::new());
    for mut root in common.iter().map(Document::root) {
        units.extend(enter(&mut names.kinds, root.named("units")));
        statuses.extend(enter(&mut names.statuses, root.named("statuses")));
    }
    for (name, document) in &hero_files {
        let root = document.root();
        root.check_name(name);
        roots.extend(enter(&mut names.kinds, vec![(*name, root)]));
    }
    let mut things = Vec::new();
    for Named { section, .. } in &mut roots {
        things.push(enter(&mut names.kinds, section.named("things")));
        statuses.extend(enter(&mut names.statuses, section.named("statuses")));
    }
    names.things = things.iter().flatten().map(|thing| thing.name.into()).collect();

    let names = Arc::new(names);
    let statuses =
        statuses.into_iter().map(|it| (it.id, StatusDef::read(it.name, it.section, &names)));
    let statuses = Table::new(statuses);
    let units = units.into_iter().map(|it| KindDef::read_unit(Kind(it.id), it.name, it.section));
    let mut kinds: Vec<_> = units.collect();
    let (library, mut heroes, mut scripts) = (Library::new(&names), Vec::new(), Vec::new());
    for (root, things) in roots.into_iter().zip(things) {
        let things =
            things.into_iter().map(|it| KindDef::read_thing(Kind(it.id), it.name, it.section));
        let mut hero = Hero::read(Kind(root.id), root.name, root.section, things.collect());
        scripts.extend(hero.bind_scripts(files, &library, folding, &mut errors.borrow_mut()));
        heroes.push(hero.def.kind);
        kinds.extend([hero.def].into_iter().chain(hero.things));
    }
    check_strays(files, &mut errors.borrow_mut());
    let kinds = Table::new(kinds.into_iter().map(|def| (def.kind.0, def)));
    Codex { names, kinds, statuses, heroes, scripts, hash: identity(files) }
}

fn hero_name(path: &str) -> Option<&str> {
    path.strip_prefix(FOLDER)?.strip_suffix(".toml")
}

fn enter<'a>(ids: &mut Ids, sections: Vec<(&'a str, Section<'a>)>) -> Vec<Named<'a>> {
    let named = sections.into_iter().filter_map(|(name, section)| {
        let Some(id) = section.keep("", ids.add(name)) else {
            section.abandon();
            return None;
        };
        Some(Named { id, name, section })
    });
    named.collect()
}

/// A script whose name is misspelt would otherwise be passed over in silence.
fn check_strays(files: &Files, errors: &mut Errors) {
    let heroes = || files.paths().filter_map(hero_name);
    for path in files.paths() {
        let Some(stem) = path.strip_prefix(FOLDER).and_then(|it| it.strip_suffix(".rhai")) else {
            continue;
        };
        let name = stem.strip_suffix(".server").unwrap_or(stem);
        if !heroes().any(|hero| hero == name) {
            errors.push(Error::unknown("hero", name, heroes()).in_file(path).at_line(1));
        }
    }
}
