use midlane_render::glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use midlane_render::{Burst, Color, Figure, Mesh, Particles, Quality, Renderer, Scene, Solid};

use crate::support::{RED, floor, picture, seen_at};

#[test]
#[ignore = "needs a GPU driver"]
fn a_ball_shades_the_ground_away_from_the_sun_and_the_ground_does_not_shade_itself() {
    let mut scene = floor();
    scene.light_mut().direction = vec3(-1.0, 1.0, 0.0);
    scene.ball([0.0, 4.0, 0.0], 1.5, RED);
    for quality in [Quality::Low, Quality::High] {
        let image = picture(&scene, quality);
        let green_at = |x, z| seen_at(&scene, &image, vec3(x, 0.0, z))[1];
        let sunlit = green_at(-4.0, 0.0);
        assert!(green_at(4.0, 0.0) < sunlit - 30, "{quality:?}");
        assert!((-100..100).all(|step| green_at(step as f32 / 10.0, 5.0) == sunlit), "{quality:?}");
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn fog_darkens_what_is_not_revealed_with_a_soft_edge() {
    let mut scene = floor();
    let clear = seen_at(&scene, &picture(&scene, Quality::Low), Vec3::ZERO)[0];
    scene.set_fog(Color::hex(0x808080));
    scene.reveal(Figure::circle(vec2(-5.0, 3.0), 5.0).blurred(2.0));

    let image = picture(&scene, Quality::Low);
    let [inside, edge, outside] =
        [-5.0, 0.0, 6.0].map(|x| seen_at(&scene, &image, vec3(x, 0.0, 3.0))[0]);
    assert_eq!(inside, clear);
    assert!(outside.abs_diff(clear / 2) <= 2, "{outside} of {clear}");
    assert!(edge > outside + 20 && edge < inside - 20, "{outside} < {edge} < {inside}");
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_decal_lies_under_what_stands_on_it_and_the_overlay_covers_both() {
    let mut scene = floor();
    scene.figure(Figure::circle(vec2(130.0, 100.0), 5.0).color(Color::WHITE));
    scene.decal(Figure::circle(Vec2::ZERO, 6.0).color(RED));
    scene.block([0.0, 0.5, 0.0], [2.0, 1.0, 2.0], Color::BLACK);

    let image = picture(&scene, Quality::High);
    assert_eq!(seen_at(&scene, &image, vec3(4.0, 0.0, 0.0)), RED.to_bytes());
    assert_eq!(seen_at(&scene, &image, Vec3::Y), Color::BLACK.to_bytes());
    assert_eq!(image.pixel(130, 100), Color::WHITE);
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_thousand_instances_are_one_draw_a_pass_and_those_out_of_view_are_culled() {
    let crate_mesh = Mesh::new([Solid::cuboid(Vec3::splat(0.1))]);
    let mut scene = Scene::new([64, 64], 1.0);
    for index in 0..1000 {
        let near = vec3(index as f32 / 500.0, 0.0, 0.0);
        scene.mesh(&crate_mesh, Affine3A::from_translation(near));
        scene.mesh(&crate_mesh, Affine3A::from_translation(near + Vec3::X * 100.0));
    }
    scene.mesh(&Mesh::new([]), Affine3A::IDENTITY);

    let stats = Renderer::capture(&scene, Quality::Low).unwrap().1;
    assert_eq!((stats.draw_calls, stats.triangles), (2, 1000 * 12));
}

#[test]
#[ignore = "needs a GPU driver"]
fn particles_show_until_their_life_is_over() {
    let mut particles = Particles::default();
    particles.emit(Vec3::Y, Burst::smoke(8, RED).life(0.5));
    let [young, old] = [0.6, 0.0].map(|elapsed_s| {
        let mut scene = floor();
        particles.draw(&mut scene, elapsed_s);
        seen_at(&scene, &picture(&scene, Quality::Low), Vec3::Y)
    });
    assert_eq!(young, RED.to_bytes());
    assert!(old[1] > 100);
}
