//! Real MongoDB deployments on loopback, that end when they are dropped.

#![allow(dead_code, reason = "the store's tests and the cluster's share this file")]

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use mongodb::Client;
use mongodb::bson::{Document, doc};
use tempfile::TempDir;

pub(crate) struct Mongod {
    /// Those that clients connect to, by port.
    members: Vec<(u16, Child)>,
    /// The shards and the config server, behind a router.
    behind: Vec<Self>,
    folder: TempDir,
}

impl Mongod {
    pub(crate) fn replica_set(members: usize) -> Self {
        Self::set("set", members, &[])
    }

    /// A router, a config server and two shards.
    pub(crate) fn sharded() -> Self {
        let config = Self::set("config", 1, &["--configsvr"]);
        let shards = ["one", "two"].map(|name| (name, Self::set(name, 1, &["--shardsvr"])));
        let mut router = Self::empty();
        let port = router.spawn("mongos", &["--configdb", &format!("config/{}", config.hosts())]);
        router.behind.push(config);
        for (name, shard) in shards {
            insist(port, doc! { "addShard": format!("{name}/{}", shard.hosts()) });
            router.behind.push(shard);
        }
        router
    }

    fn empty() -> Self {
        Self { members: Vec::new(), behind: Vec::new(), folder: TempDir::new().unwrap() }
    }

    fn set(name: &str, members: usize, flags: &[&str]) -> Self {
        let mut set = Self::empty();
        let mut hosts = Vec::new();
        for id in 0..members as i32 {
            let path = set.folder.path().join(id.to_string());
            fs::create_dir(&path).unwrap();
            let small = ["--wiredTigerCacheSizeGB=0.25", "--oplogSize=64"];
            // So that what a killed client had locked is soon free.
            let brief = ["--setParameter", "transactionLifetimeLimitSeconds=5"];
            let own = ["--replSet", name, "--dbpath", path.to_str().unwrap()];
            let port = set.spawn("mongod", &[&own, &small[..], &brief, flags].concat());
            hosts.push(doc! { "_id": id, "host": format!("127.0.0.1:{port}") });
        }
        let settings = doc! { "electionTimeoutMillis": 3000, "heartbeatIntervalMillis": 500 };
        let is_config = flags.contains(&"--configsvr");
        let config =
            doc! { "_id": name, "members": hosts, "settings": settings, "configsvr": is_config };
        insist(set.members[0].0, doc! { "replSetInitiate": config });
        set.primary();
        set
    }

    fn spawn(&mut self, program: &str, flags: &[&str]) -> u16 {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut command = Command::new(locate(program));
        command.args(["--bind_ip=127.0.0.1", &format!("--port={port}")]).args(flags);
        command.args(["--setParameter", "diagnosticDataCollectionEnabled=false"]);
        command.args(cfg!(unix).then_some("--nounixsocket")).stdout(Stdio::null());
        self.members.push((port, command.spawn().expect("MongoDB is installed")));
        port
    }

    fn hosts(&self) -> String {
        Vec::from_iter(self.members.iter().map(|(port, _)| format!("127.0.0.1:{port}"))).join(",")
    }

    pub(crate) fn url(&self, database: &str) -> String {
        format!("mongodb://{}/{database}?heartbeatFrequencyMS=1000", self.hosts())
    }

    /// Waits until there is one, and gives its index.
    fn primary(&self) -> usize {
        let is_primary = |&(port, _): &(u16, Child)| {
            run(port, doc! { "hello": 1 })
                .is_ok_and(|hello| hello.get_bool("isWritablePrimary").is_ok_and(|is| is))
        };
        patiently(|| self.members.iter().position(is_primary).ok_or("there is no primary"))
    }

    pub(crate) fn kill_primary(&mut self) {
        let (_, mut child) = self.members.remove(self.primary());
        child.kill().unwrap();
        child.wait().unwrap();
    }

    /// Freezes or thaws every member, which to a client is a network that has gone or is back.
    #[cfg(unix)]
    pub(crate) fn freeze(&self, is_frozen: bool) {
        for (_, child) in &self.members {
            let kill = format!("kill -{} {}", if is_frozen { "STOP" } else { "CONT" }, child.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        }
    }
}

impl Drop for Mongod {
    fn drop(&mut self) {
        for (_, child) in &mut self.members {
            child.kill().ok();
            child.wait().ok();
        }
    }
}

/// In the folder that `.ci/run` installs to, or else on the path.
fn locate(program: &str) -> PathBuf {
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache"))).unwrap_or_default();
    Some(cache.join("midlane/mongodb/bin").join(program))
        .filter(|path| path.exists())
        .unwrap_or(program.into())
}

fn run(port: u16, command: Document) -> mongodb::error::Result<Document> {
    let url =
        format!("mongodb://127.0.0.1:{port}/?directConnection=true&serverSelectionTimeoutMS=2000");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        Client::with_uri_str(url).await?.database("admin").run_command(command).await
    })
}

fn insist(port: u16, command: Document) {
    patiently(|| run(port, command.clone()));
}

fn patiently<T, E: std::fmt::Debug>(attempt: impl Fn() -> Result<T, E>) -> T {
    let start = Instant::now();
    loop {
        match attempt() {
            Ok(value) => return value,
            Err(error) => assert!(start.elapsed() < Duration::from_secs(120), "{error:?}"),
        }
        std::thread::sleep(Duration::from_millis(200));
    }
}
