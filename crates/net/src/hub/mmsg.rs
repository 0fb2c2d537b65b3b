//! Linux's `recvmmsg` and `sendmmsg`: many datagrams, to or from many peers, in one system call.

use std::net::UdpSocket;
use std::os::fd::AsRawFd;
use std::{array, io, mem, ptr};

use socket2::{SockAddr, SockAddrStorage};

use super::socket::{BATCH, Slot};

/// Fills slots from the front and says how many. The socket must not block.
pub(super) fn receive(socket: &UdpSocket, slots: &mut [Slot]) -> io::Result<usize> {
    let count = slots.len().min(BATCH);
    let mut peers: [_; BATCH] = array::from_fn(|_| SockAddrStorage::zeroed());
    let (mut buffers, mut headers) = blank();
    for (((slot, peer), buffer), header) in
        slots.iter_mut().zip(&mut peers).zip(&mut buffers).zip(&mut headers)
    {
        *buffer =
            libc::iovec { iov_base: slot.bytes.as_mut_ptr().cast(), iov_len: slot.bytes.len() };
        header.msg_hdr.msg_namelen = peer.size_of();
        header.msg_hdr.msg_name = ptr::from_mut(peer).cast();
        (header.msg_hdr.msg_iov, header.msg_hdr.msg_iovlen) = (buffer, 1);
    }
    // SAFETY: each of the first `count` headers points to an address and a buffer of its own, with
    // their true lengths. They outlive the call, and nothing else uses them during it.
    let received = check(unsafe {
        libc::recvmmsg(socket.as_raw_fd(), headers.as_mut_ptr(), count as _, 0, ptr::null_mut())
    })?;
    for ((slot, peer), header) in slots.iter_mut().zip(peers).zip(&headers[..received]) {
        // SAFETY: the kernel wrote an address of that length into the storage.
        let peer = unsafe { SockAddr::new(peer, header.msg_hdr.msg_namelen) };
        slot.peer = peer.as_socket().ok_or(io::ErrorKind::InvalidData)?;
        slot.len = header.msg_len as usize;
    }
    Ok(received)
}

/// Sends slots from the front and says how many. An error concerns the first slot.
pub(super) fn send(socket: &UdpSocket, slots: &[Slot]) -> io::Result<usize> {
    let count = slots.len().min(BATCH);
    let peers: [_; BATCH] =
        array::from_fn(|index| slots.get(index).map(|slot| SockAddr::from(slot.peer)));
    let (mut buffers, mut headers) = blank();
    for (((slot, peer), buffer), header) in
        slots.iter().zip(peers.iter().flatten()).zip(&mut buffers).zip(&mut headers)
    {
        let datagram = slot.datagram();
        *buffer =
            libc::iovec { iov_base: datagram.as_ptr().cast_mut().cast(), iov_len: datagram.len() };
        header.msg_hdr.msg_namelen = peer.len();
        header.msg_hdr.msg_name = peer.as_ptr().cast_mut().cast();
        (header.msg_hdr.msg_iov, header.msg_hdr.msg_iovlen) = (buffer, 1);
    }
    // SAFETY: as in `receive`. The kernel only reads the addresses and the buffers.
    check(unsafe { libc::sendmmsg(socket.as_raw_fd(), headers.as_mut_ptr(), count as _, 0) })
}

fn blank() -> ([libc::iovec; BATCH], [libc::mmsghdr; BATCH]) {
    // SAFETY: both are C structs of integers and raw pointers, for which zero is valid.
    unsafe { mem::zeroed() }
}

fn check(result: libc::c_int) -> io::Result<usize> {
    usize::try_from(result).map_err(|_| io::Error::last_os_error())
}
