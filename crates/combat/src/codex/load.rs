//! From files to a codex: first every name, then the definitions, then the scripts.

use core::cell::RefCell;
use std::sync::Arc;

use midlane_content::{Error, Errors, Files};

use super::{
    Codex, Hits, Kind, KindDef, Names, StatusDef, identity,
    ids::{Ids, Table},
    section::{Document, Section},
};
use crate::{
    Ability, Shape,
    script::{Constants, Context, Folding, Handlers, Hook, Library, Script},
};

const UNITS: &str = "units.toml";
const HEROES: &str = "heroes/";

/// A definition that has its id, and has yet to be read.
struct Named<'a> {
    id: u8,
    name: &'a str,
    section: Section<'a>,
}

struct Hero {
    def: KindDef,
    things: Vec<KindDef>,
    constants: Constants,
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
        let mut hero = Hero::read(root, things);
        scripts.extend(hero.bind_scripts(files, &library, folding, &mut errors.borrow_mut()));
        heroes.push(hero.def.kind);
        kinds.extend([hero.def].into_iter().chain(hero.things));
    }
    check_strays(files, &mut errors.borrow_mut());
    let kinds = Table::new(kinds.into_iter().map(|def| (def.kind.0, def)));
    Codex { names, kinds, statuses, heroes, scripts, hash: identity(files) }
}

fn hero_name(path: &str) -> Option<&str> {
    path.strip_prefix(HEROES)?.strip_suffix(".toml")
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
        let Some(stem) = path.strip_prefix(HEROES).and_then(|it| it.strip_suffix(".rhai")) else {
            continue;
        };
        let name = stem.strip_suffix(".server").unwrap_or(stem);
        if !heroes().any(|hero| hero == name) {
            errors.push(Error::unknown("hero", name, heroes()).in_file(path).at_line(1));
        }
    }
}

impl Hero {
    fn read(Named { id, name, mut section }: Named, things: Vec<Named>) -> Self {
        let def = KindDef::read_hero(Kind(id), name, &mut section);
        let things =
            things.into_iter().map(|it| KindDef::read_thing(Kind(it.id), it.name, it.section));
        let things: Vec<_> = things.collect();
        let abilities = def.abilities.iter().chain([&def.attack]).map(|ability| &ability.name);
        let mut owners: Vec<_> = abilities.chain(things.iter().map(|thing| &thing.name)).collect();
        owners.sort_unstable();
        for pair in owners.windows(2).filter(|pair| pair[0] == pair[1] && !pair[0].is_empty()) {
            let cause = format!("two abilities or things are called {:?}; rename one", pair[0]);
            section.fault("abilities", cause);
        }

        let mut numbers = section.section("numbers");
        let constants = numbers.keys().into_iter().map(|key| {
            // One that is wrong is still known, or every use of it would be a fault too.
            (key.to_ascii_uppercase(), numbers.number(key).unwrap_or_default())
        });
        Self { constants: constants.collect(), def, things }
    }

    /// Compiles the hero's scripts, and gives each ability and thing the handlers named after it.
    fn bind_scripts(
        &mut self,
        files: &Files,
        library: &Library,
        folding: Folding,
        errors: &mut Errors,
    ) -> Vec<Arc<Script>> {
        let Self { def, things, constants } = self;
        let abilities: Vec<_> = def.abilities.iter().map(|it| it.name.clone()).collect();
        let lines: Vec<_> = def.abilities.iter().map(|it| it.line).collect();
        let stem = format!("{HEROES}{}", def.name);
        let mut owners: Vec<(&str, Vec<Hook>, &mut Handlers)> = Vec::new();
        for ability in &mut def.abilities {
            let hooks = hooks_of(ability);
            owners.push((&ability.name, hooks, &mut ability.handlers));
        }
        owners.push((&def.attack.name, vec![Hook::Hit], &mut def.attack.handlers));
        for thing in things {
            let hit = (thing.hits != Hits::Nothing).then_some(Hook::Hit);
            owners.push((
                &thing.name,
                hit.into_iter().chain([Hook::End]).collect(),
                &mut thing.handlers,
            ));
        }
        let hooks =
            owners.iter().flat_map(|(name, hooks, _)| hooks.iter().map(|&it| (it.of(name), it)));
        let hooks: Vec<_> = hooks.collect();
        let context = Context { library, constants, abilities: &abilities, hooks: &hooks, folding };

        // The server's come last, and so replace the handlers that clients know.
        let paths = [".rhai", ".server.rhai"].map(|ending| format!("{stem}{ending}"));
        let texts = paths.iter().filter_map(|path| Some((path, files.text(path).ok()?)));
        let compiled: Vec<_> =
            texts.map(|(path, text)| Script::compile(path, text, &context)).collect();
        let is_whole = compiled.iter().all(Result::is_ok) && !files.is_withheld(&paths[1]);
        let scripts: Vec<_> = compiled.into_iter().filter_map(|it| errors.keep(it)).collect();
        for (index, (name, hooks, handlers)) in owners.iter_mut().enumerate() {
            for (script, &hook) in
                scripts.iter().flat_map(|it| hooks.iter().map(move |hook| (it, hook)))
            {
                handlers.bind(script, name, hook);
            }
            if is_whole && index < abilities.len() && !name.is_empty() && handlers.is_empty() {
                let example = hooks[hooks.len() - 1].signature(name);
                let cause = format!("{name:?} does nothing; add `{example} {{ }}` to {}", paths[0]);
                errors.push(
                    Error::new(cause).in_file(format_args!("{stem}.toml")).at_line(lines[index]),
                );
            }
        }
        scripts
    }
}

/// The handlers that `ability` would ever run.
fn hooks_of(ability: &Ability) -> Vec<Hook> {
    let pulse = (ability.channel_ms > 0).then_some(Hook::Pulse);
    let hit = (ability.shape != Shape::None || ability.aim.is_at_unit()).then_some(Hook::Hit);
    [Some(Hook::Cast), pulse, hit].into_iter().flatten().collect()
}
