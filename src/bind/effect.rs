//! An effect: a house rule that says "at this moment, when this holds, then do that".

use std::sync::Arc;

use super::Deck;
use crate::error::Place;
use crate::formula::statement::{Action, ENDING, Holder, Statement};
use crate::formula::{Expr, Form, Group};
use crate::names::plain;
use crate::rules::tree::Setting;

/// A point in the order of play at which effects run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum EffectMoment {
    Start,
    BeforeRound,
    BeforeTurn,
    AfterAttack,
    AfterFall,
    Turn,
    AfterRound,
    Join,
    BeforeGames,
    BeforeVerdict,
    AfterBout,
    AfterGames,
}

const FIGHTS: &[&str] = &["duel", "skirmish", "battle"];
const IN_ROUNDS: &[&str] = &["duel", "skirmish", "battle", "contest", "morituri"];

/// Each moment's name, the tables of rules whose play has it, and its words. Those with `his` are one man's.
const MOMENTS: [(EffectMoment, &str, &[&str], &str); 12] = [
    (EffectMoment::Start, "start", IN_ROUNDS, "At the start"),
    (EffectMoment::BeforeRound, "before_round", IN_ROUNDS, "Before each round"),
    (EffectMoment::BeforeTurn, "before_turn", FIGHTS, "Before each of his turns"),
    (EffectMoment::AfterAttack, "after_attack", FIGHTS, "After each of his attacks"),
    (EffectMoment::AfterFall, "after_fall", FIGHTS, "After his fall"),
    (EffectMoment::Turn, "turn", &["contest"], "In each of his turns"),
    (EffectMoment::AfterRound, "after_round", IN_ROUNDS, "After each whole round"),
    (EffectMoment::Join, "join", &["campaign"], "As he joins his stable"),
    (EffectMoment::BeforeGames, "before_games", &["campaign"], "Before each games"),
    (EffectMoment::BeforeVerdict, "before_verdict", &["campaign", "morituri"], "Before the verdict on his bout"),
    (EffectMoment::AfterBout, "after_bout", &["campaign"], "After each of his bouts"),
    (EffectMoment::AfterGames, "after_games", &["campaign"], "After each games"),
];

impl EffectMoment {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        MOMENTS.into_iter().map(|moment| moment.0)
    }

    pub fn name(self) -> &'static str {
        MOMENTS[self as usize].1
    }

    /// The tables of rules whose play has it.
    pub fn tables(self) -> &'static [&'static str] {
        MOMENTS[self as usize].2
    }

    pub fn is_of(self, table: &str) -> bool {
        self.tables().contains(&table)
    }

    /// Whether it comes for all who stand at once, and not for one man.
    pub fn is_for_everyone(self) -> bool {
        self.tables() == IN_ROUNDS
    }
}

/// Whom an effect runs for: its key `for`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Subjects {
    Man,
    /// Once, for nobody. In a campaign that is the arena.
    All,
    Stable,
    Members(Group, Place),
}

/// One `[….effects.NAME]` as it is for some of the cast, with the tables that lie over each other for them.
#[derive(Debug)]
pub(crate) struct Effect {
    pub name: String,
    /// The path of the narrowest table that has a say in it.
    pub path: String,
    pub at: EffectMoment,
    pub subjects: Subjects,
    pub statements: Vec<Statement>,
    /// Whether the rules of play give it to everyone.
    pub is_general: bool,
    pub then: Arc<Setting>,
    pub about: Option<String>,
    /// Its `when` with those that it builds on as `usual`, the lowest first.
    pub when: Vec<(Arc<Setting>, Expr)>,
    /// The addresses of its settings, by which it is told from others of its name.
    pub(super) identity: Vec<usize>,
}

/// The effects of a cast.
#[derive(Debug, Clone, Default)]
pub(crate) struct Effects {
    /// In the order in which they run. Each has a metric.
    pub names: Vec<String>,
    pub all: Vec<Arc<Effect>>,
    /// The decks that they deal from or shuffle.
    pub decks: Vec<Arc<Deck>>,
    /// Those that a layer removed or rewrote. Other rules may still read their counters and endings.
    pub(super) former: Vec<Arc<Effect>>,
}

impl Effect {
    pub fn does(&self, action: Action) -> bool {
        self.statements.iter().any(|statement| statement.does(action))
    }

