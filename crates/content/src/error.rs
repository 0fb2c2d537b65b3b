//! What is wrong with a file, and where.

use core::fmt;

/// A fault in content. It prints as `file:line: cause`, leaving out what is not known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: Option<String>,
    line: Option<u32>,
    cause: String,
}

impl Error {
    /// A fault of a file as a whole.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { file: None, line: None, cause: cause.to_string() }
    }

    /// Names the file. This crate is handed only text, so that is left to its caller.
    pub fn in_file(self, file: impl fmt::Display) -> Self {
        Self { file: Some(file.to_string()), ..self }
    }

    /// The line, counted from one.
    pub fn line(&self) -> Option<u32> {
        self.line
    }

    /// What is wrong, without the file and the line.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    pub(crate) fn on_line(self, line: Option<u32>) -> Self {
        Self { line, ..self }
    }

    pub(crate) fn from_toml(error: &toml::de::Error, text: &str) -> Self {
        let line = error.span().map(|span| Lines::of(text).at(span.start));
        Self::new(error.message()).on_line(line)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)
    }
}

impl core::error::Error for Error {}

/// Where each line of a text ends.
pub(crate) struct Lines(Vec<usize>);

impl Lines {
    pub(crate) fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(offset, _)| offset).collect())
    }

    /// The line that holds the byte at `offset`.
    pub(crate) fn at(&self, offset: usize) -> u32 {
        self.0.partition_point(|&end| end < offset) as u32 + 1
    }
}
