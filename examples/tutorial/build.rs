//! Makes two programs of `examples/minimal`: as it is, and with the tutorial's `diff` blocks applied.

mod page;

use std::path::PathBuf;

fn main() {
    // Cargo runs this again whenever it is recompiled, and so after any edit to what it includes.
    println!("cargo::rerun-if-changed=build.rs");
    let before = include_str!("../minimal/src/lib.rs").replace("\r\n", "\n");
    let edits = page::blocks().into_iter().filter(|(language, _)| *language == "diff");
    let after = edits.fold(before.clone(), |code, (_, edit)| apply(&code, &edit));

    // An included file can have no attributes or docs of its own.
    let main = include_str!("../minimal/src/main.rs").lines();
    let main: Vec<_> = main.filter(|it| !it.starts_with("//!") && !it.starts_with("#![")).collect();
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    for (name, code) in [("before.rs", before), ("after.rs", after)] {
        let program = format!("pub mod minimal {{\n{code}}}\n{}\n", main.join("\n"));
        std::fs::write(out.join(name), program).expect("OUT_DIR is writable");
    }
}

fn apply(code: &str, edit: &[&str]) -> String {
    let without = |mark: char| -> String {
        let lines = edit.iter().filter(|line| !line.starts_with(mark));
        lines.flat_map(|line| ["\n", line.get(1..).unwrap_or_default()]).collect()
    };
    let (old, new) = (without('+') + "\n", without('-') + "\n");
    let places = code.matches(&old).count();
    assert!(
        places == 1,
        "docs/tutorial.md edits lines that examples/minimal has {places} times:{old}"
    );
    code.replace(&old, &new)
}
