use midlane_content::{Bundle, Files, Polygon};
use midlane_math::Vec2;

/// An archive of `count` files of `bytes` each, whatever the limits say.
fn archive(count: usize, bytes: usize) -> Vec<u8> {
    let mut plain = vec![0; 9];
    for number in 0..count {
        plain.extend([&4_u32.to_le_bytes(), format!("{number:04}").as_bytes()].concat());
        plain.extend([&(bytes as u32).to_le_bytes()[..], &vec![b' '; bytes]].concat());
    }
    miniz_oxide::deflate::compress_to_vec(&plain, 0)
}

#[test]
fn an_archive_of_too_many_files_or_bytes_is_refused_with_the_limit() {
    let limit = "content has at most 4096 files and 15728640 bytes in all";
    let mut full = Files::from_bytes(&archive(Files::MAX_FILES, 0)).unwrap();
    assert_eq!(full.insert("one more", "").unwrap_err().cause(), limit);
    for (count, bytes) in [(Files::MAX_FILES + 1, 0), (1, Files::MAX_BYTES - 3), (1, 16 << 20)] {
        assert_eq!(Files::from_bytes(&archive(count, bytes)).unwrap_err().cause(), limit);
    }
}

#[test]
fn a_bundle_past_its_size_is_refused_unread() {
    let refusal = Bundle::open(&vec![0; Bundle::MAX_BYTES + 1]).unwrap_err();
    assert_eq!(refusal.cause(), "it has 33554433 bytes; a bundle's limit is 33554432");
}

#[test]
fn an_area_of_too_many_points_is_refused() {
    let comb = |count| (0..count).map(|x| Vec2::from_ints(x, if x == 0 { -9999 } else { x % 2 }));
    assert!(Polygon::new(comb(1024).collect()).is_ok());
    let refusal = Polygon::new(comb(1025).collect()).unwrap_err();
    assert_eq!(refusal.cause(), "it needs 3 to 1024 points, not 1025");
}
