//! What the render thread gains, and the draw calls of a fight. Neither needs a GPU.

#![forbid(unsafe_code)]

mod frame;

use harness::Report;
use midlane_render::Renderer;

fn main() {
    let mut report = Report::from_args();
    if report.wants("frame") {
        let [threaded, inline] = frame::measure();
        report.figure("frame", "ms", threaded, [("single-thread", inline)]);
    }
    if report.wants("draw-calls") {
        report.figure("draw-calls", "calls", most_draw_calls().into(), []);
    }
    report.print();
}

/// In the busiest frame of a ten-hero fight, over all passes.
fn most_draw_calls() -> u32 {
    let (mut renderer, mut most) = (Renderer::dry_run(false).unwrap(), 0);
    journey_client::film_fight(|scene| {
        most = most.max(renderer.draw(&mut scene.clone()).unwrap().draw_calls);
    });
    assert!(most > 0, "the fight had no frames");
    most
}
