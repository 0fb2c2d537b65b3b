//! The render thread. Two scenes exist: the game fills one while the thread draws the other.

use core::time::Duration;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread::{Builder, JoinHandle};

use crate::{FrameStats, RenderError, Scene};

type Drawn = Result<FrameStats, RenderError>;

pub(crate) struct RenderThread {
    /// Closing it is what ends the thread.
    to_draw: Option<SyncSender<Scene>>,
    drawn: Receiver<(Scene, Drawn)>,
    /// What `wait` took from `drawn`.
    waiting: Option<(Scene, Drawn)>,
    thread: Option<JoinHandle<()>>,
}

impl RenderThread {
    pub(crate) fn start<G: Send + 'static>(
        mut gpu: G,
        draw: fn(&mut G, &Scene) -> Drawn,
    ) -> Result<Self, RenderError> {
        let (to_draw, scenes) = sync_channel::<Scene>(1);
        let (done, drawn) = sync_channel(1);
        let run = move || {
            let mut last = (Scene::new([1, 1], 1.0), Ok(FrameStats::default()));
            loop {
                let failed = last.1.is_err();
                if done.send(last).is_err() || failed {
                    return;
                }
                let Ok(scene) = scenes.recv() else { return };
                let result = draw(&mut gpu, &scene);
                last = (scene, result);
            }
        };
        let thread = Builder::new().name("render".into()).spawn(run);
        let thread = thread.map_err(|error| RenderError::Failed(error.to_string()))?;
        Ok(Self { to_draw: Some(to_draw), drawn, waiting: None, thread: Some(thread) })
    }

    /// Whether `present` would return at once.
    pub(crate) fn wait(&mut self, timeout: Duration) -> bool {
        if self.waiting.is_none() {
            match self.drawn.recv_timeout(timeout) {
                Err(RecvTimeoutError::Timeout) => return false,
                received => self.waiting = received.ok(),
            }
        }
        true
    }

    /// Returns the result of the frame before.
    pub(crate) fn present(&mut self, scene: &mut Scene) -> Drawn {
        let ended = || RenderError::Failed("the render thread has ended".into());
        let (spare, result) =
            self.waiting.take().or_else(|| self.drawn.recv().ok()).ok_or_else(ended)?;
        let stats = result?;
        let to_draw = self.to_draw.as_ref().ok_or_else(ended)?;
        to_draw.send(core::mem::replace(scene, spare)).map_err(|_| ended())?;
        Ok(stats)
    }
}

impl Drop for RenderThread {
    /// Waits, because the window may be destroyed next and the thread must be done with it.
    fn drop(&mut self) {
        self.to_draw = None;
        if let Some(thread) = self.thread.take() {
            // A panic there has been printed, and `present` has reported it.
            let _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use super::*;

    fn frame(number: u32) -> Scene {
        Scene::new([number, 1], 1.0)
    }

    #[test]
    fn the_game_is_never_more_than_a_frame_ahead_and_every_frame_is_drawn_in_order() {
        let log = Arc::new(Mutex::new(Vec::new()));
        let mut thread = RenderThread::start(Arc::clone(&log), |log, scene| {
            log.lock().unwrap().push(scene.size_px.x);
            Ok(FrameStats::default())
        })
        .unwrap();
        for number in 1..=200 {
            thread.present(&mut frame(number)).unwrap();
            assert!(log.lock().unwrap().len() as u32 >= number - 1);
        }
        drop(thread);
        assert_eq!(*log.lock().unwrap(), (1..=200).collect::<Vec<_>>());
    }

    #[test]
    fn waiting_times_out_while_a_frame_is_being_drawn() {
        let (finish, gate) = sync_channel(0);
        let mut thread = RenderThread::start(gate, |gate, _| Ok(gate.recv().unwrap())).unwrap();
        thread.present(&mut frame(1)).unwrap();
        assert!(!thread.wait(Duration::ZERO));

        finish.send(FrameStats::default()).unwrap();
        assert!(thread.wait(Duration::MAX));
    }

    #[test]
    fn a_failure_on_the_thread_reaches_the_game_with_the_next_frame() {
        let mut thread = RenderThread::start((), |_, _| Err(RenderError::Lost)).unwrap();
        assert!(thread.present(&mut frame(1)).is_ok());
        assert!(matches!(thread.present(&mut frame(2)), Err(RenderError::Lost)));
        assert!(matches!(thread.present(&mut frame(3)), Err(RenderError::Failed(_))));
    }

    #[test]
    fn a_panic_on_the_thread_is_an_error_and_not_a_hang() {
        let mut thread = RenderThread::start((), |_, _| panic!("a driver's fault")).unwrap();
        assert!(thread.present(&mut frame(1)).is_ok());
        assert!(matches!(thread.present(&mut frame(2)), Err(RenderError::Failed(_))));
    }
}
