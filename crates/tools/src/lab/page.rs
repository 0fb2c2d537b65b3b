//! Results as one HTML page, with no script and nothing to fetch.

use std::fmt::{self, Display, Formatter};

/// Safe for colour-blind readers, from the best link to the worst.
const COLORS: [&str; 5] = ["#56b4e9", "#009e73", "#e69f00", "#d55e00", "#8e6bbf"];
const STYLE: &str = "
body { font: 15px/1.45 system-ui, sans-serif; margin: 2rem auto; max-width: 76rem; padding: 0 1rem; color: #1c2026; background: #fff }
main { display: grid; gap: 1rem 2.5rem; grid-template-columns: repeat(auto-fit, minmax(min(21rem, 100%), 1fr)) }
h2 { margin: 1rem 0 0; font-size: 1.1rem } p { margin: .3rem 0; color: #555e6a } section p { min-height: 3em }
svg { width: 100%; font-size: 10px } svg .model { font-size: 12px }
i { display: inline-block; width: .8em; height: .8em; margin: 0 .4em 0 1em } i:first-child { margin-left: 0 }
div { overflow-x: auto } table { border-collapse: collapse; margin-top: .5rem; font-variant-numeric: tabular-nums }
th, td { padding: .15rem .7rem; text-align: right; border-bottom: 1px solid #dde1e6 } tr > :nth-child(-n+2) { text-align: left }
";

/// One figure that every run has.
pub(super) struct Metric {
    /// In `lab --json`.
    key: &'static str,
    title: &'static str,
    about: &'static str,
}

impl Metric {
    pub(super) const fn new(key: &'static str, title: &'static str, about: &'static str) -> Self {
        Self { key, title, about }
    }
}

/// One model on every link.
pub(super) struct Row {
    pub(super) model: &'static str,
    /// For each link, the report of its run; or why the game cannot be played under this model.
    pub(super) runs: Result<Vec<serde_json::Value>, String>,
}

pub(super) struct Page<'a> {
    pub(super) title: &'a str,
    pub(super) method: &'a str,
    pub(super) links: &'a [String],
    pub(super) metrics: &'a [Metric],
    pub(super) rows: &'a [Row],
}

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (title, method) = (Text(self.title), Text(self.method));
        writeln!(f, "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>")?;
        writeln!(f, "<meta name=viewport content='width=device-width'>\n<title>{title}</title>")?;
        write!(f, "<style>{STYLE}</style>\n<h1>{title}</h1>\n<p>{method}</p>\n<p>")?;
        for (link, color) in self.links.iter().zip(COLORS) {
            write!(f, "<i style='background: {color}'></i>{} ", Text(link))?;
        }
        writeln!(f, "</p>")?;
        for Row { model, runs } in self.rows {
            if let Err(cause) = runs {
                writeln!(f, "<p><b>{model}</b> was not run: {}</p>", Text(cause))?;
            }
        }
        writeln!(f, "<main>")?;
        self.metrics.iter().try_for_each(|metric| self.chart(f, metric))?;
        writeln!(f, "</main>")?;
        self.table(f)
    }
}

impl Page<'_> {
    fn played(&self) -> impl Iterator<Item = (&str, &[serde_json::Value])> {
        self.rows.iter().filter_map(|row| Some((row.model, row.runs.as_deref().ok()?)))
    }

    fn chart(&self, f: &mut Formatter, metric: &Metric) -> fmt::Result {
        const BAR: usize = 11;
        let (left, widest, group) = (104, 190.0, BAR * (self.links.len() + 1));
        let figures =
            self.played().flat_map(|(_, runs)| runs).filter_map(|run| run[metric.key].as_f64());
        let most = figures.fold(f64::MIN_POSITIVE, f64::max);
        let (Metric { title, about, .. }, height) = (metric, group * self.played().count());
        writeln!(f, "<section><h2>{title}</h2><p>{about}</p>")?;
        writeln!(f, "<svg viewBox='0 0 340 {height}' role=img aria-label='{title}'>")?;
        for ((model, runs), top) in self.played().zip((0..).step_by(group)) {
            writeln!(f, "<text class=model y='{}'>{model}</text>", top + group / 2)?;
            for ((run, color), y) in runs.iter().zip(COLORS).zip((top..).step_by(BAR)) {
                let width = (run[metric.key].as_f64().unwrap_or(0.0) / most * widest).max(1.0);
                let (x, figure) = (left as f64 + width + 3.0, Figure(&run[metric.key]));
                write!(
                    f,
                    "<rect x='{left}' y='{y}' width='{width:.1}' height='{}' fill='{color}'/>",
                    BAR - 1
                )?;
                writeln!(f, "<text x='{x:.1}' y='{}'>{figure}</text>", y + BAR - 2)?;
            }
        }
        writeln!(f, "</svg></section>")
    }

    fn table(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "<h2>Every figure</h2>\n<div><table>\n<tr><th>model<th>link")?;
        self.metrics.iter().try_for_each(|metric| write!(f, "<th>{}", metric.title))?;
        for (model, runs) in self.played() {
            for (run, link) in runs.iter().zip(self.links) {
                write!(f, "\n<tr><td>{model}<td>{}", Text(link))?;
                self.metrics
                    .iter()
                    .try_for_each(|metric| write!(f, "<td>{}", Figure(&run[metric.key])))?;
            }
        }
        writeln!(f, "\n</table></div>\n</html>")
    }
}

/// A number to about three digits, or a dash where nothing was measured.
struct Figure<'a>(&'a serde_json::Value);

impl Display for Figure<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.0.as_f64() {
            None => f.write_str("–"),
            Some(value) if value >= 100.0 || value.fract() == 0.0 => write!(f, "{value:.0}"),
            Some(value) if value >= 1.0 => write!(f, "{value:.1}"),
            Some(value) => write!(f, "{value:.3}"),
        }
    }
}

/// Text that stays text.
struct Text<'a>(&'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.0.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"))
    }
}
