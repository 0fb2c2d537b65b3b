fn crescent_cast(me, aim) {
    create("crescent_blade", me.at);
}

fn crescent_blade_hit(me, target) {
    damage(target, CRESCENT_DAMAGE + me.power * 0.7);
    if target.is_hero {
        apply(target, "root", CRESCENT_ROOT_MS);
        finish();
    }
}

fn sand_wall_cast(me, aim) {
    create("wall", aim);
}

fn quicksand_cast(me, aim) {
    create("quicksand_pit", aim);
}

fn quicksand_pit_hit(me, target) {
    damage(target, QUICKSAND_DAMAGE + me.power * 0.15);
    apply(target, "mired", 600);
}

fn flowing_sands_cast(me, aim) {
    create("whirlpool", aim);
}

fn flowing_sands_hit(me, target) {
    damage(target, SANDS_DAMAGE + me.power * 0.8);
    pull(target, origin(), 0.6, SANDS_PULL_MS);
    apply(target, "mired", SANDS_MIRED_MS);
}
