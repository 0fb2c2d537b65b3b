//! The reader's machine. It is a network namespace, so the page's ports are free and its `--lan`
//! reaches no one.

use std::process::Command;

use serde_json::json;

use crate::terminal::Terminal;

const DRIVER: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../games/journey/client/tests/browser/driver.js");
const WIFI: &str = "ip link set lo up
    ip link add wifi type veth peer name router
    ip address add 192.168.1.20/24 dev wifi
    ip link set router up
    ip link set wifi up
    ip route add default dev wifi
    echo ready
    exec cat";

/// The process that keeps the namespace.
pub(crate) struct Laptop(Terminal);

impl Laptop {
    pub(crate) fn new() -> Self {
        let mut unshare = Command::new("unshare");
        unshare.args(["--net", "sh", "-ec", WIFI]);
        let mut keeper = Terminal::open(unshare);
        keeper.see(&["ready"]);
        Self(keeper)
    }

    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new("nsenter");
        command.arg(format!("--net=/proc/{}/ns/net", self.0.child.id())).arg(program);
        command
    }

    /// Opens `url` on this network, in a browser with a phone's touch screen.
    pub(crate) fn phone(&self, url: &str) -> Phone {
        let mut node = self.command("node");
        node.arg(DRIVER);
        let mut driver = Terminal::open(node);
        let open = json!({ "do": "open", "url": url, "width": 844, "height": 390, "density": 1, "touch": true });
        driver.ask(&open.to_string());
        Phone(driver)
    }
}

pub(crate) struct Phone(Terminal);

impl Phone {
    /// Panics if the page shows an error.
    pub(crate) fn title(&mut self) -> String {
        assert_eq!(self.0.ask(r#"{ "do": "alerts" }"#), "[]");
        serde_json::from_str(&self.0.ask(r#"{ "do": "title" }"#)).unwrap()
    }
}

impl Drop for Phone {
    /// Waiting closes the driver's input, on which it closes the browser.
    fn drop(&mut self) {
        let _ = self.0.child.wait();
    }
}

pub(crate) struct Display {
    _xvfb: Terminal,
    name: String,
}

impl Display {
    pub(crate) fn start() -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"]);
        let mut xvfb = Terminal::open(xvfb);
        Self { name: format!(":{}", xvfb.read("its number")), _xvfb: xvfb }
    }

    pub(crate) fn show(&self, mut command: Command) -> Command {
        command.env("DISPLAY", &self.name);
        command
    }

    pub(crate) fn windows_titled(&self, text: &str) -> usize {
        let mut xdotool = self.show(Command::new("xdotool"));
        let found = xdotool.args(["search", "--name", text]).output().unwrap();
        String::from_utf8_lossy(&found.stdout).lines().count()
    }
}
