//! AES-256-GCM for packets: `ring` natively, where it is faster, and pure Rust in a browser.

#[cfg(not(target_family = "wasm"))]
pub(crate) use native::Cipher;
#[cfg(target_family = "wasm")]
pub(crate) use portable::Cipher;

pub(crate) const TAG_BYTES: usize = 16;

/// The nonce that Noise gives to AES-GCM. A key seals each packet number once.
fn nonce(packet: u64) -> [u8; 12] {
    let mut nonce = [0; 12];
    nonce[4..].copy_from_slice(&packet.to_be_bytes());
    nonce
}

#[cfg(not(target_family = "wasm"))]
mod native {
    use ring::aead::{AES_256_GCM, Aad, LessSafeKey, Nonce, UnboundKey};

    use super::{TAG_BYTES, nonce};

    pub(crate) struct Cipher(LessSafeKey);

    impl Cipher {
        pub(crate) fn new(key: &[u8; 32]) -> Self {
            Self(LessSafeKey::new(
                UnboundKey::new(&AES_256_GCM, key).expect("the key has 256 bits"),
            ))
        }

        pub(crate) fn seal(&self, packet: u64, header: &[u8], body: &mut [u8]) -> [u8; TAG_BYTES] {
            let nonce = Nonce::assume_unique_for_key(nonce(packet));
            let tag = self
                .0
                .seal_in_place_separate_tag(nonce, Aad::from(header), body)
                .expect("a packet is short");
            tag.as_ref().try_into().expect("the tag has 128 bits")
        }

        /// Whether the packet is authentic. Only then does `body` hold the plain text.
        pub(crate) fn open(
            &self,
            packet: u64,
            header: &[u8],
            body: &mut [u8],
            tag: [u8; TAG_BYTES],
        ) -> bool {
            let nonce = Nonce::assume_unique_for_key(nonce(packet));
            self.0
                .open_in_place_separate_tag(nonce, Aad::from(header), tag.into(), body, 0..)
                .is_ok()
        }
    }
}

#[cfg(any(target_family = "wasm", test))]
mod portable {
    use aes_gcm::aead::AeadInOut;
    use aes_gcm::{Aes256Gcm, KeyInit};

    use super::{TAG_BYTES, nonce};

    pub(crate) struct Cipher(Aes256Gcm);

    impl Cipher {
        pub(crate) fn new(key: &[u8; 32]) -> Self {
            Self(Aes256Gcm::new(key.into()))
        }

        pub(crate) fn seal(&self, packet: u64, header: &[u8], body: &mut [u8]) -> [u8; TAG_BYTES] {
            self.0
                .encrypt_inout_detached(&nonce(packet).into(), header, body.into())
                .expect("a packet is short")
                .into()
        }

        /// Whether the packet is authentic. Only then does `body` hold the plain text.
        pub(crate) fn open(
            &self,
            packet: u64,
            header: &[u8],
            body: &mut [u8],
            tag: [u8; TAG_BYTES],
        ) -> bool {
            self.0
                .decrypt_inout_detached(&nonce(packet).into(), header, body.into(), &tag.into())
                .is_ok()
        }
    }
}

#[cfg(all(test, not(target_family = "wasm")))]
mod tests {
    use super::{native, portable};

    #[test]
    fn the_native_and_the_browser_cipher_open_each_others_packets_and_nothing_else() {
        let (native, portable) = (native::Cipher::new(&[7; 32]), portable::Cipher::new(&[7; 32]));
        for length in [0, 1, 15, 16, 17, 255, 1180] {
            let packet = (length as u64) << 30;
            let plain: Vec<u8> = (0..length).map(|index| index as u8).collect();
            let (mut by_native, mut by_portable) = (plain.clone(), plain.clone());
            let tag = native.seal(packet, b"head", &mut by_native);
            assert_eq!(portable.seal(packet, b"head", &mut by_portable), tag);
            assert_eq!(by_native, by_portable);

            assert!(!portable.open(packet + 1, b"head", &mut by_native.clone(), tag));
            assert!(!native.open(packet, b"heal", &mut by_portable.clone(), tag));
            assert!(portable.open(packet, b"head", &mut by_native, tag));
            assert!(native.open(packet, b"head", &mut by_portable, tag));
            assert_eq!((&by_native, &by_portable), (&plain, &plain));
        }
    }
}
