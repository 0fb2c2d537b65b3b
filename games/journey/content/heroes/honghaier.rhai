fn scorch(target, amount) {
    damage(target, amount);
    apply(target, "burn", BURN_MS);
}

fn fire_spear_cast(me, aim) {
    create("spear", me.at);
}

fn spear_hit(me, target) {
    scorch(target, SPEAR_DAMAGE + me.attack * 0.7);
}

fn fire_cart_cast(me, aim) {
    create("cart", me.at);
}

fn cart_hit(me, target) {
    scorch(target, CART_DAMAGE + me.power * 0.15);
}

fn brazier_cast(me, aim) {
    for cart in mine("cart") {
        if distance(cart.at, aim) <= BOARD_M {
            return create_on("turret", cart);
        }
    }
    create("turret", aim);
}

fn turret_hit(me, target) {
    damage(target, TURRET_DAMAGE + me.attack * 0.25);
}

fn samadhi_fire_hit(me, target) {
    scorch(target, SAMADHI_DAMAGE + me.power * 0.35);
}
