use std::path::PathBuf;

use midlane_render::glam::{Affine3A, Vec3, vec3};
use midlane_render::{Camera, Color, Image, Model, Pose, Quality, Renderer, Scene};

use crate::support::{picture, screen};

/// A triangle whose third corner belongs to a second joint, which rises by 2 in a second.
const TENT: &str = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
  "nodes": [{"mesh": 0, "skin": 0}, {"children": [2]}, {"name": "tip"}],
  "skins": [{"joints": [1, 2]}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
  "animations": [{"name": "rise", "samplers": [{"input": 3, "output": 4}],
    "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}}]}],
  "accessors": [
    {"bufferView": 0, "byteOffset": 0, "count": 3, "type": "VEC3", "componentType": 5126},
    {"bufferView": 0, "byteOffset": 68, "count": 3, "type": "VEC4", "componentType": 5121},
    {"bufferView": 0, "byteOffset": 80, "count": 3, "type": "VEC4", "componentType": 5121, "normalized": true},
    {"bufferView": 0, "byteOffset": 36, "count": 2, "type": "SCALAR", "componentType": 5126},
    {"bufferView": 0, "byteOffset": 44, "count": 2, "type": "VEC3", "componentType": 5126}],
  "bufferViews": [{"buffer": 0, "byteLength": 92}],
  "buffers": [{"uri": "my%20tent.bin", "byteLength": 92}]}"#;

fn tent(json: &str) -> Result<Model, String> {
    let numbers = [-3_i8, 0, 0, 3, 0, 0, 0, 4, 0, 0, 1, 0, 0, 0, 0, 2, 0].map(f32::from);
    let mut bytes: Vec<u8> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
    // The tip is shared equally between the two joints.
    bytes.extend(
        [[0; 4], [0; 4], [0, 1, 0, 0], [255, 0, 0, 0], [255, 0, 0, 0], [128, 127, 0, 0]].concat(),
    );
    let beside = |name: &str| (name == "my tent.bin").then(|| bytes.clone());
    Model::from_gltf(json.as_bytes(), beside).map_err(|error| error.to_string())
}

fn reference(name: &str) -> Model {
    let folder = PathBuf::from(std::env::var_os("MIDLANE_REFERENCE_DATA").unwrap()).join("models");
    let read = |name: &str| std::fs::read(folder.join(name)).ok();
    Model::from_gltf(&read(name).unwrap(), read).unwrap()
}

/// A black scene, seen from the front, with 200 pixels to `metres` at the origin.
fn studio(metres: f32) -> Scene {
    let (mut scene, middle) = (screen([200, 200]), Vec3::Y * metres * 0.4);
    let distance = metres / 2.0 / 5_f32.to_radians().tan();
    scene.set_camera(Camera::new(middle + Vec3::Z * distance, middle).field_of_view(10.0));
    scene
}

/// How far above the origin the picture reaches, as a share of its height.
fn height(image: &Image) -> f32 {
    let top = (0..200).position(|y| (0..200).any(|x| image.pixel(x, y) != Color::BLACK));
    0.9 - top.unwrap() as f32 / 200.0
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_vertex_between_two_joints_goes_half_as_far_as_the_one_that_moves() {
    let model = tent(TENT).unwrap();
    for (time_s, expected) in [(0.0, 4.0), (0.5, 4.5), (7.0, 5.0)] {
        let (mut scene, mut pose) = (studio(8.0), Pose::new(model.skeleton()));
        pose.play(model.clip("rise").unwrap(), time_s);
        scene.model(&model, Affine3A::IDENTITY, pose.matrices());
        let tip = 8.0 * height(&picture(&scene, Quality::High));
        assert!((tip - expected).abs() < 0.1, "{tip} at {time_s} s");
    }
}

#[test]
fn a_faulty_file_is_refused_with_its_fault() {
    for (from, to, cause) in [
        ("my%20tent", "other", r#"needs "other.bin", which is missing"#),
        ("my%20tent", "%2E%2E/tent", "outside its folder"),
        ("my%20tent", "/etc/tent", "outside its folder"),
        (r#""children": [2]"#, r#""children": [2, 1]"#, "node 1 is in its scene twice"),
        (r#""POSITION": 0"#, r#""POSITION": 9"#, "Accessor 9, which it lacks"),
        (r#""count": 3"#, r#""count": 30"#, "too short"),
        (r#""count": 3"#, r#""count": 3000000000"#, "holds more than"),
        (r#""joints": [1, 2]"#, r#""joints": [1]"#, "a joint that its skin lacks"),
        (r#""scenes""#, r#""extensionsRequired": ["KHR_draco"], "scenes""#, "extension KHR_draco"),
    ] {
        let error = tent(&TENT.replace(from, to)).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_model_of_too_many_numbers_is_refused_before_they_are_read() {
    // A position counts as four. Within the limit they are read, and found to be missing.
    for (count, cause) in [(8_380_000, "too short"), (8_388_609, "more than 33554432 numbers")] {
        let json = TENT.replace(r#""count": 3"#, &format!(r#""count": {count}"#));
        let error = tent(&json).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_animated_model_of_over_256_nodes_is_refused() {
    let with_nodes = |count: usize| {
        let children = Vec::from_iter(2..count);
        let json = TENT.replace(r#""children": [2]"#, &format!(r#""children": {children:?}"#));
        tent(&json.replace(r#""tip"}"#, &format!(r#""tip"}}{}"#, ", {}".repeat(count - 3))))
    };
    assert!(with_nodes(256).is_ok());
    assert!(with_nodes(257).unwrap_err().contains("more than 256 nodes"));
}

#[test]
fn no_number_in_a_file_makes_loading_or_drawing_it_panic() {
    let (mut renderer, mut loaded) = (Renderer::dry_run(false).unwrap(), 0);
    for (at, _) in TENT.match_indices(|character: char| character.is_ascii_digit()) {
        for number in ["0", "1", "2", "4", "7", "18446744073709551615"] {
            let Ok(model) = tent(&[&TENT[..at], number, &TENT[at + 1..]].concat()) else {
                continue;
            };
            let (mut scene, mut pose) = (studio(8.0), Pose::new(model.skeleton()));
            model.clips().iter().for_each(|clip| _ = pose.play(clip, 0.5));
            scene.model(&model, Affine3A::IDENTITY, pose.matrices());
            renderer.draw(&mut scene).unwrap();
            loaded += 1;
        }
    }
    assert!(loaded > 50, "{loaded}");
}

#[test]
#[ignore = "needs a GPU driver and the reference data"]
fn the_knight_stands_when_idle_and_lies_when_dead() {
    let knight = reference("Knight.glb");
    assert_eq!((knight.meshes().len(), knight.clips().len()), (1, 76));
    let [idle, dead] = ["Idle", "Death_A"].map(|clip| {
        let (mut scene, mut pose) = (studio(4.0), Pose::new(knight.skeleton()));
        scene.model(
            &knight,
            Affine3A::IDENTITY,
            pose.play(knight.clip(clip).unwrap(), 99.0).matrices(),
        );
        4.0 * height(&picture(&scene, Quality::Low))
    });
    assert!((2.2..2.7).contains(&idle) && dead < 0.7 * idle, "{idle} and {dead}");
}

#[test]
#[ignore = "needs a GPU driver and the reference data"]
fn a_row_of_knights_in_different_clips_is_one_draw_a_pass_and_has_its_texture() {
    let (knight, sword) = (reference("Knight.glb"), reference("sword_1handed.gltf"));
    let mut scene = Scene::new([900, 400], 1.0);
    scene.set_camera(Camera::new(vec3(0.0, 5.0, 9.0), Vec3::Y));
    scene.block([0.0, -0.5, 0.0], [80.0, 1.0, 80.0], Color::hex(0xb0b0b0));
    let mut pose = Pose::new(knight.skeleton());
    for (x, clip) in [(-4.5, "Idle"), (-1.5, "Running_A"), (1.5, "Death_A")] {
        pose.play(knight.clip(clip).unwrap(), 0.5);
        scene.model(&knight, Affine3A::from_translation(Vec3::X * x), pose.matrices());
    }
    scene.model(&sword, Affine3A::from_translation(vec3(4.5, 0.5, 0.0)), &[]);

    let image = picture(&scene, Quality::High);
    let pixels = image.as_bytes().as_chunks().0;
    let straps = pixels.iter().filter(|&&[red, green, _, _]| red / 2 > green).count();
    assert!(straps > 100, "{straps} red pixels");
    assert_eq!(Renderer::dry_run(false).unwrap().draw(&mut scene).unwrap().draw_calls, 3 * 2);
}
