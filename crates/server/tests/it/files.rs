//! The web client's files.

use std::fs;
use std::path::Path;

use crate::support::*;

#[test]
fn files_are_served_from_their_folder_only_and_precompressed_where_that_is_wanted() {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("served files");
    let folder = root.join("web");
    fs::create_dir_all(&folder).unwrap();
    fs::write(root.join("beside.txt"), "not public").unwrap();
    for (name, text) in [("index.html", "page"), ("game.wasm", "plain"), ("game.wasm.gz", "packed")]
    {
        fs::write(folder.join(name), text).unwrap();
    }
    let server = server().web_dir(folder).start().unwrap();

    assert_eq!(http(&server, "GET /?link=subway", "").2, "page");
    assert_eq!(http(&server, "GET /game.wasm", "").2, "plain");
    let (_, headers, body) = http(&server, "GET /game.wasm\naccept-encoding: gzip, br", "");
    assert_eq!(body, "packed");
    for header in
        ["content-type: application/wasm", "content-encoding: gzip", "cache-control: no-cache"]
    {
        assert!(headers.contains(header), "{headers}");
    }
    for path in ["/../beside.txt", "/%2e%2e/beside.txt", "/absent.js"] {
        assert_eq!(http(&server, &format!("GET {path}"), "").0, 404, "{path}");
    }
}

#[test]
fn without_a_built_client_the_page_says_how_to_get_one() {
    for server in [server(), server().web_dir("no such folder")] {
        let (status, headers, page) = http(&server.start().unwrap(), "GET /", "");
        assert!(status == 404 && headers.contains("text/html") && page.contains("cargo xtask web"));
    }
}
