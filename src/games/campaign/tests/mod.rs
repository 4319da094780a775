//! Campaigns that are small enough to work out by hand.

mod groups;
mod invariants;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::games::tests::{build, build_variant, load, sampled, solved};
use crate::play::game::Game;
use crate::rules::Patch;

/// One man a side. The thracian of `a` always wins, nobody is hurt, and the loser is spared.
const TWO_MEN: &str = "kind = 'campaign'
    campaign = { bout = 'quick', games = 1, rounds = 1, berths = 1, starting_skill = 1 }
    quick_bout = { first_wins = 'stable.strong', winner_wounds = 0, loser_wounds = 0, knockout = false }
    mercy.spared = true
    stable = { excludes = 'none', strong = false }
    stables = { a = { prefers = 'thracian', strong = true }, b.prefers = 'secutor' }";

/// `changes` are `PATH=VALUE`, parted by semicolons.
fn changed(text: &str, changes: &str) -> Box<dyn Game> {
    let sets: Vec<String> = changes.split(';').map(|set| set.trim().to_owned()).filter(|set| !set.is_empty()).collect();
    build_variant(&load(text, &sets).unwrap(), &Patch::default()).unwrap()
}

/// Whole figures must be met exactly, and others within the interval.
#[track_caller]
fn meets(game: &dyn Game, expected: &[(&str, f64)]) {
    let figures = sampled(game, if expected.iter().all(|figure| figure.1.fract() == 0.0) { 20 } else { 10_000 });
    for &(name, expected) in expected {
        let found = game.schema().metrics.iter().position(|metric| metric.name() == name).and_then(|at| figures[at]);
        let holds = found.is_some_and(|found| match expected.fract() {
            0.0 => found.value == expected,
            _ => (found.low..=found.high).contains(&expected),
        });
        assert!(holds, "`{name}` is {found:?}, not {expected}");
    }
}

#[track_caller]
fn gives(changes: &str, expected: &[(&str, f64)]) {
    meets(&*changed(TWO_MEN, changes), expected);
}

#[test]
fn five_wins_bring_an_accolade_and_three_of_those_the_rudis() {
    gives(
        "campaign.games=12; campaign.metrics.skills=total(skill)",
        &[("accolades", 2.0), ("rudii", 0.0), ("win_rate.a", 1.0), ("skills.a", 25.0), ("skills.b", 13.0)],
    );
    gives("campaign.games=15; campaign.metrics.points=score", &[("rudii", 1.0), ("points.a", 4.0)]);
    gives("campaign.games=20; stable.takes_rudis=false", &[("accolades", 4.0), ("rudii", 0.0)]);
    gives("campaign.games=6; campaign.streak_after_accolade=4", &[("accolades", 2.0)]);
    gives("campaign.games=4", &[("win_rate.a", 0.5), ("type_win_rate.thracian", 1.0)]);
}

#[test]
fn the_crowd_sees_his_rank_before_the_bout_and_the_wounds_of_both() {
    let crowd = "mercy.spared=roll + modifier >= threshold; campaign.starting_skill=20";
    gives(crowd, &[("mercy_rate.spectatus", 1.0 / 6.0), ("survival.1", 7.0 / 12.0)]);
    let grit = format!("{crowd}; quick_bout.loser_wounds=60; quick_bout.knockout=true");
    gives(&grit, &[("mercy_rate", 2.0 / 6.0), ("ending.knocked_out", 1.0)]);
    gives(&format!("{grit}; quick_bout.winner_wounds=40"), &[("loser_death_rate", 0.5), ("death_rate", 0.25)]);
    gives(&format!("{crowd}; stables.b.mercy.modifier=6"), &[("mercy_rate", 1.0)]);
}

#[test]
fn heavy_wounds_heal_after_two_rests_unless_he_is_wounded_again() {
    gives("campaign.games=4; quick_bout.loser_wounds=80; campaign.healing=10", &[("bouts", 2.0)]);
    gives("campaign.games=4; quick_bout.loser_wounds=30; campaign.healing=0", &[("bouts", 4.0), ("deaths", 0.0)]);
    gives(
        "campaign.games=3; quick_bout.loser_wounds=40; campaign.healing=0; stable.fights=true",
        &[("deaths", 1.0), ("survival.2", 1.0), ("survival.3", 0.5)],
    );
    gives("campaign.rounds=3; quick_bout.loser_wounds=20", &[("bouts", 2.0)]);
    gives("quick_bout.winner_wounds=200; campaign.metrics.hurt=total(wounds)", &[("hurt.a", 90.0)]);
}

