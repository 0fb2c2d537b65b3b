//! All that comes before a match.

mod account;
mod defence;
mod friends;
mod heroes;
mod home;
mod offer;
mod records;
mod settings;
mod waiting;

use std::sync::Arc;

use journey_rules::{Contest, Journey};
use midlane::client::{Frame, Join, Key, Online, Settings, Ui};
use midlane::combat::Kind;
use midlane::render::glam::vec2;

use self::account::Account;
use self::defence::Defence;
use self::friends::Friends;
use self::offer::Offer;
use self::records::{History, Ranks};
use crate::icons::signs;
use crate::palette::{GOLD, INK};
use crate::preferences::Preferences;
use crate::stage::Stage;
use crate::theme::{GAP_PT, left, round_button, suggest_turning};
use crate::words;

/// What can be opened over a screen.
enum Dialog {
    Settings,
    Ranks(Ranks),
    History(History),
    Friends(Friends),
    Defence(Defence),
}

pub(crate) struct Menu {
    /// What a match is started with. One on a server then fetches the content that it needs.
    own: Arc<Journey>,
    /// What is shown.
    journey: Arc<Journey>,
    offer: Offer,
    /// The server that the client was started with, if any.
    given: Join,
    /// The server in use, with none of the player's choices yet.
    join: Join,
    account: Option<Account>,
    store: Settings,
    pub(crate) preferences: Preferences,
    /// The mode that a hero is being chosen for; none on the home screen.
    contest: Option<Contest>,
    dialog: Option<Dialog>,
    /// Which of the hero's abilities is described.
    ability: usize,
    /// When the wait for a match began.
    waiting_since_s: Option<f32>,
}

impl Menu {
    pub(crate) fn new(journey: Arc<Journey>, join: Join, store: Settings) -> Self {
        let mut menu = Self {
            own: journey.clone(),
            journey,
            offer: Offer::default(),
            given: join.clone(),
            join,
            account: None,
            preferences: Preferences::load(&store),
            store,
            contest: None,
            dialog: None,
            ability: 0,
            waiting_since_s: None,
        };
        menu.connect();
        menu
    }

    /// Signs in to the server that was given, or else to the one in the settings.
    fn connect(&mut self) {
        let chosen = || Join::new(self.preferences.server.trim()).ok();
        let chosen = self.given.lobby().is_none().then(chosen).flatten();
        self.join = chosen.unwrap_or_else(|| self.given.clone());
        if self.account.as_ref().map(Account::address) != self.join.lobby().map(ToString::to_string)
        {
            (self.journey, self.offer) = (self.own.clone(), Offer::default());
            self.account = self.join.lobby().map(|it| Account::new(it.clone(), &self.store));
        }
    }

    /// Stores what has changed since `before`.
    pub(crate) fn save(&mut self, before: &Preferences) {
        self.preferences.save(before, &mut self.store);
    }

    fn hero(&self) -> Kind {
        let (codex, name) = (self.journey.codex(), &self.preferences.hero);
        let mut heroes = codex.heroes().iter().copied();
        heroes.find(|&hero| codex[hero].name == *name).unwrap_or(codex.heroes()[0])
    }

    /// What others see: the name that he chose, or else the one that the server gave him.
    fn name(&self) -> &str {
        let given = self.account.as_ref().and_then(|account| account.profile.as_ref());
        match self.preferences.name.trim() {
            "" => given.map_or(words::NAMELESS, |profile| &profile.name),
            name => name,
        }
    }

    /// Starts `join` in the player's name, with his mode and his hero.
    fn start(&mut self, frame: &mut Frame<'_, Journey>, join: Join) {
        let mut join = join.name(self.name()).pick(self.journey.pick_of(self.hero()));
        if let Some(contest) = self.contest {
            join = join.mode(contest.mode().id());
        }
        if let Some(token) = self.account.as_ref().and_then(|account| account.token.as_deref()) {
            join = join.account(token);
        }
        self.dialog = None;
        frame.start(Online::new(self.own.clone(), join));
    }

    /// Called as a match begins: whoever leaves it comes back to the home screen.
    pub(crate) fn enter_match(&mut self) {
        (self.contest, self.dialog, self.waiting_since_s) = (None, None, None);
    }

    /// Called once a match has been left, when the rating and the content may have changed.
    pub(crate) fn leave_match(&mut self) {
        self.offer = Offer::default();
        self.account.iter_mut().for_each(Account::refresh);
    }

    pub(crate) fn draw(&mut self, frame: &mut Frame<'_, Journey>, stage: &mut Stage) {
        let time_s = frame.time_s();
        stage.draw_showcase(frame, &self.journey, self.hero(), -0.48, time_s);
        draw_shade(frame);
        suggest_turning(frame);
        if let Some(connection) = frame.connection() {
            return self.draw_waiting(frame, &connection);
        }
        self.waiting_since_s = None;
        self.keep_in_touch(time_s);
        frame.set_status("In the menu");
        match self.contest {
            None => self.draw_home(frame),
            Some(contest) => self.draw_heroes(frame, contest),
        }
        let is_escaping = frame.is_typed(Key::Escape);
        match self.dialog.take() {
            Some(dialog) => self.draw_dialog(frame, dialog, is_escaping),
            None if is_escaping => self.contest = None,
            None => {}
        }
    }

    /// Only while the menu shows: whoever follows a link to a room needs no account.
    fn keep_in_touch(&mut self, time_s: f32) {
        let Some(account) = &mut self.account else { return };
        account.update(&mut self.store, self.preferences.name.trim(), time_s);
        if let Some(offered) = account.lobby().and_then(|it| self.offer.update(&it, &self.own)) {
            self.journey = offered;
        }
    }

    fn draw_dialog(
        &mut self,
        frame: &mut Frame<'_, Journey>,
        mut dialog: Dialog,
        is_escaping: bool,
    ) {
        let (is_closed, join) = match &mut dialog {
            Dialog::Settings => (self.draw_settings(frame), None),
            Dialog::Ranks(ranks) => (ranks.draw(frame, self.account.as_ref()), None),
            Dialog::History(history) => history.draw(frame, &self.journey, &self.join),
            Dialog::Friends(friends) => friends.draw(frame, &self.join, self.contest),
            Dialog::Defence(defence) => (defence.draw(frame, &self.journey), None),
        };
        if let Some(join) = join {
            self.start(frame, join);
        } else if !is_closed && !is_escaping {
            self.dialog = Some(dialog);
        } else if matches!(dialog, Dialog::Settings) {
            self.connect();
            if let Some(account) = &mut self.account {
                account.rename(self.preferences.name.trim());
            }
        }
    }
}

/// Darkens the landscape at the top and at the bottom, where words lie on it.
fn draw_shade(ui: &mut Ui) {
    let mut screen = ui.screen().shrunk(-1.0);
    let (top, bottom) = (screen.cut_top(130.0), screen.cut_bottom(130.0));
    ui.figure(top.figure().gradient(INK.alpha(0.85), INK.alpha(0.0)));
    ui.figure(bottom.figure().gradient(INK.alpha(0.0), INK.alpha(0.85)));
}

/// A title at the top left, behind an arrow. Returns whether that was tapped.
fn draw_way_back(ui: &mut Ui, title: &str, detail: &str) -> bool {
    let at = ui.safe_area().min() + GAP_PT + vec2(22.0, 20.0);
    ui.text(left(title, at + vec2(30.0, -7.0), 19.0).bold().color(GOLD));
    ui.text(left(detail, at + vec2(30.0, 12.0), 12.0));
    round_button(ui, at, signs::BACK, "Back")
}
