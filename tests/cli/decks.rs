//! Decks of cards, held to the algebra of drawing without putting back.

use serde_json::Value;

use crate::desk::{Desk, Done, figure, near};

/// Two characters who never decide their contest.
const CONTEST: &str = "kind = 'contest'\nfighter.skill = 50\nfighters.a = {}\nfighters.b = {}
    contest.first_to = 9\ncontest.metrics.got = 'got'\n";
const HARMLESS: &str = "fighter.health = 10\nfighter.weapon = 0\nfighters.a.initiative = 2\nfighters.b.initiative = 1
    duel.hit = true\nduel.critical = false\nduel.endings = { knocked_out = false, maimed = false }
    duel.metrics.got = 'got'\n";
/// Its sum says which cards were dealt.
const POWERS: &str = "decks.d = { 1 = 1, 10 = 1, 100 = 1, -1000 = 1 }\n";
const OMENS: &str = "decks.omens = { favour = 3, doom = 2 }\n";
const CAMPAIGN: &str = "kind = 'campaign'\ncampaign.games = 2\nstables.a = {}\nstables.b = {}\n";

fn contest(rounds: u8, deck: &str, effect: &str) -> String {
    format!("{CONTEST}contest.max_rounds = {rounds}\n{deck}contest.effects.x = {{ at = 'before_round', {effect} }}\n")
}

fn run(scenario: &str, options: &str) -> Done {
    Desk::with("a.toml", scenario).munus(&format!("run a.toml --format json {options}"))
}

fn metrics(scenario: &str, options: &str) -> Value {
    run(scenario, options).exits(0).json()["metrics"].take()
}

#[track_caller]
fn gives(scenario: &str, metric: &str, expected: f64) {
    near(figure(&metrics(scenario, "--exact"), "base", metric)[0], expected, 1e-7);
}

/// How often `fired.seen` is 1, for an effect that tests the shared sum after each round.
fn seen(when: &str) -> String {
    format!("contest.effects.seen = {{ at = 'after_round', for = 'all', when = \"{when}\", then = [] }}\n")
}

#[test]
fn a_hand_has_the_hypergeometric_chances() {
    let hand = contest(2, OMENS, "then = \"got += deal(omens) == 'doom'\"")
        + &seen("round == 2 and highest(everyone, got) == 2");
    // Either of two men has both dooms in 1 of C(5, 2) ways.
    gives(&hand, "fired.seen", 0.2);
    near(figure(&metrics(&hand, "--trials 4000"), "base", "fired.seen")[0], 0.2, 0.03);
    assert_eq!(metrics(&hand, "--trials 300 --engine scalar"), metrics(&hand, "--trials 300"));
    let variant = hand + "[variants.none]\ndecks.omens.doom = 0\n";
    near(figure(&metrics(&variant, "--exact"), "none", "fired.seen")[0], 0.0, 1e-9);
}

#[test]
fn a_deck_that_is_dealt_out_gives_each_card_once_and_is_shuffled() {
    let whole = seen("total(everyone, got) == -889 * round");
    for effect in ["then = 'got += deal(d) + deal(d)'", "then = 'everyone.got += deal(d)'"] {
        gives(&(contest(2, POWERS, effect) + &whole), "fired.seen", 2.0);
    }
    let effect = "duel.effects.x = { at = 'after_attack', then = 'got += deal(d)' }
        duel.effects.seen = { at = 'after_round', for = 'all', when = 'total(everyone, got) == -889', then = [] }";
    for kind in ["kind = 'duel'\nduel.max_attacks = 4", "kind = 'skirmish'\nskirmish.max_rounds = 2"] {
        gives(&format!("{kind}\n{HARMLESS}{POWERS}{effect}"), "fired.seen", 1.0);
    }
}

#[test]
fn no_card_is_taken_where_play_does_not_reach() {
    for idle in [
        "if(round > 9, deal(d), 0)",
        "if(round < 9, 0, deal(d))",
        "round > 9 and deal(d) == 1",
        "round < 9 or deal(d) == 1",
    ] {
        let more = "contest.effects.y = { at = 'before_round', when = 'round > 9', then = 'got += deal(d)' }\n";
        let effect = format!("then = ['spare = {idle}', 'got += deal(d) + 0 * spare']");
        gives(&(contest(2, POWERS, &effect) + more + &seen("total(everyone, got) == -889")), "fired.seen", 1.0);
    }
}

#[test]
fn a_shuffle_puts_the_cards_back_and_is_told() {
    let scenario = contest(
        2,
        OMENS,
        "for = 'all', then = ['shared.omen = deal(omens)', \"everyone.got += shared.omen == 'doom'\", 'shuffle omens']",
    ) + &seen("highest(everyone, got) == 2");
    gives(&scenario, "fired.seen", 0.4 * 0.4);
    let desk = Desk::with("a.toml", scenario);
    desk.munus("replay a.toml").exits(0).says(&["omens: 1d5 = ", ", dealt ", "The deck omens is shuffled."]);
    desk.munus("run a.toml --trials 100").exits(0).says(&["3 of favour", "the deck omens is shuffled"]);
}

