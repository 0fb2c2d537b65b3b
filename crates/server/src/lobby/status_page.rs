//! A page of the nodes, their rooms and their tick times.

use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{Html, IntoResponse};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use midlane_net::protocol::NodeReport;

use super::Shared;
use crate::http::{Answer, bearer, credentials};

const HEAD: &str = r#"<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><meta http-equiv="refresh" content="5">
<title>Midlane status</title>
<style>:root{color-scheme:light dark}body{font:15px system-ui;margin:2rem}
table{border-collapse:collapse}td,th{padding:.3rem 1.5rem .3rem 0;text-align:left}
th{border-bottom:1px solid}</style><h1>Midlane status</h1>"#;

/// A browser can only be asked for a password, so here that may carry the admin token. No route
/// that changes anything takes it that way, since a browser would send it on for any site.
pub(super) async fn page(State(lobby): Shared, headers: HeaderMap) -> Answer {
    let password = password(&headers);
    if let Err(refused) = lobby.check_admin(bearer(&headers).or(password.as_deref())) {
        let challenge = r#"Basic realm="any name, and the admin token", charset="UTF-8""#;
        return Ok(([(header::WWW_AUTHENTICATE, challenge)], refused).into_response());
    }
    let release = match lobby.release().await {
        Ok(release) => {
            let bundle = release.bundle.map_or("built in".into(), |name| format!("bundle {name}"));
            format!("New matches take content {:016x} ({bundle}).", release.content)
        }
        Err(refused) => format!("The release is not known: {refused}."),
    };
    let page = format!("{HEAD}<p>{}</p>{}", escape(&release), tables(&lobby.nodes().await));
    let policy =
        [(header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'")];
    Ok((policy, Html(page)).into_response())
}

fn password(headers: &HeaderMap) -> Option<String> {
    let pair = String::from_utf8(STANDARD.decode(credentials(headers, "basic")?).ok()?).ok()?;
    Some(pair.split_once(':')?.1.into())
}

fn tables(nodes: &[NodeReport]) -> String {
    let mut of_nodes =
        row("th", ["node", "address", "state", "rooms", "players", "tick time, p99"]);
    let mut of_rooms = row("th", ["match", "node", "mode", "content", "players", "played"]);
    for node in nodes {
        let rooms = node.rooms.as_deref().unwrap_or_default();
        let state = match (&node.rooms, node.is_draining) {
            (None, _) => "silent",
            (_, true) => "draining",
            (_, false) => "open",
        };
        let players: u32 = rooms.iter().map(|room| u32::from(room.connected)).sum();
        let load = format!("{} of {}", rooms.len(), node.most_rooms);
        let tick = format!("{:.2} ms", f64::from(node.tick_us_p99) / 1e3);
        of_nodes +=
            &row("td", [&node.id, &node.address, state, &load, &players.to_string(), &tick]);
        for room in rooms {
            let (content, seconds) = (format!("{:016x}", room.content), room.length_ms / 1000);
            let players = format!("{} of {}", room.connected, room.seats);
            let played = format!("{}:{:02}", seconds / 60, seconds % 60);
            of_rooms += &row("td", [&room.id, &node.id, &room.mode, &content, &players, &played]);
        }
    }
    format!("<h2>Nodes</h2><table>{of_nodes}</table><h2>Rooms</h2><table>{of_rooms}</table>")
}

fn row(tag: &str, cells: [&str; 6]) -> String {
    format!("<tr>{}</tr>\n", cells.map(|cell| format!("<{tag}>{}</{tag}>", escape(cell))).concat())
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
