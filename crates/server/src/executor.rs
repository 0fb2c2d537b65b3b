//! The threads for all but the matches.

use std::io;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tokio::runtime::{self, Handle};
use tokio::sync::oneshot;

/// So that a match node's cores are left to its matches.
const MOST_WORKERS: usize = 4;
/// How long a stop waits for a disk, or for a battle that is being replayed.
const STOP_PATIENCE: Duration = Duration::from_secs(5);

/// A runtime on a thread of its own, so that its owner may be in another runtime, or in none.
/// Dropping it ends every task.
pub(crate) struct Executor {
    handle: Handle,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Executor {
    pub(crate) fn start() -> io::Result<Self> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let mut builder = runtime::Builder::new_multi_thread();
        builder
            .worker_threads(cores.min(MOST_WORKERS))
            .max_blocking_threads(16)
            .thread_name("lobby");
        let (runtime, (stop, stopped)) = (builder.enable_all().build()?, oneshot::channel());
        let handle = runtime.handle().clone();
        let thread = thread::Builder::new().name("runtime".into()).spawn(move || {
            runtime.block_on(stopped).ok();
            runtime.shutdown_timeout(STOP_PATIENCE);
        })?;
        Ok(Self { handle, running: Some((stop, thread)) })
    }

    /// Blocks until `work` is done.
    pub(crate) fn wait<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> T {
        let (reply, answer) = mpsc::channel();
        self.handle.spawn(async move { reply.send(work.await).ok() });
        answer.recv().expect("the task has panicked, and said why")
    }
}

impl Drop for Executor {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}
