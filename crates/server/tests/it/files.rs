//! The web client's files.

use std::fs;
use std::path::Path;

use crate::support::*;

const FILES: &[(&str, &[u8])] = &[
    ("index.html", b"page"),
    ("game.wasm", b"plain"),
    ("game.wasm.gz", b"packed"),
    ("地 图.txt", b"map"),
    ("empty.txt", b""),
];

#[test]
fn a_folder_and_embedded_files_are_served_alike_and_precompressed_where_that_is_wanted() {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("served files");
    let folder = root.join("web");
    fs::create_dir_all(&folder).unwrap();
    fs::write(root.join("beside.txt"), "not public").unwrap();
    for (name, bytes) in FILES {
        fs::write(folder.join(name), bytes).unwrap();
    }
    for server in [server().web_dir(folder), server().web_files(FILES)] {
        let server = server.start().unwrap();
        let get = |request| http(&server, &format!("GET {request}"), "");

        assert_eq!(get("/?link=subway").2, "page");
        assert_eq!(get("/%E5%9C%B0%20%E5%9B%BE.txt").2, "map");
        assert_eq!(get("/game.wasm").2, "plain");
        assert_eq!(get("/game.wasm\naccept-encoding: gzip;q=0, br").2, "plain");
        let (_, headers, body) = get("/game.wasm\naccept-encoding: br, gzip;q=0.5");
        assert_eq!(body, "packed");
        for header in
            ["content-type: application/wasm", "content-encoding: gzip", "cache-control: no-cache"]
        {
            assert!(headers.contains(header), "{headers}");
        }
        // A page learns the size for its progress bar so.
        let (status, headers, body) = get("/game.wasm\nrange: bytes=0-0");
        assert!(status == 206 && body == "p" && headers.contains("bytes 0-0/5"), "{headers}");
        for path in ["/../beside.txt", "/%2e%2e/beside.txt", "/absent.js"] {
            assert_eq!(get(path).0, 404, "{path}");
        }
    }
}

#[test]
fn an_embedded_file_is_sent_whole_unless_the_browser_has_it_or_asks_for_a_part_that_exists() {
    let server = server().web_files(FILES).start().unwrap();
    let get = |request: &str| http(&server, &format!("GET {request}"), "");
    let headers = get("/game.wasm").1;
    let etag = headers.lines().find_map(|line| line.strip_prefix("etag: ")).unwrap();

    for (request, status, body) in [
        (&*format!("/game.wasm\nif-none-match: {etag}"), 304, ""),
        (&format!("/index.html\nif-none-match: {etag}"), 200, "page"),
        ("/game.wasm\nrange: bytes=3-99", 206, "in"),
        ("/game.wasm\nrange: bytes=5-9", 200, "plain"),
        ("/game.wasm\nrange: bytes=1-1\r\nif-range: \"older\"", 200, "plain"),
        ("/empty.txt\nrange: bytes=0-0", 200, ""),
    ] {
        let answer = get(request);
        assert_eq!((answer.0, &*answer.2), (status, body), "{request}");
    }
}

#[test]
fn without_a_built_client_the_page_says_how_to_get_one() {
    for server in [server(), server().web_dir("no such folder"), server().web_files(&[])] {
        let (status, headers, page) = http(&server.start().unwrap(), "GET /", "");
        assert!(status == 404 && headers.contains("text/html"), "{headers}");
        assert!(page.contains("cargo run -- web"), "{page}");
    }
}
