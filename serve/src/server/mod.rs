//! The server.
//!
//! A request that `guard` admits is answered from `folder` or `assets`, unless it comes from a
//! page's script: `api` carries those to the page's entry in `instances`.

mod api;
mod args;
mod assets;
mod budget;
mod exchange;
mod folder;
mod guard;
mod inject;
mod instances;
mod news;
mod requests;
mod response;
mod sockets;

use std::convert::Infallible;
use std::io::{self, Write};
use std::net::Ipv4Addr;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use clap::Parser;
use hyper::header::HeaderValue;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use webcl_host::protocol::ROOT;
use webcl_host::{Confinement, Host, Isolation};
use webcl_shim::DeviceType;

use self::api::Api;
use self::args::Args;
use self::assets::Assets;
use self::folder::Folder;
use self::guard::Guard;
use self::instances::Instances;
use self::response::{Outcome, Refusal, Request, Response};

/// Where the server's own files and calls are. No hidden entry of a folder is served, so it is free.
const PREFIX: &str = "/.webcl/";

/// HTTP connections at once. Further ones wait.
const MAX_CONNECTIONS: usize = 256;
/// How long a connection has for the head of its first request, and of each next one.
const IDLE: Duration = Duration::from_secs(10);

/// On every response. The first two allow shared memory, and so the fast transport; the last keeps
/// other sites from loading what is served here.
const HEADERS: [(&str, &str); 3] = [
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-embedder-policy", "credentialless"),
    ("cross-origin-resource-policy", "same-origin"),
];

struct Server {
    guard: Guard,
    assets: Assets,
    folder: Option<Folder>,
    api: Api,
}

/// What the server keeps under a lock is whole between any two statements.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Serves until the process is ended, or says why it cannot.
pub fn run() -> Result<(), String> {
    webcl_host::run_if_child();
    let args = Args::parse();
    let folder = args.dir.as_deref().map(Folder::open).transpose()?;
    let token = guard::secret();
    let assets = Assets::new(&token)?;

    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|cause| format!("cannot start: {cause}"))?;
    let (listener, port) = runtime.block_on(listen(args.port)).map_err(|cause| {
        let advice = "choose another with --port N, or any free one with --port 0";
        format!("cannot listen on port {}: {cause}; {advice}", args.port)
    })?;
    let has_gpu = try_driver(&args)?;

    let url = format!("http://127.0.0.1:{port}/");
    writeln!(io::stdout(), "{url}").map_err(|cause| format!("cannot print the URL: {cause}"))?;
    if !has_gpu && folder.is_some() {
        eprintln!("webcl-serve: there is no GPU; for pages that insist on one, add --cpu-as-gpu");
    }
    if args.open {
        open_browser(url);
    }
    let server = Server {
        guard: Guard::new(port, token),
        assets,
        folder,
        api: Api::new(Instances::new(&args)),
    };
    runtime.block_on(Arc::new(server).accept(listener));
    Ok(())
}

async fn listen(port: u16) -> io::Result<(TcpListener, u16)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    let port = listener.local_addr()?.port();
    Ok((listener, port))
}

/// Does what every page will do first, so that a failure is told here. Returns whether there is a GPU.
fn try_driver(args: &Args) -> Result<bool, String> {
    let isolation = args.isolation().time_limit(Duration::from_secs(60));
    let start = |isolation: &Isolation| Host::start(args.options(), isolation, drop);
    let host = start(&isolation).map_err(|failure| {
        match start(&isolation.clone().confinement(Confinement::IfPossible)) {
            Ok(_) => format!("{}; --allow-unconfined does without", failure.message),
            Err(_) => failure.message,
        }
    })?;
    let context = |kind: DeviceType| host.create_context_of_type(ROOT, kind.into());
    context(DeviceType::Default).map_err(|failure| failure.message)?;
    Ok(context(DeviceType::Gpu).is_ok())
}

fn open_browser(url: String) {
    std::thread::spawn(move || {
        let status = Command::new("xdg-open")
            .arg(&url)
            .stdout(Stdio::null())
            .status();
        if !status.is_ok_and(|status| status.success()) {
            eprintln!("webcl-serve: `xdg-open` started no browser, so open {url} yourself");
        }
    });
}

impl Server {
    async fn accept(self: Arc<Self>, listener: TcpListener) {
        let room = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        while let Ok(permit) = Arc::clone(&room).acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                // The system is short of something, or the peer has gone already.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            let server = Arc::clone(&self);
            tokio::spawn(async move {
                // If either step fails, the peer has gone or does not speak HTTP.
                let _ = stream.set_nodelay(true);
                let service = service_fn(|request| server.respond(request));
                let _ = http1::Builder::new()
                    .timer(TokioTimer::new())
                    .header_read_timeout(IDLE)
                    .serve_connection(TokioIo::new(stream), service)
                    .with_upgrades()
                    .await;
                drop(permit);
            });
        }
    }

    async fn respond(&self, request: Request) -> Result<Response, Infallible> {
        let mut response = self.route(request).await.unwrap_or_else(Response::from);
        let headers = response.headers_mut();
        for (name, value) in HEADERS {
            headers.insert(name, HeaderValue::from_static(value));
        }
        // A script holds this run's token, a page from history has lost its process, and files get edited.
        headers.insert("cache-control", HeaderValue::from_static("no-store"));
        Ok(response)
    }

    async fn route(&self, request: Request) -> Outcome {
        self.guard.admit(&request)?;
        let path = request.uri().path().to_owned();
        let own = path.strip_prefix(PREFIX);
        if let Some(call) = own.and_then(|name| name.strip_prefix("api/")) {
            self.guard.admit_call(&request)?;
            return self.api.answer(call, request).await;
        }
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            let why = "files can only be read";
            return Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, why));
        }
        match (own, &self.folder) {
            (Some(name), _) => self.assets.get(name),
            (None, Some(folder)) => folder.serve(request).await,
            (None, None) if path == "/" => self.assets.get(assets::PLAYGROUND),
            (None, None) => Err(Refusal::not_found()),
        }
    }
}
