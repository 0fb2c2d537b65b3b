//! Typed messages, and calls that get a response or time out. Needs the feature `typed`.
//!
//! ```
//! use std::time::Duration;
//! use midlane_link::Client;
//! use midlane_link::typed::{Error, Exchange, Incoming, Protocol};
//!
//! struct Shop;
//!
//! impl Protocol for Shop {
//!     type Message = String;
//!     type Request = u16; // an item
//!     type Response = Option<u32>; // its price
//! }
//!
//! fn ask(shop: &mut Exchange<Shop>, client: &mut Client, now: Duration) -> Result<(), Error> {
//!     shop.call(client, &7, now + Duration::from_secs(2))?;
//!     Ok(())
//! }
//!
//! fn on_message(shop: &mut Exchange<Shop>, bytes: &[u8]) -> Result<(), Error> {
//!     if let Some(Incoming::Response { response: Some(price), .. }) = shop.handle_message(bytes)? {
//!         println!("it costs {price}");
//!     }
//!     Ok(())
//! }
//! ```

use core::fmt;
use core::marker::PhantomData;
use core::time::Duration;
use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::limits::MAX_OPEN_CALLS;
use crate::{Channel, Client, ConnectionId, SendError, Server};

const MESSAGE: u8 = 0;
const REQUEST: u8 = 1;
const RESPONSE: u8 = 2;

/// The types that two ends exchange, in either direction, encoded by `postcard`.
///
/// The other end chooses how deep a value nests and how long its lists are, up to the message's
/// size. So use no recursive type, and no list of a type that takes no bytes.
pub trait Protocol {
    /// Sent on any channel, with no answer.
    type Message: Serialize + DeserializeOwned;
    /// Begins a call.
    type Request: Serialize + DeserializeOwned;
    /// Ends a call.
    type Response: Serialize + DeserializeOwned;
}

/// One connection's sending side: a [`Client`], or `(&mut server, id)`.
pub trait Outlet {
    /// Queues a message.
    ///
    /// # Errors
    /// As [`Client::send`].
    fn send(self, channel: Channel, message: &[u8]) -> Result<(), SendError>;
}

impl Outlet for &mut Client {
    fn send(self, channel: Channel, message: &[u8]) -> Result<(), SendError> {
        Client::send(self, channel, message)
    }
}

impl Outlet for (&mut Server, ConnectionId) {
    fn send(self, channel: Channel, message: &[u8]) -> Result<(), SendError> {
        self.0.send(self.1, channel, message)
    }
}

/// Names a call that this end has made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CallId(u64);

/// Names a call that the other end has made, for [`Exchange::respond`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caller(u64);

/// What a message turned out to be.
#[non_exhaustive]
pub enum Incoming<P: Protocol> {
    /// A message that expects no answer.
    Message(P::Message),
    /// A call, to be answered now or later.
    Request {
        /// Whom to answer.
        caller: Caller,
        /// What is asked.
        request: P::Request,
    },
    /// The answer to a call.
    Response {
        /// The call.
        call: CallId,
        /// Its answer.
        response: P::Response,
    },
}

/// Why a value was not sent, or a message not understood.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The link did not take the message.
    #[error(transparent)]
    Send(#[from] SendError),
    /// As many calls are open as may be.
    #[error("{MAX_OPEN_CALLS} calls are waiting for responses; let some finish or time out first")]
    TooManyCalls,
    /// The value's type cannot be written by `postcard`.
    #[error("the value cannot be encoded: {0}")]
    Encode(String),
    /// The bytes are not a value of the protocol.
    #[error("the message does not fit the protocol: {0}")]
    Decode(String),
}

/// One connection's typed traffic. Each call ends exactly once: with a response or a time-out.
pub struct Exchange<P> {
    deadlines: BTreeMap<CallId, Duration>,
    calls: u64,
    buffer: Vec<u8>,
    protocol: PhantomData<fn(P) -> P>,
}

impl<P: Protocol> Exchange<P> {
    /// An exchange with no open calls.
    pub fn new() -> Self {
        Self { deadlines: BTreeMap::new(), calls: 0, buffer: Vec::new(), protocol: PhantomData }
    }

    /// Sends a message.
    ///
    /// # Errors
    /// If it cannot be encoded, or the link does not take it.
    pub fn send(
        &mut self,
        to: impl Outlet,
        channel: Channel,
        message: &P::Message,
    ) -> Result<(), Error> {
        self.write(to, channel, &(MESSAGE, message))
    }

    /// Begins a call. Calls use the unordered channel, so that a lost one delays no other.
    ///
    /// # Errors
    /// As [`Self::send`], or if too many calls are open.
    pub fn call(
        &mut self,
        to: impl Outlet,
        request: &P::Request,
        deadline: Duration,
    ) -> Result<CallId, Error> {
        if self.deadlines.len() >= MAX_OPEN_CALLS {
            return Err(Error::TooManyCalls);
        }
        let call = CallId(self.calls);
        self.write(to, Channel::Unordered, &(REQUEST, call.0, request))?;
        self.deadlines.insert(call, deadline);
        self.calls += 1;
        Ok(call)
    }

    /// Answers a call.
    ///
    /// # Errors
    /// As [`Self::send`].
    pub fn respond(
        &mut self,
        to: impl Outlet,
        caller: Caller,
        response: &P::Response,
    ) -> Result<(), Error> {
        self.write(to, Channel::Unordered, &(RESPONSE, caller.0, response))
    }

    /// Reads a message from the link. A response to a call that has already ended gives `None`.
    ///
    /// # Errors
    /// If the bytes are not a value of the protocol.
    pub fn handle_message(&mut self, bytes: &[u8]) -> Result<Option<Incoming<P>>, Error> {
        match bytes {
            [MESSAGE, rest @ ..] => Ok(Some(Incoming::Message(decode(rest)?))),
            [REQUEST, rest @ ..] => {
                let (number, request) = decode(rest)?;
                Ok(Some(Incoming::Request { caller: Caller(number), request }))
            }
            [RESPONSE, rest @ ..] => {
                let (number, response) = decode(rest)?;
                let call = CallId(number);
                Ok(self.deadlines.remove(&call).map(|_| Incoming::Response { call, response }))
            }
            _ => Err(Error::Decode("its kind is unknown".to_owned())),
        }
    }

    /// Ends a call whose deadline has come. Call it until it gives `None`.
    pub fn poll_timeout(&mut self, now: Duration) -> Option<CallId> {
        self.deadlines.extract_if(.., |_, deadline| *deadline <= now).next().map(|(call, _)| call)
    }

    /// The earliest deadline of an open call.
    pub fn next_wake(&self) -> Option<Duration> {
        self.deadlines.values().min().copied()
    }

    fn write(
        &mut self,
        to: impl Outlet,
        channel: Channel,
        value: &impl Serialize,
    ) -> Result<(), Error> {
        self.buffer.clear();
        let encoded = postcard::to_extend(value, core::mem::take(&mut self.buffer));
        self.buffer = encoded.map_err(|error| Error::Encode(error.to_string()))?;
        Ok(to.send(channel, &self.buffer)?)
    }
}

impl<P: Protocol> Default for Exchange<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P> fmt::Debug for Exchange<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Exchange")
            .field("open_calls", &self.deadlines.len())
            .finish_non_exhaustive()
    }
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        Ok((_, rest)) => Err(Error::Decode(format!("{} bytes are left over", rest.len()))),
        Err(error) => Err(Error::Decode(error.to_string())),
    }
}
