use midlane_content::{Bundle, Error, Files, PublisherKey};

const SECRET: &str = "fn loot() { dragon_pearl }";

fn sources() -> Files {
    let mut files = Files::new();
    files.insert("heroes/a.toml", "health = 500\n").unwrap();
    files.insert("heroes/a.rhai", "// A comment.\nfn hit() {}\n").unwrap();
    files.insert("loot.server.rhai", SECRET).unwrap();
    files
}

fn pack(files: &Files) -> Bundle {
    let strip = |path: &str, _: &str| path.ends_with(".rhai").then(|| "fn hit(){}".into());
    Bundle::pack(files, &files.for_clients(strip), &PublisherKey::from_seed([7; 32]))
}

#[test]
fn a_server_gets_the_sources_and_a_client_their_stripped_copy_with_the_same_hash() {
    let whole = Bundle::open(pack(&sources()).as_bytes()).unwrap();
    assert_eq!(whole.files().unwrap(), sources());
    assert_eq!(whole.publisher(), PublisherKey::from_seed([7; 32]).publisher());

    let copy = Bundle::open(whole.for_clients()).unwrap();
    assert_eq!(copy.name(), whole.name());
    assert!(copy.files().is_err() && copy.key().is_err());
    let files = copy.client_files(&whole.key().unwrap()).unwrap();
    assert_eq!(files.text("heroes/a.rhai").unwrap(), "fn hit(){}");
    assert!(files.is_withheld("loot.server.rhai"));
    assert_eq!(files.hash(), sources().hash());
}

#[test]
fn the_name_and_the_key_follow_the_content() {
    let mut other = sources();
    other.insert("loot.server.rhai", "fn loot() {}").unwrap();
    let (first, second) = (pack(&sources()), pack(&other));
    assert_eq!(first.as_bytes(), pack(&sources()).as_bytes());
    assert_ne!(first.name(), second.name());
    let refusal = first.client_files(&second.key().unwrap()).unwrap_err();
    assert_eq!(refusal.cause(), "that key is not this bundle's");
    assert_eq!(first.name().to_string().parse(), Ok(first.name()));
}

#[test]
fn any_altered_byte_and_any_cut_but_the_clients_copy_is_refused() {
    let bundle = pack(&sources());
    let bytes = bundle.as_bytes();
    for at in 0..bytes.len() {
        let mut altered = bytes.to_vec();
        altered[at] ^= 1;
        assert!(Bundle::open(&altered).is_err(), "byte {at}");
        assert_eq!(Bundle::open(&bytes[..at]).is_ok(), at == bundle.for_clients().len());
    }
}

#[test]
fn a_newer_format_is_named() {
    let mut bytes = pack(&sources()).as_bytes().to_vec();
    bytes[8] = 2;
    let refusal = Bundle::open(&bytes).unwrap_err();
    assert_eq!(refusal.cause(), "this bundle has format 2; this build reads 1");
}

#[test]
fn files_saved_on_windows_read_like_clean_ones() {
    let clean = "name = \"悟空\"\nhealth = 500\n";
    let crlf = clean.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    for saved in
        [crlf.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), Vec::from(&*marked)]
    {
        let mut files = Files::new();
        files.insert("heroes\\a.toml", saved).unwrap();
        assert_eq!(files.text("heroes/a.toml").unwrap(), clean);
    }
    let refusal = Files::new().insert("a.toml", b"x = 1\nname = \"\xe9\"").unwrap_err();
    assert_eq!(refusal.to_string(), "a.toml:2: this is not UTF-8; save the file as UTF-8");
}

#[test]
fn content_past_its_size_is_refused() {
    let (mut files, text) = (Files::new(), " ".repeat(Files::MAX_BYTES / 5 + 1));
    let added = (0..5).map(|number| files.insert(&number.to_string(), &text).is_ok());
    assert_eq!(added.collect::<Vec<_>>(), [true, true, true, true, false]);
    assert_eq!(Files::from_bytes(&files.to_bytes()).unwrap(), files);
}

#[test]
fn a_slip_of_the_finger_gets_a_suggestion() {
    let advice = |name| Error::unknown("effect", name, ["knockback", "pull"]).to_string();
    assert_eq!(advice("knokback"), r#"unknown effect "knokback"; did you mean "knockback"?"#);
    assert_eq!(advice("melt"), r#"unknown effect "melt"; it can be knockback, pull"#);
}
