//! `release`: the content that a running server or cluster gives new matches.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use midlane_content::Bundle;
use midlane_net::Lobby;

use crate::failure::{Failure, print};

#[derive(clap::Args)]
#[group(id = "release")]
pub(crate) struct Options {
    /// Any lobby of the cluster, like http://127.0.0.1:7777
    #[arg(long, value_name = "URL")]
    server: String,
    /// The server's admin token
    #[arg(long, value_name = "TOKEN", env = "MIDLANE_ADMIN_TOKEN", hide_env_values = true)]
    admin_token: String,
    /// Publish this bundle, which `content pack` made; running matches keep their content
    #[arg(long, value_name = "BUNDLE", conflicts_with = "roll_back")]
    publish: Option<PathBuf>,
    /// Go back to the content from before the last publication
    #[arg(long)]
    roll_back: bool,
    /// Print the release as one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(options: &Options) -> Result<(), Failure> {
    let lobby = Lobby::new(&options.server).map_err(Failure::call)?;
    let lobby = lobby.with_token(options.admin_token.trim());
    let call = match options.publish.as_deref().map(read).transpose()? {
        Some(bundle) => {
            // So that a wrong token is told as that, and not as an upload that was cut off.
            lobby.nodes().wait().map_err(Failure::run)?;
            lobby.publish(bundle.as_bytes().into())
        }
        None if options.roll_back => lobby.roll_back(),
        None => lobby.release(),
    };
    let release = call.wait().map_err(Failure::run)?;
    if options.json {
        return print(serde_json::to_string(&release).map_err(Failure::run)?);
    }
    let source = release.bundle.map_or("built in".into(), |name| format!("bundle {name}"));
    print(format_args!("New matches take content {:016x} ({source})", release.content))
}

fn read(path: &Path) -> Result<Bundle, Failure> {
    let mut bytes = Vec::new();
    let most = Bundle::MAX_BYTES as u64 + 1;
    let read = File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
    read.map_err(|error| Failure::call(format!("{}: {error}", path.display())))?;
    Bundle::open(&bytes).map_err(|error| Failure::call(error.in_file(path.display())))
}
