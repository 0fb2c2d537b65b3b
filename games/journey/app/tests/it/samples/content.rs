//! What a studio keeps: its bundles, its key, and its server's settings.

use std::sync::Arc;

use journey_rules::{Contest, EventKind, Journey};
use midlane::client::Lobby;
use midlane::content::Bundle;
use midlane::math::fx;
use midlane::world::{Frame, Game, Setup, Simulation};
use tempfile::TempDir;

use super::{file, sample};
use crate::commands::{Running, midlane};

const NAME: &str = "4b11fe9ff48ef2162714ff5f9b98e898fdc7c27680be70b189aa1d6e885a99be";
const PUBLISHER: &str = "06edb35f8afc90300d354255f189e991e4bbac45fb4984e8404b14c872582d82";

#[test]
fn a_bundle_of_0_1_opens_for_a_server_and_for_a_client() {
    let bundle = Bundle::open(&sample("0.1/journey.bundle")).unwrap();
    assert_eq!([bundle.name().to_string(), bundle.publisher().to_string()], [NAME, PUBLISHER]);
    let sources = bundle.files().unwrap();
    // Replays and battles name their content by this hash.
    assert_eq!((sources.paths().count(), sources.hash()), (19, 0x71d2_119d_3fe5_161f));
    assert!(sources.text("heroes/bajie.rhai").unwrap().contains("pull_ms + RAKE_STUN_MS"));

    let copy = Bundle::open(bundle.for_clients()).unwrap();
    let stripped = copy.client_files(&bundle.key().unwrap()).unwrap();
    assert!(stripped.paths().eq(sources.paths()) && stripped.hash() == sources.hash());
    assert_eq!(stripped.text("tuning.toml"), sources.text("tuning.toml"));
    Journey::load(stripped).unwrap();
}

#[test]
fn the_heroes_scripts_tuning_and_maps_of_0_1_load_and_play() {
    let files = Bundle::open(&sample("0.1/journey.bundle")).unwrap().files().unwrap();
    let journey = Arc::new(Journey::load(files).unwrap());
    let (codex, tuning) = (journey.codex(), journey.tuning());
    let bajie = codex.find("bajie").unwrap();
    assert_eq!((codex.heroes().len(), &*codex[bajie].title), (6, "Zhu Bajie"));
    let abilities = Vec::from_iter(codex[bajie].abilities.iter().map(|it| &*it.name));
    assert_eq!(abilities, ["rake_hook", "iron_hide", "belly_slam", "boar_charge"]);
    assert_eq!(codex[codex.find("rake").unwrap()].radius_m, fx!(0.4));
    assert_eq!((tuning.terms(Contest::Raid).gold, tuning.hero.respawn_ms), (1500, 7000));
    assert_eq!(journey.shop().items().count(), 12);
    // Stored teams hold picks, and stored matches modes.
    assert_eq!(journey.pick_of(bajie), 0xeaba_c097);
    let modes = Vec::from_iter(journey.modes().iter().map(|it| (it.id(), it.name().to_owned())));
    for (id, name) in [(1, "5v5"), (2, "3v3"), (3, "dungeon"), (4, "raid")] {
        assert!(modes.contains(&(id, name.into())), "{modes:?}");
    }

    let setup = Setup::new(4).unwrap().with_mode(Contest::Dungeon.mode().id());
    let mut simulation = Simulation::<Journey>::new(journey.clone(), setup);
    let (mut frame, mut casts) = (Frame::new(4), 0);
    for _ in 0..2000 {
        simulation.bots(&mut frame);
        simulation.advance(&frame);
        casts += simulation.events().iter().filter(|it| it.event.kind == EventKind::Cast).count();
    }
    assert!(casts > 0);
    assert_eq!(codex.failures(), []);
}

#[test]
fn a_signing_key_of_0_1_is_the_same_publisher() {
    let folder = TempDir::new().unwrap();
    let key = file(&folder, "key", sample("0.1/publisher.key"));
    let output = midlane(&format!("content key --key {key}")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), PUBLISHER);
}

#[test]
fn a_server_with_the_settings_of_0_1_publishes_its_bundle() {
    let folder = TempDir::new().unwrap();
    let config = file(&folder, "midlane.toml", sample("0.1/midlane.toml"));
    let data = folder.path().join("data");
    let server = Running::start(&format!("serve --config {config} --data-dir {}", data.display()));
    let admin = Lobby::new(&server.url).unwrap().with_token("only-for-this-sample");
    assert_eq!(admin.nodes().wait().unwrap()[0].most_rooms, 7);
    let release = admin.publish(sample("0.1/journey.bundle")).wait().unwrap();
    assert_eq!(release.bundle.as_deref(), Some(NAME));
}
