//! The file that holds a studio's signing key.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use midlane_content::{Error, PublisherKey, internal::decode};
use midlane_net::internal::random_bytes;

use crate::failure::Failure;

/// The file is one line: this, the format, a colon and the secret. Bare digits could not be told
/// from a public key's.
const LABEL: &str = "midlane-signing-key-";
const FORMAT: &str = "1";

#[derive(clap::Args)]
#[group(id = "signing")]
pub(crate) struct Options {
    /// The file of the secret signing key; it is made if it is not there [default:
    /// midlane/publisher.key in your configuration folder]
    #[arg(long, value_name = "FILE", env = "MIDLANE_PUBLISHER_KEY_FILE")]
    key: Option<PathBuf>,
}

impl Options {
    pub(super) fn load(&self) -> Result<PublisherKey, Failure> {
        let path = self.key.clone().or_else(usual_path).ok_or_else(|| {
            Failure::call("you have no home folder to keep a signing key in; give --key")
        })?;
        let failure = |cause: String| Failure::call(format!("{}: {cause}", path.display()));
        match fs::read(&path) {
            Ok(bytes) => decode(&bytes)
                .and_then(|text| parse(&text))
                .map_err(|error| failure(error.to_string())),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let key = create(&path).map_err(|error| failure(error.to_string()))?;
                eprintln!(
                    "Made a signing key, {}. Keep it secret, and keep a copy.",
                    path.display()
                );
                Ok(key)
            }
            Err(error) => Err(failure(error.to_string())),
        }
    }
}

/// No error quotes the text, which may be a secret.
fn parse(text: &str) -> Result<PublisherKey, Error> {
    match text.trim().strip_prefix(LABEL).and_then(|rest| rest.split_once(':')) {
        Some((FORMAT, secret)) => secret.parse(),
        Some(_) => Err(Error::new(format_args!(
            "this signing key is of a newer format; this build reads {FORMAT}"
        ))),
        None => Err(Error::new(format_args!("this is not a signing key, which starts {LABEL:?}"))),
    }
}

fn usual_path() -> Option<PathBuf> {
    let named = ["XDG_CONFIG_HOME", "APPDATA"].into_iter().filter_map(std::env::var_os);
    let folder = named.map(PathBuf::from).find(|folder| folder.is_absolute());
    Some(
        folder
            .or_else(|| Some(std::env::home_dir()?.join(".config")))?
            .join("midlane/publisher.key"),
    )
}

fn create(path: &Path) -> io::Result<PublisherKey> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(path)?;
    let key = PublisherKey::from_seed(random_bytes());
    writeln!(file, "{LABEL}{FORMAT}:{}", key.to_secret_text())?;
    file.sync_all().map(|()| key)
}
