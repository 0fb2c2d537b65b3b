fn sutra_hit(me, target) {
    heal(target, SUTRA_HEALING + me.power * 0.2);
}

fn tightening_band_hit(me, target) {
    damage(target, BAND_DAMAGE + me.power * 0.8);
    apply(target, "silence", BAND_SILENCE_MS);
}

fn lantern_cast(me, aim) {
    create("temple_lantern", aim);
}

fn kasaya_hit(me, target) {
    cleanse(target);
    apply(target, "immune", KASAYA_MS);
    shield(target, KASAYA_SHIELD + me.power, KASAYA_MS);
}