#[test]
fn one_who_is_held_at_the_most_wounds_is_still_wounded_anew() {
    let idle = "campaign.games=4; campaign.healing=0; stable.fights=false; campaign.metrics.hurt=total(wounds)";
    gives(&format!("{idle}; campaign.after_games.wounds=wounds + 60"), &[("hurt.a", 99.0)]);
    // He is wounded at the first games alone, and heals after the second.
    gives(&format!("{idle}; campaign.after_games.wounds=if(game == 1, 120, wounds)"), &[("hurt.a", 0.0)]);
}

#[test]
fn a_winner_who_dies_is_no_loser() {
    gives("campaign.dies=won", &[("deaths", 1.0), ("loser_death_rate", 0.0)]);
    gives("campaign.dies=true", &[("death_rate", 1.0), ("loser_death_rate", 1.0)]);
}

#[test]
fn a_stable_bids_until_it_buys_or_has_failed_too_often() {
    let auction = "campaign.games=2; mercy.spared=game == 2; auction.bought=1d2 == 1; auction.max_failures=2";
    gives(auction, &[("recruits", 0.25), ("auction_success_rate", 0.5)]);
    gives(&format!("{auction}; auction.retry=false"), &[("recruits", 0.5)]);
    gives(&format!("{auction}; stable.bids_for=none"), &[("recruits", 1.0)]);
    gives(&format!("{auction}; stable.bids_for=none; stable.recruits=false"), &[("bouts", 1.0)]);
    // Its two thracians left, +2 for buying another, and -1 as only one of three fought.
    gives(
        "campaign.games=2; campaign.berths=3; stable.fights=mod(id, 3) == 1; mercy.spared=false; auction.bought=false
        ; stables.b.prefers=thracian; auction.after_bid.stable.sum=sum + modifier; campaign.metrics.all=sum",
        &[("all.a", 0.0), ("all.b", (0..10).map(|failures| f64::from(3 - failures)).sum())],
    );
}

#[test]
fn a_recruit_is_rolled_again_while_his_type_is_barred() {
    let recruit = "campaign.games=2; mercy.spared=game == 2; stable.bids_for=none
        ; campaign.metrics.got=total(type == 'thracian')";
    gives(recruit, &[("got.b", 0.3 * 0.3)]);
    gives(&format!("{recruit}; stables.a.excludes=samnite"), &[("got.b", 0.09 / (1.0 - 0.3 * 0.5))]);
    let specialists_only =
        format!("{recruit}; tables.recruit={{ light = false, medium = false, heavy = false, specialist = '1-0' }}");
    gives(&format!("{specialists_only}; campaign.max_specialists=0"), &[("recruits", 0.0), ("bouts", 1.0)]);
}

#[test]
fn founding_follows_the_trainers_choices() {
    // Each of three others excludes his type one time in 17.
    let blackballed = (3.0 * 16.0 + 1.0) / 17_f64.powi(3);
    meets(&*changed("kind = 'campaign'", "campaign.games=1; stable.fights=false"), &[("blackball_rate", blackballed)]);
    let thracians =
        "campaign.berths=8; stable.picks=[]; campaign.rolled=[]; campaign.metrics.got=total(type == 'thracian')";
    gives(&format!("{thracians}; stables.b.excludes=thracian"), &[("got.a", 6.0), ("blackball_rate", 0.0)]);
    gives(
        &format!("{thracians}; stables.b.excludes=thracian; stables.c={{ prefers = 'velite', excludes = 'thracian' }}"),
        &[("got.a", 0.0), ("blackball_rate", 1.0 / 3.0)],
    );
    gives(
        "campaign.berths=8; stables.a.prefers=retiarius; stable.picks=['specialist', 'gaetulian', 'gaetulian', 'velite']
        ; campaign.rolled=[]; campaign.metrics.men=size; campaign.metrics.got=total(class == 'specialist')",
        &[("got.a", 5.0), ("men.a", 6.0)],
    );
}