#[test]
fn the_men_of_morituri_are_dealt_to_one_by_one() {
    let scenario = |more: &str| {
        format!(
            "kind = 'morituri'\nteams.a.size = 2\nteams.b.size = 2\nmorituri.max_bouts = 1\n{POWERS}[morituri.effects]\n{more}
            x = {{ at = 'before_round', then = 'got += deal(d)' }}
            seen = {{ at = 'before_round', for = 'all', when = 'total(everyone, got) == -889', then = [] }}"
        )
    };
    for more in [
        "",
        "burn = { at = 'start', for = 'all', then = ['shared.top = deal(d)', 'everyone.got = 0 * shared.top', 'shuffle d'] }",
    ] {
        near(figure(&metrics(&scenario(more), "--trials 3000"), "base", "fired.seen")[0], 1.0, 1e-9);
    }
    run(&scenario("y = { at = 'start', then = 'allies.got = deal(d)' }"), "").refused(&["for = \"allies\""]);
}

#[test]
fn a_campaign_keeps_its_deck_from_games_to_games() {
    let scenario = format!(
        "{CAMPAIGN}{POWERS}[campaign.effects]\nx = {{ at = 'before_games', for = 'stable', then = 'arena.got += deal(d)' }}
        seen = {{ at = 'after_games', for = 'arena', when = 'arena.got == -889', then = [] }}\n"
    );
    near(figure(&metrics(&scenario, "--trials 200"), "base", "fired.seen")[0], 1.0, 1e-9);
    let both = scenario + "[duel.effects]\ny = { at = 'start', then = 'lost += deal(d)' }";
    run(&both, "").refused(&["both within bouts and between them", "two decks"]);
}

#[test]
fn the_two_men_of_a_bout_get_different_cards() {
    let scenario = format!(
        "{CAMPAIGN}decks.d = {{ sun = 1, moon = 1 }}\n[campaign.effects]
        x = {{ at = 'before_verdict', then = 'card = deal(d)' }}
        same = {{ at = 'after_bout', when = 'card == foe.card', then = [] }}"
    );
    let rows = metrics(&scenario, "--trials 200");
    assert!(figure(&rows, "base", "fired.x")[0] > 1.0);
    near(figure(&rows, "base", "fired.same")[0], 0.0, 1e-9);
}

#[test]
fn a_deck_that_is_unsound_is_refused() {
    let many: Vec<String> = (0..101).map(|card| format!("{card} = 1")).collect();
    for (cards, says) in [
        ("ace = 4, 2 = 4", "mixes numbers"),
        ("1 = 0", "has no cards"),
        ("", "has no cards"),
        ("1 = -1", "no count of cards"),
        ("1 = '1d4'", "no count of cards"),
        ("'2-5' = 4", "cannot be a card"),
        ("1 = 1, '+1' = 1", "twice"),
        ("1 = 10001", "limit of 10,000"),
        (&many.join(", "), "limit of 100"),
    ] {
        run(&contest(1, &format!("decks.d = {{ {cards} }}\n"), "then = 'got = deal(d)'"), "").refused(&[says]);
    }
}

#[test]
fn a_deal_stands_only_in_the_value_of_a_statement() {
    const ELSEWHERE: &str = "only in the value of a statement";
    for (effect, says) in [
        ("when = 'deal(d) == 1', then = 'got = deal(d)'", ELSEWHERE),
        ("then = 'got = total(everyone, deal(d))'", ELSEWHERE),
        ("then = 'where(everyone, deal(d) > 1).got = deal(d)'", ELSEWHERE),
        ("then = 'got = another(deal(d))'", ELSEWHERE),
        ("then = 'got = deal(d) + mine'", ELSEWHERE),
        ("then = 'got = deal(d, 2)'", "name of one deck"),
        ("then = 'got = deal(e)'", "no deck `e`"),
        ("then = ['got = 1', 'shuffle e']", "no deck `e`"),
        ("then = 'shuffle(d)'", "shuffle omens"),
    ] {
        let rule = if effect.contains("mine") { "contest.mine = 'deal(d)'" } else { "" };
        run(&(contest(1, POWERS, effect) + rule), "").refused(&[says]);
    }
    let armed = "weapons.lot.damage = 'deal(d)'\nduel.effects.x = { at = 'start', then = 'got = deal(d) + lot' }";
    run(&format!("kind = 'duel'\n{HARMLESS}{POWERS}{armed}"), "").refused(&[ELSEWHERE]);
    run(&contest(1, POWERS, "then = 'got = 1'"), "--trials 10").says(&["the deck `d` has no effect"]);
}

#[test]
fn the_book_keeps_the_cards_that_are_out() {
    let rules = format!(
        "kind = 'campaign'\n{POWERS}[campaign]\nroster = 'men.csv'\ngames = 4\nberths = 1\nbout = 'quick'
        [campaign.effects]\nx = {{ at = 'after_games', for = 'arena', then = 'arena.got += deal(d)' }}
        seen = {{ at = 'after_games', for = 'arena', when = 'arena.got == -889', then = [] }}"
    );
    let desk = Desk::with("table.toml", rules);
    desk.write("men.csv", "Stable,Name,Type,Skill\nCapua,Celadus,Thracian,24\nRavenna,Flamma,Secutor,22\n");
    desk.write(
        "sheet.csv",
        "First,Second,Winner,Ending,First wounds,Second wounds,Spared\nCeladus,Flamma,Celadus,yielded,20,30,yes\n",
    );
    desk.munus("record table.toml sheet.csv --out one --trials 20").ok();
    assert!(desk.read("one/campaign.toml").contains("d_card_minus_1000_dealt"));
    let rest = desk.munus("run one/campaign.toml --trials 100 --format json --strict").exits(0).json();
    near(figure(&rest["metrics"], "base", "fired.seen")[0], 1.0, 1e-9);
}
