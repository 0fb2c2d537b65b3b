//! Writes a match's result, with its ratings and rewards, exactly once.

use std::time::Duration;

use midlane_net::protocol::{MatchKind, MatchRecord, MatchState, SeatRecord, Verdict};
use midlane_world::Outcome;

use crate::clock::{ms, unix_ms};
use crate::records::{Garrison, Match, Played, Player};
use crate::store::{StoreError, Transaction};

/// The rating of a new player, and of a team of bots.
pub(crate) const FIRST_RATING: i32 = 1000;
/// The most that one match moves a rating.
const K: f64 = 32.0;
/// How long the record of a match is kept if no account played in it.
const UNCLAIMED: Duration = Duration::from_secs(7 * 24 * 3600);

/// Marks `record` as played to its end, and gives every seat its team's verdict.
pub(crate) fn conclude(record: &mut MatchRecord, outcome: Outcome) {
    record.state = MatchState::Finished;
    record.winner = if let Outcome::Won(team) = outcome { Some(team.0) } else { None };
    for seat in &mut record.seats {
        seat.verdict = Some(match record.winner {
            Some(team) if team == seat.team => Verdict::Won,
            Some(_) => Verdict::Lost,
            None => Verdict::Drew,
        });
    }
}

/// A match that has ended.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Ended {
    /// With its verdicts. A seat that has none is left as it was.
    pub record: MatchRecord,
    pub is_rated: bool,
    /// The seats that earn a reward.
    pub earners: Vec<u8>,
}

/// Returns the record as it is stored. If the match has a result already, that is all that it does.
pub(crate) async fn settle(tx: &Transaction, ended: Ended) -> Result<MatchRecord, StoreError> {
    let Ended { mut record, is_rated, earners } = ended;
    if let Some(Match { record, .. }) = tx.get(&record.id).await?
        && record.state != MatchState::Running
    {
        return Ok(record);
    }
    let mut players = Vec::new();
    for (seat, place) in record.seats.iter().enumerate() {
        if let Some(id) = &place.player {
            players.extend(tx.get::<Player>(id).await?.map(|player| (seat, player)));
        }
    }
    let ratings: Vec<_> = players
        .iter()
        .map(|(seat, player)| (record.seats[*seat].team, player.profile.rating))
        .collect();
    let expires_at_ms = players.is_empty().then(|| unix_ms() + ms(UNCLAIMED));

    for (index, mut player) in players {
        let seat = &mut record.seats[index];
        if let Some(verdict) = seat.verdict {
            seat.points = if earners.contains(&(index as u8)) { reward(verdict) } else { 0 };
            player.profile.points = player.profile.points.saturating_add(seat.points);
            if is_rated {
                rate(&mut player, seat, verdict, &ratings);
            }
        }
        let id = &player.profile.id;
        tx.put(id, &player);
        let (started_at_ms, garrison) = (record.started_at_ms, Garrison::id(&record.mode, id));
        let played = Played { player: id.clone(), id: record.id.clone(), started_at_ms };
        tx.put(&format!("{id}/{}", record.id), &played);
        if record.kind == MatchKind::Battle
            && let Some(stored) = tx.get::<Garrison>(&garrison).await?
        {
            tx.put(&garrison, &Garrison { rating: player.profile.rating, ..stored });
        }
    }
    tx.put(&record.id, &Match { record: record.clone(), expires_at_ms });
    Ok(record)
}

fn reward(verdict: Verdict) -> u32 {
    match verdict {
        Verdict::Won => 30,
        Verdict::Drew => 20,
        _ => 10,
    }
}

/// Elo, between the mean rating of the people on the seat's team and that of all the others.
fn rate(player: &mut Player, seat: &mut SeatRecord, verdict: Verdict, ratings: &[(u8, i32)]) {
    let mean = |is_ours: bool| {
        let side = ratings.iter().filter(|(team, _)| (*team == seat.team) == is_ours);
        let (count, sum) = side.fold((0, 0), |(count, sum), (_, rating)| (count + 1, sum + rating));
        if count == 0 { FIRST_RATING } else { sum / count }
    };
    let profile = &mut player.profile;
    let (score, tally) = match verdict {
        Verdict::Won => (1.0, &mut profile.wins),
        Verdict::Drew => (0.5, &mut profile.draws),
        _ => (0.0, &mut profile.losses),
    };
    *tally += 1;
    seat.rating_change = rating_change(mean(true), mean(false), score);
    profile.rating += seat.rating_change;
}

fn rating_change(ours: i32, theirs: i32, score: f64) -> i32 {
    let expected = 1.0 / (1.0 + 10f64.powf(f64::from(theirs - ours) / 400.0));
    (K * (score - expected)).round() as i32
}

#[cfg(test)]
mod tests {
    use super::rating_change;

    #[test]
    fn an_upset_moves_ratings_further_than_the_expected_result() {
        assert_eq!([1.0, 0.5, 0.0].map(|score| rating_change(1000, 1000, score)), [16, 0, -16]);
        // Four hundred points apart, the odds are ten to one.
        assert_eq!([1.0, 0.5, 0.0].map(|score| rating_change(1000, 1400, score)), [29, 13, -3]);
        assert_eq!([1.0, 0.5, 0.0].map(|score| rating_change(1400, 1000, score)), [3, -13, -29]);
    }
}