#[test]
fn counters_change_at_once_and_the_arenas_for_one_man_and_then_the_other() {
    gives(
        "gladiator.left=1; gladiator.right=2; campaign.after_bout={ left = 'right', right = 'left' }
        ; campaign.after_bout.arena.sum=10 * arena.sum + left; campaign.metrics={ r = 'total(right)', s = 'arena.sum' }",
        &[("r.a", 1.0), ("s.a", 22.0)],
    );
    gives(
        "campaign.berths=3; campaign.after_bout.stable.purse=2 * stable.purse + won; campaign.metrics.has=purse",
        &[("has.a", 7.0), ("has.b", 0.0)],
    );
    gives(
        "campaign.games=3; campaign.after_games={ age = 'age + 1', stable.years = 'years + total(age)' }
        ; campaign.metrics.sum=years",
        &[("sum.a", 3.0)],
    );
    gives(
        "campaign.games=7; campaign.after_games.stable.behind=behind + (place == 2); campaign.metrics.last=behind",
        &[("last.a", 0.0), ("last.b", 2.0)],
    );
}

#[test]
fn one_who_perishes_dies_but_not_in_a_bout() {
    gives(
        "campaign.games=3; campaign.perishes=game == 2",
        &[("deaths", 2.0), ("death_rate", 0.0), ("survival.2", 1.0), ("bouts", 3.0)],
    );
    gives(
        "campaign.games=9; campaign.over=game == 4; mercy.spared=false; stable.bids_for=none",
        &[("games", 4.0), ("recruits", 3.0)],
    );
}

#[test]
fn a_match_is_made_before_equal_ranks_are_paired() {
    let field =
        "campaign.berths=2; campaign.after_bout.met=foe.id; campaign.metrics.foe_of_1=total(if(id == 1, met, 0))
        ; campaign.after_games.skill=if(id == 1 or id == 3, 30, 1); campaign.games=2";
    gives(field, &[("foe_of_1.a", 3.0)]);
    gives(&format!("{field}; campaign.match=id == 4 and foe.id == 1"), &[("foe_of_1.a", 4.0)]);
    gives(&format!("{field}; campaign.pairing=random"), &[("foe_of_1.a", 3.5)]);
}

#[test]
fn a_bout_is_the_duel_of_two_such_men() {
    let duel = "fighters = { a = { type = 'thracian', skill = 25, starting_wounds = 20 }, b = { type = 'secutor', skill = 5 } }";
    let duel = build("duel", duel).unwrap();
    let exact = solved(&*duel);
    let of = |name| exact[duel.schema().metrics.iter().position(|metric| metric.name() == name).unwrap()].unwrap();
    gives(
        "campaign.bout=duel; campaign.games=2; stable.fights=game == 2; campaign.light_wounds=0; campaign.healing=0
        ; campaign.after_games={ skill = 'if(stable.strong, 25, 5)', wounds = 'if(stable.strong, 20, 0)' }
        ; campaign.after_bout.stable.length=attacks; campaign.metrics.blows=length",
        &[
            ("type_win_rate.thracian", of("win_rate.a")),
            ("ending.maimed", of("ending.maimed")),
            ("blows.a", of("attacks")),
        ],
    );
}

/// Saved results depend on these, so a new version of `rand` must not change them unnoticed.
#[test]
fn lots_fall_as_they_always_have() {
    let mut lots = Xoshiro256PlusPlus::seed_from_u64(1);
    // The first two outputs of the reference generator, seeded by SplitMix64 from 1.
    let words = [0xcfc5_d07f_6f03_c29b_u64, 0xbf42_4132_963f_e08d];
    assert_eq!(lots.random_range(0..17_usize) as u64, ((words[0] >> 32) * 17) >> 32);
    assert_eq!(lots.random::<f64>(), (words[1] >> 11) as f64 / (1_u64 << 53) as f64);
}

