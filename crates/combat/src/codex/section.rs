//! Reads TOML key by key, so that one fault does not hide the next.

use core::{cell::RefCell, fmt::Display, ops::RangeInclusive};

use midlane_content::{Error, Errors};
use midlane_math::Fx;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::{Stat, Stats, script::Number};

/// The longest that anything lasts: ten minutes.
const MOST_MS: u32 = 600_000;
const MOST_NAME_BYTES: usize = 32;

/// The one of `options` that is called `name`.
pub(crate) fn choose<T: Copy>(what: &str, name: &str, options: &[(&str, T)]) -> Result<T, Error> {
    let found = options.iter().find(|(known, _)| *known == name).map(|&(_, value)| value);
    found.ok_or_else(|| Error::unknown(what, name, options.iter().map(|(known, _)| known)))
}

/// A parsed file, and where its faults go.
pub(super) struct Document<'a> {
    path: &'a str,
    line_ends: Vec<usize>,
    table: DeTable<'a>,
    errors: &'a RefCell<Errors>,
}

impl<'a> Document<'a> {
    /// None if it is not TOML.
    pub(super) fn parse(path: &'a str, text: &'a str, errors: &'a RefCell<Errors>) -> Option<Self> {
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let (table, faults) = DeTable::parse_recoverable(text);
        let document = Self { path, line_ends, table: table.into_inner(), errors };
        let start = |fault: &toml::de::Error| fault.span().map_or(0, |span| span.start);
        let mut last_line = 0;
        for fault in &faults {
            // The rest of a broken line only repeats its fault.
            if core::mem::replace(&mut last_line, document.line(start(fault))) != last_line {
                document.report(start(fault), Error::new(fault.message()));
            }
        }
        faults.is_empty().then_some(document)
    }

    pub(super) fn root(&'a self) -> Section<'a> {
        Section { document: self, table: Some(&self.table), offset: 0, asked: Vec::new() }
    }

    fn line(&self, offset: usize) -> u32 {
        self.line_ends.partition_point(|&end| end < offset) as u32 + 1
    }

    fn report(&self, offset: usize, error: Error) {
        self.errors.borrow_mut().push(error.in_file(self.path).at_line(self.line(offset)));
    }
}

/// One table. Each getter notes what is wrong with its key, and then answers as if it were absent.
/// When the section is dropped, it notes the keys that no one asked for.
pub(super) struct Section<'a> {
    document: &'a Document<'a>,
    table: Option<&'a DeTable<'a>>,
    offset: usize,
    asked: Vec<&'a str>,
}

type Value<'a> = &'a Spanned<DeValue<'a>>;

impl<'a> Section<'a> {
    /// Notes a fault at `key`, or at the head of the section if it has no such key.
    pub(super) fn fault(&self, key: &str, cause: impl Display) {
        let offset = self.find(key).map_or(self.offset, |value| value.span().start);
        self.document.report(offset, Error::new(cause));
    }

