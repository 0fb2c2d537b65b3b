//! A MongoDB database, as one BSON document: each collection's name, indexes and documents.

use std::fs;
use std::path::Path;

use futures_util::TryStreamExt;
use mongodb::bson::{Document, doc};
use mongodb::error::Result;
use mongodb::{Client, Database};
use tempfile::tempdir;

use super::{EXPIRIES, released, story, unreleased};
use crate::mongod::Mongod;
use crate::process::serve_if_told_to;

const FILE: &str = "midlane.bson";

#[tokio::main]
async fn with<T>(url: &str, work: impl AsyncFnOnce(Database) -> Result<T>) -> T {
    work(Client::with_uri_str(url).await.unwrap().default_database().unwrap()).await.unwrap()
}

fn dump(url: &str) -> Document {
    with(url, async |database| {
        let (mut dump, mut names) = (Document::new(), database.list_collection_names().await?);
        names.sort();
        for name in names {
            let indexes = database.run_cursor_command(doc! { "listIndexes": &name }).await?;
            let indexes: Vec<Document> = indexes.try_collect().await?;
            let documents: Vec<Document> =
                database.collection(&name).find(doc! {}).await?.try_collect().await?;
            dump.insert(name, doc! { "indexes": indexes, "documents": documents });
        }
        Ok(dump)
    })
}

fn restore(sample: &Path, url: &str) {
    let dump = Document::from_reader(&fs::read(sample.join(FILE)).unwrap()[..]).unwrap();
    with(url, async |database| {
        for (name, collection) in &dump {
            let part = |key| collection.as_document().unwrap().get_array(key).unwrap();
            database
                .run_command(doc! { "createIndexes": name, "indexes": part("indexes") })
                .await?;
            let documents = part("documents").iter().map(|it| it.as_document().unwrap());
            database.collection::<Document>(name).insert_many(documents).await?;
        }
        for (name, at) in EXPIRIES {
            let expiry = doc! { "$set": { "expires_at_ms": at } };
            database.collection::<Document>(name).update_many(doc! {}, expiry).await?;
        }
        Ok(())
    });
}

fn check(sample: &Path, url: &str) {
    restore(sample, url);
    let folder = tempdir().unwrap();
    story::check(sample, &story::on(folder.path(), url).start().unwrap());
}

#[test]
#[ignore = "needs MongoDB"]
fn a_server_goes_on_from_the_documents_of_every_release_and_leaves_newer_ones_alone() {
    let (mongod, samples) = (Mongod::replica_set(1), released("mongodb"));
    for (number, sample) in samples.iter().enumerate() {
        check(sample, &mongod.url(&format!("release{number}")));
    }

    let (url, folder) = (&mongod.url("newer"), tempdir().unwrap());
    restore(&samples[0], url);
    with(url, async |database| {
        let newer = doc! { "$set": { "version": 999_i64 } };
        database.collection::<Document>("schema").update_one(doc! {}, newer).await
    });
    let before = dump(url);
    let error = story::on(folder.path(), url).start().unwrap_err().to_string();
    assert!(error.contains("its schema is version 999"), "{error}");
    assert_eq!(dump(url), before);
}

#[test]
#[ignore = "needs MongoDB"]
fn this_build_makes_such_documents() {
    serve_if_told_to();
    let (mongod, scratch) = (Mongod::replica_set(1), tempdir().unwrap());
    let sample = unreleased("mongodb", scratch.path());
    drop(story::tell(&sample, &mongod.url("told")));
    fs::remove_dir_all(sample.join("spool")).unwrap();
    fs::write(sample.join(FILE), dump(&mongod.url("told")).to_vec().unwrap()).unwrap();
    check(&sample, &mongod.url("restored"));
}
