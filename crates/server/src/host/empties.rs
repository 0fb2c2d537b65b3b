//! Keeps one address from filling a node with matches that no one plays. It has no clock.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use axum::http::StatusCode;

use super::Match;
use crate::http::Refused;
use crate::limits::EMPTY_MATCHES;

/// Chooses, of the addresses that a new match is for, the one that it counts against.
///
/// An address that is at its limit gives up its oldest empty match to which no one is on their way.
/// So people behind one NAT, who leave matches all day, are never kept out by those.
pub(super) fn find_founder(
    matches: &mut BTreeMap<u64, Match>,
    now: Duration,
    callers: &[IpAddr],
) -> Result<IpAddr, Refused> {
    let is_empty_of = |each: &Match, caller: IpAddr| {
        each.founder == caller && each.connected == 0 && !each.seats.is_abandoned()
    };
    let empties = |caller| matches.values().filter(|each| is_empty_of(each, caller)).count();
    if let Some(&caller) = callers.iter().find(|&&caller| empties(caller) < EMPTY_MATCHES) {
        return Ok(caller);
    }
    let given_up = matches.values_mut().find(|each| {
        callers.iter().any(|&caller| is_empty_of(each, caller)) && !each.seats.has_company(now)
    });
    let given_up = given_up.ok_or_else(|| {
        let cause = format_args!(
            "{EMPTY_MATCHES} new matches are waiting for players from this address; try again in 5 s"
        );
        Refused::new(StatusCode::TOO_MANY_REQUESTS, cause)
    })?;
    given_up.seats.release();
    Ok(given_up.founder)
}