    /// The value of `result`, or none and its fault noted at `key`.
    pub(super) fn keep<T>(&self, key: &str, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.fault(key, error.cause())).ok()
    }

    /// Notes a fault if there is no `key`, since it is needed `by` something.
    pub(super) fn need(&self, key: &str, by: impl Display) {
        if !self.has(key) {
            self.fault(key, format_args!("{by} needs `{key}`"));
        }
    }

    /// The line of its head.
    pub(super) fn line(&self) -> u32 {
        self.document.line(self.offset)
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.find(key).is_some()
    }

    /// Whether `name` can be part of the name of a script's function. If not, that is a fault.
    pub(super) fn check_name(&self, name: &str) -> bool {
        let is_word = name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_');
        let is_name = is_word && name.len() <= MOST_NAME_BYTES;
        if !is_name {
            let rule = format!("at most {MOST_NAME_BYTES} small letters, digits and `_`");
            self.fault(
                "name",
                format_args!("{name:?} is no name; use {rule}, as in \"rake_hook\""),
            );
        }
        is_name
    }

    pub(super) fn text(&mut self, key: &'a str) -> Option<&'a str> {
        self.typed(key, "text in quotes", DeValue::as_str)
    }

    pub(super) fn flag(&mut self, key: &'a str) -> bool {
        self.typed(key, "true or false", DeValue::as_bool).unwrap_or(false)
    }

    pub(super) fn number(&mut self, key: &'a str) -> Option<Number> {
        self.typed(key, "a number", |value| match value {
            DeValue::Integer(it) => {
                i64::from_str_radix(it.as_str(), it.radix()).ok().map(Number::Whole)
            }
            DeValue::Float(it) => Fx::parse(it.as_str()).ok().map(Number::Fixed),
            _ => None,
        })
    }

    pub(super) fn fixed(&mut self, key: &'a str, range: RangeInclusive<i16>) -> Option<Fx> {
        let (number, low, high) = (self.number(key)?, *range.start(), *range.end());
        let is_within = (Fx::from(low)..=Fx::from(high)).contains(&number.fixed());
        self.require(is_within, key, format_args!("from {low} to {high}, not {number}"))?;
        Some(number.fixed())
    }

    pub(super) fn whole<T>(&mut self, key: &'a str, range: RangeInclusive<T>) -> Option<T>
    where
        T: TryFrom<i64> + PartialOrd + Display,
    {
        let number = self.number(key)?;
        let whole = if let Number::Whole(whole) = number { T::try_from(whole).ok() } else { None };
        let (whole, low, high) =
            (whole.filter(|it| range.contains(it)), range.start(), range.end());
        let rule = format_args!("a whole number from {low} to {high}, not {number}");
        self.require(whole.is_some(), key, rule).and(whole)
    }

    pub(super) fn metres(&mut self, key: &'a str) -> Option<Fx> {
        self.fixed(key, 0..=100)
    }

    pub(super) fn ms(&mut self, key: &'a str) -> Option<u32> {
        self.whole(key, 0..=MOST_MS)
    }

    pub(super) fn choice<T: Copy>(&mut self, key: &'a str, options: &[(&str, T)]) -> Option<T> {
        let name = self.text(key)?;
        self.keep(key, choose(key, name, options))
    }

    pub(super) fn choices<T: Copy>(
        &mut self,
        key: &'a str,
        what: &str,
        options: &[(&str, T)],
    ) -> Vec<T> {
        let texts = |value: &'a DeValue| -> Option<Vec<_>> {
            value.as_array()?.iter().map(|item| item.get_ref().as_str()).collect()
        };
        let names = self.typed(key, "a list of texts in quotes", texts).unwrap_or_default();
        names.into_iter().filter_map(|name| self.keep(key, choose(what, name, options))).collect()
    }

    pub(super) fn stats(&mut self, key: &'a str) -> Stats {
        let (mut section, mut stats) = (self.section(key), Stats::default());
        for &(name, stat) in Stat::NAMED {
            let most = if stat == Stat::Speed { 100 } else { 32_000 };
            stats[stat] = section.fixed(name, -most..=most).unwrap_or_default();
        }
        stats
    }

    /// The table at `key`; an empty one if there is none.
    pub(super) fn section(&mut self, key: &'a str) -> Self {
        let offset = self.find(key).map_or(self.offset, |value| value.span().start);
        let table = self.typed(key, "a table", DeValue::as_table);
        Self { document: self.document, table, offset, asked: Vec::new() }
    }

    /// The tables of `[[key]]`.
    pub(super) fn sections(&mut self, key: &'a str) -> Vec<Self> {
        let document = self.document;
        let section = |item: Value<'a>| {
            let (table, offset) = (item.get_ref().as_table()?, item.span().start);
            Some((table, offset))
        };
        let tables = |value: &'a DeValue| -> Option<Vec<_>> {
            value.as_array()?.iter().map(section).collect()
        };
        let tables = self.typed(key, "a list of tables", tables).into_iter().flatten();
        tables
            .map(|(it, offset)| Self { document, table: Some(it), offset, asked: Vec::new() })
            .collect()
    }

    /// The tables of `[key.NAME]`, in the order of their names.
    pub(super) fn named(&mut self, key: &'a str) -> Vec<(&'a str, Self)> {
        let mut all = self.section(key);
        let named: Vec<_> = all.keys().into_iter().map(|name| (name, all.section(name))).collect();
        named.iter().for_each(|(name, section)| _ = section.check_name(name));
        named
    }

    /// In order, whatever order another crate has asked `toml` to keep.
    pub(super) fn keys(&self) -> Vec<&'a str> {
        let entries = self.table.into_iter().flat_map(|table| table.iter());
        let mut keys: Vec<&str> = entries.map(|(key, _)| key.get_ref().as_ref()).collect();
        keys.sort_unstable();
        keys
    }

    /// Gives up on a section without faulting its keys.
    pub(super) fn abandon(mut self) {
        self.table = None;
    }

    fn find(&self, key: &str) -> Option<Value<'a>> {
        self.table?.get(key)
    }

    fn typed<T>(
        &mut self,
        key: &'a str,
        wanted: &str,
        read: impl FnOnce(&'a DeValue<'a>) -> Option<T>,
    ) -> Option<T> {
        self.asked.push(key);
        let value = read(self.find(key)?.get_ref());
        self.require(value.is_some(), key, wanted).and(value)
    }

    fn require(&self, holds: bool, key: &str, rule: impl Display) -> Option<()> {
        if !holds {
            self.fault(key, format_args!("`{key}` must be {rule}"));
        }
        holds.then_some(())
    }
}

impl Drop for Section<'_> {
    fn drop(&mut self) {
        self.asked.sort_unstable();
        self.asked.dedup();
        for key in self.keys().into_iter().filter(|key| self.asked.binary_search(key).is_err()) {
            self.fault(key, Error::unknown("key", key, &self.asked).cause());
        }
    }
}
