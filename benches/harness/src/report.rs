//! The table, and the JSON that scripts read.

use std::process::exit;

use crate::Race;

/// The figures of one run.
pub struct Report {
    json: bool,
    only: Option<String>,
    rows: Vec<Row>,
}

struct Row {
    case: String,
    unit: String,
    ours: f64,
    peer: Option<(String, f64)>,
}

impl Report {
    /// Reads `--json` and `--case PREFIX` from the command line, and exits on anything else.
    pub fn from_args() -> Self {
        let mut report = Self { json: false, only: None, rows: Vec::new() };
        let mut args = std::env::args().skip(1);
        while let Some(arg) = args.next() {
            match arg.as_str() {
                "--json" => report.json = true,
                "--case" if let Some(prefix) = args.next() => report.only = Some(prefix),
                _ => {
                    refuse(&format!("cannot use {arg:?}; the options are --json and --case PREFIX"))
                }
            }
        }
        report
    }

    /// Whether this case was asked for. Ask before a costly set-up.
    pub fn wants(&self, case: &str) -> bool {
        self.only.as_ref().is_none_or(|prefix| case.starts_with(prefix))
    }

    /// Runs a timed case.
    pub fn race(&mut self, race: Race) {
        race.run(self);
    }

    /// Adds a case that the benchmark measured itself, such as bytes or virtual time.
    pub fn figure<'a>(
        &mut self,
        case: &str,
        unit: &str,
        ours: f64,
        peers: impl IntoIterator<Item = (&'a str, f64)>,
    ) {
        if !self.wants(case) {
            return;
        }
        let row = |peer| Row { case: case.into(), unit: unit.into(), ours, peer };
        let mut peers = peers.into_iter().map(|(name, theirs)| (name.into(), theirs));
        self.rows.push(row(peers.next()));
        self.rows.extend(peers.map(Some).map(row));
    }

    /// Prints everything to standard output.
    pub fn print(self) {
        if let (Some(prefix), []) = (&self.only, &self.rows[..]) {
            refuse(&format!("no case starts with {prefix:?}"));
        }
        if self.json {
            let rows: Vec<_> = self.rows.iter().map(Row::json).collect();
            return println!("[\n  {}\n]", rows.join(",\n  "));
        }
        let header = ["case", "unit", "ours", "peer", "theirs", "theirs/ours"].map(String::from);
        let lines: Vec<_> = [header].into_iter().chain(self.rows.iter().map(Row::cells)).collect();
        let [a, b, c, d, e, f] = std::array::from_fn(|column| {
            lines.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0)
        });
        for [case, unit, ours, peer, theirs, ratio] in &lines {
            println!("{case:a$}  {unit:b$}  {ours:>c$}  {peer:d$}  {theirs:>e$}  {ratio:>f$}");
        }
    }
}

impl Row {
    fn cells(&self) -> [String; 6] {
        let [peer, theirs, ratio] = match &self.peer {
            Some((peer, theirs)) => [peer.clone(), short(*theirs), short(theirs / self.ours)],
            None => ["-"; 3].map(String::from),
        };
        [self.case.clone(), self.unit.clone(), short(self.ours), peer, theirs, ratio]
    }

    /// Names are the benchmarks' own printable text, which Rust and JSON quote alike.
    fn json(&self) -> String {
        let number = |value: f64| if value.is_finite() { value.to_string() } else { "null".into() };
        let (case, unit, ours) = (&self.case, &self.unit, number(self.ours));
        let [peer, theirs] = match &self.peer {
            Some((peer, theirs)) => [format!("{peer:?}"), number(*theirs)],
            None => ["null"; 2].map(String::from),
        };
        format!(
            r#"{{"case": {case:?}, "unit": {unit:?}, "ours": {ours}, "peer": {peer}, "theirs": {theirs}}}"#
        )
    }
}

/// Three significant digits, or all of the whole part: the rest is noise.
fn short(value: f64) -> String {
    let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{value:.decimals$}")
}

fn refuse(message: &str) -> ! {
    eprintln!("error: {message}");
    exit(2)
}
