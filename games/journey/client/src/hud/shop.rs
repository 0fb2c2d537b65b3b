//! The shop, and the purse that opens it.

use journey_rules::{Career, Item, Ware};
use midlane::client::Ui;
use midlane::render::glam::{Vec2, vec2};
use midlane::render::{Figure, Rect, Scene, Text};

use crate::hands::Trade;
use crate::icons::{self, items, signs};
use crate::moment::Moment;
use crate::palette::{FOE, GOLD, INK, MUTED, PAPER, SELF, SLATE};
use crate::theme::{
    GAP_PT, card, dialog, fitting_size, from_left, left, medallion, plate, small_print,
};
use crate::words::STATS;

const COLUMNS: usize = 3;

/// What he would pay for `item`, if he can buy it here and now.
fn offer(moment: &Moment<'_>, career: &Career, item: Item) -> Result<u16, &'static str> {
    match moment.journey.shop().price(career, item) {
        None if career.items.contains(&item) => Err("You have it"),
        None => Err("Your bag is full"),
        Some(price) if price > career.gold => Err("Not enough gold"),
        Some(_) if !moment.journey.may_shop(moment.realm, moment.me()) => {
            Err("Buy at your fountain")
        }
        Some(price) => Ok(price),
    }
}

/// The gold, and beside it the suggested item once he can pay for it. Returns whether the purse
/// was tapped.
pub(super) fn draw_purse(
    ui: &mut Ui,
    moment: &Moment<'_>,
    corner: Vec2,
    trade: &mut Option<Trade>,
) -> bool {
    let Some(career) = moment.realm.careers.get(moment.me()) else { return false };
    let purse = Rect::at(corner, vec2(76.0, 32.0));
    plate(ui, purse, 16.0);
    draw_price(ui, from_left(purse, [16.0, 0.0]), career.gold, 15.0);
    let next = moment.journey.next_item(moment.realm, moment.me());
    if let Some(item) = next.filter(|&item| offer(moment, career, item).is_ok()) {
        let at = from_left(purse, [102.0, 2.0]);
        let pulse = 0.6 + 0.3 * (moment.time_s * 5.0).sin();
        ui.figure(Figure::circle(at, 21.0).blurred(5.0).color(GOLD.alpha(pulse)));
        draw_item(ui, moment, item, at, 18.0);
        ui.text(Text::new("Buy", at + vec2(0.0, 19.0), 10.0).bold().outline(INK));
        if ui.sense(Rect::around(at, Vec2::splat(44.0)), "Quick buy").tapped {
            *trade = Some(Trade::Buy(item));
        }
    }
    ui.sense(purse.shrunk(-4.0), "Shop").tapped
}

/// Returns whether it was closed.
pub(super) fn draw(
    ui: &mut Ui,
    moment: &Moment<'_>,
    chosen: &mut Item,
    trade: &mut Option<Trade>,
) -> bool {
    let Some(career) = moment.realm.careers.get(moment.me()) else { return true };
    let (mut room, is_closed) = dialog(ui, "Shop", vec2(750.0, 344.0));
    draw_price(ui, room.min() + vec2(84.0, -21.0), career.gold, 16.0);
    let (shop, detail) = (moment.journey.shop(), room.cut_right(196.0));
    room.cut_right(14.0);

    let bag = room.cut_bottom(46.0);
    ui.text(left("Bag", from_left(bag, [4.0, 4.0]), 13.0).color(MUTED));
    for (index, &item) in career.items.iter().enumerate() {
        let at = from_left(bag, [62.0 + 46.0 * index as f32, 4.0]);
        draw_item(ui, moment, item, at, 18.0);
        let pocket =
            ui.sense(Rect::around(at, Vec2::splat(44.0)), &format!("Pocket {}", index + 1));
        if pocket.tapped && !item.is_none() {
            *chosen = item;
        }
    }

    let wares: Vec<_> = shop.items().collect();
    let suggested = moment.journey.next_item(moment.realm, moment.me());
    if chosen.is_none() {
        *chosen = suggested.or(wares.first().map(|ware| ware.0)).unwrap_or(Item::NONE);
    }
    let rows: Vec<_> = wares.chunks(COLUMNS).collect();
    ui.list(room, "Wares", rows.len(), room.height() / 4.0, |ui, index, mut row| {
        row.cut_bottom(6.0);
        for (cell, &(item, ware)) in row.columns(COLUMNS, 6.0).zip(rows[index]) {
            if card(ui, cell, &ware.title, item == *chosen) {
                *chosen = item;
            }
            draw_item(ui, moment, item, from_left(cell, [23.0, 0.0]), 17.0);
            let size_pt = fitting_size(&ware.title, 12.0, cell.width() - 49.0);
            let color = if suggested == Some(item) { SELF } else { PAPER };
            ui.text(left(&ware.title, from_left(cell, [45.0, -9.0]), size_pt).bold().color(color));
            let price = shop.price(career, item).unwrap_or(ware.price);
            draw_price(ui, from_left(cell, [51.0, 10.0]), price, 12.0);
            if price > career.gold {
                ui.figure(cell.figure().rounded(7.0).color(INK.alpha(0.35)));
            }
        }
    });
    if let Some(ware) = shop.get(*chosen) {
        *trade = draw_detail(ui, moment, career, *chosen, ware, detail).or(*trade);
    }
    is_closed
}

fn draw_detail(
    ui: &mut Ui,
    moment: &Moment<'_>,
    career: &Career,
    item: Item,
    ware: &Ware,
    mut room: Rect,
) -> Option<Trade> {
    let (shop, head) = (moment.journey.shop(), room.cut_top(52.0));
    draw_item(ui, moment, item, from_left(head, [24.0, 0.0]), 23.0);
    let size_pt = fitting_size(&ware.title, 16.0, head.width() - 56.0);
    ui.text(left(&ware.title, from_left(head, [56.0, 0.0]), size_pt).bold());
    let stats = STATS.into_iter().filter(|&(stat, _)| ware.stats[stat].to_f32() != 0.0);
    for (stat, words) in stats {
        let line = format!("+{}{words}", (ware.stats[stat].to_f32() * 10.0).round() / 10.0);
        ui.text(left(&line, from_left(room.cut_top(18.0), [0.0, 2.0]), 13.0).color(SELF));
    }
    room.cut_top(GAP_PT);
    let part = shop.get(ware.from).map(|part| format!(" Made from {}.", part.title));
    small_print(ui, room, &format!("{}{}", ware.about, part.unwrap_or_default()));

    let (mut trade, mut buttons) = (None, room.cut_bottom(42.0));
    let may_shop = moment.journey.may_shop(moment.realm, moment.me());
    let is_owned = career.items.contains(&item);
    if is_owned && may_shop {
        let sell = buttons.cut_right(92.0);
        buttons.cut_right(GAP_PT);
        if ui.button(sell, &format!("Sell {}", shop.refund(item))) {
            trade = Some(Trade::Sell(item));
        }
    }
    match offer(moment, career, item) {
        Ok(_) if ui.primary_button(buttons, "Buy") => trade = Some(Trade::Buy(item)),
        Ok(_) => {}
        Err(reason) => {
            ui.disabled_button(buttons, "Buy");
            let color = if is_owned { MUTED } else { FOE.mix(PAPER, 0.4) };
            let line = room.cut_bottom(22.0);
            ui.text(Text::new(reason, line.centre(), 12.0).color(color));
        }
    }
    trade
}

/// An empty pocket, for no item.
pub(super) fn draw_item(scene: &mut Scene, moment: &Moment<'_>, item: Item, at: Vec2, radius: f32) {
    match moment.journey.shop().get(item) {
        Some(ware) => medallion(scene, items::of(&ware.name), at, radius, GOLD.alpha(0.7)),
        None => medallion(scene, (INK, &[]), at, radius, SLATE),
    }
}

fn draw_price(scene: &mut Scene, coin: Vec2, gold: u16, size_pt: f32) {
    icons::draw(scene, signs::COIN, coin, size_pt * 0.65);
    let at = coin + vec2(size_pt * 0.85, 0.0);
    scene.text(left(&gold.to_string(), at, size_pt).bold().color(GOLD));
}

#[cfg(test)]
mod tests {
    use journey_rules::{Contest, Journey};
    use midlane::world::{Seat, Simulation};

    use super::*;

    #[test]
    fn an_item_that_is_owned_is_not_blamed_on_a_full_bag() {
        let setup = Contest::OneLane.mode().setup(6).unwrap();
        let game = Simulation::<Journey>::new(std::sync::Arc::new(Journey::new()), setup);
        let moment = Moment {
            journey: game.game(),
            realm: game.world(),
            setup: &setup,
            seat: Some(Seat(0)),
            names: &[],
            tick: game.tick(),
            time_s: 0.0,
            elapsed_s: 0.0,
        };
        let wares: Vec<_> = moment.journey.shop().items().map(|(item, _)| item).collect();
        let mut career = moment.realm.careers[moment.me()];
        career.items[0] = wares[0];
        assert_eq!(offer(&moment, &career, wares[0]), Err("You have it"));
        career.items.fill(wares[0]);
        assert_eq!(offer(&moment, &career, wares[1]), Err("Your bag is full"));
    }
}
