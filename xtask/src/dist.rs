//! Building the archive that people install from.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::shell::{Error, Result, Run, cargo, emptied, failure, root, status, target_dir};
use crate::toolchain::rustc;
use crate::{needs, notices, web};

/// `build` is `release` or `debug`.
pub(crate) fn run(build: &str) -> Result {
    let site = web::build("journey")?;
    let features = needs::device_features();
    cargo("build")
        .args(["--locked", "--package", "journey", "--features", &features])
        .args((build == "release").then_some("--release"))
        .env("MIDLANE_EMBED_WEB", &site)
        .run()?;

    let host = rustc(&["--print", "host-tuple"])?;
    let name = format!("midlane-{}-{host}", env!("CARGO_PKG_VERSION"));
    let (dist, binary) = (target_dir().join("dist"), format!("midlane{EXE_SUFFIX}"));
    let folder = emptied(dist.join(&name))?;
    fs::create_dir_all(&folder).map_err(Error::at(&folder))?;
    for (from, to) in [
        (target_dir().join(build).join(&binary), &*binary),
        (root().join("LICENSE-APACHE"), "LICENSE-APACHE"),
        (root().join("LICENSE-MIT"), "LICENSE-MIT"),
        (root().join("xtask/dist-readme.txt"), "README.txt"),
    ] {
        fs::copy(&from, folder.join(to)).map_err(Error::at(&from))?;
    }
    let notices = notices::gather(&host, &features)?;
    fs::write(folder.join("THIRD-PARTY.txt"), notices).map_err(Error::at(&folder))?;

    status("Trying", format_args!("{binary} in an empty folder"));
    try_out(&folder.join(&binary), &site, &emptied(dist.join("empty"))?)?;
    // Windows has `tar` too. With no drive in a path, Git's is as good.
    let archive = format!("{name}.tar.gz");
    Command::new("tar").args(["-czf", &archive, &name]).current_dir(&dist).run()?;
    status("Built", dist.join(archive).display());
    Ok(())
}

/// A process that ends with this value.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// Has `binary` serve the module in `site`, and a match to bots.
fn try_out(binary: &Path, site: &Path, empty: &Path) -> Result {
    const MODULE: &str = "journey_client_bg.wasm";
    fs::create_dir(empty).map_err(Error::at(empty))?;
    let mut serve = Command::new(binary);
    serve.args(["serve", "--port", "0"]).current_dir(empty).stdout(Stdio::piped());
    let mut server = Running(serve.spawn().map_err(|error| failure(&serve, error))?);
    let mut line = String::new();
    BufReader::new(server.0.stdout.as_mut().expect("it is piped")).read_line(&mut line).ok();
    let address = line.split([' ', ',', '\n']).find_map(|word| word.strip_prefix("http://"));
    let address = address.ok_or_else(|| failure(&serve, "it printed no address"))?;

    let mut answer = Vec::new();
    let fetched = TcpStream::connect(address).and_then(|mut stream| {
        write!(stream, "GET /{MODULE} HTTP/1.0\r\n\r\n")?;
        stream.read_to_end(&mut answer)
    });
    fetched.map_err(|error| failure(&serve, error))?;
    if !answer.ends_with(&fs::read(site.join(MODULE)).map_err(Error::at(site))?) {
        return Err(failure(&serve, "it does not serve the web client"));
    }
    let mut bots = Command::new(binary);
    bots.args(["bot", "--count", "6", "--seconds", "3", "--server", &format!("http://{address}")]);
    bots.current_dir(empty).read()?;
    drop(server);
    emptied(empty.into()).map(drop)
}
