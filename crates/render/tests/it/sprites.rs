use midlane_render::glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use midlane_render::{Color, Figure, Image, Mesh, Quality, Rect, Solid, Sprite, Texture, Vertex2d};

use crate::support::{BLUE, RED, floor, is_red, picture, screen, seen_at};

/// Red on its left, and `right` on its right.
fn halves(right: Color) -> Texture {
    Texture::new(Image::from_fn(16, 16, |x, _| if x < 8 { RED } else { right }))
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_sprite_shows_its_part_of_a_texture_as_that_was_when_it_was_added() {
    let (mut scene, mut texture) = (screen([120, 40]), halves(BLUE));
    let tile = |x| Figure::circle(vec2(x, 20.0), 20.0);
    scene.figure(Sprite::new(&texture, tile(20.0)));
    scene
        .figure(Sprite::new(&texture, tile(60.0)).part(Rect::at(vec2(8.0, 0.0), Vec2::splat(8.0))));
    texture.update([8, 8], &Image::from_fn(99, 99, |_, _| Color::WHITE.alpha(0.5)));
    scene.figure(Sprite::new(&texture, tile(100.0)));

    let image = picture(&scene, Quality::High);
    let seen = [(10, 30), (30, 30), (50, 30), (110, 10), (110, 30), (1, 1)]
        .map(|(x, y)| image.pixel(x, y));
    assert_eq!(seen, [RED, BLUE, BLUE, BLUE, Color::hex(0x808080), Color::BLACK]);
}

#[test]
#[ignore = "needs a GPU driver"]
fn triangles_keep_their_order_among_figures_and_stay_within_the_clip() {
    let mut scene = screen([100, 100]);
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    let corners = corners.map(|uv| Vertex2d::new(uv * 100.0, uv, Color::WHITE));
    scene.set_clip(Some(Rect::new(vec2(-50.0, 20.0), vec2(900.0, 80.0))));
    scene.triangles(&halves(BLUE), &corners, &[0, 1, 2, 0, 2, 3, 0, 1, 99]);
    scene.set_clip(Some(Rect::at(vec2(500.0, 0.0), Vec2::ONE)));
    scene.figure(Figure::circle(Vec2::ZERO, 900.0));
    scene.set_clip(None);
    scene.figure(Figure::circle(vec2(50.0, 80.0), 10.0));

    let image = picture(&scene, Quality::Low);
    let seen = [(10, 50), (90, 50), (10, 10), (50, 75), (50, 85)].map(|(x, y)| image.pixel(x, y));
    assert_eq!(seen, [RED, BLUE, Color::BLACK, Color::WHITE, Color::WHITE]);
}

#[test]
#[ignore = "needs a GPU driver"]
fn the_camera_and_the_sun_both_see_through_the_hole_of_a_cut_out() {
    let mut scene = floor();
    scene.light_mut().direction = Vec3::Y;
    let corners =
        [(-6.0, 2.0), (6.0, 2.0), (6.0, -2.0), (-6.0, -2.0)].map(|(x, z)| vec3(x, 6.0, z));
    let roof = Mesh::new([Solid::face(corners, [Color::WHITE; 4])]).cut_out(&halves(Color::CLEAR));
    scene.mesh(&roof, Affine3A::IDENTITY);

    let image = picture(&scene, Quality::Low);
    let at = |x, y| seen_at(&scene, &image, vec3(x, y, 0.0));
    let sunlit = at(9.0, 0.0);
    assert!(is_red(at(-3.0, 6.0)));
    assert_eq!([at(3.0, 6.0), at(3.0, 0.0)], [sunlit; 2]);
    assert!(at(-3.0, 0.0)[1] < sunlit[1] - 30);
}

#[test]
fn an_image_survives_a_png_and_a_cut_or_huge_one_is_refused() {
    let image = Image::from_fn(5, 3, |x, y| Color::from_bytes([x as u8, y as u8, 7, 99]));
    let png = image.to_png();
    assert_eq!(Image::from_png(&png), Ok(image));
    assert!(Image::from_png(&png[..png.len() / 2]).is_err());

    let wide = Image::from_fn(Image::MAX_SIDE + 1, 1, |_, _| RED).to_png();
    assert!(Image::from_png(&wide).unwrap_err().to_string().contains("4097 by 1"));
}

#[test]
fn a_jpeg_has_its_colours_and_no_damage_to_it_panics() {
    let jpeg = include_bytes!("halves.jpg");
    let image = Image::from_jpeg(jpeg).unwrap();
    let strong = |x| image.pixel(x, 4).to_bytes().map(|channel| channel > 127);
    assert_eq!([strong(3), strong(12)], [[true, false, false, true], [false, false, true, true]]);

    let damaged = (0..jpeg.len())
        .flat_map(|at| [0, 1, 0xff].map(|byte| [&jpeg[..at], &[byte], &jpeg[at + 1..]].concat()));
    assert!(damaged.filter(|file| Image::from_jpeg(file).is_err()).count() > 50);
}
