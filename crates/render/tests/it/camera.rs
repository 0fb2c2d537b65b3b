use midlane_render::glam::{Vec2, Vec3, vec2, vec3};
use midlane_render::{Camera, Scene};

fn fitted(camera: Camera, size_px: [u32; 2]) -> Camera {
    let mut scene = Scene::new(size_px, 2.0);
    scene.set_camera(camera);
    scene.camera()
}

#[test]
fn the_ground_under_a_projected_point_is_that_point() {
    for size_px in [[1688, 780], [780, 1688]] {
        let camera = fitted(Camera::new(vec3(9.0, 20.0, -11.0), vec3(1.0, 0.0, 2.0)), size_px);
        let on_screen = camera.project(vec3(4.0, 0.0, -1.0)).unwrap();
        assert!(camera.ground_at(on_screen).abs_diff_eq(vec2(4.0, -1.0), 1e-3));
    }
}

#[test]
fn pushing_the_stick_up_walks_away_from_the_camera_wherever_it_stands() {
    let up = Vec2::NEG_Y;
    let from_south = Camera::above(Vec3::ZERO, 20.0);
    let from_west = Camera::new(vec3(-10.0, 10.0, 0.0), Vec3::ZERO);
    assert!(from_south.along_ground(up).abs_diff_eq(Vec2::NEG_Y, 1e-5));
    assert!(from_west.along_ground(up).abs_diff_eq(Vec2::X, 1e-5));
}

#[test]
fn the_sky_has_a_finite_ground_point_and_what_is_behind_has_no_screen_point() {
    let camera = fitted(Camera::new(vec3(0.0, 1.0, 10.0), Vec3::Y), [800, 600]);
    assert!(camera.footprint().iter().all(|corner| corner.is_finite()));
    assert_eq!(camera.project(vec3(0.0, 1.0, 20.0)), None);
}

#[test]
fn a_side_view_just_fits_its_rectangle_and_takes_its_plane_for_the_ground() {
    let side_on = Camera::side_on(vec2(1.0, 5.0), vec2(20.0, 10.0));
    // The screen in pixels, and the rectangle's top left corner on it in points.
    for (size_px, corner_pt) in [([1600, 400], vec2(200.0, 0.0)), ([800, 1600], vec2(0.0, 300.0))] {
        for camera in [side_on, side_on.field_of_view(10.0)].map(|it| fitted(it, size_px)) {
            assert!(camera.project(vec3(-9.0, 10.0, 0.0)).unwrap().abs_diff_eq(corner_pt, 0.01));
            assert!(camera.ground_at(corner_pt).abs_diff_eq(vec2(-9.0, 10.0), 1e-3));
            assert_eq!(camera.along_ground(vec2(0.6, -0.8)), vec2(0.6, 0.8));
        }
    }
}
