use core::f32::consts::FRAC_PI_2;

use midlane_render::glam::{Affine3A, Quat, Vec3, vec3};
use midlane_render::{Mesh, Pose, Quality, Renderer, Scene, Skeleton, Solid};

use crate::support::{RED, floor, is_red, picture, seen_at};

const ELBOW: u8 = 1;
const HAND: u8 = 2;

/// An arm along x at a height of 3, with its elbow at 2 and its hand at 5.
fn arm() -> (Mesh, Pose) {
    let mut skeleton = Skeleton::new();
    let shoulder = skeleton.joint("shoulder", None, [0.0, 3.0, 0.0]);
    let elbow = skeleton.joint("elbow", Some(shoulder), [2.0, 3.0, 0.0]);
    let hand = skeleton.joint("hand", Some(elbow), [5.0, 3.0, 0.0]);
    let part = |x, joint| Solid::cuboid([1.5; 3]).at([x, 3.0, 0.0]).color(RED).joint(joint);
    (Mesh::new([part(1.0, shoulder), part(3.0, elbow), part(5.0, hand)]), Pose::new(&skeleton))
}

#[test]
fn a_hand_follows_its_elbow() {
    let (_, mut pose) = arm();
    pose.turn(ELBOW, Quat::from_rotation_y(-FRAC_PI_2));
    let expected = vec3(2.0, 3.0, 3.0);
    assert!(pose.place(HAND).transform_point3(Vec3::ZERO).abs_diff_eq(expected, 1e-5));
    assert!(pose.matrices()[2].transform_point3(vec3(5.0, 3.0, 0.0)).abs_diff_eq(expected, 1e-5));
    assert_eq!(pose.reset().matrices(), [Affine3A::IDENTITY; 3]);
}

#[test]
#[ignore = "needs a GPU driver"]
fn each_instance_and_its_shadow_bend_to_its_own_pose() {
    let ((mesh, mut pose), mut scene) = (arm(), floor());
    scene.light_mut().direction = Vec3::Y;
    scene.mesh(&mesh, Affine3A::from_translation(Vec3::X * -9.0)).pose(pose.matrices());
    pose.turn(ELBOW, Quat::from_rotation_y(-FRAC_PI_2));
    scene.mesh(&mesh, Affine3A::from_translation(Vec3::X * 3.0)).pose(pose.matrices());

    let image = picture(&scene, Quality::High);
    let at = |x, y, z| seen_at(&scene, &image, vec3(x, y, z));
    let (straight, bent) = ([(-4.0, 0.0), (-7.0, 4.0)], [(8.0, 0.0), (5.0, 3.5)]);
    assert_eq!(straight.map(|(x, z)| is_red(at(x, 3.0, z))), [true, false]);
    assert_eq!(bent.map(|(x, z)| is_red(at(x, 3.0, z))), [false, true]);
    let is_shaded = |(x, z)| at(x, 0.0, z)[1] < at(0.0, 0.0, 6.0)[1] - 30;
    assert_eq!([straight, bent].map(|spots| spots.map(is_shaded)), [[true, false], [false, true]]);
}

#[test]
fn posed_instances_are_one_draw_a_pass_and_are_culled_where_their_joints_are() {
    let ((mesh, mut pose), mut scene) = (arm(), Scene::new([64, 64], 1.0));
    let far = Affine3A::from_translation(Vec3::X * 100.0);
    for index in 0..300 {
        pose.reset().turn(ELBOW, Quat::from_rotation_y(index as f32));
        scene.mesh(&mesh, Affine3A::IDENTITY).pose(pose.matrices());
        scene.mesh(&mesh, far).pose(pose.matrices());
    }
    scene.mesh(&mesh, far).pose(pose.reset().shift(HAND, Vec3::X * -105.0).matrices());

    let stats = Renderer::dry_run(false).unwrap().draw(&mut scene).unwrap();
    assert_eq!((stats.draw_calls, stats.triangles), (2, 301 * 36));
}

#[test]
fn an_instance_past_65536_joints_is_drawn_unposed() {
    let mesh = Mesh::new([Solid::cuboid([1.5; 3]).joint(255)]);
    // Posed and unposed instances cannot share a draw, in either pass.
    for (count, draw_calls) in [(256, 2), (257, 4)] {
        let mut scene = Scene::new([64, 64], 1.0);
        for _ in 0..count {
            scene.mesh(&mesh, Affine3A::IDENTITY).pose(&[Affine3A::IDENTITY; 256]);
        }
        let stats = Renderer::dry_run(false).unwrap().draw(&mut scene).unwrap();
        assert_eq!((stats.draw_calls, stats.triangles), (draw_calls, count * 12));
    }
}
