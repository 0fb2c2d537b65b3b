//! The reference meshes and their queries.

use std::{env, fs, path::PathBuf, process::exit};

pub fn file(name: &str) -> Vec<u8> {
    let folder = env::var_os("MIDLANE_REFERENCE_DATA").map(PathBuf::from).unwrap_or_default();
    let path = folder.join("nav").join(name);
    fs::read(&path).unwrap_or_else(|error| {
        eprintln!(
            "error: {}: {error}; set MIDLANE_REFERENCE_DATA to the folder that holds nav/",
            path.display()
        );
        exit(2)
    })
}

/// The named columns of each row.
pub fn columns<const N: usize>(name: &str, wanted: [&str; N]) -> Vec<[f32; N]> {
    let text = String::from_utf8(file(name)).expect("the queries are text");
    let mut rows = text.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let header = rows.next().expect("a header");
    let columns = wanted.map(|name| header.iter().position(|&it| it == name).expect("the column"));
    rows.map(|row| columns.map(|column| row[column].parse().expect("a number"))).collect()
}
