use midlane_render::glam::{Affine3A, Vec2};
use midlane_render::{Figure, Image, Mesh, RenderError, Renderer, Scene, Solid, Sprite, Texture};

use crate::support::RED;

#[test]
fn what_another_thread_made_is_drawn_after_it_is_dropped_and_then_destroyed() {
    let make = || (Mesh::new([Solid::cuboid([1.0; 3])]), Texture::new(Image::new(1, 1, vec![RED])));
    let (mesh, texture) = std::thread::spawn(make).join().unwrap();
    let mut scene = Scene::new([64, 64], 1.0);
    scene.mesh(&mesh, Affine3A::IDENTITY);
    scene.figure(Sprite::new(&texture, Figure::circle(Vec2::ZERO, 9.0)));
    drop((mesh, texture));

    let mut renderer = Renderer::dry_run(true).unwrap();
    let frames = [64, 1, 4000, 64].map(|side| {
        let stats = renderer.draw(&mut scene).unwrap();
        scene.reset([side, 64], 1.0);
        (stats.draw_calls, stats.resources)
    });
    // Each call tells of the frame before.
    assert_eq!([frames[1], frames[3]], [(3, 2), (0, 0)]);
}

#[test]
fn sprites_of_one_sheet_share_a_draw_with_the_figures_between_them() {
    let [sheet, other] = [(); 2].map(|()| Texture::new(Image::new(1, 1, vec![RED])));
    let (mut scene, dot) = (Scene::new([64, 64], 1.0), Figure::circle(Vec2::ZERO, 9.0));
    for texture in [&sheet, &sheet, &sheet, &other] {
        scene.figure(dot);
        scene.figure(Sprite::new(texture, dot));
    }
    assert_eq!(Renderer::dry_run(false).unwrap().draw(&mut scene).unwrap().draw_calls, 2);
}

#[test]
fn figures_that_overfill_a_gpu_buffer_fail_the_frame_with_the_limit() {
    let (mut renderer, mut scene) = (Renderer::dry_run(false).unwrap(), Scene::new([64, 64], 1.0));
    let mut draw_more = |count| {
        (0..count).for_each(|_| scene.figure(Figure::circle(Vec2::ZERO, 9.0)));
        renderer.draw(&mut scene)
    };
    assert_eq!(draw_more(500_000).unwrap().draw_calls, 1);
    let error = draw_more(10_000).unwrap_err();
    assert!(matches!(&error, RenderError::Failed(why) if why.contains("268435456")), "{error}");
}
