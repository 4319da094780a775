//! What a face is a hash of.

const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// SplitMix64's output function.
#[inline(always)]
fn mix(mut x: u64) -> u64 {
    x = (x ^ x >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    x = (x ^ x >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ x >> 31
}

/// Folds one more number into a hash.
#[inline(always)]
pub(crate) fn fold(hash: u64, more: u64) -> u64 {
    mix(hash.wrapping_add(more.wrapping_add(1).wrapping_mul(GOLDEN)))
}

pub(crate) fn fold_text(hash: u64, text: &str) -> u64 {
    text.bytes().fold(fold(hash, text.len() as u64), |hash, byte| fold(hash, byte.into()))
}

/// The random seed of one trial, or of one bout or bid within it. Hashed with a [`Die`], it gives that die's face.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Key(pub u64);

impl Key {
    #[inline(always)]
    pub fn of_trial(seed: u64, trial: u64) -> Self {
        Self(fold(mix(seed), trial))
    }

    #[inline(always)]
    pub fn within(self, occasion: u64) -> Self {
        Self(fold(self.0, occasion))
    }

    #[inline(always)]
    pub fn halves(self) -> (u32, u32) {
        (self.0 as u32, (self.0 >> 32) as u32)
    }
}

/// When a die is rolled: the attack or round (`tick`), and which repeat of it. Dice rolled once a trial have tick 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Moment {
    pub tick: u32,
    pub retry: u32,
}

/// One physical die's identity: a hash of its name and moment. Hashed with a trial's [`Key`], it gives the face.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Die(u32, u32);

impl Die {
    /// Die number `index` of the term called `name`, after so many `explosions`.
    #[inline(always)]
    pub fn new(name: u64, moment: Moment, index: u32, explosions: u32) -> Self {
        let when = u64::from(moment.tick) << 32 | u64::from(moment.retry) << 16 | u64::from(index << 5 | explosions);
        let (low, high) = Key(fold(name, when)).halves();
        Self(low, high)
    }

    /// 32 random bits.
    #[inline(always)]
    pub fn word(self, (low, high): (u32, u32)) -> u32 {
        let x = (low ^ self.0).wrapping_mul(0x9E37_79B1);
        let x = (x ^ x >> 16).wrapping_add(high ^ self.1).wrapping_mul(0x21F0_AAAD);
        (x ^ x >> 15).wrapping_mul(0x735A_2D97)
    }

    #[inline(always)]
    pub fn face(self, key: (u32, u32), sides: u32) -> u32 {
        Self::face_of(self.word(key), sides)
    }

    #[inline(always)]
    pub fn face_of(word: u32, sides: u32) -> u32 {
        ((u64::from(word) * u64::from(sides)) >> 32) as u32 + 1
    }

    /// The same face, by products that fit the lanes of a 32-bit vector.
    #[inline(always)]
    pub fn small_face_of(word: u32, sides: u16) -> u32 {
        let sides = u32::from(sides);
        (((word >> 16) * sides + (((word & 0xFFFF) * sides) >> 16)) >> 16) + 1
    }
}
