//! Every record that a release has stored is read whole. That includes those that soon expire,
//! which builds share while a cluster is updated.

use std::fs;

use serde_json::Value;

use super::*;
use crate::secret::Secret;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/samples");

/// Whether `now` has all that `stored` has. It may have more.
fn keeps(now: &Value, stored: &Value) -> bool {
    match (now, stored) {
        (_, Value::Object(fields)) => fields.iter().all(|(key, field)| keeps(&now[key], field)),
        (Value::Array(now), Value::Array(stored)) => {
            now.len() == stored.len() && now.iter().zip(stored).all(|(now, it)| keeps(now, it))
        }
        _ => now == stored,
    }
}

fn reads<R: Record>(store: &rusqlite::Connection, table: &str, ids: &str) {
    let mut query = store.prepare(&format!("SELECT body FROM {table} WHERE id GLOB ?")).unwrap();
    let bodies: Vec<String> = query.query_map([ids], |row| row.get(0)).unwrap().flatten().collect();
    assert!(!bodies.is_empty(), "the sample has no {ids} in {table}");
    for body in bodies {
        let record: R = serde_json::from_str(&body).unwrap_or_else(|it| panic!("{it} in {body}"));
        let now = serde_json::to_value(record).unwrap();
        assert!(keeps(&now, &serde_json::from_str(&body).unwrap()), "{body} is read as {now}");
    }
}

#[test]
fn no_field_in_the_samples_of_0_1_is_lost() {
    let copy = tempfile::tempdir().unwrap();
    let file = copy.path().join("midlane.sqlite");
    fs::copy(format!("{SAMPLES}/0.1/sqlite/midlane.sqlite"), &file).unwrap();
    let store = &rusqlite::Connection::open(file).unwrap();
    reads::<Player>(store, "players", "*");
    reads::<Login>(store, "logins", "*");
    reads::<Party>(store, "parties", "*");
    reads::<Entry>(store, "queue", "*");
    reads::<Match>(store, "matches", "*");
    reads::<Played>(store, "history", "*");
    reads::<Garrison>(store, "defences", "*");
    reads::<Raid>(store, "battles", "*");
    reads::<Lease>(store, "nodes", "*");
    reads::<Secret>(store, "settings", "secret");
    reads::<Releases>(store, "settings", Releases::ID);
    reads::<Turn>(store, "settings", "turn/*");
}
