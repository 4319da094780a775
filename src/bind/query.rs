//! One question to the layers of a key, and the answers that are remembered.

use rustc_hash::FxHashMap;

use super::{ScopeId, TypedNode};
use crate::rules::tree::Setting;

/// What is wanted of a key: its formula, or a part of the weapon or armour that it names.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum KeyPart {
    Formula,
    /// Of `armour`: the protection on this part of the body.
    Armour(String),
    /// Of `armour`: what the pieces that he wears add to this trait.
    OfPieces(String),
    /// Of `weapon`: what his named weapon adds to this trait.
    OfWeapon(String),
    /// Of `uses` or `weapon`: the skill that it uses.
    Skill,
}

/// A request for the value of one key, such as `skill`, for one scope.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct KeyQuery {
    pub who: ScopeId,
    pub key: String,
    pub wanted: KeyPart,
    /// The default, if the scope lacks the key.
    pub otherwise: Option<TypedNode>,
}

/// A key's compiled value, and how many overridden values it builds on (a formula reads the next as `usual`).
#[derive(Debug, Clone, Copy)]
pub(super) struct LayeredValue {
    pub val: TypedNode,
    pub usuals: u64,
}

impl From<TypedNode> for LayeredValue {
    fn from(val: TypedNode) -> Self {
        Self { val, usuals: 0 }
    }
}

/// A cache of the `KeyQuery`s answered so far, by tier and by setting, so that each is compiled once.
#[derive(Default)]
pub(super) struct LayerCache {
    pub tiers: FxHashMap<(KeyQuery, usize), Option<LayeredValue>>,
    /// Each setting's compiled value, by scope, setting, and the value that it overrides.
    pub settings: FxHashMap<(ScopeId, *const Setting, Option<TypedNode>), LayeredValue>,
}
