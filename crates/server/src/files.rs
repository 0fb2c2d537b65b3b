//! Serves the web client.

use std::path::Path;

use axum::Router;
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::map_response;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::any;
use tower_http::services::ServeDir;

use crate::http::Refused;

const NOT_BUILT: &str = include_str!("not_built.html");

/// Answers every path: with the file in `folder`, or its `.gz` twin for a browser that takes one.
pub(crate) fn router(folder: Option<&Path>) -> Router {
    let router = match folder {
        Some(folder) => Router::new()
            .fallback_service(ServeDir::new(folder).precompressed_gzip().fallback(any(missing))),
        None => Router::new().fallback(missing),
    };
    router.layer(map_response(revalidate))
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
