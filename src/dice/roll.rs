//! Rolling one die of a term, with its rerolls and explosions.

use super::comparison::meets;
use super::{DiceModifiers, Die, Explode, MAX_EXPLOSIONS, Moment, PoolQuery, Reroll};

/// A reroll is the die with this much added to its number, which is more than a term has dice.
const REROLL: u32 = 1 << 10;
/// What takes a Fate die's faces from 1, 2 and 3 to -1, 0 and 1.
const FATE_SHIFT: i32 = -2;

/// A reroll rule such as `ro<3`, in a form without branches so that loops vectorise. Faces count from 1.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rerolls {
    mark: i32,
    /// Whether faces below, at and above `mark` (the 3 of `ro<3`) are rolled again.
    rerolled: [bool; 3],
    /// Whether a reroll can end on a face below, at and above `mark`.
    shown: [bool; 3],
}

impl Rerolls {
    #[inline(always)]
    pub fn applies_to(self, face: i32) -> bool {
        meets(self.rerolled, face, self.mark)
    }

    /// How many faces lie below, at and above the mark.
    #[inline(always)]
    fn runs(self, sides: i32) -> [i32; 3] {
        let below = (self.mark - 1).max(0).min(sides);
        let up_to = self.mark.max(0).min(sides);
        [below, up_to - below, sides - up_to]
    }

    /// How many faces a reroll can show. To reroll until a face stands is to draw one of those that stand.
    #[inline(always)]
    pub fn choices(self, sides: i32) -> i32 {
        let [below, at, above] = self.runs(sides);
        let shown = |run: usize, faces: i32| if self.shown[run] { faces } else { 0 };
        shown(0, below) + shown(1, at) + shown(2, above)
    }

    /// The face of one of those choices, from 1.
    #[inline(always)]
    pub fn face(self, choice: i32, sides: i32) -> i32 {
        let [below, at, _] = self.runs(sides);
        let face = choice + if self.shown[0] { 0 } else { below };
        face + if !self.shown[1] & (face > below) { at } else { 0 }
    }
}

/// The identity of one roll of a dice term such as `3d6`: the term's hashed name, and when it is rolled.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Throw {
    pub name: u64,
    pub moment: Moment,
}

impl Throw {
    /// Die number `index` after so many explosions, and its reroll.
    #[inline(always)]
    pub fn dice(self, index: u32, explosions: u32) -> [Die; 2] {
        [index, index + REROLL].map(|index| Die::new(self.name, self.moment, index, explosions))
    }
}

impl DiceModifiers {
    /// What is added to a face counted from 1.
    #[inline(always)]
    pub fn shift(self) -> i32 {
        if self.fate { FATE_SHIFT } else { 0 }
    }

    #[inline(always)]
    pub fn rerolls(self) -> Option<Rerolls> {
        let (test, shown) = match self.reroll? {
            Reroll::Once(test) => (test, [true; 3]),
            Reroll::Repeatedly(test) => (test, test.comparison.accepts().map(|rerolled| !rerolled)),
        };
        Some(Rerolls { mark: test.face - self.shift(), rerolled: test.comparison.accepts(), shown })
    }

    /// The fewest sides on which a face can stand the rerolls, if any can.
    pub fn fewest_sides(self) -> Option<i64> {
        let Some(rerolls) = self.rerolls() else { return Some(1) };
        let candidates = [1, rerolls.mark, rerolls.mark + 1];
        candidates.into_iter().find(|&sides| sides >= 1 && rerolls.choices(sides) > 0).map(i64::from)
    }

    #[inline(always)]
    pub fn explodes_on(self, face: i32, sides: i32) -> bool {
        match self.explode {
            None => false,
            Some(Explode::OnTopFace) => face == sides,
            Some(Explode::On(test)) => test.comparison.holds(face, test.face),
        }
    }

    /// What a face counted from 1 shows.
    #[inline(always)]
    pub fn shown(self, face: i32) -> i32 {
        self.digits.map_or(face + self.shift(), |digits| digits.shown(face))
    }

    /// Each roll of die number `index`, from its explosion number `first` on. Each added roll is rerolled too.
    #[inline]
    pub fn rolls_from(
        self,
        first: u32,
        throw: Throw,
        key: (u32, u32),
        index: u32,
        sides: i32,
    ) -> impl Iterator<Item = i32> {
        let mut next = Some(first);
        std::iter::from_fn(move || {
            let explosions = next?;
            let [die, reroll] = throw.dice(index, explosions);
            let mut face = die.face(key, sides as u32) as i32;
            if let Some(rerolls) = self.rerolls().filter(|rerolls| rerolls.applies_to(face)) {
                face = rerolls.face(reroll.face(key, rerolls.choices(sides) as u32) as i32, sides);
            }
            next = (explosions < MAX_EXPLOSIONS && self.explodes_on(face, sides)).then_some(explosions + 1);
            Some(self.shown(face))
        })
    }

    /// Rolls so many dice into `dice`, in the order rolled and as the `query` sees them.
    pub fn roll(
        self,
        throw: Throw,
        key: (u32, u32),
        count: u32,
        sides: i32,
        query: PoolQuery<i64>,
        dice: &mut Vec<i64>,
    ) {
        let each = (0..count).map(|index| self.rolls_from(0, throw, key, index, sides).map(i64::from));
        dice.clear();
        if self.counts_each_roll(&query) {
            dice.extend(each.flatten());
        } else {
            dice.extend(each.map(Iterator::sum::<i64>));
        }
    }
}
