//! Guests, passwords and names; and what is closed to others.

use midlane_net::{JoinError, Lobby};
use midlane_server::internal::{BODY_BYTES, SESSIONS};

use crate::people::*;
use crate::support::*;

#[test]
fn a_guest_takes_a_password_and_signs_in_elsewhere_as_the_same_player() {
    let server = server().start().unwrap();
    let (guest, stranger) = (Person::new(&server.url(), ""), Lobby::new(&server.url()).unwrap());
    assert!(guest.profile().is_guest && guest.profile().name.starts_with("Guest "));

    assert!(!ok(guest.lobby.set_password("Zoë", "caf\u{e9} au lait")).is_guest);
    let account = ok(stranger.sign_in(" ZOE\u{308} ", "cafe\u{301} au lait"));
    assert_eq!(ok(stranger.with_token(&account.token).status()).profile, guest.profile());
    assert_refused(stranger.sign_in("Zoë", "cafe au lait"), "the login or the password is wrong");
    assert_refused(
        stranger.sign_in("nobody", "café au lait"),
        "the login or the password is wrong",
    );
    assert_refused(
        Person::new(&server.url(), "").lobby.set_password("zoë", "12345678"),
        "someone else has",
    );

    ok(guest.lobby.set_password("zoe2", "another one"));
    assert!(matches!(
        stranger.with_token(account.token).status().wait(),
        Err(JoinError::SignedOut(_))
    ));
    assert_refused(stranger.sign_in("Zoë", "café au lait"), "wrong");
    assert_eq!(ok(guest.lobby.status()).profile.id, guest.id);
    (0..SESSIONS).for_each(|_| drop(ok(stranger.sign_in("zoe2", "another one"))));
    assert_refused(guest.lobby.status(), "opens no account");
}

#[test]
fn a_login_in_capitals_is_the_same_in_any_script() {
    let server = server().start().unwrap();
    let person = Person::new(&server.url(), "");
    ok(person.lobby.set_password("οδυσσευς-Straße", "12345678"));
    ok(Lobby::new(&server.url()).unwrap().sign_in("ΟΔΥΣΣΕΥΣ-STRASSE", "12345678"));
}

#[test]
fn names_in_any_script_survive_and_only_those_that_would_break_a_line_are_refused() {
    let server = server().start().unwrap();
    let person = Person::new(&server.url(), "first");
    for name in
        ["孫悟空", "نور\u{200c}الدین", "👩‍👩‍👧", "e\u{301}", "<b>\"&'</b>", "$where", &"龍".repeat(32)]
    {
        ok(person.lobby.rename(name));
        assert_eq!(person.profile().name, name);
    }
    for (name, cause) in [
        ("  ", "1 to 32 characters, not 0"),
        (&"龍".repeat(33), "1 to 32 characters, not 33"),
        ("two\nlines", "U+000A"),
        ("\u{1b}[2J", "U+001B"),
        ("a\u{202e}b", "U+202E"),
    ] {
        assert_refused(person.lobby.rename(name), cause);
    }
    assert_eq!(person.profile().name, "龍".repeat(32));
    assert_refused(person.lobby.set_password("login", "short"), "a password has 8 to 128");
}

#[test]
fn one_players_secret_does_not_open_anothers_account() {
    let server = server().start().unwrap();
    let [one, other] = ["one", "other"].map(|name| Person::new(&server.url(), name));
    for token in [one.token.replace(&one.id, &other.id), format!("{}.", other.id), other.id] {
        assert_refused(one.lobby.with_token(token).rename("mine"), "opens no account");
    }
}

#[test]
fn a_body_is_read_as_editors_save_it_and_refused_with_its_fault() {
    let server = server().start().unwrap();
    for (body, status, part) in [
        ("\u{feff}{\r\n\"name\": \"悟空\"\r\n}\r\n".into(), 200, "悟空"),
        (String::new(), 200, "Guest"),
        (r#"{"name": {"$ne": 1}}"#.into(), 400, "expected a string"),
        ("[".repeat(BODY_BYTES), 400, "not the JSON"),
        (" ".repeat(BODY_BYTES + 1), 413, "4096 bytes"),
    ] {
        let (got, _, answer) = http(&server, "POST /v1/accounts", &body);
        assert!(got == status && answer.contains(part), "{body:.40}: {got} {answer}");
    }
}

#[test]
fn an_address_past_its_rate_is_told_when_to_return_and_others_are_served() {
    let server = server().requests_per_s(1).behind_proxy(true).start().unwrap();
    let from = |ips| http(&server, &format!("POST /v1/accounts\nx-forwarded-for: {ips}"), "");
    let refused = (0..20).map(|_| from("192.0.2.1")).find(|(status, ..)| *status != 200);
    let (status, headers, answer) = refused.unwrap();
    assert!(
        status == 429
            && headers.contains("retry-after: ")
            && answer.contains("1 requests a second")
    );

    // Only the last address is the proxy's word. Any before it are the caller's own.
    assert_eq!([from("192.0.2.2, 192.0.2.1").0, from("192.0.2.2").0], [429, 200]);
    assert_eq!(metric(&server, "requests_throttled_total"), 2);
}
