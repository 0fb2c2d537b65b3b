//! An answer that says no, and why.

use std::fmt::{self, Display, Formatter};

use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use midlane_net::internal::Refusal;

use crate::store::StoreError;

#[derive(Clone, Debug)]
pub(crate) struct Refused {
    status: StatusCode,
    cause: String,
    /// For the log: it may name machines and files.
    detail: Option<String>,
}

impl Refused {
    pub(crate) fn new(status: StatusCode, cause: impl Display) -> Self {
        Self { status, cause: cause.to_string(), detail: None }
    }

    pub(crate) fn bad(cause: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    pub(crate) fn forbidden(cause: impl Display) -> Self {
        Self::new(StatusCode::FORBIDDEN, cause)
    }

    pub(crate) fn not_found(cause: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, cause)
    }

    pub(crate) fn conflict(cause: impl Display) -> Self {
        Self::new(StatusCode::CONFLICT, cause)
    }

    pub(crate) fn gone() -> Self {
        Self::new(StatusCode::GONE, "this token holds no seat; join without it")
    }

    pub(crate) fn unavailable(cause: impl Display) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, format_args!("{cause}; try again later"))
    }

    pub(crate) fn status(&self) -> StatusCode {
        self.status
    }

    pub(crate) fn is_gone(&self) -> bool {
        self.status == StatusCode::GONE
    }

    pub(crate) fn is_conflict(&self) -> bool {
        self.status == StatusCode::CONFLICT
    }

    /// Whether the caller has asked for more than one address may.
    pub(crate) fn is_too_many(&self) -> bool {
        self.status == StatusCode::TOO_MANY_REQUESTS
    }

    /// What the caller is told.
    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(&Refusal::new(&self.cause)).expect("a refusal is one string")
    }
}

/// With the detail that callers are not told.
impl Display for Refused {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.detail.as_ref().unwrap_or(&self.cause))
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        if let Some(detail) = &self.detail {
            tracing::warn!(detail, "a request failed");
        }
        (self.status, super::json(self.to_json())).into_response()
    }
}

impl From<StoreError> for Refused {
    fn from(error: StoreError) -> Self {
        let cause = match error {
            StoreError::Conflict => "too many are changing the same thing",
            StoreError::Failed(_) => "its store does not answer",
        };
        Self { detail: Some(format!("the store: {error}")), ..Self::unavailable(cause) }
    }
}

impl From<WebSocketUpgradeRejection> for Refused {
    fn from(rejection: WebSocketUpgradeRejection) -> Self {
        Self::new(rejection.status(), rejection.body_text())
    }
}
