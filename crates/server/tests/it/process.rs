//! Servers in processes of their own, to be killed. Each is this test binary, run again.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use crate::releases::managed;
use crate::support::server;

const ORDERS: &str = "MIDLANE_TEST_SERVER";

/// A test that starts a [`Process`] calls this first. In that process it never returns.
pub(crate) fn serve_if_told_to() {
    let Ok(orders) = env::var(ORDERS) else { return };
    let [roles, folder, store] = serde_json::from_str::<[String; 3]>(&orders).unwrap();
    let roles = roles.split(',').map(|role| role.parse().unwrap());
    let mut builder = managed(server()).roles(roles).data_dir(folder).requests_per_s(0);
    builder = builder.bots_after(Duration::from_secs(240));
    let server = if store.is_empty() { builder } else { builder.store(store) }.start().unwrap();
    println!("\n{}", server.url());
    // So that it does not outlive a test that is itself killed.
    thread::spawn(|| {
        std::io::stdin().lines().count();
        std::process::exit(1)
    });
    server.run_until_signal().unwrap();
    std::process::exit(0);
}

/// Dropping it is `kill -9`.
pub(crate) struct Process {
    pub child: Child,
    pub url: String,
}

impl Process {
    /// An empty `store` is SQLite in `folder`. Call it on the test's own thread.
    pub(crate) fn start(roles: &str, folder: &Path, store: &str) -> Self {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args([
            thread::current().name().unwrap(),
            "--exact",
            "--include-ignored",
            "--nocapture",
        ]);
        command.env(ORDERS, serde_json::json!([roles, folder, store]).to_string());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let url = lines.find(|line| line.starts_with("http://")).expect("the server starts");
        Self { child, url }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
