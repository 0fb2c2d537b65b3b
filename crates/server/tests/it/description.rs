//! Holds the OpenAPI description to what the routes really take and give.

use std::collections::BTreeSet;
use std::time::Duration;

use midlane_server::Server;
use serde_json::{Value, json};

use crate::people::*;
use crate::releases::{ADMIN, admin, bundle, managed, studio};
use crate::support::*;

struct Described {
    server: Server<Banners>,
    description: Value,
    checked: BTreeSet<String>,
}

impl Described {
    fn new() -> Self {
        let server = managed(server()).bots_after(Duration::from_secs(240)).start().unwrap();
        let description =
            serde_json::from_str(&http(&server, "GET /v1/openapi.json", "").2).unwrap();
        Self { server, description, checked: BTreeSet::new() }
    }

    /// Each as a method and a path, with its description.
    fn operations(&self) -> impl Iterator<Item = (String, &Value)> {
        self.description["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
            let named = move |(method, operation): (&String, _)| {
                (format!("{} {path}", method.to_uppercase()), operation)
            };
            methods.as_object().unwrap().iter().map(named)
        })
    }

    /// Stricter than JSON Schema: a field that is not described is a fault.
    fn fits(&self, value: &Value, schema: &Value) -> bool {
        if let Some(name) = schema["$ref"].as_str() {
            return self.fits(value, self.description.pointer(&name[1..]).unwrap());
        }
        let listed =
            |key: &str| schema[key].as_array().cloned().unwrap_or(vec![schema[key].clone()]);
        let has_type = |name: &str| listed("type").contains(&name.into());
        match value {
            _ if schema["oneOf"].is_array() => {
                listed("oneOf").iter().any(|one| self.fits(value, one))
            }
            _ if schema["enum"].is_array() => listed("enum").contains(value),
            Value::Null => has_type("null"),
            Value::Bool(_) => has_type("boolean"),
            Value::Number(_) => has_type("integer"),
            Value::String(_) => has_type("string"),
            Value::Array(items) => {
                has_type("array") && items.iter().all(|item| self.fits(item, &schema["items"]))
            }
            Value::Object(fields) => {
                has_type("object")
                    && listed("required")
                        .iter()
                        .all(|name| fields.contains_key(name.as_str().unwrap()))
                    && fields
                        .iter()
                        .all(|(name, field)| self.fits(field, &schema["properties"][name]))
            }
        }
    }

    #[track_caller]
    fn call(&mut self, target: &str, id: &str, token: &str, body: Value) -> Value {
        let name = target.split('?').next().unwrap();
        let (_, operation) = self.operations().find(|(other, _)| other == name).unwrap();
        let takes = &operation["requestBody"]["content"]["application/json"]["schema"];
        assert!(
            body.is_null() == takes.is_null() && (body.is_null() || self.fits(&body, takes)),
            "{target}"
        );
        let head = format!("{}\nauthorization: Bearer {token}", target.replace("{id}", id));
        let (status, _, text) = http(
            &self.server,
            &head,
            &if body.is_null() { String::new() } else { body.to_string() },
        );
        let answer = serde_json::from_str(&text).unwrap();
        let gives = &operation["responses"]["200"]["content"]["application/json"]["schema"];
        assert!(
            status == 200 && self.fits(&answer, gives) && answer != json!([]),
            "{target}: {text}"
        );
        self.checked.insert(name.into());
        answer
    }
}

#[test]
fn every_json_route_takes_and_gives_what_is_described() {
    let mut api = Described::new();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let account = api.call("POST /v1/accounts", "", "", json!({ "name": "one" }));
    let (me, my_id, none) =
        (&text(&account["token"]), &text(&account["profile"]["id"]), || Value::Null);
    let other = Person::new(&api.server.url(), "other");
    ok(other.lobby.set_defence("raid", &[1]));
    let challenge = json!({ "mode": "raid", "defender": other.id, "picks": [2] });
    let battle = api.call("POST /v1/battles", "", me, challenge);
    let (id, credentials) =
        (&text(&battle["record"]["id"]), json!({ "login": "one", "password": "12345678" }));
    api.call("POST /v1/battles/{id}/report", id, me, json!({ "report": "00" }));
    other.result(id);
    ok(admin(&api.server.url()).publish(bundle("2", &studio()).as_bytes().into()));
    for (target, id, token, body) in [
        ("POST /v1/join", "", "", json!({ "key": "ab".repeat(32), "mode": "1v1", "pick": 1 })),
        ("PUT /v1/me/name", "", me, json!({ "name": "new" })),
        ("PUT /v1/me/password", "", me, credentials.clone()),
        ("POST /v1/sessions", "", "", credentials),
        ("GET /v1/players/{id}", my_id, "", none()),
        ("GET /v1/leaderboard", "", "", none()),
        ("PUT /v1/me/party", "", me, json!({ "pick": 1, "team": 1 })),
        ("PUT /v1/me/queue", "", me, json!({ "mode": "1v1" })),
        ("DELETE /v1/me/queue", "", me, none()),
        ("POST /v1/me/party/match", "", me, json!({})),
        ("GET /v1/me", "", me, none()),
        ("GET /v1/me/content", "", me, none()),
        ("DELETE /v1/me/party", "", me, none()),
        ("PUT /v1/me/defence", "", me, json!({ "mode": "raid", "picks": [1, 2] })),
        ("GET /v1/me/defence?mode=raid", "", me, none()),
        ("GET /v1/me/opponents?mode=raid", "", me, none()),
        ("GET /v1/battles/{id}", id, me, none()),
        ("GET /v1/me/matches", "", me, none()),
        ("GET /v1/matches/{id}", id, me, none()),
        ("GET /v1/admin/nodes", "", ADMIN, none()),
        ("GET /v1/admin/release", "", ADMIN, none()),
        ("DELETE /v1/admin/release", "", ADMIN, none()),
    ] {
        api.call(target, id, token, body);
    }
    let gives_json = |operation: &Value| {
        operation.pointer("/responses/200/content/application~1json/schema").is_some()
    };
    let unchecked = api
        .operations()
        .filter(|(name, operation)| gives_json(operation) && !api.checked.contains(name));
    // Its body is a bundle, and its answer is that of the routes beside it.
    assert_eq!(Vec::from_iter(unchecked.map(|(name, _)| name)), ["PUT /v1/admin/release"]);
}

#[test]
fn a_route_refuses_the_wrong_kind_of_token_exactly_if_it_is_described_as_needing_one() {
    let api = Described::new();
    let person = Person::new(&api.server.url(), "");
    for (name, operation) in api.operations() {
        let wrong = if operation["security"][0]["admin"].is_null() { ADMIN } else { &person.token };
        for header in [String::new(), format!("\nauthorization: Bearer {wrong}")] {
            let (status, _, body) = http(&api.server, &(name.replace("{id}", "1") + &header), "");
            assert_eq!(status == 401, operation["security"].is_array(), "{name}: {status} {body}");
            assert!(
                status < 500 && status != 405 && !body.contains("nothing at this path"),
                "{name}: {body}"
            );
        }
    }
    let internal = format!("POST /internal/ask\nauthorization: Bearer {ADMIN}");
    assert_eq!(http(&api.server, &internal, "\"Report\"").0, 401);
}