#[test]
fn recovery_honours_and_a_quick_bouts_outcome_are_rules() {
    let hurt =
        "campaign.games=2; stable.fights=game == 1; quick_bout.loser_wounds=80; campaign.metrics.hurt=total(wounds)";
    gives(&format!("{hurt}; recovery.wounds_left=wounds / 4"), &[("hurt.b", 20.0)]);
    gives(&format!("{hurt}; recovery.heals=true"), &[("hurt.b", 0.0)]);
    gives("campaign.games=4; honours.accolade=won and game > 1", &[("accolades", 3.0), ("rudii", 1.0)]);
    gives("campaign.games=4; campaign.accolade_streak=1; honours.freed=false", &[("accolades", 4.0), ("rudii", 0.0)]);
    gives("quick_outcome.falls_by='maimed'", &[("ending.maimed", 1.0)]);
    // A scenario's own key is not one of theirs.
    gives(
        "campaign.games=5; campaign.accolade=0; campaign.skill_gain=accolade; campaign.metrics.sum=total(skill)",
        &[("accolades", 1.0), ("sum.a", 1.0)],
    );
}

#[test]
fn numbers_past_16_bits_are_kept_whole() {
    let purse = "campaign.games=5; campaign.after_bout.stable.purse=stable.purse + 10000; campaign.metrics.purse=purse";
    gives(purse, &[("purse.a", 50_000.0)]);
    gives("campaign.starting_skill=32767; campaign.metrics.skills=total(skill)", &[("skills.a", 32_769.0)]);
}

#[test]
fn endings_have_a_limit() {
    let endings: String = (0..996).map(|n| format!("e{n} = false\n")).collect();
    crate::games::tests::refuses("campaign", &format!("[duel.endings]\n{endings}"), "limit of 1,000");
}

#[test]
fn a_stable_cannot_start_from_men_that_it_does_not_yet_have() {
    for start in ["total(skill)", "size"] {
        let rules =
            format!("stable.purse = '{start}'\ncampaign = {{ score = 'purse', after_games.stable.purse = 'purse' }}");
        crate::games::tests::refuses("campaign", &rules, "before it has men");
    }
}

#[test]
fn after_a_duel_his_traits_are_those_that_he_fought_with() {
    let duels = "campaign.bout=duel; campaign.dies=false; campaign.metrics.seen=seen; campaign.after_bout.stable.seen";
    gives(&format!("{duels}=health; fighter.health=30 + skill + bouts; campaign.skill_gain=10"), &[("seen.a", 31.0)]);
    let hurt = "campaign.games=2; campaign.after_games.wounds=50; campaign.healing=5; stable.fights=true";
    gives(&format!("{duels}=starting_wounds; {hurt}; duel.hit=false"), &[("seen.a", 45.0)]);
}

#[test]
fn after_a_bout_his_rank_is_the_new_one_and_a_trait_keeps_the_old() {
    let promoted = "campaign.bout=duel; campaign.dies=false; campaign.starting_skill=20; gladiator.billed=rank
        ; campaign.metrics.seen=seen; campaign.after_bout.stable.seen";
    gives(&format!("{promoted}=rank == 'veteranus'"), &[("seen.a", 1.0)]);
    gives(&format!("{promoted}=billed == 'spectatus'"), &[("seen.a", 1.0)]);
}

#[test]
fn fought_counts_the_whole_round_and_victories_go_bout_by_bout() {
    let three = "campaign.berths=3; campaign.metrics.sum=sum; campaign.after_bout.stable.sum=sum";
    gives(&format!("{three} + stable.fought"), &[("sum.a", 9.0)]);
    gives(&format!("{three} + stable.victories"), &[("sum.a", 6.0)]);
}

#[test]
fn his_own_trait_comes_before_his_stables() {
    let gains = "gladiator.morale=7; campaign.skill_gain=morale + stable.morale; campaign.metrics.skills=total(skill)";
    gives(&format!("{gains}; stable.morale=100"), &[("skills.a", 108.0)]);
    gives(&format!("{gains}; stable.morale=100; campaign.after_games.stable.morale=1"), &[("skills.a", 108.0)]);
}

#[test]
fn each_bid_rolls_the_dice_of_a_total_anew() {
    let one_left = "campaign.berths=2; campaign.games=2; campaign.perishes=id == 1; auction.max_failures=3";
    gives(&format!("{one_left}; auction.bought=total(1d6) >= 5"), &[("auction_success_rate", 1.0 / 3.0)]);
}
