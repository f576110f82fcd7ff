//! The files that the server holds. `build.rs` makes them.

use hyper::body::Bytes;
use hyper::header::{CONTENT_SECURITY_POLICY, HeaderValue};

use super::response::{Outcome, Refusal, content};

pub const PLAYGROUND: &str = "playground.html";

/// Stands for the token in a script.
const PLACEHOLDER: &str = "__WEBCL_TOKEN__";
const SCRIPT: &str = "text/javascript; charset=utf-8";

/// The playground runs no script but its own. CodeMirror makes its styles as it goes.
const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data:; worker-src 'self' blob:; base-uri 'none'";

macro_rules! built {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $name))
    };
}

const FILES: [(&str, &str, &str); 5] = [
    ("webcl.js", SCRIPT, built!("webcl.js")),
    ("playground.js", SCRIPT, built!("playground.js")),
    (
        "playground-worker.js",
        SCRIPT,
        built!("playground-worker.js"),
    ),
    (
        PLAYGROUND,
        "text/html; charset=utf-8",
        built!("playground.html"),
    ),
    (
        "playground.css",
        "text/css; charset=utf-8",
        built!("playground.css"),
    ),
];

pub struct Assets([(&'static str, &'static str, Bytes); FILES.len()]);

impl Assets {
    pub fn new(token: &str) -> Result<Self, String> {
        match built!("problem.txt") {
            "" => Ok(Self(FILES.map(|(name, media_type, text)| {
                (name, media_type, text.replace(PLACEHOLDER, token).into())
            }))),
            problem => Err(format!(
                "{problem}\nMend that, and build webcl-serve again."
            )),
        }
    }

    pub fn get(&self, name: &str) -> Outcome {
        let file = self.0.iter().find(|file| file.0 == name);
        let (_, media_type, bytes) = file.ok_or_else(Refusal::not_found)?;
        let mut response = content(media_type, bytes.clone());
        let policy = HeaderValue::from_static(POLICY);
        response
            .headers_mut()
            .insert(CONTENT_SECURITY_POLICY, policy);
        Ok(response)
    }
}
