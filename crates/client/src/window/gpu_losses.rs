//! When to stop asking for a GPU that keeps being lost.

use core::time::Duration;

/// The most losses in a row after which the GPU is asked for again.
const MOST: u32 = 3;
/// A GPU that has lasted this long has recovered.
const RECOVERY: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct GpuLosses {
    in_a_row: u32,
    last: Duration,
}

impl GpuLosses {
    /// Counts a loss, and says whether to try again.
    pub(super) fn survives(&mut self, now: Duration) -> bool {
        self.in_a_row = if now - self.last < RECOVERY { self.in_a_row + 1 } else { 1 };
        self.last = now;
        self.in_a_row <= MOST
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fourth_gpu_loss_in_a_row_is_the_last_unless_a_minute_has_passed() {
        let survived = |seconds: [u64; 4]| {
            let mut losses = GpuLosses::default();
            seconds.map(|at| losses.survives(Duration::from_secs(at)))
        };
        assert_eq!(survived([1, 60, 119, 178]), [true, true, true, false]);
        assert_eq!(survived([1, 60, 119, 179]), [true; 4]);
    }
}
