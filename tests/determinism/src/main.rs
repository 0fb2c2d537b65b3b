//! Reads a recording from standard input, and writes its trace to standard output.

fn main() {
    host::write(&determinism::trace(&host::read()).join("\n"));
}

#[cfg(not(target_family = "wasm"))]
mod host {
    use std::io::Read;

    pub(crate) fn read() -> Vec<u8> {
        let mut bytes = Vec::new();
        std::io::stdin().read_to_end(&mut bytes).expect("standard input is readable");
        bytes
    }

    pub(crate) fn write(text: &str) {
        print!("{text}");
    }
}

/// The browser's target has no standard streams, so `run-wasm.mjs` lends it node's.
#[cfg(target_family = "wasm")]
#[allow(unsafe_code, reason = "it declares its imports")]
mod host {
    // SAFETY: `run-wasm.mjs` defines both with these types, and neither touches memory.
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// The next byte, or -1 at the end.
        safe fn read_byte() -> i32;
        safe fn write_byte(byte: u8);
    }

    pub(crate) fn read() -> Vec<u8> {
        std::iter::from_fn(|| u8::try_from(read_byte()).ok()).collect()
    }

    pub(crate) fn write(text: &str) {
        text.bytes().for_each(|byte| write_byte(byte));
    }
}
