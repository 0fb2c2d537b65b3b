//! The tutorial's fenced blocks, for the build script and the tests.

const PAGE: &str = include_str!("../../docs/tutorial.md");

/// The language and the lines of each, in order.
pub(crate) fn blocks() -> Vec<(&'static str, Vec<&'static str>)> {
    let fenced = PAGE.split("```").skip(1).step_by(2).map(str::lines);
    fenced.map(|mut lines| (lines.next().unwrap_or_default(), lines.collect())).collect()
}
