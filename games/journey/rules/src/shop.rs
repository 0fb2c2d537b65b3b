//! What gold buys, as `items.toml` gives it.

use std::collections::BTreeMap;

use midlane::{
    combat::{CombatWorld, Stats},
    content::{Error, Errors, Files},
    world::{Entity, State},
};
use serde::Deserialize;

use crate::{Career, Journey, Realm, content, tuning::share};

pub(crate) const PATH: &str = "items.toml";
/// The build of every role that has none of its own.
const DEFAULT: &str = "default";

/// One of the shop's [wares](Ware), or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(transparent)]
pub struct Item(pub(crate) u8);

impl Item {
    /// No item.
    pub const NONE: Self = Self(0);

    /// Whether it is no item.
    pub fn is_none(self) -> bool {
        self == Self::NONE
    }
}

/// What an [`Item`] is.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Ware {
    /// What content calls it.
    pub name: String,
    /// What players call it.
    pub title: String,
    /// A line about it.
    pub about: String,
    /// In gold, for one who does not own its part.
    pub price: u16,
    /// What it adds to its owner.
    pub stats: Stats,
    /// The part that it replaces, and whose price is taken off.
    #[serde(skip)]
    pub from: Item,
    #[serde(rename = "from")]
    part: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    refund_percent: u8,
    builds: BTreeMap<String, Vec<String>>,
    item: Vec<Ware>,
}

/// The items, and the advice on which to buy.
#[derive(Debug)]
pub struct Shop {
    wares: Vec<Ware>,
    refund_percent: u8,
    builds: BTreeMap<String, Vec<Item>>,
}

impl Shop {
    pub(crate) fn load(files: &Files) -> Result<Self, Errors> {
        let File { refund_percent, builds, item: mut wares } = files.read(PATH)?;
        let names: Vec<_> = wares.iter().map(|ware| ware.name.clone()).collect();
        if names.len() > u8::MAX.into() {
            return Err(Error::new("the shop has at most 255 items").in_file(PATH).into());
        }
        let mut errors = Errors::default();
        let fault = |error, line| content::placed(error, PATH, line);
        // An unknown name is a fault wherever it stands, so each mention gets the next such line.
        let mut mentions = BTreeMap::<String, usize>::new();
        let mut find = |name: &String| match names.iter().position(|known| known == name) {
            Some(index) => Ok(Item(index as u8 + 1)),
            None => {
                let nth = mentions.entry(name.clone()).and_modify(|nth| *nth += 1).or_insert(0);
                let line = content::lines_with(files, PATH, name).nth(*nth);
                Err(fault(Error::unknown("item", name, &names), line))
            }
        };
        let line_of = |key: &str, value: &str, nth| {
            let lines = (1..).zip(files.text(PATH).unwrap_or_default().lines());
            let mut lines =
                lines.filter(|(_, it)| it.trim().starts_with(key) && it.contains(value));
            lines.nth(nth).map(|(number, _)| number)
        };
        for (index, ware) in wares.iter_mut().enumerate() {
            if names[..index].contains(&ware.name) {
                let cause = format!("two items are named {:?}", ware.name);
                let line = line_of("name", &format!("{:?}", ware.name), 1);
                errors.push(fault(Error::new(cause), line));
            }
            ware.from = errors
                .keep(ware.part.as_ref().map_or(Ok(Item::NONE), &mut find))
                .unwrap_or_default();
        }
        if refund_percent > 100 {
            let line = line_of("refund_percent", "", 0);
            errors.push(fault(Error::new("`refund_percent` is at most 100"), line));
        }
        if !builds.contains_key(DEFAULT) {
            let cause = format!("`[builds]` needs `{DEFAULT}`, for heroes whose role has no build");
            errors.push(fault(Error::new(cause), line_of("[builds]", "", 0)));
        }
        let builds = builds.into_iter().map(|(role, build)| {
            (role, build.iter().filter_map(|name| errors.keep(find(name))).collect())
        });
        let shop = Self { wares, refund_percent, builds: builds.collect() };
        errors.into_result().map(|()| shop)
    }

    /// All that is for sale.
    pub fn items(&self) -> impl Iterator<Item = (Item, &Ware)> {
        (1..=u8::MAX).map(Item).zip(&self.wares)
    }

    /// What `item` is.
    pub fn get(&self, item: Item) -> Option<&Ware> {
        self.wares.get(usize::from(item.0).checked_sub(1)?)
    }

    /// What the owner of `career` would pay for `item`; none if he has it, or has no room for it.
    pub fn price(&self, career: &Career, item: Item) -> Option<u16> {
        Some(self.offer(career, item)?.1)
    }

    /// What selling `item` brings.
    pub fn refund(&self, item: Item) -> u16 {
        self.get(item).map_or(0, |ware| share(ware.price, self.refund_percent))
    }

    /// The pocket that `item` would go in, and its price.
    pub(crate) fn offer(&self, career: &Career, item: Item) -> Option<(usize, u16)> {
        let ware = self.get(item).filter(|_| career.pocket(item).is_none())?;
        let pocket = career.pocket(ware.from).or(career.pocket(Item::NONE))?;
        let paid = self.get(career.items[pocket]).map_or(0, |part| part.price);
        Some((pocket, ware.price.saturating_sub(paid)))
    }

    /// What the items of `career` add up to.
    pub(crate) fn stats(&self, career: &Career) -> Stats {
        let wares = career.items.iter().filter_map(|&item| self.get(item));
        wares.fold(Stats::default(), |sum, ware| sum + ware.stats)
    }
}

impl Journey {
    /// Whether `hero` can buy and sell now: at his fountain, while dead, or where the contest lets
    /// him do so anywhere.
    pub fn may_shop(&self, realm: &Realm, hero: Entity) -> bool {
        let (contest, Some(body)) = (realm.score.contest, realm.bodies.get(hero)) else {
            return false;
        };
        let fountain = self.arena(contest).fountain(realm.team(hero));
        self.tuning.terms(contest).shop_anywhere
            || !realm.is_standing(hero)
            || body.at.within(fountain, self.tuning.fountain.radius_m)
    }

    /// What `hero` is advised to buy next: the first item of his role's build that he lacks, or
    /// its part if he cannot pay for the whole.
    pub fn next_item(&self, realm: &Realm, hero: Entity) -> Option<Item> {
        let (shop, career) = (self.shop(), realm.careers.get(hero)?);
        let role = &self.codex[realm.units.get(hero)?.kind].role;
        let build = shop.builds.get(role).or_else(|| shop.builds.get(DEFAULT))?;
        let (item, price) = build.iter().find_map(|&it| Some((it, shop.price(career, it)?)))?;
        let part = shop.get(item)?.from;
        Some(if price > career.gold && shop.price(career, part).is_some() { part } else { item })
    }
}
