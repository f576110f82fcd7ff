//! Keeps other sites out. Any page that the browser has open can send requests to loopback.

use data_encoding::HEXLOWER;

use super::response::{Refusal, Request, header, parameter};

/// 128 random bits, as text.
pub fn secret() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("Linux has a source of random numbers");
    HEXLOWER.encode(&bytes)
}

/// Compares in a time that does not tell where they differ.
fn is_same(a: &str, b: &str) -> bool {
    let difference = (a.bytes().zip(b.bytes())).fold(0, |all, (a, b)| all | (a ^ b));
    a.len() == b.len() && difference == 0
}

pub struct Guard {
    hosts: [String; 2],
    token: String,
}

impl Guard {
    pub fn new(port: u16, token: String) -> Self {
        let hosts = ["127.0.0.1", "localhost"].map(|name| match port {
            80 => name.to_owned(),
            _ => format!("{name}:{port}"),
        });
        Self { hosts, token }
    }

    /// The checks for every request.
    pub fn admit(&self, request: &Request) -> Result<(), Refusal> {
        // A site can make its own name stand for loopback, and would then be of our origin.
        let host = header(request, "host").unwrap_or_default();
        if !self.hosts.iter().any(|own| own.eq_ignore_ascii_case(host)) {
            let why = format!("the Host must be {}", self.hosts.join(" or "));
            return Err(Refusal::forbidden(why));
        }
        let origin = header(request, "origin");
        if origin.is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            return Err(Refusal::forbidden("the Origin is not this server's"));
        }
        // Scripts, images and frames are fetched without an Origin. A link from elsewhere is harmless.
        let site = header(request, "sec-fetch-site").unwrap_or("none");
        let is_link = header(request, "sec-fetch-dest") == Some("document");
        if !matches!(site, "same-origin" | "none") && !is_link {
            return Err(Refusal::forbidden("another site may only link to this one"));
        }
        if header(request, "service-worker").is_some() {
            let why =
                "a service worker would outlive this server, and answer for the next on its port";
            return Err(Refusal::forbidden(why));
        }
        Ok(())
    }

    /// The further checks for a request that uses WebCL.
    pub fn admit_call(&self, request: &Request) -> Result<(), Refusal> {
        if header(request, "origin").is_none() {
            return Err(Refusal::forbidden("the request has no Origin"));
        }
        if !is_same(parameter(request, "token"), &self.token) {
            let why = "the token is wrong; if the server was started again, reload the page";
            return Err(Refusal::forbidden(why));
        }
        Ok(())
    }
}
