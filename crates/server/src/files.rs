//! Serves the web client.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::map_response;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{any, get};
use percent_encoding::percent_decode_str;
use sha2::{Digest, Sha256};
use tower_http::services::ServeDir;

use crate::http::Refused;

const NOT_BUILT: &str = include_str!("not_built.html");

/// Where the web client's files are.
#[derive(Clone, Debug)]
pub(crate) enum Site {
    Folder(PathBuf),
    /// In the program, each under its path.
    Embedded(&'static [(&'static str, &'static [u8])]),
}

struct File {
    bytes: &'static [u8],
    /// Hashed when first asked for, so that a server starts at once.
    etag: OnceLock<String>,
}

type Embedded = Arc<BTreeMap<&'static str, File>>;

/// Answers every path: with the site's file, or its `.gz` twin for a browser that takes one.
pub(crate) fn router(site: Option<&Site>) -> Router {
    let router = match site {
        Some(Site::Folder(folder)) => Router::new()
            .fallback_service(ServeDir::new(folder).precompressed_gzip().fallback(any(missing))),
        Some(Site::Embedded(files)) => {
            let files =
                files.iter().map(|&(path, bytes)| (path, File { bytes, etag: OnceLock::new() }));
            Router::new().fallback_service(get(embedded).with_state(Arc::new(files.collect())))
        }
        None => Router::new().fallback(missing),
    };
    router.layer(map_response(revalidate))
}

async fn embedded(State(files): State<Embedded>, uri: Uri, request: HeaderMap) -> Response {
    let asked = |name| request.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let mut path = percent_decode_str(uri.path()).decode_utf8_lossy().into_owned();
    if path.ends_with('/') {
        path += "index.html";
    }
    let path = path.trim_start_matches('/');
    let Some(plain) = files.get(path) else { return missing(uri).await };
    let packed = files.get(&*format!("{path}.gz"));
    let packed = packed.filter(|_| takes_gzip(asked(header::ACCEPT_ENCODING)));
    let File { bytes, etag } = packed.unwrap_or(plain);

    let etag = etag.get_or_init(|| format!("\"{}\"", hex::encode(&Sha256::digest(bytes)[..16])));
    if asked(header::IF_NONE_MATCH).contains(etag.as_str()) {
        return (StatusCode::NOT_MODIFIED, [(header::ETAG, etag)]).into_response();
    }
    let kind = mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream");
    let about = (
        [(header::ETAG, etag.as_str()), (header::CONTENT_TYPE, kind)],
        packed.map(|_| [(header::CONTENT_ENCODING, "gzip")]),
    );
    // The whole file is a lawful answer to any range that is not plain, or is of an older file.
    let is_current = ["", etag].contains(&asked(header::IF_RANGE));
    let ranges = http_range_header::parse_range_header(asked(header::RANGE));
    match ranges.and_then(|ranges| ranges.validate(bytes.len() as u64)).as_deref() {
        Ok([range]) if is_current && !bytes.is_empty() => {
            let (first, last) = (*range.start() as usize, *range.end() as usize);
            let span = [(header::CONTENT_RANGE, format!("bytes {first}-{last}/{}", bytes.len()))];
            (StatusCode::PARTIAL_CONTENT, about, span, &bytes[first..=last]).into_response()
        }
        _ => (about, *bytes).into_response(),
    }
}

fn takes_gzip(accepted: &str) -> bool {
    accepted.split(',').any(|coding| {
        let (name, weight) = coding.split_once(';').unwrap_or((coding, "q=1"));
        let weight = weight.trim().strip_prefix("q=").and_then(|weight| weight.parse().ok());
        name.trim().eq_ignore_ascii_case("gzip") && weight > Some(0.0)
    })
}

async fn missing(uri: Uri) -> Response {
    match uri.path() {
        "/" | "/index.html" => (StatusCode::NOT_FOUND, Html(NOT_BUILT)).into_response(),
        _ => Refused::new(StatusCode::NOT_FOUND, "there is nothing at this path").into_response(),
    }
}

/// File names stay the same between builds, and a stale client would be refused at the handshake.
async fn revalidate(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    headers.insert(header::VARY, HeaderValue::from_static("accept-encoding"));
    response
}
