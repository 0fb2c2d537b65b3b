//! The wall time of a frame whose logic takes half as long as its rendering. Overlapping the two
//! makes it 1.5 times as fast.

use std::hint::black_box;
use std::time::Instant;

use harness::median;
use midlane_render::glam::{Affine3A, Quat, Vec3, vec2, vec3};
use midlane_render::{Figure, Mesh, Pose, Renderer, Scene, Skeleton, Solid, Text};

const ROUNDS: usize = 31;
const FRAMES_PER_ROUND: u32 = 60;
const UNITS: usize = 600;
const KINDS: usize = 30;
const JOINTS: u8 = 8;

/// Milliseconds a frame with the render thread, and without.
pub fn measure() -> [f64; 2] {
    let mut game = Game::new();
    let mut renderers = [true, false].map(|threaded| Renderer::dry_run(threaded).unwrap());
    game.balance(&mut renderers[1]);

    let mut rounds = [Vec::new(), Vec::new()];
    for turn in 0..2 * ROUNDS {
        let renderer = &mut renderers[turn % 2];
        let start = Instant::now();
        for _ in 0..FRAMES_PER_ROUND {
            game.think();
            renderer.draw(&mut game.scene).unwrap();
        }
        // The last frame counts only once it is drawn.
        while !renderer.wait(start.elapsed()) {}
        rounds[turn % 2].push(start.elapsed().as_secs_f64() * 1e3 / f64::from(FRAMES_PER_ROUND));
    }
    rounds.map(median)
}

struct Game {
    meshes: Vec<Mesh>,
    pose: Pose,
    scene: Scene,
    frame: u32,
    /// Arithmetic that stands for the rules: what logic does besides describing the scene.
    rule_steps: u64,
}

impl Game {
    fn new() -> Self {
        let mut skeleton = Skeleton::new();
        for joint in 0..JOINTS {
            skeleton.joint("", joint.checked_sub(1), Vec3::Y * 0.2 * f32::from(joint));
        }
        let part = |joint| Solid::ball(0.2, 6).at(Vec3::Y * 0.2 * f32::from(joint)).joint(joint);
        let meshes = (0..KINDS).map(|_| Mesh::new((0..JOINTS).map(part))).collect();
        let (pose, scene) = (Pose::new(&skeleton), Scene::new([1, 1], 1.0));
        Self { meshes, pose, scene, frame: 0, rule_steps: 0 }
    }

    /// Each unit is a posed model with a ring, a health bar and a name.
    fn think(&mut self) {
        black_box(
            (0..self.rule_steps).fold(1_u64, |state, step| black_box(state.rotate_left(7) ^ step)),
        );
        self.frame += 1;
        self.scene.reset([1280, 720], 1.0);
        for unit in 0..UNITS {
            let at = vec3((unit % 30) as f32 - 15.0, 0.0, (unit / 30) as f32 * 0.7 - 7.0);
            let sway = Quat::from_rotation_z((self.frame as f32 / 9.0 + at.x).sin() / 4.0);
            let pose = self.pose.reset().turn(1, sway).matrices();
            self.scene.mesh(&self.meshes[unit % KINDS], Affine3A::from_translation(at)).pose(pose);
            self.scene.decal(Figure::circle(vec2(at.x, at.z), 0.4).stroke(0.05));
            let head = self.scene.camera().project(at + Vec3::Y * 2.0).unwrap();
            self.scene.figure(Figure::rect(head, vec2(30.0, 4.0)));
            self.scene.text(Text::new("Minion", head - vec2(0.0, 10.0), 10.0));
        }
    }

    /// Sets the rules' work so that all of logic takes half as long as rendering.
    fn balance(&mut self, inline: &mut Renderer) {
        const TRIAL_STEPS: u64 = 1 << 20;
        let [describing, _] = self.time(inline);
        self.rule_steps = TRIAL_STEPS;
        for _ in 0..3 {
            let [logic, rendering] = self.time(inline);
            assert!(describing < rendering / 2.0, "describing the scene is already too much logic");
            let share = (rendering / 2.0 - describing) / (logic - describing).max(logic / 20.0);
            self.rule_steps = (self.rule_steps as f64 * share) as u64;
        }
        let [logic, rendering] = self.time(inline).map(|seconds| seconds * 1e3);
        eprintln!("logic takes {logic:.2} ms a frame, and rendering {rendering:.2} ms");
    }

    /// The median seconds of logic, and of rendering.
    fn time(&mut self, inline: &mut Renderer) -> [f64; 2] {
        let frame = |_| {
            let start = Instant::now();
            self.think();
            let logic = start.elapsed();
            inline.draw(&mut self.scene).unwrap();
            (logic.as_secs_f64(), (start.elapsed() - logic).as_secs_f64())
        };
        <[Vec<f64>; 2]>::from((0..FRAMES_PER_ROUND).map(frame).unzip::<_, _, Vec<_>, Vec<_>>())
            .map(median)
    }
}
