//! A setting in the wrong place, or under nearly the right name, is told with its line and a remedy.

use crate::desk::{Desk, Done};

const CAMPAIGN: &str = "kind = 'campaign'\ncampaign.games = 2\nstables = { capua = {}, ravenna = {} }";
const DUEL: &str = "kind = 'duel'\nfighters = { a = {}, b = {} }";
const ROSTER: &str = "kind = 'campaign'\ncampaign = { games = 2, roster = 'men.csv' }";

/// Plays `lines` as a file that extends `base`, so that they begin on line 2.
fn run(base: &str, lines: &str) -> Done {
    let desk = Desk::with("base.toml", base);
    desk.write("men.csv", "stable,name,type,skill\nCapua,Felix,velite,1\nPompeii,Verus,velite,1\n");
    desk.write("it.toml", format!("extends = 'base.toml'\n{lines}"));
    desk.munus("run it.toml --trials 2")
}

fn each_is_told(base: &str, status: i32, mistakes: &[(&str, &str)]) {
    for (line, remedy) in mistakes {
        let told = run(base, line).exits(status).err;
        let help = told.split_once("help:").map_or("", |(_, help)| help);
        assert!(told.contains("it.toml:2:") && help.contains(remedy), "{line}: no `{remedy}` in\n{told}");
    }
}

#[test]
fn a_counter_cannot_shadow_what_play_keeps() {
    let counters = ["accolades", "type", "class", "lost", "stable.accolades", "stable.rudii", "stable.score"];
    for counter in counters.into_iter().chain(["stable.prefers", "arena.skill"]) {
        each_is_told(CAMPAIGN, 2, &[(&format!("campaign.after_games.{counter} = 1"), "another name")]);
    }
    each_is_told(DUEL, 2, &[("duel.next.type = \"'velite'\"", "another name")]);
}

#[test]
fn a_counter_that_nothing_reads_does_not_pass() {
    each_is_told(CAMPAIGN, 2, &[("campaign.after_games.skil = 'skill + 1'", "`skill`")]);
    each_is_told(DUEL, 2, &[("duel.next.momentun = 'momentum + 1'", "`momentum`")]);
    each_is_told(CAMPAIGN, 0, &[("campaign.after_bout.scars = 'scars + 1'", "in a formula")]);
    for sound in ["duel.next.melee = 'melee + 1'", "duel.next.x = 'x + 1'\nvariants.v.duel.hit_bonus = 'x'"] {
        assert_eq!(run(DUEL, sound).exits(0).err, "");
    }
}

#[test]
fn a_key_in_the_wrong_table_is_sent_to_the_right_one() {
    each_is_told(
        CAMPAIGN,
        2,
        &[
            ("stables.capua.threshold = 3", "`mercy.threshold` or `auction.threshold`"),
            ("stables.capua.health = 50", "`gladiator.health`"),
            ("stables.capua.duel.hit_bonus = 5", "`gladiator.`"),
            ("campaign.skill = 5", "`campaign.starting_skill`"),
            ("roster = 'men.csv'", "`campaign.roster`"),
            ("duel.after_bout.skill = 1", "`[campaign.after_bout]`"),
            ("campaign.after_bid.stable.purse = 1", "`[auction.after_bid]`"),
            ("campaign.after_bout.'stable.purse' = 1", "no quotes"),
            ("campaign.score = 'skill'", "`total(skill)`"),
            ("stable.excludes = ['velite', 'secutor']", "choose from"),
        ],
    );
    each_is_told(
        DUEL,
        2,
        &[
            ("duel.killed = 'wounds > 50'", "`[duel.endings]`"),
            ("fighters.a.endings.kiled = false", "`killed`"),
            ("fighters.a.lost = 5", "`starting_wounds`"),
            ("fighters.a.helmet = true", "armour = [\"helmet\"]"),
            ("fighters.a.armour = 'helmt'", "`helmet`"),
            ("fighters.a.weapon = 'sword'", "gladius"),
            ("weapons.gladius.hit_bonus = 5", "usual + more_hit_bonus"),
            ("weapons.gladius = false", "keep it"),
        ],
    );
}

#[test]
fn a_setting_without_effect_says_which_one_counts() {
    each_is_told(
        CAMPAIGN,
        0,
        &[
            ("campaign.fights = true", "`stable.fights`"),
            ("stable.rounds = 3", "`campaign.rounds`"),
            ("fighter.determination = 50", "`gladiator.determination`"),
            ("gladiator.skill = 50", "`campaign.starting_skill`"),
            ("quick_bout.knockout = true", "campaign.bout"),
        ],
    );
    each_is_told(
        DUEL,
        0,
        &[("gladiator.health = 5", "`[fighter]`"), ("fighters.a.order = 'together'", "`duel.order`")],
    );
    each_is_told(ROSTER, 0, &[("stables.Capua.picks = ['velite']", "remove it")]);
}

#[test]
fn a_likely_slip_that_would_take_effect_is_refused() {
    each_is_told(
        CAMPAIGN,
        2,
        &[
            ("types.thracain.health = 50", "`thracian`"),
            ("variants.v.stables.capau.berths = 3", "`capua`"),
            ("mercy.modifier = '+1'", "usual + 1"),
            ("variants.v.mercy.threshold = +2", "usual + 2"),
            ("campaign.after_bout.skill = 'if(lost and skill > 1, 1, skill)'", "`foe.won`"),
            (
                "campaign.after_bout.purse = 'purse + 1'\nstable.purse = 9\nmercy.modifier = 'stable.purse'",
                "`stable.purse`",
            ),
        ],
    );
    each_is_told(
        DUEL,
        2,
        &[
            ("duel.endings.kiled = 'hurt > 0'", "`killed`"),
            ("fighters.a.wounds = 30", "`starting_wounds`"),
            ("fighters.a.damage = '1d6'", "`weapon`"),
        ],
    );
    assert_eq!(run(DUEL, "duel.backlash = +1").exits(0).err, "");
    run(ROSTER, "stables.Kapua.berths = 3").refused(&["would be played as two stables"]);
    assert_eq!(run(ROSTER, "stables = { team_a = {}, team_b = {} }").exits(0).err, "");
}

#[test]
fn mistakes_of_every_sort_are_told_together_from_the_top_down() {
    for lines in [
        "mercy.treshold = 5\ncampaign.healing = '1d6 * wonds'\nvariants.v.auction.rety = 1\nstable.prefers = 'velit'",
        "mercy.treshold = 5\nauktion.retry = 1\nduel.ending.killed = 1\nvariants.v.mercy.rol = 1",
    ] {
        let told = run(CAMPAIGN, lines).exits(2).err;
        let found: Vec<&str> = told.split("--> it.toml:").skip(1).map(|rest| &rest[..1]).collect();
        assert_eq!(found, ["2", "3", "4", "5"], "{told}");
    }
}

#[test]
fn what_a_scenario_lacks_is_marked_at_its_kind() {
    run("kind = 'duel'", "").refused(&["base.toml:1:", "[fighters.NAME]"]);
}
