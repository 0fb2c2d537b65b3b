use core::time::Duration;
use std::collections::VecDeque;

use crate::button::SLOP_PT;
use crate::history::{History, MAX_FINGERS};
use crate::layout::Anchor;
use crate::{ButtonState, Corner, Hold, Layout, Point, Screen, StickState, Trigger, Zone, zone};

/// A touch this close to a button counts as on it.
const MARGIN_PT: f32 = 14.0;
/// Beyond this many unread actions the oldest is dropped.
const MAX_ACTIONS: usize = 32;

/// What a finger did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// It landed.
    Down,
    /// It moved.
    Move,
    /// It lifted.
    Up,
    /// The system took it away, for a gesture or a call.
    Cancel,
}

/// One pointer event, as the platform reports it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    finger: u64,
    phase: Phase,
    at_px: Point,
    time: Duration,
}

impl Touch {
    /// `time` is when it happened, not when it arrived, on the clock that
    /// [`Surface::poll_action`] is given. It is what tells a late event from a new one.
    pub fn new(finger: u64, phase: Phase, at_px: impl Into<Point>, time: Duration) -> Self {
        Self { finger, phase, at_px: at_px.into(), time }
    }
}

/// Something that the player asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// A button fired.
    Cast {
        /// Its number in the layout.
        button: usize,
        /// The aim that was dragged out, at most one long. Without one, the game aims.
        drag: Option<Point>,
    },
    /// A finger landed and lifted here, on no control and no zone: for tap-to-move.
    Tap(Point),
    /// A finger that held a zone lifted.
    Release(Hold),
}

/// What a finger took hold of as it landed. It keeps that until it lifts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Grip {
    Stick,
    Button(usize),
    Zone(u64),
    Nothing,
    /// Another finger took its control. It is still tracked, so that its events are known as old.
    Displaced,
}

#[derive(Clone, Copy, Debug)]
struct Finger {
    id: u64,
    grip: Grip,
    landed: Point,
    at: Point,
    strayed: bool,
    heard: Duration,
    last_cast: Duration,
}

impl Finger {
    fn is_idle(&self) -> bool {
        matches!(self.grip, Grip::Nothing | Grip::Displaced | Grip::Zone(_))
    }

    fn move_to(&mut self, at: Point) {
        self.at = at;
        self.strayed |= (at - self.landed).length() > SLOP_PT;
    }

    fn hold(&self) -> Option<Hold> {
        let Self { grip: Grip::Zone(zone), landed, at, strayed, .. } = *self else { return None };
        Some(Hold { zone, landed, at, strayed })
    }
}

/// The one receiver of all touches.
///
/// When events go missing it errs towards doing nothing: a button is held only by a finger that
/// was seen to land on it, and an aimed one casts only when that finger is seen to lift.
#[derive(Clone, Debug)]
pub struct Surface {
    layout: Layout,
    screen: Screen,
    zones: Vec<Zone>,
    fingers: Vec<Finger>,
    history: History,
    actions: VecDeque<Action>,
}

impl Surface {
    /// A surface with no finger on it.
    pub fn new(layout: Layout, screen: Screen) -> Self {
        Self {
            layout,
            screen,
            zones: Vec::new(),
            fingers: Vec::new(),
            history: History::default(),
            actions: VecDeque::new(),
        }
    }

    /// Changes the controls. If they differ, fingers let go of them and unread casts are dropped.
    pub fn set_layout(&mut self, layout: &Layout) {
        if *layout != self.layout {
            self.layout.clone_from(layout);
            self.fingers.retain(|finger| finger.hold().is_some());
            self.actions.retain(|action| matches!(action, Action::Release(_)));
        }
    }

    /// Changes the zones, later ones covering earlier ones. A finger keeps the id it landed on.
    pub fn set_zones(&mut self, zones: impl IntoIterator<Item = Zone>) {
        self.zones.clear();
        self.zones.extend(zones);
    }

    /// Follows a resize or a rotation. Fingers keep their hold, as a browser's bars come and go.
    pub fn set_screen(&mut self, screen: Screen) {
        self.screen = screen;
    }

    /// The screen that the layout is placed on.
    pub fn screen(&self) -> Screen {
        self.screen
    }

    /// Takes one pointer event, in any order and any number of times.
    pub fn handle_touch(&mut self, touch: Touch) {
        let Touch { finger: id, phase, time, .. } = touch;
        let at = touch.at_px * self.screen.density().recip();
        let known = self.fingers.iter().position(|finger| finger.id == id);
        let late = known.is_some_and(|index| {
            let heard = self.fingers[index].heard;
            time < heard || (time == heard && phase == Phase::Down)
        });
        if late || !at.is_finite() || self.history.has_ended(id, time) {
            return;
        }
        match (phase, known) {
            (Phase::Down, _) => {
                // If this finger is down already, its lift was lost.
                self.fingers.retain(|finger| finger.id != id);
                self.land(id, self.grip_at(at), at, time);
            }
            (Phase::Move, Some(index)) => {
                self.fingers[index].move_to(at);
                self.fingers[index].heard = time;
            }
            // Its landing was lost. Walking can be taken back, so the stick may guess; a cast cannot.
            (Phase::Move, None) => {
                if self.holder(Grip::Stick).is_none() && self.grip_at(at) == Grip::Stick {
                    self.land(id, Grip::Stick, at, time);
                }
            }
            (Phase::Up | Phase::Cancel, _) => {
                self.history.record_lift(id, time);
                let lifted = known.map(|index| self.fingers.remove(index));
                if let (Some(mut finger), Phase::Up) = (lifted, phase) {
                    finger.move_to(at);
                    self.lift(finger);
                }
            }
        }
    }

