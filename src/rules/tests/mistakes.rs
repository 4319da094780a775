use super::*;

#[test]
fn a_mistake_in_a_file_has_its_line_and_a_remedy() {
    for (text, words) in [
        ("[aucton]", &["aucton", "`auction`"][..]),
        ("threshold = 6", &["`mercy.threshold`"]),
        ("mercy.roll = 2d6", &["needs quotes", "\"2d6\""]),
        ("mercy.roll = “2d6”", &["curly quote"]),
        ("mercy.roll\u{a0}= 1", &["no-break"]),
        ("auction.retry = False", &["= false"]),
        ("mercy.roll =", &["a value"]),
        ("mercy.roll = 2020-01-01", &["mercy.roll", "quotes"]),
        ("mercy.roll = 99999999999999999999", &["64 bits"]),
        ("mercy.roll = nan", &["not a number"]),
        ("mercy = 6", &["where a table belongs"]),
        ("[fighter.marcus]", &["[fighters.marcus]"]),
        ("[duel.ending]", &["`endings`"]),
        ("[fighters.Léon]", &["quotes"]),
        ("[fighters.'a,b']", &["comma"]),
        ("[variants.'a:b']", &["colon"]),
        ("[variants.base]", &["`base`"]),
        ("variants.v.trials = 5", &["not a rule"]),
        ("weapons = { sica = {}, Sica = {} }", &["twice"]),
        ("kind = 'duel'", &["twice"]),
        ("trials = 0", &["1 or more"]),
        ("trials = 10.000", &["50_000"]),
        ("seed = -1", &["0 or more"]),
        ("precision = 0", &["above 0"]),
        ("extends = 'missing.toml'", &["no such file"]),
        ("campaign.stables = 7", &["2 to 6"]),
        ("campaign.stables = '1d6'", &["no dice"]),
        ("[checks]", &["[[checks]]"]),
        ("checks = [{ metric = 'bouts' }]", &["no bound"]),
        ("checks = [{ metric = 'bouts', mni = 1 }]", &["`min`"]),
        ("checks = [{ metric = 'bouts', min = 2, max = 1 }]", &["never pass"]),
        ("checks = [{ metric = 'bouts', min = 2, variant = 'bsae' }]", &["`base`"]),
    ] {
        assert_refused(with_sets(&format!("kind = 'campaign'\n{text}"), &[]), &[words, &["test.toml:2:"]].concat());
    }
}

#[test]
fn a_scenario_must_say_its_kind() {
    assert_refused(with_sets("[fighters.a]", &[]), &["`kind`", "duel"]);
    assert_refused(with_sets("kind = 'campain'", &[]), &["`campaign`"]);
}

#[test]
fn mistakes_are_reported_together_each_in_its_own_file() {
    let files =
        [("a.toml", "extends = 'b.toml'\n[aucton]\n[variants.v]\nmercy = 1"), ("b.toml", "kind = 'mercy'\n[deul]")];
    assert_refused(from_files(&files), &["b.toml:2:", "a.toml:2:", "a.toml:4:"]);
}

#[test]
fn extends_may_not_go_round() {
    assert_refused(from_files(&[("a.toml", "extends = 'a.toml'")]), &["circle"]);
    assert_refused(from_files(&[("a.toml", "extends = 'b.toml'"), ("b.toml", "extends = 'a.toml'")]), &["b.toml:1:"]);
}

#[test]
fn an_unreadable_file_says_why() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("duel.toml"), "").unwrap();
    fs::write(folder.path().join("latin.toml"), b"title = 'L\xe9on'").unwrap();
    fs::write(folder.path().join("wide.toml"), b"k\0i\0n\0d\0").unwrap();
    for (name, word) in [("deul.toml", "duel.toml"), ("latin.toml", "UTF-8"), ("wide.toml", "UTF-8"), ("", "a folder")]
    {
        assert_refused(load(&RULE_BOOK, Arc::new(Disk::default()), &folder.path().join(name), &[]), &[word]);
    }
}

#[test]
fn a_mistake_in_a_set_is_marked_in_the_argument() {
    for (set, word) in [
        ("mercy.threshold", "no `=`"),
        ("mercy.threshold=", "no value"),
        ("mercy..threshold=1", "path"),
        ("mrecy.threshold=1", "`mercy`"),
        ("trials=5", "--trials"),
        ("fighters.marcos.skill=1", "`marcus`"),
    ] {
        assert_refused(with_sets("kind = 'duel'\n[fighters.marcus]", &[set]), &["--set", word]);
    }
}
