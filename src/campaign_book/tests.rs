//! A recorded evening against the simulation that it was taken from.

use indexmap::IndexMap;
use proptest::prelude::*;
use proptest::sample::subsequence;

use super::bouts::{self, RESULTS, SIDES};
use super::entries::{self, LeaverLog};
use super::evening::{MAX_NEWCOMERS, StopAt, record};
use super::{names, opening};
use crate::error::Source;
use crate::formula::tests::seeded;
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::events::{Event, Listener};
use crate::games::campaign::fields::{APPEAL, DEAD, ENDING, ID, WOUNDS};
use crate::games::campaign::lifelong_ids::LAST_ID_LINE;
use crate::games::campaign::play::{self, Block};
use crate::games::campaign::roster;
use crate::games::campaign::steps::Purpose;
use crate::games::campaign::world::World;
use crate::games::tests::{fastest, load};
use crate::names::plain;
use crate::play::game::Batch;
use crate::play::population::{Level, Trace};
use crate::sheet::{Sheet, SheetWriter};

const SCENARIO: &str = "kind = 'campaign'
    campaign = { roster = 'scenarios/iacta-alea-est/under-way.csv', rounds = 3 }
    mercy.threshold = 4";
const HOUSE_RULES: &[&str] = &[
    "campaign.bout=quick",
    "campaign.games=1",
    "campaign.perishes=1d10 == 1",
    "campaign.over=1d4 == 1",
    "campaign.accolade_streak=1",
    "campaign.retires=usual or bouts > 8",
    "campaign.skill_gain=2 * won + round",
    "campaign.after_bout.stable.purse=stable.purse + won; auction.bought=usual and purse > 0",
    "campaign.after_bout.arena.mood=arena.mood + dead; mercy.modifier=usual + arena.mood",
    "campaign.after_bout.wounds=wounds + total(wounds > 0)",
    "campaign.after_bout.grudge=if(foe.won, foe.id, grudge); campaign.match=grudge == foe.id",
    "campaign.after_games.renown=renown + streak + 1d6; campaign.score=total(renown)",
    "campaign.arrivals.star.when=place == 1; campaign.arrivals.star.skill=2d20",
    "stable.fights=true",
    "duel.order=together",
    "duel.max_attacks=5",
];
/// A quick bout leaves nothing for it to read.
const OF_DUELS: &str = "duel.next.rage=rage + hit; campaign.after_bout.skill=skill + rage + attacks / 5 + lost / 9";

/// Writes down each bout, as a game master would.
struct Onlooker<'a> {
    campaign: &'a Campaign,
    rows: Vec<IndexMap<String, String>>,
    /// The row of the round's first bout.
    first: usize,
}

impl Listener for Onlooker<'_> {
    fn hear(&mut self, event: &Event, world: &World, _: &[Trace]) {
        let (campaign, population) = (self.campaign, &world.population);
        match event {
            Event::Fought(bouts) => {
                self.first = self.rows.len();
                for lane in 0..bouts.count() {
                    let mut row =
                        IndexMap::from([("round".into(), world.round.to_string()), ("winner".into(), "draw".into())]);
                    let endings = [0, 1].map(|side| population.side(ENDING, side).at(lane) as usize);
                    for (side, seat) in bouts.pair(lane).into_iter().enumerate() {
                        let (own, name) = (SIDES[side], &campaign.names[population.at(ID, seat) as usize - 1]);
                        row.insert(own.to_owned(), name.clone());
                        row.insert(format!("{own}_wounds"), format!("{}%", population.at(WOUNDS, seat)));
                        match endings[side].checked_sub(1) {
                            Some(ending) => row.insert(format!("{own}_ending"), campaign.endings[ending].clone()),
                            None if endings[1 - side] != 0 => row.insert("winner".into(), name.clone()),
                            None => None,
                        };
                    }
                    for (column, key, sides) in bouts::leavings_read(campaign, &campaign.steps.of_settling()) {
                        row.insert(column, key.spell(population.side(key.field, sides[0]).at(lane), &[]).to_string());
                    }
                    self.rows.push(row);
                }
            }
            Event::Settled(_, wave) => {
                for (lane, side) in wave.clone().flat_map(|lane| [(lane, 0), (lane, 1)]) {
                    if population.side(APPEAL, side).at(lane) != 0 {
                        let is_spared = population.side(DEAD, side).at(lane) == 0;
                        self.rows[self.first + lane].insert(format!("{}_spared", SIDES[side]), is_spared.to_string());
                    }
                }
            }
            _ => {}
        }
    }
}

fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<_> = text.lines().collect();
    lines.sort_unstable();
    lines
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn recording_a_simulated_games_gives_its_state_before_the_auction(mut rules in subsequence(HOUSE_RULES, 0..8), reads_the_duel: bool, seed: u64) {
        if reads_the_duel && !rules.contains(&"campaign.bout=quick") {
            rules.push(OF_DUELS);
        }
        let mut sets: Vec<_> = rules.iter().flat_map(|rule| rule.split("; ")).map(str::to_owned).collect();
        let rules = load(SCENARIO, &sets).unwrap().base;
        let campaign = &Campaign::new(&rules, Purpose::Simulating).unwrap();
        let unused: Vec<_> = names::unused(&campaign.names.iter().map(|name| plain(name)).collect(), 0).take(MAX_NEWCOMERS).collect();
        let names = &[&campaign.names[..], &unused].concat();
        let mut onlooker = Onlooker { campaign, rows: Vec::new(), first: 0 };
        let mut scribe = LeaverLog { campaign, names, entries: Vec::new() };
        let batch = Batch { seed, trials: 0..1, engine: fastest(), rows: false };
        let mut block = Block::new(campaign, &batch, vec![&mut onlooker, &mut scribe]);
        opening::roll_by_name(campaign, &mut block);
        opening::open(campaign, &mut block).unwrap();
        for round in 1..=3 {
            block.set_time(1, round);
            play::round::round(&mut block, &mut Default::default()).unwrap();
        }
        let goes_on = play::close_games(&mut block).unwrap();
        let world = block.world;
        let men = scribe.finish(&world);

        let mut sheet = SheetWriter::new(b',');
        for row in onlooker.rows { sheet.row(row); }
        let sheet = Sheet::parse(&Source::new("sheet", sheet.text()), &RESULTS).unwrap();
        // Were the sheet's verdicts ignored, this crowd would show it.
        sets.push("mercy.threshold=99".into());
        let evening = record(&load(SCENARIO, &sets).unwrap().base, &sheet, &unused, seed, StopAt::BeforeTheAuction).unwrap();

        let simulated = entries::next_roster(roster::roster(&rules).unwrap(), &campaign.ids, &men);
        prop_assert_eq!(sorted_lines(&evening.roster), sorted_lines(&simulated));
        prop_assert_eq!(evening.is_over, !goes_on);
        let holders = (0..).zip(&evening.stables).map(|(seat, stable)| (Level::Group, seat, &stable.lines));
        for (level, seat, lines) in holders.chain([(Level::Trial, 0, &evening.arena)]) {
            let keys = campaign.state.iter().filter(|key| key.is_of(level));
            let simulated = keys.map(|key| (key.name.clone(), key.spell(world.population.at(key.field, seat), names)));
            let lines = lines.iter().filter(|line| line.0 != LAST_ID_LINE).cloned();
            prop_assert_eq!(lines.collect::<Vec<_>>(), simulated.collect::<Vec<_>>());
        }
    }
}

#[test]
fn new_names_are_never_used_twice() {
    let names: Vec<_> = names::unused(&["albanus", "Castor  Minor"].map(plain).into(), 0).take(3000).collect();
    assert_eq!(names.iter().collect::<std::collections::HashSet<&String>>().len(), 3000);
    assert!(!names.iter().any(|name| name == "Albanus" || name == "Castor Minor"));
    assert!(names[..100].iter().all(|name| !name.contains(' ')));
}
