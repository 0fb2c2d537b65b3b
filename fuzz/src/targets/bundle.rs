//! Bundles, the archives in them, and the text in those. The first byte picks the layer.

use ed25519_dalek::{Signer, SigningKey};
use midlane_content::{Bundle, Files, PublisherKey};
use sha2::{Digest, Sha256};

use crate::deflate::{inflate, store};

const BUNDLE: u8 = 0;
/// The length of the clients' part and both parts, which a publisher signs whatever they hold.
const SIGNED: u8 = 1;
const ARCHIVE: u8 = 2;
const PLAIN_ARCHIVE: u8 = 3;
const TEXT: u8 = 4;

const TUNING: &str = "name = \"悟空\"\r\nat = [1.5, 0x2]\n[a.b]\non = 1979-05-27\nis = true\n";

pub fn seeds() -> Vec<Vec<u8>> {
    let mut files = Files::new();
    for (path, body) in [("a.toml", TUNING), ("b.server.rhai", "fn f() {}"), ("c.png", "\0")] {
        files.insert(path, body).unwrap();
    }
    let (bundle, copy) = (pack(&files), files.for_clients(|_, _| None).to_bytes());
    let (clients, server) = bundle.as_bytes()[174..].split_at(bundle.for_clients().len() - 174);
    let utf16 = format!("\u{feff}{TUNING}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let seeds = [
        (BUNDLE, bundle.as_bytes().into()),
        (SIGNED, [&[clients.len() as u8], clients, server].concat()),
        (PLAIN_ARCHIVE, inflate(&files.to_bytes())),
        (PLAIN_ARCHIVE, inflate(&copy)),
        (ARCHIVE, copy),
        (TEXT, TUNING.into()),
        (TEXT, utf16),
    ];
    seeds.map(|(layer, bytes)| [vec![layer], bytes].concat()).into()
}

pub fn run(input: &[u8]) -> Option<()> {
    let (layer, bytes) = input.split_first()?;
    let files = match layer % 5 {
        BUNDLE => open(bytes)?,
        SIGNED => open(&sign(bytes)?)?,
        ARCHIVE => Files::from_bytes(bytes).ok()?,
        PLAIN_ARCHIVE => Files::from_bytes(&store(bytes)).ok()?,
        _ => {
            let mut files = Files::new();
            files.insert("a.toml", bytes).ok()?;
            files
        }
    };
    assert_eq!(files.for_clients(|_, _| None).hash(), files.hash());
    _ = files.text("a.tomb");
    // Packing is slow, and decodes nothing new.
    if *layer == PLAIN_ARCHIVE {
        assert_eq!(open(pack(&files).as_bytes()), Some(files));
    }
    Some(())
}

fn pack(files: &Files) -> Bundle {
    Bundle::pack(files, &files.for_clients(|_, _| None), &PublisherKey::from_seed([7; 32]))
}

fn open(bytes: &[u8]) -> Option<Files> {
    let bundle = Bundle::open(bytes).ok()?;
    _ = (bundle.name(), bundle.client_files(&bundle.key().ok()?));
    bundle.files().ok()
}

fn sign(parts: &[u8]) -> Option<Vec<u8>> {
    let (&length, parts) = parts.split_first()?;
    let (clients, server) = parts.split_at_checked(length.into())?;
    let key = SigningKey::from_bytes(&[7; 32]);
    let [clients, server] = [clients, server].map(Sha256::digest);
    let manifest =
        [&b"MLBUNDLE\x01\0"[..], key.verifying_key().as_bytes(), &clients, &server].concat();
    Some([&manifest[..], &key.sign(&manifest).to_bytes(), &[length, 0, 0, 0], parts].concat())
}
