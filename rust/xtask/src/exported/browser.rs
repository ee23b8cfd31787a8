//! Running a web export in Chromium. It is served on loopback, and `fixtures/web_page.html` sends its output back.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::{env, io, thread};

use anyhow::{Context, Result, anyhow};
use tempfile::TempDir;
use tiny_http::{Header, Request, Response, ResponseBox, Server};

use crate::files;
use crate::process::{Output, Watched};

const FLAGS: [&str; 8] = [
    "--headless",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    // WebGL with no graphics card.
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
];
/// A page has threads only with these.
const ISOLATION: [(&str, &str); 2] =
    [("Cross-Origin-Opener-Policy", "same-origin"), ("Cross-Origin-Embedder-Policy", "require-corp")];

/// The server and the browser's profile, which last until this is dropped.
pub(super) struct Page {
    server: Arc<Server>,
    profile: TempDir,
}

impl Drop for Page {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

pub(super) fn open(html: &Path, arguments: &[&str], plan: Option<&Path>) -> Result<(Watched, Page)> {
    let plan = plan.map(files::read_text).transpose()?;
    let folder = html.with_file_name("");
    files::write(&folder.join("run.json"), serde_json::json!({"arguments": arguments, "plan": plan}).to_string())?;

    let server = Arc::new(Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?);
    // The browser's helpers outlive it by a moment, and may leave some of its profile behind.
    let profiles = files::scratch("chromium");
    fs::create_dir_all(&profiles)?;
    let page = Page { server: Arc::clone(&server), profile: tempfile::tempdir_in(profiles)? };
    let (sender, outputs) = mpsc::channel();
    thread::spawn(move || {
        for mut request in server.incoming_requests() {
            let response = answer(&mut request, &folder, &sender).unwrap_or_else(|_| Response::empty(404).boxed());
            // It fails only if the browser has gone.
            let _ = request.respond(ISOLATION.into_iter().filter_map(header).fold(response, Response::with_header));
        }
    });

    let mut chromium = Command::new(env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args(FLAGS).arg(format!("--user-data-dir={}", page.profile.path().display()));
    // It refuses to start as root with its sandbox.
    #[cfg(unix)]
    chromium
        .args((std::os::unix::fs::MetadataExt::uid(&page.profile.path().metadata()?) == 0).then_some("--no-sandbox"));
    chromium.arg(format!("http://{}/{}", page.server.server_addr(), html.file_name().unwrap_or_default().display()));
    let process = Watched::start_with(chromium.stdout(Stdio::null()).stderr(Stdio::null()), outputs);
    Ok((process.context("install Chromium, or set CHROMIUM to its path or to Chrome's")?, page))
}

fn answer(request: &mut Request, folder: &Path, outputs: &Sender<Output>) -> Result<ResponseBox> {
    let body = io::read_to_string(request.as_reader())?;
    match request.url() {
        "/print" => body.lines().try_for_each(|line| outputs.send(Output::Line(line.trim_end().into())))?,
        "/exit" => {
            outputs.send(Output::Exited(if body == "0" { Ok(()) } else { Err(format!("exit status: {body}")) }))?
        }
        path => {
            // An export has no folders.
            let name = Path::new(path).file_name().context("no file is named")?;
            let kind = match path.rsplit('.').next() {
                Some("html") => "text/html",
                Some("js") => "text/javascript",
                Some("wasm") => "application/wasm",
                _ => "application/octet-stream",
            };
            let file = Response::from_file(File::open(folder.join(name))?).boxed();
            return Ok(header(("Content-Type", kind)).into_iter().fold(file, Response::with_header));
        }
    }
    Ok(Response::empty(204).boxed())
}

fn header((name, value): (&str, &str)) -> Option<Header> {
    Header::from_bytes(name, value).ok()
}
