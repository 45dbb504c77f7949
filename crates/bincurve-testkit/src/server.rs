//! An HTTP server on the loopback address, for one test.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

/// The variables that would send a client's requests to a proxy.
pub const PROXY_VARIABLES: [&str; 8] = [
    "ALL_PROXY",
    "all_proxy",
    "HTTPS_PROXY",
    "https_proxy",
    "HTTP_PROXY",
    "http_proxy",
    "NO_PROXY",
    "no_proxy",
];

/// How the server answers.
pub enum Reply {
    /// Status 200, with this body.
    Body(Vec<u8>),
    /// This status, with no body.
    Status(u16),
    /// Status 307, to this location.
    Redirect(String),
    /// Nothing, until the client leaves.
    Silence,
    /// A byte ten times a second, until the client leaves.
    Trickle,
    /// As many bytes as the client will take.
    Endless,
}

/// It stops when it is dropped.
pub struct Server {
    address: SocketAddr,
    asked: Arc<Mutex<Vec<String>>>,
    stop: Arc<AtomicBool>,
}

impl Server {
    /// `answer` is given each request's target and body.
    pub fn start(answer: impl Fn(&str, &[u8]) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a free port");
        let server = Self {
            address: listener.local_addr().expect("it is bound"),
            asked: Arc::default(),
            stop: Arc::default(),
        };
        let (answer, asked, stop) = (Arc::new(answer), server.asked.clone(), server.stop.clone());
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                if stop.load(Ordering::SeqCst) {
                    return;
                }
                let (answer, asked) = (answer.clone(), asked.clone());
                thread::spawn(move || {
                    let (target, body) = read_request(&stream)?;
                    asked.lock().unwrap().push(target.clone());
                    send(&stream, answer(&target, &body))
                });
            }
        });
        server
    }

    /// Such as `http://127.0.0.1:41234`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// The targets of the requests since the last call.
    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.asked.lock().unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::SeqCst);
        let _wakes_it = TcpStream::connect(self.address);
    }
}

fn read_request(stream: &TcpStream) -> io::Result<(String, Vec<u8>)> {
    let mut reader = BufReader::new(stream);
    let head = (&mut reader).lines().map_while(Result::ok);
    let head: Vec<_> = head.take_while(|line| !line.is_empty()).collect();
    let target = head.first().and_then(|line| line.split(' ').nth(1));
    let length = head.iter().find_map(|line| {
        line.to_lowercase()
            .strip_prefix("content-length:")?
            .trim()
            .parse()
            .ok()
    });
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    Ok((target.unwrap_or_default().into(), body))
}

fn send(mut stream: &TcpStream, reply: Reply) -> io::Result<()> {
    let head = |status: u16, header: &str| {
        format!("HTTP/1.1 {status} X\r\nConnection: close\r\n{header}\r\n").into_bytes()
    };
    let (piece, pause) = match reply {
        Reply::Body(body) => {
            let length = format!("Content-Length: {}\r\n", body.len());
            return stream.write_all(&[head(200, &length), body].concat());
        }
        Reply::Status(status) => return stream.write_all(&head(status, "")),
        Reply::Redirect(to) => return stream.write_all(&head(307, &format!("Location: {to}\r\n"))),
        Reply::Silence => return stream.read(&mut [0]).map(drop),
        Reply::Trickle => (vec![0x30], 100),
        Reply::Endless => (vec![0x30; 1 << 16], 0),
    };
    stream.write_all(&head(200, ""))?;
    loop {
        stream.write_all(&piece)?;
        thread::sleep(Duration::from_millis(pause));
    }
}
