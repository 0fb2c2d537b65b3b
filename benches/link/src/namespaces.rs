//! Two network namespaces, joined only by a simulated link.
//!
//! Each has a TUN device, and threads carry the IP packets between them through a [`Pipe`]. So the
//! kernel's own protocols meet the same delay and loss as ours, on kernels without `netem` too. The
//! namespaces have no names and no other route, and vanish with the process.

use std::fs::File;
use std::io::{self, Read, Write};
use std::net::Ipv4Addr;
use std::os::fd::AsRawFd;
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use midlane_link::sim::{Conditions, Pipe};

pub const CLIENT: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 1);
pub const SERVER: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 2);
const DEVICE: &str = "lossy";

pub struct Namespace {
    handle: File,
    device: File,
}

impl Namespace {
    /// The client's namespace and the server's.
    pub fn pair(link: &Conditions, seed: u64) -> io::Result<(Self, Self)> {
        let create = |address| {
            thread::spawn(move || Self::create(address)).join().expect("creating does not panic")
        };
        let (client, server) = (create(CLIENT)?, create(SERVER)?);
        carry(
            client.device.try_clone()?,
            server.device.try_clone()?,
            Pipe::new(link.clone(), 2 * seed),
        );
        carry(
            server.device.try_clone()?,
            client.device.try_clone()?,
            Pipe::new(link.clone(), 2 * seed + 1),
        );
        Ok((client, server))
    }

    /// Runs `work` on a thread inside the namespace. Sockets that it makes stay there.
    pub fn enter<T: Send>(&self, work: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
        let inside = || {
            // SAFETY: the descriptor is open, and the call changes only this thread's namespace.
            check(unsafe { libc::setns(self.handle.as_raw_fd(), libc::CLONE_NEWNET) })?;
            work()
        };
        thread::scope(|scope| scope.spawn(inside).join().expect("the work does not panic"))
    }

    /// Moves the calling thread into a new namespace.
    fn create(address: Ipv4Addr) -> io::Result<Self> {
        // SAFETY: the call takes no pointer, and changes only this thread's namespace.
        check(unsafe { libc::unshare(libc::CLONE_NEWNET) })?;
        let device = File::options().read(true).write(true).open("/dev/net/tun")?;
        // SAFETY: `ifreq` is plain data, for which zero bytes are valid.
        let mut request: libc::ifreq = unsafe { std::mem::zeroed() };
        request.ifr_name.iter_mut().zip(DEVICE.bytes()).for_each(|(to, byte)| *to = byte as _);
        request.ifr_ifru.ifru_flags = (libc::IFF_TUN | libc::IFF_NO_PI) as _;
        // SAFETY: `TUNSETIFF` reads and writes one `ifreq`, which outlives the call.
        check(unsafe { libc::ioctl(device.as_raw_fd(), libc::TUNSETIFF, &raw mut request) })?;
        ip(&["address", "add", &format!("{address}/24"), "dev", DEVICE])?;
        ip(&["link", "set", DEVICE, "up"])?;
        Ok(Self { handle: File::open("/proc/thread-self/ns/net")?, device })
    }
}

pub fn check(result: libc::c_int) -> io::Result<()> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn ip(args: &[&str]) -> io::Result<()> {
    let failed = |cause: String| io::Error::other(format!("`ip {}`: {cause}", args.join(" ")));
    let status =
        Command::new("ip").args(args).status().map_err(|error| failed(error.to_string()))?;
    if status.success() { Ok(()) } else { Err(failed(status.to_string())) }
}

/// Starts the threads of one direction, which run until the process ends.
fn carry(mut from: File, mut to: File, mut pipe: Pipe) {
    let (sender, packets) = mpsc::channel();
    thread::spawn(move || {
        let mut packet = [0; 2048];
        while from
            .read(&mut packet)
            .is_ok_and(|length| sender.send(packet[..length].to_vec()).is_ok())
        {}
    });
    thread::spawn(move || {
        let start = Instant::now();
        loop {
            match packets.recv_timeout(
                pipe.next_wake().map_or(Duration::MAX, |at| at.saturating_sub(start.elapsed())),
            ) {
                Ok(packet) => pipe.send(start.elapsed(), (), &packet),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            while let Some(((), packet)) = pipe.poll(start.elapsed()) {
                to.write_all(packet).expect("the device is up");
            }
        }
    });
}
