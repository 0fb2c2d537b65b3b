fn rake_hook_cast(me, aim) {
    create("rake", me.at);
}

fn rake_hit(me, target) {
    damage(target, RAKE_DAMAGE + me.power * 0.6);
    if target.is_hero {
        let pull_ms = distance(me.at, target.at) * RAKE_MS_PER_M;
        pull(target, me.at, RAKE_GAP_M, pull_ms);
        apply(target, "stun", pull_ms + RAKE_STUN_MS);
        finish();
    }
}

fn iron_hide_cast(me, aim) {
    shield(me, me.full_health * HIDE_SHARE, HIDE_MS);
    apply(me, "iron_hide", HIDE_MS);
}

fn belly_slam_hit(me, target) {
    damage(target, SLAM_DAMAGE + me.power * 0.6);
    apply(target, "slow", SLAM_SLOW_MS);
}

fn boar_charge_cast(me, aim) {
    apply(me, "immune", CHARGE_MS);
    dash(aim, CHARGE_MS);
}

fn boar_charge_hit(me, target) {
    damage(target, CHARGE_DAMAGE + me.power * 0.8);
    knock_up(target, CHARGE_AIR_MS);
}
