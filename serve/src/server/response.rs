//! Requests and responses, as the handlers see them.

use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper::StatusCode;
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONNECTION, CONTENT_TYPE, HeaderValue};

pub type Request = hyper::Request<Incoming>;
pub type Response = hyper::Response<UnsyncBoxBody<Bytes, std::io::Error>>;
pub type Outcome = Result<Response, Refusal>;

pub const TEXT: &str = "text/plain; charset=utf-8";

/// Why a request gets no answer. It is sent as plain text.
pub struct Refusal(StatusCode, String);

impl Refusal {
    pub fn new(status: StatusCode, why: impl Into<String>) -> Self {
        Self(status, why.into())
    }

    pub fn forbidden(why: impl Into<String>) -> Self {
        Self::new(StatusCode::FORBIDDEN, why)
    }

    pub fn not_found() -> Self {
        Self::new(StatusCode::NOT_FOUND, "there is no such file")
    }
}

impl From<std::io::Error> for Refusal {
    fn from(cause: std::io::Error) -> Self {
        match cause.kind() {
            std::io::ErrorKind::PermissionDenied => Self::forbidden(cause.to_string()),
            std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory => Self::not_found(),
            _ => Self::new(StatusCode::INTERNAL_SERVER_ERROR, cause.to_string()),
        }
    }
}

impl From<Refusal> for Response {
    fn from(Refusal(status, why): Refusal) -> Self {
        let mut response = content(TEXT, why);
        *response.status_mut() = status;
        if status == StatusCode::FORBIDDEN {
            // Or another site could keep connections that our own pages need.
            let close = HeaderValue::from_static("close");
            response.headers_mut().insert(CONNECTION, close);
        }
        response
    }
}

pub fn content(media_type: &'static str, bytes: impl Into<Bytes>) -> Response {
    let body = Full::new(bytes.into()).map_err(|never| match never {});
    let mut response = Response::new(body.boxed_unsync());
    let media_type = HeaderValue::from_static(media_type);
    response.headers_mut().insert(CONTENT_TYPE, media_type);
    response
}

/// A header that is not text counts as an empty one.
pub fn header<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    let value = request.headers().get(name)?;
    Some(value.to_str().unwrap_or_default())
}

/// A parameter of the query. Ours need no escapes.
pub fn parameter<'a>(request: &'a Request, name: &str) -> &'a str {
    let mut pairs = request.uri().query().unwrap_or_default().split('&');
    let value = pairs.find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
    value.unwrap_or_default()
}
