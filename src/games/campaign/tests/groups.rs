//! Looks across groups, arrivals, ranks of one's own, and the lead.

use super::{TWO_MEN, changed, gives};
use crate::eval::Engine;
use crate::games::tests::{fastest, play_first, refuses};

#[test]
fn a_look_sees_the_rolls_of_all_who_take_part() {
    gives("campaign.berths=2; campaign.lot=1d1000000; stable.fights=count(men, lot > my.lot) == 0", &[("bouts", 1.0)]);
    // Of the six pairs among four men, four are of two stables.
    gives(
        "campaign.berths=2; campaign.lot=1d1000000; stable.fights=count(everyone, lot > my.lot) < 2",
        &[("bouts", 2.0 / 3.0)],
    );
}

#[test]
fn stables_look_across_each_other() {
    let metrics = "campaign.metrics={ best = 'highest(everyone, skill)', ahead = 'count(stables, victories > my.victories)', \
                   none = 'lowest(men, skill) - highest(men, skill)' }";
    gives(metrics, &[("best.b", 3.0), ("ahead.a", 0.0), ("ahead.b", 1.0), ("none.a", 0.0)]);
}

#[test]
fn an_arrival_gets_a_berth_and_leaves_the_auction_only_open_ones() {
    let gift = "campaign.games=3; campaign.arrivals.gift={ when = 'not strong', type = 'velite', skill = 40 }; \
                campaign.metrics={ room = 'berths', best = 'highest(men, skill) >= 40' }";
    gives(gift, &[("arrivals.gift", 2.0), ("room.a", 1.0), ("room.b", 3.0), ("best.b", 1.0)]);
    let filled = format!("{gift}; mercy.spared=false; auction.bought=true");
    gives(&filled, &[("room.b", 1.0), ("deaths", 3.0), ("recruits", 0.0)]);
    let rolled = changed(TWO_MEN, &format!("{gift}; campaign.arrivals.gift.type=random"));
    assert!(play_first(&*rolled, Engine::Scalar, 20) == play_first(&*rolled, fastest(), 20));
}

#[test]
fn a_table_may_have_ranks_of_its_own() {
    let ranks = "names.rank=['tiro', 'spectatus', 'veteranus', 'old_hand']; campaign.games=4; \
                 campaign.rank=if(bouts >= 3, 'old_hand', usual); mercy.spared=rank < 'old_hand'";
    gives(ranks, &[("mercy_rate.tiro", 1.0), ("mercy_rate.old_hand", 0.0), ("deaths", 1.0)]);
    refuses("campaign", "campaign.after_games.stable.rank = 'rank + 2'", "`rank` is a rule");
}

#[test]
fn shared_leads_are_split_and_a_score_that_cannot_be_worked_out_yet_is_no_mistake() {
    gives("campaign.games=6", &[("leader_wins.4", 0.5), ("leader_wins.5", 1.0)]);
    gives(
        "campaign.games=2; campaign.score=floor(victories / (game - 1))",
        &[("leader_wins.2", 1.0), ("win_rate.a", 1.0)],
    );
}

#[test]
fn every_bout_of_a_round_adds_to_what_its_men_share() {
    let three_bouts = "campaign.berths=3; campaign.games=2; stable.purse=100; arena.blood=0; \
                       campaign.metrics={ kept = 'purse', spilt = 'arena.blood' }";
    let after = |purse: &str| {
        format!("{three_bouts}; campaign.after_bout={{ stable.purse = '{purse}', arena.blood = 'arena.blood + 1' }}")
    };
    gives(&after("stable.purse + if(won, 30, -1)"), &[("kept.a", 280.0), ("kept.b", 94.0), ("spilt.a", 12.0)]);
    gives(&after("if(won, 20000 + stable.purse, stable.purse)"), &[("kept.a", 120_100.0), ("kept.b", 100.0)]);
    // These hang on what the bouts before have left.
    gives(&after("if(stable.purse < 130, stable.purse + 20, stable.purse)"), &[("kept.a", 140.0)]);
    gives(&after("stable.purse + stable.purse"), &[("kept.a", 6400.0)]);
    gives(&after("stable.purse + foe.stable.purse / 1000 + 1"), &[("kept.a", 106.0)]);
    gives(&format!("{}; mercy.spared=stable.purse < 103", after("stable.purse + 1")), &[("deaths", 3.0)]);
}
