//! `web`, and where the other commands find the web client.

#[cfg(feature = "web")]
mod pack;
#[cfg(feature = "web")]
mod package;

use std::path::{Path, PathBuf};

#[cfg(feature = "web")]
use package::Package;

use crate::failure::Failure;

pub(crate) type Files = &'static [(&'static str, &'static [u8])];

/// What a game has said about its web client.
#[derive(Default)]
pub(crate) struct Web {
    pub(crate) folder: Option<PathBuf>,
    pub(crate) files: Files,
    /// How to get it, if that is not by `web`.
    pub(crate) advice: Option<String>,
}

/// What a server serves.
pub(crate) enum Site {
    Folder(PathBuf),
    Embedded(Files),
}

impl Site {
    pub(crate) fn has_page(&self) -> bool {
        match self {
            Self::Folder(folder) => folder.join("index.html").is_file(),
            Self::Embedded(files) => files.iter().any(|(path, _)| *path == "index.html"),
        }
    }
}

impl Web {
    /// The folder that `--web-dir` gave, or else the game's own client.
    pub(crate) fn site(&self, given: Option<&Path>) -> Result<Site, Failure> {
        match given {
            Some(folder) => Ok(Site::Folder(folder.into())),
            None if !self.files.is_empty() => Ok(Site::Embedded(self.files)),
            None => {
                let folder = self.folder();
                #[cfg(feature = "web")]
                self.refresh(&folder)?;
                Ok(Site::Folder(folder))
            }
        }
    }

    /// Says that `site` has no page, and what to do.
    pub(crate) fn absence(&self, given: Option<&Path>) -> String {
        match given {
            Some(folder) => format!("{} has no index.html", folder.display()),
            None => format!("the web client is not built; {}", self.remedy()),
        }
    }

    /// By default it is beside the program, so that the two can be copied to a server together.
    fn folder(&self) -> PathBuf {
        let beside = || std::env::current_exe().unwrap_or_default();
        let default = || beside().with_file_name(format!("{}-web", crate::program_name()));
        self.folder.clone().unwrap_or_else(default)
    }
}

#[cfg(feature = "web")]
impl Web {
    /// The command `web`.
    pub(crate) fn build(&self) -> Result<(), Failure> {
        let (package, folder) = (self.package().map_err(cannot_build)?, self.folder());
        package.build(&folder)?;
        crate::failure::print(format_args!("The web client is in {}", folder.display()))
    }

    /// A page that was built from older rules would predict wrongly, or be refused.
    fn refresh(&self, folder: &Path) -> Result<(), Failure> {
        let package = self.package().ok().filter(|_| pack::is_packed(folder));
        package.map_or(Ok(()), |package| package.build(folder))
    }

    fn package(&self) -> Result<Package, String> {
        self.advice.clone().map_or_else(Package::running, Err)
    }

    fn remedy(&self) -> String {
        self.package().map_or_else(|remedy| remedy, |it| format!("run `{}`", it.command()))
    }
}

#[cfg(not(feature = "web"))]
impl Web {
    pub(crate) fn build(&self) -> Result<(), Failure> {
        Err(cannot_build(self.remedy()))
    }

    fn remedy(&self) -> String {
        let usual = "turn on Midlane's feature `web`, and run `cargo run -- web`";
        self.advice.as_deref().unwrap_or(usual).into()
    }
}

fn cannot_build(remedy: String) -> Failure {
    Failure::call(format!("the web client cannot be built from here; {remedy}"))
}
