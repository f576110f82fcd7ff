//! The folder that is served.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use http_body_util::BodyExt;
use hyper::StatusCode;
use hyper::header::{CONTENT_TYPE, HeaderValue, LOCATION};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use tokio::fs;
use tower_http::services::ServeFile;

use super::inject;
use super::response::{Outcome, Refusal, Request, TEXT, content, header};

const INDEXES: [&str; 2] = ["index.html", "index.htm"];

fn is_hidden(name: &OsStr) -> bool {
    name.as_bytes().starts_with(b".")
}

async fn visible_names(folder: &Path) -> std::io::Result<Vec<OsString>> {
    let (mut entries, mut names) = (fs::read_dir(folder).await?, Vec::new());
    while let Some(entry) = entries.next_entry().await? {
        names.push(entry.file_name());
    }
    names.retain(|name| !is_hidden(name));
    names.sort();
    Ok(names)
}

/// Its path has no links.
pub struct Folder(PathBuf);

impl Folder {
    pub fn open(path: &Path) -> Result<Self, String> {
        let root = std::fs::read_dir(path).and_then(|_| path.canonicalize());
        root.map(Self).map_err(|cause| {
            let advice = "name the folder that holds your pages, or none for the playground";
            format!("cannot serve {}: {cause}; {advice}", path.display())
        })
    }

    /// Where `path` leads, if that is inside the folder and not hidden.
    async fn resolve(&self, path: &Path) -> Result<PathBuf, Refusal> {
        let is_shown = |real: &PathBuf| {
            (real.strip_prefix(&self.0)).is_ok_and(|inside| !inside.iter().any(is_hidden))
        };
        // Every refusal is the same as for no file, so that nothing is learnt of what is outside.
        let real = fs::canonicalize(path).await.ok().filter(is_shown);
        real.ok_or_else(Refusal::not_found)
    }

    /// The entry `name` of `folder`. Case matters only where it tells two apart, since many old
    /// pages were written on systems that ignore it.
    async fn find(&self, folder: &Path, name: &OsStr) -> Result<PathBuf, Refusal> {
        if let Ok(exact) = self.resolve(&folder.join(name)).await {
            return Ok(exact);
        }
        let mut names = visible_names(folder).await?.into_iter();
        let similar = names.find(|each| each.eq_ignore_ascii_case(name));
        self.resolve(&folder.join(similar.ok_or_else(Refusal::not_found)?))
            .await
    }

    pub async fn serve(&self, request: Request) -> Outcome {
        let wanted = request.uri().path();
        let decoded: Vec<u8> = percent_decode_str(wanted).collect();
        let mut real = self.0.clone();
        for name in decoded.split(|&byte| byte == b'/').map(OsStr::from_bytes) {
            // `..` is one of these.
            if is_hidden(name) {
                return Err(Refusal::not_found());
            }
            real = self.find(&real, name).await?;
        }
        if !fs::metadata(&real).await?.is_dir() {
            return file(&real, OsStr::from_bytes(&decoded).as_ref(), request).await;
        }
        if !wanted.ends_with('/') {
            return add_slash(&request);
        }
        for name in INDEXES {
            if let Ok(index) = self.find(&real, name.as_ref()).await
                && fs::metadata(&index).await?.is_file()
            {
                return file(&index, name.as_ref(), request).await;
            }
        }
        self.list(&real).await
    }

    async fn list(&self, folder: &Path) -> Outcome {
        let mut page = String::from("<!DOCTYPE html><title>Index</title><h1>Index</h1><ul>");
        for name in visible_names(folder).await? {
            if self.resolve(&folder.join(&name)).await.is_err() {
                continue;
            }
            let link = percent_encode(name.as_bytes(), NON_ALPHANUMERIC);
            let text = (name.to_string_lossy().replace('&', "&amp;")).replace('<', "&lt;");
            page += &format!("<li><a href=\"{link}\">{text}</a>");
        }
        Ok(content("text/html; charset=utf-8", page + "</ul>"))
    }
}

/// The URL that was asked for, with `suffix` on its path. It is relative, so that no path can make
/// it name another server.
fn relative(request: &Request, suffix: &str) -> String {
    let uri = request.uri();
    let name = uri.path().rsplit('/').next().unwrap_or_default();
    let query = uri.query().map(|query| format!("?{query}"));
    format!("./{name}{suffix}{}", query.unwrap_or_default())
}

fn add_slash(request: &Request) -> Outcome {
    let location = HeaderValue::try_from(relative(request, "/"));
    let mut response = content(TEXT, "");
    *response.status_mut() = StatusCode::TEMPORARY_REDIRECT;
    let location = location.map_err(|_| Refusal::not_found())?;
    response.headers_mut().insert(LOCATION, location);
    Ok(response)
}

/// `name` is what it was asked for by, which for a link is not the end of `path`.
async fn file(path: &Path, name: &Path, request: Request) -> Outcome {
    let metadata = fs::metadata(path).await?;
    // Opening a pipe would never return.
    if !metadata.is_file() {
        return Err(Refusal::not_found());
    }
    let extension = name.extension().unwrap_or_default().to_ascii_lowercase();
    let extension = extension.to_str().unwrap_or_default();
    let purpose = header(&request, "sec-fetch-dest").unwrap_or("document");
    // What a module imports has its worker's purpose, and another mode.
    let is_entry = header(&request, "sec-fetch-mode") == Some("same-origin");
    // No charset is named, so that a page's own declaration holds.
    match (extension, purpose) {
        // A script that reads a page gets the file as it is.
        (_, "empty") => {}
        ("html" | "htm", _) => {
            return Ok(content("text/html", inject::html(&fs::read(path).await?)));
        }
        ("xhtml", _) => {
            let page = inject::xhtml(&fs::read(path).await?);
            return Ok(content("application/xhtml+xml", page));
        }
        ("js" | "mjs", "worker" | "sharedworker") if is_entry => {
            return Ok(content(
                "text/javascript",
                inject::worker(&relative(&request, "")),
            ));
        }
        _ => {}
    }

    let media_type = match extension {
        "cl" => "text/plain",
        _ => (mime_guess::from_ext(extension).first_raw()).unwrap_or("application/octet-stream"),
    };
    // `ServeFile` panics on such a date.
    if metadata.modified()? < UNIX_EPOCH {
        return Ok(content(media_type, fs::read(path).await?));
    }
    let response = ServeFile::new(path).try_call(request).await?;
    let mut response = response.map(BodyExt::boxed_unsync);
    (response.headers_mut()).insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    Ok(response)
}
