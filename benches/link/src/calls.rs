//! A hundred calls, one after another, in real time over real sockets: ours beside the kernel's TCP.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::os::fd::AsRawFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use harness::{Report, median};
use midlane_link::MAX_DATAGRAM_BYTES;
use midlane_link::sim::Conditions;

use crate::echo::{End, MESSAGE_BYTES, p99_ms, request};
use crate::namespaces::{CLIENT, Namespace, SERVER, check};
use crate::peers::midlane;

const CALLS: usize = 100;
/// The seeds run side by side, since they mostly sleep.
const SEEDS: u64 = 5;
const PORT: u16 = 7000;

type Protocol = fn(&Namespace, &Namespace) -> io::Result<Vec<Duration>>;
type Summary = fn(&[Duration]) -> f64;

pub fn run(report: &mut Report, link: &Conditions) {
    let cases: [(&str, Summary); 2] = [
        ("calls-mean", |times| times.iter().sum::<Duration>().as_secs_f64() * 1e3 / CALLS as f64),
        ("calls-p99", |times| p99_ms(times.to_vec())),
    ];
    if !cases.iter().any(|(case, _)| report.wants(case)) {
        return;
    }
    match measure(link, over_link).and_then(|ours| Ok((ours, measure(link, over_tcp)?))) {
        Ok((ours, tcp)) => {
            for (case, summary) in cases {
                let middle = |runs: &[Vec<Duration>]| {
                    median(runs.iter().map(|times| summary(times)).collect())
                };
                if report.wants(case) {
                    report.figure(case, "ms", middle(&ours), [("tcp", middle(&tcp))]);
                }
            }
        }
        Err(error) => eprintln!(
            "skipped the calls beside TCP, which need root, /dev/net/tun and iproute2: {error}"
        ),
    }
}

fn measure(link: &Conditions, protocol: Protocol) -> io::Result<Vec<Vec<Duration>>> {
    thread::scope(|scope| {
        let run = |seed| {
            scope.spawn(move || {
                Namespace::pair(link, seed).and_then(|(client, server)| protocol(&client, &server))
            })
        };
        let runs: Vec<_> = (0..SEEDS).map(run).collect();
        runs.into_iter().map(|run| run.join().expect("every call is echoed")).collect()
    })
}

fn over_tcp(client: &Namespace, server: &Namespace) -> io::Result<Vec<Duration>> {
    let listener = server.enter(|| TcpListener::bind((SERVER, PORT)))?;
    let mut stream = tune(client.enter(|| TcpStream::connect((SERVER, PORT)))?)?;
    thread::spawn(move || -> io::Result<()> {
        let (mut stream, mut message) = (tune(listener.accept()?.0)?, [0; MESSAGE_BYTES]);
        loop {
            stream.read_exact(&mut message)?;
            stream.write_all(&message)?;
        }
    });
    time_calls(|number| {
        let mut echo = [0; MESSAGE_BYTES];
        stream.write_all(&request(number))?;
        stream.read_exact(&mut echo)?;
        assert_eq!(echo, request(number));
        Ok(())
    })
}

/// No Nagle delay, and no exponential back-off for a thin stream.
fn tune(stream: TcpStream) -> io::Result<TcpStream> {
    stream.set_nodelay(true)?;
    let on: libc::c_int = 1;
    let (level, option) = (libc::IPPROTO_TCP, libc::TCP_THIN_LINEAR_TIMEOUTS);
    // SAFETY: the pointer and the length describe `on`, which outlives the call.
    check(unsafe {
        libc::setsockopt(
            stream.as_raw_fd(),
            level,
            option,
            (&raw const on).cast(),
            size_of_val(&on) as _,
        )
    })?;
    Ok(stream)
}

fn over_link(client: &Namespace, server: &Namespace) -> io::Result<Vec<Duration>> {
    let (client_end, server_end) = midlane::pair(0);
    let mut client =
        client.enter(|| Pump::new(client_end, UdpSocket::bind((CLIENT, PORT))?, SERVER))?;
    let mut server =
        server.enter(|| Pump::new(server_end, UdpSocket::bind((SERVER, PORT))?, CLIENT))?;
    let done = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Ordering::Relaxed) && server.turn().is_ok() {
                while let Some(message) = server.end.receive() {
                    server.end.send(&message);
                }
            }
        });
        let times = time_calls(|number| {
            while !client.end.is_connected() {
                client.turn()?;
                client.end.receive();
            }
            End::send(&mut client.end, &request(number));
            loop {
                client.turn()?;
                if let Some(echo) = client.end.receive() {
                    assert_eq!(echo, request(number));
                    return Ok(());
                }
            }
        });
        done.store(true, Ordering::Relaxed);
        times
    })
}

/// The first call finishes the handshake, and is not timed.
fn time_calls(mut call: impl FnMut(usize) -> io::Result<()>) -> io::Result<Vec<Duration>> {
    call(0)?;
    (1..=CALLS)
        .map(|number| {
            let start = Instant::now();
            call(number).map(|()| start.elapsed())
        })
        .collect()
}

/// An end on a real socket.
struct Pump<E> {
    end: E,
    socket: UdpSocket,
    start: Instant,
}

impl<E: End> Pump<E> {
    fn new(end: E, socket: UdpSocket, peer: std::net::Ipv4Addr) -> io::Result<Self> {
        socket.connect((peer, PORT))?;
        socket.set_read_timeout(Some(Duration::from_millis(1)))?;
        Ok(Self { end, socket, start: Instant::now() })
    }

    /// Sends what is due, then waits a moment for a datagram.
    fn turn(&mut self) -> io::Result<()> {
        let mut sent = Ok(0);
        self.end.flush(self.start.elapsed(), |datagram| sent = self.socket.send(datagram));
        sent?;
        let mut datagram = [0; MAX_DATAGRAM_BYTES];
        match self.socket.recv(&mut datagram) {
            Ok(length) => self.end.handle(self.start.elapsed(), &datagram[..length]),
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted
                ) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
