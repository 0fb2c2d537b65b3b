//! Acts on what arrives, and on what the council decides.

use midlane_link::Channel;
use midlane_world::{Game, Simulation, internal::Malformed};

use super::{
    Common, Peer, Play,
    council::Move,
    message::{Message, Tails},
    roster::Roster,
    state::unpack,
};
use crate::{Disconnect, internal::MeshEvent, mesh::Member, session::STALL, time::micros};

impl<G: Game> Peer<G> {
    /// Handles the mesh's events.
    pub(super) fn listen(&mut self) {
        let Common { post, council, .. } = &mut self.common;
        council.me = post.mesh.me().unwrap_or(council.me);
        while let Some(event) = self.common.post.mesh.poll_event() {
            let Common { post, council, .. } = &mut self.common;
            let read = match event {
                _ if self.closed.is_some() => Ok(()),
                MeshEvent::Joined(member) => {
                    // It may have been seated by a leader that has since been replaced.
                    if council.is_leader() && council.roster.place(member).is_none() {
                        let roster = Message::Roster(council.roster.clone(), Tails::default());
                        post.send([member], &roster);
                    }
                    self.knock.iter_mut().for_each(|knock| knock.hasten());
                    Ok(())
                }
                MeshEvent::Left(member) => {
                    council.excuse(member, council.roster.epoch, post.now);
                    post.forget(member);
                    self.dismiss(member);
                    self.guests.remove(&member);
                    Ok(())
                }
                MeshEvent::Message { from, channel, bytes } => {
                    council.hear(from, post.now);
                    post.read(from, &bytes).and_then(|message| {
                        message.map_or(Ok(()), |message| self.handle(from, channel, message))
                    })
                }
                MeshEvent::FromRelay { bytes, .. } => self.handle_turn(&bytes),
                MeshEvent::Closed(error) => {
                    self.close(Disconnect::Room(error));
                    Ok(())
                }
            };
            self.malformed += u64::from(read.is_err());
        }
    }

    fn handle_turn(&mut self, bytes: &[u8]) -> Result<(), Malformed> {
        if let Play::Stepped(stepped) = &mut self.play
            && !stepped.handle_turn(bytes, &mut self.common)?
        {
            self.resign();
        }
        Ok(())
    }

    fn handle(
        &mut self,
        from: Member,
        channel: Channel,
        message: Message<G::Input>,
    ) -> Result<(), Malformed> {
        let Self { game, party, common, play, .. } = self;
        let Common { post, council, chronicle, .. } = common;
        let (now, is_leaders) = (post.now, from == council.roster.leader());
        let is_seated = council.place().is_some();
        match (message, play) {
            (Message::Beat(promised), _) => council.note_promise(from, promised),
            (Message::Hello(hello), _) => self.admit(from, hello),
            (Message::Refusal(code), _) if is_leaders && !is_seated => {
                self.close(Disconnect::from_code(code).ok_or(Malformed)?);
            }
            (Message::Dismissal, _) if is_leaders && !is_seated => self.step_outside(None),
            (Message::Goodbye(epoch), _) => council.excuse(from, epoch, now),
            (Message::Call(term, epoch), _) => council.note_call(from, term, epoch, now),
            (Message::Answer(term, follows, tails), play) => match play {
                _ if !council.note_answer(from, term, now) => {}
                Play::Stepped(stepped) => stepped.gather(&tails, common),
                Play::Hosted(_) if follows => {}
                // It let a welcome pass while it was promised to another, and gets a new one.
                Play::Hosted(hosted) => {
                    hosted.dismiss(from);
                    chronicle.followers.remove(&from);
                }
            },
            (Message::Roster(roster, tails), _) if council.accepts(from, &roster) => {
                self.adopt(roster, &tails);
            }
            (Message::Inputs(inputs), Play::Stepped(stepped)) => {
                stepped.handle_inputs(from, now, inputs)
            }
            // A successor is seated, and anyone else who is sent the match is not.
            (Message::State(setup, tick, frame, world), play)
                if is_leaders && is_seated == party.model.is_hosted() =>
            {
                if setup.with_secret_seed(0) != party.setup.with_secret_seed(0) {
                    return Err(Malformed);
                }
                let state = Simulation::resume(
                    game.clone(),
                    setup,
                    &unpack(game.slots(&setup), &world)?,
                    tick,
                );
                chronicle.start(&state, &frame);
                match play {
                    Play::Hosted(hosted) => hosted.succeed(state),
                    Play::Stepped(stepped) => stepped.follow(state, frame, party, common),
                }
                self.knock.iter_mut().for_each(|knock| knock.hasten());
            }
            (Message::Frames(first, frames), Play::Hosted(hosted)) if is_leaders => {
                hosted.follow(first, &frames, common);
            }
            (Message::Frames(first, frames), Play::Stepped(stepped)) if is_leaders => {
                let is_kept = stepped.handle_frames(first, frames, now);
                if !is_kept {
                    self.resign();
                }
            }
            (Message::Hash(tick, hash), _) if is_leaders => chronicle.checks.note_claim(tick, hash),
            // The answer is the whole world, which a host's guests may not have.
            (Message::Evidence(tick, world), _)
                if is_leaders
                    || party.model.is_input_sync()
                    || chronicle.followers.contains(&from) =>
            {
                chronicle.checks.examine((from, tick, &world), post)?;
            }
            (Message::ToHost(bytes), Play::Hosted(hosted)) => {
                hosted.handle_upward(from, &bytes, post)?
            }
            (Message::FromHost(bytes), Play::Hosted(hosted)) if is_leaders => {
                hosted.handle_downward((from, channel, &bytes), post)?;
            }
            // The rest were sent to what this peer was, or by what their sender was.
            _ => {}
        }
        Ok(())
    }

