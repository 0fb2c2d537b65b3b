use midlane_render::glam::{Vec2, vec2};
use midlane_render::{Align, Image, Quality, Text};

use crate::support::{picture, screen};

fn written(line: &str) -> Image {
    let mut scene = screen([600, 200]);
    scene.text(Text::new(line, vec2(300.0, 100.0), 160.0).bold());
    picture(&scene, Quality::Low)
}

/// How many strokes a line through these pixels crosses.
fn strokes(image: &Image, pixels: impl Iterator<Item = (u32, u32)>) -> usize {
    let mut inked: Vec<bool> = pixels.map(|(x, y)| image.pixel(x, y).to_bytes()[0] > 127).collect();
    inked.dedup();
    inked.into_iter().filter(|&inked| inked).count()
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_letter_has_its_stroke_and_its_hole() {
    assert_eq!(strokes(&written("O"), (0..600).map(|x| (x, 100))), 2);
}

#[test]
#[ignore = "needs a GPU driver and fonts"]
fn chinese_characters_have_their_strokes() {
    assert_eq!(strokes(&written("三"), (0..200).map(|y| (300, y))), 3);
    assert_eq!(strokes(&written("川"), (0..600).map(|x| (x, 90))), 3);
}

#[test]
#[ignore = "needs fonts"]
fn arabic_letters_join() {
    let width = |line| Text::new(line, Vec2::ZERO, 100.0).width();
    assert!(width("ببب") < 0.7 * 3.0 * width("ب"), "{} {}", width("ببب"), width("ب"));
}

#[test]
#[ignore = "needs a GPU driver and fonts"]
fn five_hundred_different_characters_show_in_one_frame() {
    let mut scene = screen([600, 600]);
    let places = || (0..500).map(|index| (index % 25 * 24, index / 25 * 24));
    for ((x, y), character) in places().zip('一'..) {
        scene.text(Text::new(&character.to_string(), vec2(x as f32 + 12.0, y as f32 + 12.0), 20.0));
    }
    let names = "Åsa Ærø Жанна Σοφία 孙悟空 さくら 민준 محمد علي דוד";
    scene.text(Text::new(names, vec2(8.0, 540.0), 22.0).align(Align::Left).bold());

    let image = picture(&scene, Quality::Low);
    let has_ink = |(x, y): (u32, u32)| {
        (0..24 * 24).any(|at| image.pixel(x + at % 24, y + at / 24).to_bytes()[0] > 127)
    };
    assert!(places().all(has_ink));
}
