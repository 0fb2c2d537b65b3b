//! Who plays with whom. It has no clock, store or socket.

use std::cmp::Reverse;

use midlane_net::protocol::Member;

use crate::records::Entry;

/// How far apart in rating people may be: at first, and by the time that bots fill the match.
const WINDOW: (u64, u64) = (100, 800);

/// The entries on each team of one match.
pub(super) type Sides<'a> = Vec<Vec<&'a Entry>>;

/// The matches that can start now, from a queue that is oldest first. `sizes` are the teams'.
///
/// Whoever has waited longest gets those who are nearest in rating and within their window. The
/// match starts once it is full, or they have waited `bots_after_ms`.
pub(super) fn pair<'a>(
    queue: &'a [Entry],
    sizes: &[usize],
    now_ms: u64,
    bots_after_ms: u64,
) -> Vec<Sides<'a>> {
    let (mut is_taken, mut matches) = (vec![false; queue.len()], Vec::new());
    for (first, anchor) in queue.iter().enumerate() {
        if is_taken[first] {
            continue;
        }
        let waited_ms = now_ms.saturating_sub(anchor.since_ms).min(bots_after_ms);
        let widening = ((WINDOW.1 - WINDOW.0) * waited_ms).checked_div(bots_after_ms);
        let window = widening.map_or(WINDOW.1, |widening| WINDOW.0 + widening);
        let gap = |index: usize| u64::from(queue[index].rating.abs_diff(anchor.rating));
        let mut near: Vec<_> = (first..queue.len())
            .filter(|&index| !is_taken[index] && gap(index) <= window)
            .collect();
        near.sort_by_key(|&index| gap(index));

        let (mut chosen, mut sides, mut empty) = (Vec::new(), None, sizes.iter().sum::<usize>());
        for index in near {
            let with_it = chosen.iter().chain([&index]).map(|&index: &usize| &queue[index]);
            if let Some(dealt) = deal(with_it.collect(), sizes) {
                chosen.push(index);
                (sides, empty) = (Some(dealt), empty - queue[index].members.len());
            }
            if empty == 0 {
                break;
            }
        }
        if empty == 0 || waited_ms == bots_after_ms {
            chosen.into_iter().for_each(|index| is_taken[index] = true);
            matches.extend(sides);
        }
    }
    matches
}

/// Keeps each party whole. The biggest and best go first, each to the team with the most room, and
/// of those, the weakest.
fn deal<'a>(mut entries: Vec<&'a Entry>, sizes: &[usize]) -> Option<Sides<'a>> {
    entries.sort_by_key(|entry| Reverse((entry.members.len(), entry.rating)));
    let mut sides: Sides = vec![Vec::new(); sizes.len()];
    for entry in entries {
        let room = |team: usize| {
            sizes[team] - sides[team].iter().map(|entry| entry.members.len()).sum::<usize>()
        };
        let strength = |team: usize| -> i32 {
            sides[team].iter().map(|entry| entry.rating * entry.members.len() as i32).sum()
        };
        let fitting = (0..sizes.len()).filter(|&team| room(team) >= entry.members.len());
        let team = fitting.min_by_key(|&team| (Reverse(room(team)), strength(team)))?;
        sides[team].push(entry);
    }
    Some(sides)
}

/// The teams of a private match, which must have room for all: those who name a team get it while
/// it has room, and the others even the teams out.
pub(super) fn as_wished(sizes: &[usize], mut members: Vec<Member>) -> Vec<Vec<Member>> {
    members.sort_by_key(|member| member.team.is_none());
    let mut teams = vec![Vec::new(); sizes.len()];
    for member in members {
        let open = (0..sizes.len()).filter(|&team| teams[team].len() < sizes[team]);
        let wish = member.team.map(usize::from);
        if let Some(team) = open.min_by_key(|&team| (Some(team) != wish, teams[team].len())) {
            teams[team].push(member);
        }
    }
    teams
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Pairs parties of (size, rating), all queued at 0 ms, with bots after 7 s. Gives their ratings.
    fn paired(parties: &[(usize, i32)], sizes: &[usize], now_ms: u64) -> Vec<Vec<Vec<i32>>> {
        let entry = |&(size, rating): &(usize, i32)| {
            let members = vec![Member::default(); size];
            Entry { mode: String::new(), since_ms: 0, rating, members, caller: [0; 4].into() }
        };
        let queue: Vec<_> = parties.iter().map(entry).collect();
        let ratings = |side: &Vec<&Entry>| side.iter().map(|entry| entry.rating).collect();
        pair(&queue, sizes, now_ms, 7000)
            .iter()
            .map(|sides| sides.iter().map(ratings).collect())
            .collect()
    }

    #[test]
    fn the_window_widens_by_the_wait_until_bots_fill_the_match() {
        let apart = [(1, 1000), (1, 1300)];
        assert!(paired(&apart, &[1, 1], 1999).is_empty());
        assert_eq!(paired(&apart, &[1, 1], 2000), [[[1300], [1000]]]);

        let too_far = [(1, 1000), (1, 1801)];
        assert!(paired(&too_far, &[1, 1], 6999).is_empty());
        assert_eq!(paired(&too_far, &[1, 1], 7000), [[vec![1000], vec![]], [vec![1801], vec![]]]);
    }

    #[test]
    fn the_nearest_in_rating_are_taken_and_the_teams_are_balanced() {
        let queue = [1000, 1090, 1010, 1030, 1020].map(|rating| (1, rating));
        assert_eq!(paired(&queue, &[2, 2], 0), [[[1030, 1000], [1020, 1010]]]);
    }

    #[test]
    fn a_party_is_never_split_and_one_that_does_not_fit_waits() {
        let queue = [(2, 1000), (2, 1001), (2, 1002), (1, 1003), (1, 1004)];
        assert_eq!(paired(&queue, &[3, 3], 0), [[[1001, 1003], [1000, 1004]]]);
    }

    #[test]
    fn a_private_match_grants_wishes_while_a_team_has_room() {
        let member = |(pick, team)| filled!(Member { pick: pick, team: team });
        let members = [(1, None), (2, Some(1)), (3, Some(1)), (4, Some(1))].map(member);
        let teams = as_wished(&[2, 2], members.into());
        let picks = |team: usize| Vec::from_iter(teams[team].iter().map(|member| member.pick));
        assert_eq!([picks(0), picks(1)], [[4, 1], [2, 3]]);
    }
}
