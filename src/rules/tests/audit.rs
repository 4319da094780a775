use super::*;

/// The warnings for a scenario whose game read just these paths.
fn audited(text: &str, read: &[&str]) -> Result<Vec<String>> {
    let stack = loaded(text);
    let patches = || stack.variants.iter().map(|(_, patch)| patch);
    let settings = stack.base.settings().into_iter().chain(patches().flat_map(|patch| patch.settings()));
    for setting in settings.filter(|setting| read.contains(&setting.path.as_str())) {
        setting.read();
    }
    let warnings = crate::rules::audit(&stack.base, &patches().collect::<Vec<_>>())?;
    Ok(warnings.into_iter().map(|warning| warning.cause).collect())
}

#[test]
fn an_unknown_key_that_nothing_reads_is_an_error() {
    for (text, remedy) in [
        ("mercy.treshold = 6", "`threshold`"),
        ("variants.v.mercy.treshold = 6", "`threshold`"),
        ("[mercy]\ntrials = 5", "top of the file"),
        ("mercy.hit_bonus = 6", "`[duel]`"),
        ("stables.a.auction.rety = false", "`retry`"),
        ("pieces.helmet.haed = 1", "`head`"),
        ("duel.endings.maimd = false", "`maimed`"),
    ] {
        assert_refused(audited(&format!("kind = 'campaign'\n{text}"), &[]), &["test.toml:", remedy]);
    }
}

#[test]
fn a_new_key_is_sound_if_any_variant_reads_it() {
    let text = "kind = 'mercy'\nmercy.luck = 1\nvariants.v.mercy.modifier = 'luck'";
    assert_eq!(audited(text, &["mercy.luck", "mercy.modifier"]).unwrap(), [""; 0]);
}

#[test]
fn a_known_setting_without_effect_gets_one_warning() {
    for (text, read, word) in [
        ("auction = { roll = 1, threshold = 6 }", &[][..], "never reads it"),
        ("fighter.health = 9\nfighters.a.health = 8", &["fighters.a.health"], "everyone overrides it"),
        ("weapons.axe = { damage = 4, uses = 'melee' }", &[], "nothing here uses it"),
    ] {
        let warnings = audited(&format!("kind = 'duel'\n{text}"), read).unwrap();
        assert!(matches!(&warnings[..], [warning] if warning.contains(word)), "{warnings:?}");
    }
}

#[test]
fn a_name_that_only_a_variant_has_is_no_setting_of_the_base() {
    let text = "kind = 'duel'\nvariants.v.duel.endings.tired = 'turn > 9'";
    assert_eq!(audited(text, &[]).unwrap().len(), 1, "only the variant's own is unread");
}
