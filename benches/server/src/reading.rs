//! A server's metrics, with the CPU time and the memory of its process.

use std::{collections::BTreeMap, fs, time::Instant};

use cpu_time::ProcessTime;

/// A server's figures at one moment, or what they grew by between two.
#[derive(Clone)]
pub struct Reading {
    at: Instant,
    /// The time that it covers; zero for a moment.
    pub seconds: f64,
    values: BTreeMap<String, f64>,
}

impl Reading {
    /// In the format of the metrics.
    pub(crate) fn of_process() -> String {
        let (cpu, resident) = (ProcessTime::now().as_duration().as_secs_f64(), resident_bytes());
        format!("midlane_cpu_seconds {cpu}\nmidlane_resident_bytes {resident}\n")
    }

    pub(crate) fn parse(text: &str) -> Self {
        let lines = text.lines().filter_map(|line| line.strip_prefix("midlane_")?.split_once(' '));
        let values = lines.map(|(name, value)| (name.into(), value.parse().expect("a number")));
        Self { at: Instant::now(), seconds: 0.0, values: values.collect() }
    }

    /// A metric, named without its prefix; or `cpu_seconds`, or `resident_bytes`.
    pub fn get(&self, name: &str) -> f64 {
        *self.values.get(name).unwrap_or_else(|| panic!("the server reported no {name}"))
    }

    /// The sum of a metric over its labels.
    pub fn sum(&self, name: &str) -> f64 {
        let labelled = self.values.iter().filter(|(key, _)| key.starts_with(&format!("{name}{{")));
        labelled.map(|(_, value)| value).sum()
    }

    /// What each figure has grown by.
    pub fn since(&self, earlier: &Self) -> Self {
        let growth = |(name, value): (&String, &f64)| (name.clone(), value - earlier.get(name));
        let seconds = (self.at - earlier.at).as_secs_f64();
        Self { at: self.at, seconds, values: self.values.iter().map(growth).collect() }
    }

    /// The share of all matches' ticks that began more than a tick, 16 ms, late.
    pub fn late_ticks(&self) -> f64 {
        let in_time = self.get(r#"tick_lateness_seconds_bucket{le="0.016"}"#);
        1.0 - in_time / self.get("tick_lateness_seconds_count")
    }

    /// The share of players' inputs that had not arrived by their tick.
    pub fn missed_inputs(&self) -> f64 {
        self.get("inputs_missed_total") / self.get("inputs_needed_total")
    }
}

/// This process's resident memory.
pub fn resident_bytes() -> f64 {
    // Unlike `status`, this counts the pages, and is exact.
    let memory = fs::read_to_string("/proc/self/smaps_rollup").expect("this is Linux");
    let line = memory.lines().find_map(|line| line.strip_prefix("Rss:")?.strip_suffix("kB"));
    1024.0 * line.and_then(|kib| kib.trim().parse::<f64>().ok()).expect("it has that line")
}
