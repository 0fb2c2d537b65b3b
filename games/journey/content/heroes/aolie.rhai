fn chill(me, target, base, share) {
    damage(target, base + me.power * share);
    apply(target, "chill", CHILL_MS);
}

fn frost_bolt_cast(me, aim) {
    create("bolt", me.at);
}

fn bolt_hit(me, target) {
    chill(me, target, BOLT_DAMAGE, 0.5);
    finish();
}

fn tide_hit(me, target) {
    chill(me, target, TIDE_DAMAGE, 0.6);
    knock_back(target, me.at, TIDE_PUSH_M, 220);
}

fn mist_step_cast(me, aim) {
    blink(aim);
}

fn blizzard_cast(me, aim) {
    create("storm", aim);
}

fn storm_hit(me, target) {
    chill(me, target, STORM_DAMAGE, 0.25);
}