    /// Does what the council asks.
    pub(super) fn govern(&mut self) {
        let may_lead = match &self.play {
            Play::Hosted(hosted) => hosted.confirmed().is_some_and(|it| it.outcome().is_none()),
            Play::Stepped(_) => true,
        };
        loop {
            let Common { post, council, .. } = &mut self.common;
            match council.poll(post.now, &post.mesh, may_lead) {
                None => break,
                Some(Move::Call(term)) => {
                    post.send(council.others(), &Message::Call(term, council.roster.epoch))
                }
                Some(Move::Answer(to, term)) => {
                    let follows = to == council.roster.leader() && self.play.is_admitted();
                    post.send([to], &Message::Answer(term, follows, self.play.tails()))
                }
                Some(Move::Inform(to)) => {
                    post.send([to], &Message::Roster(council.roster.clone(), self.play.tails()));
                }
                Some(Move::Publish(roster)) => self.publish(roster, self.play.tails()),
            }
        }
        self.dismiss_the_silent();
        // A guest that has learnt of its host from a third has let the welcome pass.
        let council = &self.common.council;
        let heard_at =
            self.common.post.now - council.silence(council.roster.leader(), self.common.post.now);
        let is_overlooked = !self.play.is_admitted() && heard_at - self.adopted_at > micros(STALL);
        if is_overlooked
            && council.place().is_some()
            && !council.is_leader()
            && !council.is_frozen()
        {
            self.resign();
        }
    }

    /// As its leader, tells the whole room of a new roster, and takes it up.
    pub(super) fn publish(&mut self, roster: Roster, tails: Tails<G::Input>) {
        let Common { post, council, chronicle, .. } = &mut self.common;
        chronicle.flush(post);
        let players: Vec<_> = roster.members().filter(|&member| member != council.me).collect();
        let rest: Vec<_> = post.mesh.members().filter(|member| !players.contains(member)).collect();
        post.send(rest, &Message::Roster(roster.clone(), Tails::default()));
        post.send(players, &Message::Roster(roster.clone(), tails.clone()));
        self.adopt(roster, &tails);
    }

    fn adopt(&mut self, roster: Roster, tails: &Tails<G::Input>) {
        let council = &mut self.common.council;
        let has_new_leader = roster.leader() != council.roster.leader();
        let has_new_term = roster.epoch.term != council.roster.epoch.term;
        let before = council.place();
        council.adopt(roster, self.common.post.now);
        self.adopted_at = self.common.post.now;
        if has_new_leader {
            self.forget_leader();
        }
        let is_well = match (before, self.common.council.place(), &mut self.play) {
            (Some(old), None, _) => return self.step_outside(Some(old.seat)),
            // Its hellos are as good to the new leader, who has answered none before this roster.
            (None, None, _) if has_new_leader => return self.stand_by(None),
            (None, None, _) => return,
            (_, Some(_), Play::Hosted(hosted)) => {
                hosted.regroup(has_new_leader, &mut self.common);
                true
            }
            (Some(_), Some(_), Play::Stepped(stepped)) => {
                stepped.regroup(has_new_term.then_some(tails), &self.common);
                true
            }
            (None, Some(place), Play::Stepped(stepped)) => {
                !has_new_leader && stepped.sit(place, tails, &self.party, &mut self.common)
            }
        };
        self.knock = None;
        if !is_well {
            self.resign();
        }
    }
}
