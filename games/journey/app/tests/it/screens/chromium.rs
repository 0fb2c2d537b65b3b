//! One page of Chromium, through `driver.js`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use super::{picture_path, wait_until};

const DRIVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../client/tests/browser/driver.js");

pub(super) struct Page {
    driver: Child,
    answers: BufReader<ChildStdout>,
    is_touch: bool,
}

impl Page {
    /// A phone held sideways: 844 by 390 points, at one and a half pixels each.
    pub(super) fn on_phone(url: &str, flags: &[&str]) -> Self {
        Self::open(url, flags, true)
    }

    /// A window of the same size, with a keyboard and a mouse.
    pub(super) fn on_desktop(url: &str) -> Self {
        Self::open(url, &[], false)
    }

    fn open(url: &str, flags: &[&str], touch: bool) -> Self {
        let mut node = Command::new("node");
        node.arg(DRIVER).args(flags).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut driver = node.spawn().expect("node is on PATH");
        let mut page = Self {
            answers: BufReader::new(driver.stdout.take().unwrap()),
            driver,
            is_touch: touch,
        };
        page.ask(json!({ "do": "open", "url": url, "width": 844, "height": 390, "density": if touch { 1.5 } else { 1.0 }, "touch": touch }));
        page
    }

    pub(super) fn ask(&mut self, command: Value) -> Value {
        writeln!(self.driver.stdin.as_ref().unwrap(), "{command}").unwrap();
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        serde_json::from_str(&answer).unwrap_or_else(|_| panic!("the driver died on {command}"))
    }

    /// `kind` is `touchStart`, `touchMove` or `touchEnd`. Other fingers stay where they are.
    pub(super) fn touch(&mut self, kind: &str, finger: u8, [x, y]: [i32; 2]) {
        self.ask(
            json!({ "do": "touch", "type": kind, "fingers": [{ "id": finger, "x": x, "y": y }] }),
        );
    }

    pub(super) fn key(&mut self, key: &str, down: bool) {
        self.ask(json!({ "do": "key", "key": key, "down": down }));
    }

    /// Where the widget with this label is, if it shows.
    pub(super) fn find(&mut self, label: &str) -> Option<[i32; 2]> {
        let widgets = self.ask(json!({ "do": "widgets" }));
        let widget = widgets.as_array().unwrap().iter().find(|widget| widget[0] == label)?;
        Some([1, 2].map(|axis| widget[axis].as_f64().unwrap() as i32))
    }

    /// The same, once it shows.
    pub(super) fn see(&mut self, label: &str) -> [i32; 2] {
        let mut found = None;
        wait_until(&format!("the page shows {label}"), || {
            found = self.find(label);
            found.is_some()
        });
        found.unwrap()
    }

    /// Taps or clicks each in turn, as soon as it shows.
    pub(super) fn tap(&mut self, labels: &[&str]) {
        for label in labels {
            let at @ [x, y] = self.see(label);
            for (kind, down) in [("touchStart", true), ("touchEnd", false)] {
                if self.is_touch {
                    self.touch(kind, 9, at);
                } else {
                    self.ask(json!({ "do": "mouse", "x": x, "y": y, "down": down }));
                }
            }
        }
    }

    pub(super) fn photograph(&mut self, name: &str) {
        self.ask(json!({ "do": "screenshot", "path": picture_path(name) }));
    }

    /// Waits for the title to tell this state of the connection, with no error on the way.
    pub(super) fn wait_until_it_is(&mut self, state: &str) {
        self.wait_for_title(&format!("Journey · {state}"));
    }

    pub(super) fn wait_for_title(&mut self, title: &str) {
        wait_until(&format!("the page says {title}"), || {
            assert_eq!(self.ask(json!({ "do": "alerts" })), json!([]));
            self.ask(json!({ "do": "title" })) == title
        });
    }
}

impl Drop for Page {
    /// Waiting closes the driver's input, on which it closes the browser and exits.
    fn drop(&mut self) {
        let _ = self.driver.wait();
    }
}
