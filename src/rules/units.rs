//! What the rule book's values are numbers of, where a `%` in their formula depends on it.

use crate::formula::misread::Quantity;

const PERCENTAGES: &str = "skill attack_rate target modifier retry_penalty momentum hit_bonus critical_bonus rally_bonus rally \
    wounds wounds_after starting_wounds light_wounds winner_wounds loser_wounds winner_stops_at healing dealt taken clemency \
    knockout_at maim_at yield_at flee_at withdraw_at surrender_at show_above grit_above determination starting_skill \
    recruit_skill bought_skill max_skill intimidation oratory performing persuasion melee missile throwing unarmed medicine \
    natural_history philosophy religion athletics endurance dexterity strength lockpicking sensing sneaking tracking";
const POINTS: &str =
    "weapon damage blow hurt lost backlash health armour arms force cover infantry cavalry unit_points soldiers xp";

/// The unit of a key, in whichever table it stands.
pub(crate) fn unit_of(path: &str) -> Quantity {
    let key = path.rsplit('.').next().unwrap_or(path);
    let lists = [(PERCENTAGES, Quantity::Percent), (POINTS, Quantity::Points)];
    let listed = lists.into_iter().find(|(keys, _)| keys.split_whitespace().any(|listed| listed == key));
    listed.map_or(Quantity::Unknown, |(_, unit)| unit)
}
