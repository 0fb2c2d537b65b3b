//! One suite, which every kind of store must pass.

#[cfg(feature = "mongodb")]
#[path = "../../tests/it/mongod.rs"]
mod mongod;

use futures_util::future::join_all;
use midlane_net::protocol::{MatchRecord, MatchState, Profile, SeatRecord, Verdict};
use serde::Deserialize;

use super::schema::{Change, MIGRATIONS, Spread, migrate};
use super::*;
use crate::ledger::{Ended, settle};
use crate::records::{Played, Player};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Note {
    text: String,
    rank: i64,
    list: Option<String>,
    expires_at_ms: Option<u64>,
}

impl Record for Note {
    const TABLE: Table = Table::PARTIES;

    fn listed(&self) -> Option<(&str, i64)> {
        Some((self.list.as_deref()?, self.rank))
    }

    fn expires_at_ms(&self) -> Option<u64> {
        self.expires_at_ms
    }
}

async fn put(store: &Store, id: &str, record: &impl Record) {
    let put = |tx: Transaction| async move {
        tx.put(id, record);
        Ok::<_, StoreError>(())
    };
    store.transact(put).await.unwrap();
}

async fn text_that_looks_like_a_query_stays_text(store: &Store) {
    let texts =
        ["'; DROP TABLE parties; --", r#"{"$ne": null}"#, "$rank", "%", "悟空🐒", "a\0b", "007"];
    for text in texts {
        put(store, text, &Note { text: text.into(), list: Some(text.into()), ..Note::default() })
            .await;
    }
    for text in texts {
        assert_eq!(store.get::<Note>(text).await.unwrap().unwrap().text, text);
        assert_eq!(store.list::<Note>(Query::lowest(text, 10)).await.unwrap().len(), 1, "{text}");
    }
    assert_eq!(store.get::<Note>("7").await.unwrap(), None);
}

async fn a_list_comes_in_order_within_its_ranks_and_its_limit(store: &Store) {
    for (id, rank) in [("d", 5), ("a", -3), ("c", 5), ("e", i64::MAX), ("b", 0)] {
        put(
            store,
            id,
            &Note { text: id.into(), rank, list: Some("letters".into()), ..Note::default() },
        )
        .await;
    }
    let read = async |query| -> String {
        store.list::<Note>(query).await.unwrap().into_iter().map(|note| note.text).collect()
    };
    assert_eq!(read(Query::lowest("letters", 9)).await, "abcde");
    assert_eq!(read(Query::highest("letters", 3)).await, "edc");
    assert_eq!(read(Query::lowest("letters", 9).from(0).up_to(5)).await, "bcd");
}

async fn a_commit_with_one_stale_write_changes_nothing(store: &Store) {
    put(store, "taken", &Note::default()).await;
    let both = |tx: Transaction| async move {
        ["new", "taken"].iter().for_each(|id| tx.put(id, &Note { rank: 1, ..Note::default() }));
        Ok::<_, StoreError>(())
    };
    assert!(matches!(store.transact(both).await, Err(StoreError::Conflict)));
    assert_eq!(store.get::<Note>("new").await.unwrap(), None);
    assert_eq!(store.get::<Note>("taken").await.unwrap(), Some(Note::default()));
}

async fn writers_who_race_lose_no_update(stores: [&Store; 2]) {
    let add = |tx: Transaction| async move {
        for id in ["left", "right"] {
            let note = tx.get::<Note>(id).await?.unwrap_or_default();
            tx.put(id, &Note { rank: note.rank + 1, ..note });
        }
        Ok::<_, StoreError>(())
    };
    let done = join_all((0..8).map(|writer| stores[writer % 2].transact(add))).await;
    let acknowledged = done.iter().filter(|done| done.is_ok()).count() as i64;
    assert!(acknowledged > 1, "{done:?}");
    for id in ["left", "right"] {
        assert_eq!(stores[0].get::<Note>(id).await.unwrap().unwrap().rank, acknowledged);
    }
}

async fn what_has_expired_is_unseen_at_once_and_gone_after_a_sweep(store: &Store) {
    for (id, at) in [("old", unix_ms() - 1), ("young", unix_ms() + 3_600_000)] {
        put(
            store,
            id,
            &Note { list: Some("aging".into()), expires_at_ms: Some(at), ..Note::default() },
        )
        .await;
    }
    assert_eq!(store.get::<Note>("old").await.unwrap(), None);
    assert_eq!(store.list::<Note>(Query::lowest("aging", 9)).await.unwrap().len(), 1);
    let heap = |tx: Transaction| async move {
        let note = Note { expires_at_ms: Some(1), ..Note::default() };
        (0..=sqlite::SWEPT_ROWS).for_each(|count| tx.put(&format!("older {count}"), &note));
        Ok::<_, StoreError>(())
    };
    store.transact(heap).await.unwrap();
    store.sweep().await.unwrap();
    for (id, is_kept) in [("old", false), ("young", true), ("taken", true)] {
        assert_eq!(store.row(Note::TABLE, id).await.unwrap().is_some(), is_kept, "{id}");
    }
}

async fn a_blob_of_any_length_comes_back_whole(store: &Store) {
    for length in [0, 1, blob::CHUNK_BYTES, 2 * blob::CHUNK_BYTES + 1] {
        let (name, bytes) =
            (length.to_string(), Vec::from_iter((0..length).map(|n| (n % 251) as u8)));
        assert_eq!(store.blob(&name).await.unwrap(), None);
        for _ in 0..2 {
            store.put_blob(&name, &bytes, None).await.unwrap();
        }
        let mut file = tempfile::tempfile().unwrap();
        std::io::Write::write_all(&mut file, &bytes).unwrap();
        let file_name = format!("file of {length}");
        store.put_file(&file_name, file.into(), None).await.unwrap();
        for name in [name, file_name] {
            assert!(store.blob(&name).await.unwrap().as_ref() == Some(&bytes), "{name}");
        }
    }
}

async fn a_result_delivered_many_times_at_once_counts_once(stores: [&Store; 2]) {
    let mut record = filled!(MatchRecord { id: "final".into(), state: MatchState::Finished });
    for (team, id, verdict) in [(0, "winner", Verdict::Won), (1, "loser", Verdict::Lost)] {
        let profile = filled!(Profile { id: id.into(), rating: 1000 });
        put(stores[0], id, &Player { profile, ..Player::default() }).await;
        record.seats.push(filled!(SeatRecord {
            team: team,
            player: Some(id.into()),
            verdict: Some(verdict)
        }));
    }
    let ended = &Ended { record, is_rated: true, earners: vec![0, 1] };
    let deliver = |tx| async move { settle(&tx, ended.clone()).await };
    for stored in join_all((0..6).map(|node| stores[node % 2].transact(deliver))).await {
        assert_eq!(stored.unwrap().seats[0].rating_change, 16);
    }
    for (id, expected) in [("winner", (1016, 1, 0, 30)), ("loser", (984, 0, 1, 10))] {
        let Profile { rating, wins, losses, points, .. } =
            stores[0].get::<Player>(id).await.unwrap().unwrap().profile;
        assert_eq!((rating, wins, losses, points), expected);
        assert_eq!(stores[1].list::<Played>(Query::lowest(id, 9)).await.unwrap().len(), 1);
    }
}

async fn a_migration_keeps_the_data_and_an_older_build_then_refuses_the_store(
    store: &Store,
    url: &str,
) {
    let clans = Table("clans");
    let added = [Change::Create(clans, Spread::ById)];
    let later = [MIGRATIONS, &[&added[..]]].concat();
    for _ in 0..2 {
        migrate(&*store.0, &later).await.unwrap();
    }
    assert_eq!(store.0.schema_version().await.unwrap() as usize, later.len());
    assert_eq!(store.row(clans, "none").await.unwrap(), None);
    assert!(store.get::<Note>("taken").await.unwrap().is_some());
    assert!(Store::open(url).await.err().unwrap().to_string().contains("run a newer build"));
}

#[tokio::main]
async fn suite(url: &str) {
    // As two servers that start at the same moment would.
    let (one, other) = tokio::join!(Store::open(url), Store::open(url));
    let both @ [store, _] = [&one.unwrap(), &other.unwrap()];
    text_that_looks_like_a_query_stays_text(store).await;
    a_list_comes_in_order_within_its_ranks_and_its_limit(store).await;
    a_commit_with_one_stale_write_changes_nothing(store).await;
    writers_who_race_lose_no_update(both).await;
    what_has_expired_is_unseen_at_once_and_gone_after_a_sweep(store).await;
    a_blob_of_any_length_comes_back_whole(store).await;
    a_result_delivered_many_times_at_once_counts_once(both).await;
    a_migration_keeps_the_data_and_an_older_build_then_refuses_the_store(store, url).await;
}

#[test]
fn sqlite_passes_the_suite() {
    let folder = tempfile::tempdir().unwrap();
    suite(&format!("sqlite:{}", folder.path().join("数据 1.sqlite").display()));
}

#[cfg(feature = "mongodb")]
#[test]
#[ignore = "needs MongoDB"]
fn a_replica_set_passes_the_suite() {
    suite(&mongod::Mongod::replica_set(1).url("suite"));
}

#[cfg(feature = "mongodb")]
#[test]
#[ignore = "needs MongoDB"]
fn a_sharded_cluster_passes_the_suite() {
    suite(&mongod::Mongod::sharded().url("suite"));
}
