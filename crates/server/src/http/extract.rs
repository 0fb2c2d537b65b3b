//! The parts of a request, read within limits, and refused in the lobby's own words.

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Path, Query, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use serde::de::DeserializeOwned;

use super::Refused;
use crate::limits::BODY_BYTES;

/// A JSON body of at most `MOST` bytes. No body at all reads as `{}`.
pub(crate) struct Body<T, const MOST: usize = BODY_BYTES>(pub T);

impl<T: DeserializeOwned, S: Sync, const MOST: usize> FromRequest<S> for Body<T, MOST> {
    type Rejection = Refused;

    async fn from_request(request: Request, _: &S) -> Result<Self, Refused> {
        let bytes = read_body(request.into_body(), MOST).await?;
        let text = midlane_content::internal::decode(&bytes).map_err(unreadable)?;
        let text = Some(text.trim()).filter(|text| !text.is_empty()).unwrap_or("{}");
        serde_json::from_str(text).map(Self).map_err(unreadable)
    }
}

fn unreadable(error: impl std::fmt::Display) -> Refused {
    Refused::bad(format_args!("the body is not the JSON that this route takes: {error}"))
}

pub(crate) async fn read_body(body: axum::body::Body, limit: usize) -> Result<Bytes, Refused> {
    axum::body::to_bytes(body, limit).await.map_err(|_| {
        Refused::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the body must arrive whole, and within {limit} bytes"),
        )
    })
}

/// The query.
pub(crate) struct Params<T>(pub T);

impl<T: DeserializeOwned> Params<T> {
    pub(crate) fn of(uri: &Uri) -> Result<T, Refused> {
        Ok(Query::try_from_uri(uri).map_err(|rejection| Refused::bad(rejection.body_text()))?.0)
    }
}

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Params<T> {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refused> {
        Self::of(&parts.uri).map(Self)
    }
}

/// The path's `{id}`.
pub(crate) struct Id(pub String);

impl<S: Send + Sync> FromRequestParts<S> for Id {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Refused> {
        let path = Path::from_request_parts(parts, state).await;
        path.map(|Path(id)| Self(id)).map_err(|rejection| Refused::bad(rejection.body_text()))
    }
}

pub(crate) fn bearer(headers: &HeaderMap) -> Option<&str> {
    credentials(headers, "bearer")
}

/// What follows `scheme` in the `Authorization` header.
pub(crate) fn credentials<'a>(headers: &'a HeaderMap, scheme: &str) -> Option<&'a str> {
    let (named, rest) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    named.eq_ignore_ascii_case(scheme).then(|| rest.trim())
}
