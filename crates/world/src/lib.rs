//! Midlane's deterministic ECS and its Game trait.