    /// Every formula in it.
    pub fn formulas(&self) -> impl Iterator<Item = &Expr> {
        let group = if let Subjects::Members(group, _) = &self.subjects { Some(group) } else { None };
        let own = self.when.iter().map(|when| &when.1).chain(group.into_iter().flat_map(Group::formulas));
        own.chain(self.statements.iter().flat_map(Statement::formulas))
    }

    /// `After each of his attacks, if roll is 96 or more: dropped becomes true.`
    pub(super) fn in_words(&self) -> String {
        let at = MOMENTS[self.at as usize].3;
        let subjects = match &self.subjects {
            Subjects::Man if at.contains(" his ") => String::new(),
            Subjects::Man if self.is_general => ", for each man".to_owned(),
            Subjects::Man => ", for each man who has this effect".to_owned(),
            Subjects::All => ", once".to_owned(),
            Subjects::Stable if at.contains(" his ") => ", for his stable".to_owned(),
            Subjects::Stable => ", for each stable".to_owned(),
            Subjects::Members(group, _) => format!(", {}", group.each_in_words()),
        };
        let when = self.when.last().map(|when| format!(", if {}", when.1.in_words())).unwrap_or_default();
        let deeds: Vec<String> = self.statements.iter().map(Statement::in_words).collect();
        let deeds = if deeds.is_empty() { "it is only counted".to_owned() } else { deeds.join("; then ") };
        format!("{at}{subjects}{when}: {deeds}.")
    }

    /// How often the dice that are written out in it are rolled, if there are any.
    pub(super) fn dice_in_words(&self) -> Option<&'static str> {
        let rolls = |formula: &Expr| formula.walk().any(|part| matches!(part.form, Form::Dice(_)));
        if self.statements.iter().any(|it| it.group().is_some() && it.formulas().any(rolls)) {
            return Some("Its dice are rolled each time, and for each of the group.");
        }
        self.formulas().any(rolls).then_some("Its dice are rolled each time.")
    }

    /// A reminder for one that changes a foe whom the attack may have felled.
    pub(super) fn caution(&self) -> Option<&'static str> {
        let sets_his = |it: &Statement| it.holder == Holder::Foe && it.key() == Some("lost");
        let asks = self.formulas().flat_map(Expr::walk).any(|part| part.word() == Some("foe.ending"));
        let is_open = self.at == EffectMoment::AfterAttack && self.statements.iter().any(sets_his) && !asks;
        is_open.then_some("It happens also if the attack has just felled his foe, who stays down.")
    }

    /// What a story says of the decks that it shuffles.
    pub fn shuffles_in_words(&self) -> impl Iterator<Item = String> {
        self.statements.iter().filter_map(Statement::shuffled).map(|deck| format!("The deck {deck} is shuffled."))
    }

    pub fn names_the_foe(&self) -> bool {
        let mut words = self.formulas().flat_map(Expr::walk).filter_map(Expr::word);
        words.any(|word| word.split('.').any(|link| link == "foe"))
            || self.statements.iter().any(|statement| statement.holder == Holder::Foe)
    }
}

impl Effects {
    pub fn has(&self, at: EffectMoment) -> bool {
        self.all.iter().any(|effect| effect.at == at)
    }

    pub fn does(&self, action: Action) -> bool {
        self.all.iter().any(|effect| effect.does(action))
    }

    /// Every statement that is played, or was before a layer took it away, with its effect.
    pub fn statements(&self) -> impl Iterator<Item = (&Arc<Effect>, &Statement)> + Clone {
        let all = self.all.iter().chain(&self.former);
        all.flat_map(|effect| effect.statements.iter().map(move |statement| (effect, statement)))
    }

    /// Whether an effect of [`Self::statements`] is played.
    pub fn plays(&self, effect: &Arc<Effect>) -> bool {
        self.all.iter().any(|played| Arc::ptr_eq(played, effect))
    }

    /// The endings that statements name at some moments, in plain spelling.
    pub fn endings(&self, at: impl Fn(EffectMoment) -> bool) -> impl Iterator<Item = (String, &Place)> {
        let sets =
            self.statements().filter(move |(effect, statement)| at(effect.at) && statement.key() == Some(ENDING));
        let names = sets.flat_map(|(_, statement)| statement.names());
        names.map(|(name, place)| (plain(name), place)).filter(|(name, _)| name != "none")
    }
}
