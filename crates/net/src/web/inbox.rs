//! Holds a browser's `message` events until the next frame.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use js_sys::{ArrayBuffer, Function, Uint8Array};
use midlane_link::MAX_DATAGRAM_BYTES;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::MessageEvent;

use crate::carrier::INBOX_DATAGRAMS;

pub(super) struct Inbox {
    datagrams: Rc<RefCell<VecDeque<Vec<u8>>>>,
    listener: Closure<dyn FnMut(MessageEvent)>,
}

impl Inbox {
    pub(super) fn new() -> Self {
        let datagrams = Rc::new(RefCell::new(VecDeque::new()));
        let shared = datagrams.clone();
        let listener = Closure::new(move |event: MessageEvent| {
            let Ok(buffer) = event.data().dyn_into::<ArrayBuffer>() else { return };
            if buffer.byte_length() as usize > MAX_DATAGRAM_BYTES {
                return;
            }
            let mut datagrams = shared.borrow_mut();
            // A hidden tab gets messages but no frames. The newest are the ones worth keeping.
            if datagrams.len() == INBOX_DATAGRAMS {
                datagrams.pop_front();
            }
            datagrams.push_back(Uint8Array::new(&buffer).to_vec());
        });
        Self { datagrams, listener }
    }

    /// The `onmessage` handler. Unset it before the inbox is dropped.
    pub(super) fn listener(&self) -> &Function {
        self.listener.as_ref().unchecked_ref()
    }

    pub(super) fn drain(&self, deliver: &mut dyn FnMut(&[u8])) {
        self.datagrams.borrow_mut().drain(..).for_each(|datagram| deliver(&datagram));
    }
}
