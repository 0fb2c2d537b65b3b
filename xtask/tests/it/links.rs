//! Links between the Markdown files, and from them into the code. Those to the web are left alone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::{files, read, root};

/// The lines that are not in a block of code.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    let mut is_code = false;
    page.lines().filter(move |line| {
        let is_fence = line.trim_start().starts_with("```");
        is_code ^= is_fence;
        !is_code && !is_fence
    })
}

/// The file and the anchor, which may be empty, of each link and picture.
fn links(path: &Path) -> Vec<(PathBuf, String)> {
    let page = read(path);
    let text: String = prose(&page).flat_map(|line| line.split('`').step_by(2)).collect();
    let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', ' ']).next());
    let link = |target: &str| match target.split_once('#').unwrap_or((target, "")) {
        ("", anchor) => (path.into(), anchor.into()),
        (file, anchor) => (path.with_file_name(file), anchor.into()),
    };
    targets.filter(|target| !target.contains(':')).map(link).collect()
}

/// What GitHub makes of each heading.
fn anchors(page: &str) -> impl Iterator<Item = String> {
    prose(page).filter(|line| line.starts_with('#')).map(|heading| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|it: char| !it.is_alphanumeric() && it != '-' && it != '_', "")
    })
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_that_exist() {
    let mut broken = Vec::new();
    for page in files(root(), ".md") {
        for (file, anchor) in links(&page) {
            let has_anchor = || anchor.is_empty() || anchors(&read(&file)).any(|it| it == anchor);
            if !file.exists() || !has_anchor() {
                broken.push(format!("{} -> {}#{anchor}", page.display(), file.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_page_and_picture_of_the_docs_can_be_reached_from_the_readme() {
    let (mut reached, mut open) = (BTreeSet::new(), vec![root().join("README.md")]);
    while let Some(file) = open.pop() {
        let is_new = file.canonicalize().is_ok_and(|file| reached.insert(file));
        if is_new && file.extension().is_some_and(|kind| kind == "md") {
            open.extend(links(&file).into_iter().map(|(file, _)| file));
        }
    }
    let mut lost = [".md", ".png", ".jpg"].map(|it| files(&root().join("docs"), it)).concat();
    lost.retain(|file| !reached.contains(&file.canonicalize().unwrap()));
    assert!(lost.is_empty(), "nothing links to {lost:#?}");
}
