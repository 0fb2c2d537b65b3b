//! Each protocol as an [`End`](crate::echo::End), at its best settings for latency.

pub mod floor;
pub mod kcp;
pub mod midlane;
pub mod quinn;
pub mod renet;
