//! Reads a request, and decides who gets in.
//!
//! - The token in the path keeps out the machine's other users, and every other page.
//! - `Host` must name the loopback address, so that no site can have its own name point here. It may
//!   have any port, as it does at the near end of an `ssh -L` tunnel.
//! - `Origin` must be that same host. A browser sends it with every WebSocket, whichever page asks.

use std::io::{self, Read};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use httparse::{EMPTY_HEADER, Status};

/// A browser sends the cookies of every other server on this machine too.
const LONGEST_HEAD: usize = 64 << 10;
const MOST_HEADERS: usize = 100;
const TIME_FOR_HEAD: Duration = Duration::from_secs(10);

pub enum Request {
    /// By its name among the page's files.
    File(String),
    /// With its key.
    Socket(String),
    /// With an HTTP status, and the reason.
    Refused(&'static str, &'static str),
}

pub fn read(stream: &mut TcpStream, token: &str) -> io::Result<Request> {
    let (mut head, mut length, began) = (vec![0; LONGEST_HEAD], 0, Instant::now());
    loop {
        // With no time left, this is an error.
        stream.set_read_timeout(Some(TIME_FOR_HEAD.saturating_sub(began.elapsed())))?;
        let count = stream.read(&mut head[length..])?;
        length += count;
        let mut headers = [EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&head[..length]) {
            Ok(Status::Complete(_)) => return Ok(judge(&request, token)),
            Ok(Status::Partial) if count > 0 => {}
            _ => break,
        }
    }
    Ok(Request::Refused("400 Bad Request", "That is no request of the editor's.\n"))
}

fn judge(request: &httparse::Request, token: &str) -> Request {
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(str::from_utf8(found.value).unwrap_or_default())
    };
    let forbidden = |reason| Request::Refused("403 Forbidden", reason);
    let (host, origin) = (header("host").unwrap_or_default(), header("origin"));
    let without_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    if !["127.0.0.1", "localhost", "[::1]"].contains(&without_port.map_or(host, |(name, _)| name)) {
        return forbidden("The editor answers only at 127.0.0.1 or localhost.\n");
    }
    if origin.is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        return forbidden("The editor answers only its own page.\n");
    }
    let path = request.path.unwrap_or_default().split('?').next().unwrap_or_default();
    let parts = path.strip_prefix('/').and_then(|path| path.split_once('/'));
    let Some((_, name)) = parts.filter(|(given, _)| is_same(given, token)) else {
        return forbidden("Use the whole address that `sparselife view --browser` printed.\n");
    };
    match (request.method, name, header("sec-websocket-key").filter(|_| origin.is_some())) {
        (Some("GET"), "socket", Some(key)) => Request::Socket(key.to_owned()),
        (Some("GET"), "socket", None) => forbidden("The editor answers only its own page.\n"),
        (Some("GET"), ..) => Request::File(name.to_owned()),
        _ => Request::Refused("405 Method Not Allowed", "The editor takes only GET.\n"),
    }
}

/// Takes as long wherever the two differ, so that its time tells nothing of the token.
fn is_same(given: &str, token: &str) -> bool {
    let differences = given.bytes().zip(token.bytes()).map(|(a, b)| std::hint::black_box(a ^ b));
    given.len() == token.len() && differences.fold(0, |all, bits| all | bits) == 0
}
