fn staff_strike_hit(me, target) {
    damage(target, STRIKE_DAMAGE + me.attack * 0.7);
}

fn cloud_somersault_cast(me, aim) {
    dash(aim, SOMERSAULT_MS);
}

fn cloud_somersault_hit(me, target) {
    damage(target, SOMERSAULT_DAMAGE + me.power * 0.6);
    knock_back(target, origin(), SOMERSAULT_PUSH_M, 250);
    apply(target, "stun", SOMERSAULT_STUN_MS);
}

fn plucked_hairs_cast(me, aim) {
    apply(me, "stealth", HAIRS_STEALTH_MS);
    create("decoy", me.at, HAIRS_SPREAD_DEGREES);
    create("decoy", me.at, -HAIRS_SPREAD_DEGREES);
}

fn decoy_hit(me, target) {
    damage(target, me.attack * DECOY_SHARE);
}

fn havoc_hit(me, target) {
    damage(target, HAVOC_DAMAGE + me.attack * 0.8);
    knock_up(target, HAVOC_AIR_MS);
}