    /// Takes the platform's list of the fingers that were down at `time`. Any other lets go
    /// without casting. Give it after the events of that instant.
    pub fn handle_live_touches(&mut self, fingers: &[u64], time: Duration) {
        self.history.record_live(fingers, time);
        self.fingers.retain(|finger| finger.heard > time || fingers.contains(&finger.id));
    }

    /// Lets go of everything without casting: an app in the background is told of no lifts.
    pub fn handle_focus_lost(&mut self, now: Duration) {
        self.history.record_live(&[], now);
        self.fingers.clear();
    }

    /// The oldest action not yet read. Actions wait here, so a tap between two ticks is not lost.
    pub fn poll_action(&mut self, now: Duration) -> Option<Action> {
        self.actions.pop_front().or_else(|| {
            self.fingers.iter_mut().find_map(|finger| {
                let Grip::Button(button) = finger.grip else { return None };
                let Trigger::Repeat(interval) = self.layout.buttons[button].trigger else {
                    return None;
                };
                (now > finger.last_cast && now - finger.last_cast >= interval).then(|| {
                    finger.last_cast = now;
                    Action::Cast { button, drag: None }
                })
            })
        })
    }

    /// The stick, if the layout has one.
    pub fn stick(&self) -> Option<StickState> {
        let stick = self.layout.stick?;
        let finger = self.holder(Grip::Stick).map(|finger| (finger.landed, finger.at));
        Some(stick.state(self.anchor(stick.corner), finger))
    }

    /// The buttons, in the layout's order.
    pub fn buttons(&self) -> impl Iterator<Item = ButtonState> {
        self.layout.buttons.iter().enumerate().map(|(index, button)| {
            let drag = self.holder(Grip::Button(index)).map(|finger| finger.at - finger.landed);
            button.state(self.anchor(button.corner), drag)
        })
    }

    /// Where the newest finger on no control is: for hold-to-move.
    pub fn held_point(&self) -> Option<Point> {
        self.holder(Grip::Nothing).map(|finger| finger.at)
    }

    /// The fingers that hold zones.
    pub fn holds(&self) -> impl Iterator<Item = Hold> {
        self.fingers.iter().filter_map(Finger::hold)
    }

    /// The id of the zone that a finger landing on `at_pt` would hold.
    pub fn zone_at(&self, at_pt: Point) -> Option<u64> {
        let (id, is_on_it) = zone::pick(&self.zones, at_pt)?;
        (is_on_it || self.button_at(at_pt).is_none()).then_some(id)
    }

    /// The button that a finger landing on `at_pt` would press, unless a zone is there: the
    /// nearest within a margin.
    pub fn button_at(&self, at_pt: Point) -> Option<usize> {
        let buttons = self.layout.buttons.iter();
        buttons
            .map(|button| button.distance(self.anchor(button.corner), at_pt))
            .enumerate()
            .filter(|&(_, distance)| distance <= MARGIN_PT)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(index, _)| index)
    }

    fn anchor(&self, corner: Corner) -> Anchor {
        self.screen.anchor(corner, self.layout.left_handed)
    }

    fn holder(&self, grip: Grip) -> Option<&Finger> {
        self.fingers.iter().rfind(|finger| finger.grip == grip)
    }

    fn grip_at(&self, at: Point) -> Grip {
        let zone = self.zone_at(at).map(Grip::Zone);
        if let Some(grip) = zone.or_else(|| self.button_at(at).map(Grip::Button)) {
            return grip;
        }
        let on_stick = match self.stick() {
            // A held stick gives way only to a finger on its base, whose owner must have left.
            Some(held) if held.held => (at - held.centre).length() <= held.radius,
            _ => self.layout.stick.is_some_and(|stick| stick.takes(self.anchor(stick.corner), at)),
        };
        if on_stick { Grip::Stick } else { Grip::Nothing }
    }

    fn land(&mut self, id: u64, grip: Grip, at: Point, time: Duration) {
        // The newest finger takes a control over, so one whose lift was lost cannot jam it.
        if let Some(old) = self.fingers.iter_mut().find(|finger| finger.grip == grip)
            && grip != Grip::Nothing
        {
            old.grip = Grip::Displaced;
        }
        if self.fingers.len() == MAX_FINGERS {
            let Some(idle) = self.fingers.iter().position(Finger::is_idle) else {
                return;
            };
            self.fingers.remove(idle);
        }
        if let Grip::Button(button) = grip
            && self.layout.buttons[button].trigger != Trigger::Aimed
        {
            self.queue(Action::Cast { button, drag: None });
        }
        let (heard, last_cast) = (time, time);
        self.fingers.push(Finger { id, grip, landed: at, at, strayed: false, heard, last_cast });
    }

    fn lift(&mut self, finger: Finger) {
        let moved = finger.at - finger.landed;
        match finger.grip {
            Grip::Button(index) => {
                let button = self.layout.buttons[index];
                let state = button.state(self.anchor(button.corner), Some(moved));
                if state.trigger == Trigger::Aimed && !state.cancelling {
                    self.queue(Action::Cast { button: index, drag: state.drag });
                }
            }
            Grip::Zone(_) => {
                finger.hold().into_iter().for_each(|it| self.queue(Action::Release(it)))
            }
            Grip::Nothing if !finger.strayed => self.queue(Action::Tap(finger.at)),
            Grip::Nothing | Grip::Displaced | Grip::Stick => {}
        }
    }

    fn queue(&mut self, action: Action) {
        if self.actions.len() == MAX_ACTIONS {
            self.actions.pop_front();
        }
        self.actions.push_back(action);
    }
}
