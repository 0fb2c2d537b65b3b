//! The engine's crates, and what a compiler must be told to read each.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

/// A library that is published, and so promises its API.
pub struct Library {
    pub package: Package,
    pub target: Target,
    /// Each dependency's name in the source, and its compiled metadata.
    pub externs: Vec<(String, PathBuf)>,
    /// The folders that hold the dependencies' own.
    pub search: BTreeSet<PathBuf>,
    /// What its build script has set.
    pub env: Vec<(String, String)>,
    pub cfgs: Vec<String>,
}

impl Library {
    /// Reads `metadata.json`, from `cargo metadata`, and `build.json`, the messages of a build that
    /// has checked the workspace with all its features.
    pub fn all(folder: &Path) -> Result<Vec<Self>> {
        let read = |name| {
            let path = folder.join(name);
            fs::read_to_string(&path).with_context(|| path.display().to_string())
        };
        let metadata: Metadata = serde_json::from_str(&read("metadata.json")?)?;
        let messages = read("build.json")?.lines().map(serde_json::from_str).collect();
        let messages: serde_json::Result<Vec<Message>> = messages;
        let messages = messages?;

        let engine = std::env::current_dir()?.join("crates");
        let packages = metadata.packages.into_iter();
        packages
            .filter(|package| metadata.workspace_members.contains(&package.id))
            .filter(|package| package.manifest_path.starts_with(&engine))
            .map(|package| Self::new(package, &metadata.resolve, &messages))
            .collect()
    }

    fn new(package: Package, resolve: &Resolve, messages: &[Message]) -> Result<Self> {
        let artifact = |id: &str| {
            let built = messages.iter().filter_map(Message::library);
            built.filter(|it| it.package_id == id).max_by_key(|it| it.is_for_checks())
        };
        let own = artifact(&package.id).with_context(|| format!("{} was not built", package.name));
        let nodes = resolve.nodes.iter().filter(|node| node.id == package.id);
        let externs = nodes
            .flat_map(|node| &node.deps)
            .filter(|dep| dep.dep_kinds.iter().any(|it| it.kind.is_none()))
            .filter_map(|dep| Some((dep.name.clone(), artifact(&dep.pkg)?.filenames[0].clone())))
            .collect();
        let files = messages.iter().filter_map(Message::library).flat_map(|it| &it.filenames);
        let search = files.filter_map(|file| Some(file.parent()?.to_owned())).collect();

        let (mut env, mut cfgs) = (Vec::new(), Vec::new());
        for message in messages {
            if let Message::BuildScriptExecuted(script) = message
                && script.package_id == package.id
            {
                env.extend(script.env.iter().cloned());
                env.push(("OUT_DIR".into(), script.out_dir.clone()));
                cfgs.clone_from(&script.cfgs);
            }
        }
        Ok(Self { target: own?.target.clone(), package, externs, search, env, cfgs })
    }

    pub fn features(&self) -> impl Iterator<Item = &str> {
        self.package.features.keys().map(String::as_str)
    }

    /// Whether `feature` is `other`, or turns it on.
    pub fn implies(&self, feature: &str, other: &str) -> bool {
        let mut next = self.package.features.get(feature).into_iter().flatten();
        feature == other || next.any(|next| self.implies(next, other))
    }
}

#[derive(Deserialize)]
struct Metadata {
    workspace_members: Vec<String>,
    packages: Vec<Package>,
    resolve: Resolve,
}

#[derive(Deserialize)]
pub struct Package {
    id: String,
    pub name: String,
    pub version: String,
    pub manifest_path: PathBuf,
    features: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
struct Resolve {
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    pkg: String,
    dep_kinds: Vec<DependencyKind>,
}

#[derive(Deserialize)]
struct DependencyKind {
    /// None for a dependency of the library itself.
    kind: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Message {
    CompilerArtifact(Artifact),
    BuildScriptExecuted(Script),
    #[serde(other)]
    Other,
}

impl Message {
    fn library(&self) -> Option<&Artifact> {
        let Self::CompilerArtifact(artifact) = self else { return None };
        let is_library = artifact.target.kind.iter().any(|kind| kind.ends_with("lib"));
        ((is_library || artifact.target.is_macro()) && !artifact.profile.test).then_some(artifact)
    }
}

#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: Target,
    profile: Profile,
    filenames: Vec<PathBuf>,
}

impl Artifact {
    /// A crate can be built twice. Checked code uses a library's metadata, and a macro's code.
    fn is_for_checks(&self) -> bool {
        let is_metadata = self.filenames[0].extension().is_some_and(|it| it == "rmeta");
        is_metadata != self.target.is_macro()
    }
}

#[derive(Clone, Deserialize)]
pub struct Target {
    kind: Vec<String>,
    pub name: String,
    pub edition: String,
    pub src_path: PathBuf,
}

impl Target {
    pub fn is_macro(&self) -> bool {
        self.kind == ["proc-macro"]
    }
}

#[derive(Deserialize)]
struct Profile {
    test: bool,
}

#[derive(Deserialize)]
struct Script {
    package_id: String,
    env: Vec<(String, String)>,
    cfgs: Vec<String>,
    out_dir: String,
}
