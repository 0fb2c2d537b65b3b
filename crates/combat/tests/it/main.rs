//! The kit, through its public API.

mod arbitration;
mod casting;
mod displacement;
mod limits;
mod loading;
mod scene;
mod scripts;
mod statuses;
mod things;
mod vision;
