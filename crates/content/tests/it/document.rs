use midlane_content::{hash, internal::MOST_BYTES, read};
use midlane_math::{Fx, fx};
use serde::Deserialize;

#[derive(Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct Tuning {
    speed: Fx,
    lives: u8,
}

#[test]
fn tuning_is_read_exactly_and_a_fault_gets_its_line() {
    assert_eq!(read("speed = 0.1\nlives = 3"), Ok(Tuning { speed: fx!(0.1), lives: 3 }));
    for text in
        ["speed = 1\nlives = 300", "speed = 1\nlifes = 3", "lives = 3\nspeed = nan", "\nspeed 1"]
    {
        assert_eq!(read::<Tuning>(text).unwrap_err().line(), Some(2), "{text}");
    }
}

#[test]
fn the_hash_ignores_layout_order_and_spelling() {
    let plain = hash("a = 1000\nb = 0.5\n[c]\nd = 'x'").unwrap();
    for same in [
        "\u{feff}b = 0.50 # Half.\r\na = 1_000\r\n\r\n[c]\r\nd = \"x\"\r\n",
        "c.d = 'x'\na = 1000.0\nb = +0.5",
        "c = { d = 'x' }\na = 0x3e8\nb = 5e-1",
    ] {
        assert_eq!(hash(same), Ok(plain), "{same}");
    }
}

#[test]
fn the_hash_tells_apart_what_differs() {
    let texts = [
        "",
        "a = 1",
        "a = '1'",
        "a = [1]",
        "b = 1",
        "a.b = 1",
        "a = 1.0001",
        "a = [[1], 2]",
        "a = [[1, 2]]",
        "a = 100000.5",
        "a = 100000.25",
    ];
    let hashes: std::collections::BTreeSet<_> = texts.map(|text| hash(text).unwrap()).into();
    assert_eq!(hashes.len(), texts.len());
}

#[test]
fn a_huge_or_endlessly_nested_file_is_refused() {
    assert!(hash(&" ".repeat(MOST_BYTES + 1)).unwrap_err().cause().contains("the limit is"));
    for nested in [format!("a = {}", "[".repeat(100_000)), format!("{}a = 1", "a.".repeat(100_000))]
    {
        assert!(hash(&nested).is_err());
    }
}
