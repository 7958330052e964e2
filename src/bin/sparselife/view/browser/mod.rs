//! Serves the editor's page on the loopback address, and joins it to the editor by a WebSocket.

// Each group of modules imports only from the groups above it.
mod page;
mod request;
mod socket;

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::runner::Runner;
use crate::failure::{Failure, Result, Status};
use crate::output::console;
use crate::save::WEB_PAGE_SCRIPT;
use request::Request;

/// How often to look for a signal.
const TICK: Duration = Duration::from_millis(20);
/// Each has a thread. A browser opens about six.
const MOST_CONNECTIONS: usize = 128;

/// The page runs its own scripts and no others, loads nothing from elsewhere, cannot be framed, and
/// tells nobody its address.
const HEADERS: &str = "\
    Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'\r\n\
    Cross-Origin-Opener-Policy: same-origin\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    Referrer-Policy: no-referrer\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Cache-Control: no-store\r\n\
    Connection: close\r\n";

/// Serves until `ending` gives a status. Port 0 is any free one.
pub fn serve(
    runner: &Runner,
    port: u16,
    opens: bool,
    ending: &dyn Fn() -> Option<Status>,
) -> Result<Status> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        Failure::new(Status::Failed, format_args!("cannot listen on port {port}: {error}"))
            .with_note("give another --port, or none for any free one")
    })?;
    let token = new_token()?;
    let url = format!("http://{}/{token}/", listener.local_addr()?);
    let for_pages = runner.clone();
    thread::Builder::new().spawn(move || accept(&listener, &token.into(), &for_pages))?;
    console::print(&url)?;
    console::note(
        "the editor is at that address. Ctrl-C here ends it, and saves any unsaved edits",
    );
    if opens {
        // Some openers do not return until the browser is closed.
        thread::Builder::new().spawn(move || {
            if open::that(url).is_err() {
                console::warning("no browser could be started: open the address in yours");
            }
        })?;
    }
    loop {
        if let Some(status) = ending() {
            return Ok(status);
        }
        runner.check()?;
        thread::sleep(TICK);
    }
}

/// 128 random bits, in hexadecimal.
fn new_token() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| {
        Failure::new(Status::Failed, format_args!("the system gives no random numbers: {error}"))
    })?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

fn accept(listener: &TcpListener, token: &Arc<str>, runner: &Runner) {
    // Each connection holds the token, so its count is theirs.
    for stream in
        listener.incoming().flatten().filter(|_| Arc::strong_count(token) <= MOST_CONNECTIONS)
    {
        let (token, runner) = (Arc::clone(token), runner.clone());
        // A connection that fails is the browser's to report.
        let _ = thread::Builder::new().spawn(move || answer(stream, &token, &runner));
    }
}

fn answer(mut stream: TcpStream, token: &str, runner: &Runner) -> io::Result<()> {
    let (status, (kind, body)) = match request::read(&mut stream, token)? {
        Request::Socket(key) => return socket::serve(stream, &key, runner),
        Request::File(name) if name == "sparselife.js" => match WEB_PAGE_SCRIPT {
            Ok(script) => ("200 OK", ("text/plain", script)),
            Err(advice) => ("404 Not Found", ("text/plain", advice)),
        },
        Request::File(name) => match page::file(&name) {
            Some(file) => ("200 OK", file),
            None => ("404 Not Found", ("text/plain", "The editor has no such file.\n")),
        },
        Request::Refused(status, reason) => (status, ("text/plain", reason)),
    };
    let length = body.len();
    let response = format!(
        "HTTP/1.1 {status}\r\n{HEADERS}Content-Type: {kind}; charset=utf-8\r\n\
         Content-Length: {length}\r\n\r\n{body}"
    );
    stream.write_all(response.as_bytes())
}
