//! Where the time goes, in any build and on any thread.

use core::cell::Cell;
use core::fmt;
use core::marker::PhantomData;
use core::time::Duration;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use glam::{Vec2, vec2};
use web_time::Instant;

use crate::{Align, Color, FrameStats, Rect, Scene, Text};

const PERIOD: Duration = Duration::from_secs(1);

static PROFILERS: AtomicUsize = AtomicUsize::new(0);
/// One entry for each name, and names are literals of the program.
static TOTALS: Mutex<Vec<(&'static str, Duration)>> = Mutex::new(Vec::new());

thread_local! {
    /// The time of the spans that have ended inside this thread's innermost one.
    static INNER: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

fn totals() -> MutexGuard<'static, Vec<(&'static str, Duration)>> {
    TOTALS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Counts the time until it is dropped towards a module, less that of the spans inside it. While
/// the profiler is off, it costs one load.
#[derive(Debug)]
#[must_use = "it measures until it is dropped: keep it in `let _span`"]
pub struct Span {
    module: &'static str,
    /// When it began, and what its parent's spans had taken by then.
    start: Option<(Instant, Duration)>,
    stays_on_its_thread: PhantomData<*const ()>,
}

impl Span {
    /// Starts the clock for `module`.
    pub fn enter(module: &'static str) -> Self {
        let start = (PROFILERS.load(Ordering::Relaxed) > 0).then(|| (Instant::now(), INNER.take()));
        Self { module, start, stays_on_its_thread: PhantomData }
    }
}

impl Drop for Span {
    fn drop(&mut self) {
        let Some((start, siblings)) = self.start else { return };
        let whole = start.elapsed();
        let own = whole.saturating_sub(INNER.replace(siblings + whole));
        let mut totals = totals();
        match totals.iter_mut().find(|(module, _)| *module == self.module) {
            Some((_, total)) => *total += own,
            None => totals.push((self.module, own)),
        }
    }
}

/// Collects the process's [`Span`]s for as long as it lives. Have one at a time.
#[derive(Debug)]
pub struct Profiler {
    since: Instant,
    frames: u32,
    last: Profile,
}

impl Profiler {
    /// Turns spans on.
    pub fn start() -> Self {
        totals().clear();
        PROFILERS.fetch_add(1, Ordering::Relaxed);
        Self { since: Instant::now(), frames: 0, last: Profile::default() }
    }

    /// Counts a frame. Once a second, returns that second's profile.
    pub fn handle_frame(&mut self, stats: FrameStats) -> Option<&Profile> {
        self.frames += 1;
        let elapsed = self.since.elapsed();
        if elapsed < PERIOD {
            return None;
        }
        let frames = core::mem::take(&mut self.frames);
        let mut modules: Vec<_> =
            totals().drain(..).map(|(module, total)| (module, total / frames)).collect();
        modules.sort_by_key(|&(_, time)| core::cmp::Reverse(time));
        self.since += elapsed;
        self.last = Profile { frame: elapsed / frames, modules, stats };
        Some(&self.last)
    }

    /// The last whole second's profile.
    pub fn last(&self) -> &Profile {
        &self.last
    }
}

impl Drop for Profiler {
    fn drop(&mut self) {
        PROFILERS.fetch_sub(1, Ordering::Relaxed);
    }
}

/// One second's mean frame. As text it is a line for a log.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    frame: Duration,
    modules: Vec<(&'static str, Duration)>,
    stats: FrameStats,
}

impl Profile {
    /// Each module's time in a frame, the greatest first.
    pub fn modules(&self) -> &[(&'static str, Duration)] {
        &self.modules
    }

    /// Draws it as a table whose top left corner is `at`.
    pub fn draw(&self, scene: &mut Scene, at: Vec2) {
        const ROW_PT: f32 = 16.0;
        let size = vec2(190.0, ROW_PT * (self.modules.len() + 2) as f32);
        let mut table = Rect::at(at + 6.0, size);
        scene.figure(table.shrunk(-6.0).figure().rounded(6.0).color(Color::BLACK.alpha(0.75)));
        let mut row = |name: &str, value: String, share: f32| {
            let row = table.cut_top(ROW_PT);
            let bar = row.place(Vec2::Y / 2.0, row.size() * vec2(share.min(1.0), 0.85));
            scene.figure(bar.figure().color(Color::hex(0x2e86de).alpha(0.7)));
            let y = row.centre().y;
            scene.text(Text::new(name, vec2(row.min().x, y), 12.0).align(Align::Left));
            scene.text(Text::new(&value, vec2(row.max().x, y), 12.0).align(Align::Right));
        };
        row("frame", format!("{:.2} ms", millis(self.frame)), 0.0);
        row("draw calls", self.stats.draw_calls.to_string(), 0.0);
        for &(module, time) in &self.modules {
            row(module, format!("{:.2} ms", millis(time)), time.div_duration_f32(self.frame));
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let FrameStats { draw_calls, triangles, .. } = self.stats;
        write!(f, "frame {:.2} ms, {draw_calls} draws, {triangles} triangles", millis(self.frame))?;
        self.modules.iter().try_for_each(|&(name, time)| write!(f, "; {name} {:.2}", millis(time)))
    }
}

fn millis(time: Duration) -> f32 {
    time.as_secs_f32() * 1000.0
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE: Duration = Duration::from_secs(60);

    /// A span that began `minutes` ago, so that no test waits.
    fn aged(module: &'static str, minutes: u32) -> Span {
        let mut span = Span::enter(module);
        span.start.as_mut().unwrap().0 -= MINUTE * minutes;
        span
    }

    #[test]
    fn each_module_gets_its_own_time_a_frame_from_any_thread() {
        assert!(Span::enter("unwatched").start.is_none());
        let mut profiler = Profiler::start();
        let outer = aged("outer", 15);
        drop(aged("inner", 3));
        drop(aged("inner", 3));
        drop(outer);
        std::thread::spawn(|| drop(aged("elsewhere", 3))).join().unwrap();

        (profiler.frames, profiler.since) = (1, profiler.since - PERIOD);
        let profile = profiler.handle_frame(FrameStats::default()).unwrap();
        let minutes = |name| {
            let (_, time) = profile.modules().iter().find(|(module, _)| *module == name).unwrap();
            (2.0 * time.div_duration_f32(MINUTE)).round()
        };
        assert_eq!(["outer", "inner", "elsewhere"].map(minutes), [9.0, 6.0, 3.0]);
        assert!(profile.to_string().contains(" triangles; outer "), "{profile}");
    }
}
