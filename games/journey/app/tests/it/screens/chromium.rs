//! One page of Chromium, through `driver.js`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use super::wait_until;

const DRIVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../client/tests/browser/driver.js");

pub(super) struct Page {
    driver: Child,
    answers: BufReader<ChildStdout>,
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
        let mut page = Self { answers: BufReader::new(driver.stdout.take().unwrap()), driver };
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

    /// Waits for the title to tell this state of the connection, with no error on the way.
    pub(super) fn wait_until_it_is(&mut self, state: &str) {
        wait_until(&format!("the page says {state}"), || {
            assert_eq!(self.ask(json!({ "do": "alerts" })), json!([]));
            self.ask(json!({ "do": "title" })) == format!("Journey · {state}")
        });
    }
}

impl Drop for Page {
    /// Waiting closes the driver's input, on which it closes the browser and exits.
    fn drop(&mut self) {
        let _ = self.driver.wait();
    }
}
