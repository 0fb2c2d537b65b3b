//! What is wrong with a file, and where.

use core::{fmt, ops::Deref};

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

    /// Says that `name` is no known `kind` of thing, and suggests the nearest that is:
    /// `unknown effect "knokback"; did you mean "knockback"?`
    pub fn unknown<S: AsRef<str>>(
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        let known: Vec<_> = known.into_iter().collect();
        let known: Vec<_> = known.iter().map(AsRef::as_ref).collect();
        Self::new(format_args!("unknown {kind} {name:?}{}", advice(name, &known)))
    }

    /// Names the line, counted from one.
    pub fn at_line(self, line: u32) -> Self {
        self.on_line(Some(line))
    }

    /// The file, if it has been named.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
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
        let message = error.message();
        let mut quoted = quoted(message);
        let kind = [("unknown field", "key"), ("unknown variant", "value")]
            .into_iter()
            .find_map(|(start, kind)| message.starts_with(start).then_some(kind));
        match kind.zip(quoted.next()) {
            Some((kind, name)) => Self::unknown(kind, name, quoted),
            None => Self::new(message),
        }
        .on_line(line)
    }
}

/// serde lists the names that it knows: "unknown field `a`, expected one of `b`, `c`".
fn quoted(message: &str) -> impl Iterator<Item = &str> {
    message.split('`').skip(1).step_by(2)
}

/// The key that was most likely meant, if `error` is about an unknown one.
pub(crate) fn meant(error: &toml::de::Error) -> Option<&str> {
    let mut names = quoted(error.message().strip_prefix("unknown field")?);
    nearest(names.next()?, names)
}

/// The nearest of `known`, if one is near.
fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    // The distance takes quadratic time, and no slip of the finger is this long.
    let name: String = name.chars().take(64).flat_map(char::to_lowercase).collect();
    let distance = |other: &str| strsim::osa_distance(&name, &other.to_lowercase());
    let (edits, other) = known.map(|other| (distance(other), other)).min()?;
    (edits <= name.len().div_ceil(3)).then_some(other)
}

/// The nearest of `known` if one is near, or else all of them if they are few.
fn advice(name: &str, known: &[&str]) -> String {
    const MOST_LISTED: usize = 16;
    match nearest(name, known.iter().copied()) {
        Some(other) => format!("; did you mean {other:?}?"),
        None if (1..=MOST_LISTED).contains(&known.len()) => {
            format!("; it can be {}", known.join(", "))
        }
        None => String::new(),
    }
}

/// Every fault that was found in a game's content. It prints one to a line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Errors(Vec<Error>);

impl Errors {
    /// Notes a fault.
    pub fn push(&mut self, error: Error) {
        self.0.push(error);
    }

    /// The value of `result`, or none and its faults noted, so that checking can go on.
    pub fn keep<T>(&mut self, result: Result<T, impl Into<Self>>) -> Option<T> {
        result.map_err(|errors| self.0.extend(errors.into().0)).ok()
    }

    /// Fails if any fault was noted.
    pub fn into_result(self) -> Result<(), Self> {
        if self.0.is_empty() { Ok(()) } else { Err(self) }
    }
}

impl Deref for Errors {
    type Target = [Error];

    fn deref(&self) -> &[Error] {
        &self.0
    }
}

impl From<Error> for Errors {
    fn from(error: Error) -> Self {
        Self(vec![error])
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.iter().map(Error::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl core::error::Error for Errors {}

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
