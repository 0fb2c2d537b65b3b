//! Pictures of every screen, left in `target/tmp/screens` to be looked at.

use std::collections::HashSet;

use journey_rules::Journey;
use midlane::client::Join;
use midlane::render::glam::vec2;
use midlane::render::{Quality, Renderer, Scene};
use midlane::touch::Phase;

use super::phone::{PHONE_PT, Phone};
use super::{picture_path, server, short_dungeon, take_turn};

const MOST_DRAW_CALLS: u32 = 60;

/// Returns the picture's bytes.
fn photograph(scene: &Scene, name: &str) -> Vec<u8> {
    let (image, stats) = Renderer::capture(scene, Quality::High).unwrap();
    std::fs::write(picture_path(name), image.to_png()).unwrap();
    println!("{name}: {} draw calls, {} triangles", stats.draw_calls, stats.triangles);
    assert!(stats.draw_calls <= MOST_DRAW_CALLS, "{name} takes {} draw calls", stats.draw_calls);
    image.as_bytes().to_vec()
}

fn tour(device: &str, size_pt: [u32; 2], density: f32) {
    let (_turn, server) = (take_turn(), server().bundle(short_dungeon(3)).start().unwrap());
    let mut phone =
        Phone::with(Journey::new(), Join::new(&server.url()).unwrap(), size_pt, density);
    // Each step's taps lead to a screen, which is known by one of its widgets.
    let mut scenes = Vec::new();
    let mut visit = |phone: &mut Phone, taps: &[&str], sign: &str, name: &str| {
        phone.tap(taps);
        phone.see(sign);
        scenes.push((format!("{device}-{name}"), phone.0.draw().clone()));
    };
    phone.sign_in("Pilgrim");
    visit(&mut phone, &[], "5v5", "home");
    visit(&mut phone, &["Settings"], "Left-handed", "settings");
    visit(&mut phone, &["Close", "Raid", "Defence"], "Post 1", "defence");
    visit(&mut phone, &["Close", "Back", "5v5", "Zhu Bajie"], "Practice", "heroes");
    visit(&mut phone, &["Sha Wujing", "Friends"], "Room code", "friends");
    visit(&mut phone, &["Create a room"], "Start", "room");
    visit(&mut phone, &["Start", "Shop"], "Iron Staff", "shop");
    visit(&mut phone, &["Close", "Scoreboard"], "Close", "scoreboard");
    phone.tap(&["Close"]);
    let (skill, drag) = (phone.button(3), vec2(60.0, -20.0));
    phone.0.touch(1, Phase::Down, skill);
    phone.0.touch(1, Phase::Move, skill + drag);
    visit(&mut phone, &[], "Minimap", "match");
    phone.0.touch(1, Phase::Up, skill + drag);

    let queue = ["Settings", "Leave the match", "Dungeon", "Ao Lie", "Play"];
    visit(&mut phone, &queue, "Cancel", "queue");
    visit(&mut phone, &[], "Play again", "result");
    visit(&mut phone, &["Menu", "Ranks"], "Close", "ranks");
    visit(&mut phone, &["Close", "Replays"], "Watch", "replays");
    visit(&mut phone, &["Watch"], "Minimap", "replay");

    // Only now, since a software rasteriser can take longer over a picture than the dungeon lasts.
    for (name, scene) in scenes {
        let pixels = photograph(&scene, &name);
        let colors: HashSet<_> = pixels.chunks(4).collect();
        assert!(colors.len() > 500, "{name} is blank");
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn every_screen_is_drawn_on_a_phone() {
    tour("phone", PHONE_PT, 1.0);
}

#[test]
#[ignore = "needs a GPU driver"]
fn every_screen_is_drawn_on_a_desktop() {
    tour("desktop", [1280, 720], 1.0);
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_ten_hero_fight_takes_at_most_sixty_draw_calls() {
    let (_turn, mut frames, mut pictures) = (take_turn(), 0, HashSet::new());
    journey_client::film_fight(|scene| {
        frames += 1;
        if frames % 30 == 0 {
            pictures.insert(photograph(scene, &format!("fight-{:02}", frames / 30)));
        }
    });
    assert_eq!(pictures.len(), 10, "the fight moves");
}
