//! Where tables belong in a scenario, and where values do.

/// What a scenario may hold at some path: a plain value, a roster, or a table of some sort.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Shape {
    Value,
    /// The name of a CSV file of men, whose stables join the group of this name.
    Roster(&'static str),
    /// The top level of a scenario file.
    Root,
    /// A table of tables that the user names.
    Group(&'static GroupShape),
    Table(&'static TableShape),
    /// A value or a table, which replaces the old one whole, as `armour` does.
    Whole(&'static TableShape),
    /// One member's overrides of the top-level table of the same name, such as `stables.capua.mercy`.
    OwnPart,
}

/// The shape of a table whose sub-tables the user names, such as `[fighters.NAME]` or `[weapons.NAME]`.
#[derive(Debug)]
pub(crate) struct GroupShape {
    pub noun: &'static str,
    pub member: &'static TableShape,
    /// Whether its members are things that rules refer to, such as weapons, rather than participants.
    pub catalogue: bool,
    pub most: Option<usize>,
    /// An example of a member as an inline table, for an error message.
    pub example: Option<&'static str>,
    /// Other names that people may write for the table.
    pub also_called: &'static [&'static str],
}

/// The shape of one table of a scenario: what its keys stand for, and which of them are special.
#[derive(Debug)]
pub(crate) struct TableShape {
    pub keys: KeySort,
    /// Its keys that hold something else than a plain value.
    pub inner: &'static [(&'static str, Shape)],
    /// The keys that munus reads in every table of this shape.
    pub fixed: &'static [&'static str],
}

/// What the keys of a table stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum KeySort {
    /// Rules and traits: the rule book's, or new ones that a formula reads.
    Rules,
    /// Values that play keeps from one step to the next.
    Counters,
    Metrics,
    Endings,
    /// The rows of a table to roll on.
    Rows,
    /// Traits, or the row names of the table to roll on at this path, as armour's keys are parts of the body.
    RowsOf(&'static str),
    /// The lines of a look-up chart, such as `"2-5"`. Each holds a value, or a table of `Cells`.
    Lines,
    /// The columns within one line of a two-way chart.
    Cells,
    /// The sorts of card in a deck, each with how many there are.
    Cards,
    /// Other names of the user's choosing.
    Names,
}

impl TableShape {
    pub const fn of(keys: KeySort) -> Self {
        Self { keys, inner: &[], fixed: &[] }
    }

    pub const fn rules(inner: &'static [(&'static str, Shape)]) -> Self {
        Self { inner, ..Self::of(KeySort::Rules) }
    }
}

impl GroupShape {
    pub const fn cast(noun: &'static str, member: &'static TableShape) -> Self {
        Self { noun, member, catalogue: false, most: None, example: None, also_called: &[] }
    }

    pub const fn catalogue(noun: &'static str, member: &'static TableShape) -> Self {
        Self { catalogue: true, ..Self::cast(noun, member) }
    }
}

/// Rules, and no table among them.
pub(crate) const FLAT: TableShape = TableShape::of(KeySort::Rules);
/// Rules, and the scenario's own metrics.
pub(crate) const MEASURED: TableShape = TableShape::rules(&[METRICS]);
pub(crate) const METRICS: (&str, Shape) = ("metrics", Shape::Table(&TableShape::of(KeySort::Metrics)));
pub(crate) const ENDINGS: (&str, Shape) = ("endings", Shape::Table(&TableShape::of(KeySort::Endings)));
pub(crate) const COUNTERS: Shape = Shape::Table(&TableShape::of(KeySort::Counters));

/// The counters of each who plays, and those that all share.
pub(crate) const NEXT: (&str, Shape) =
    ("next", Shape::Table(&TableShape { inner: &[("shared", COUNTERS)], ..TableShape::of(KeySort::Counters) }));
pub(crate) const SHARED: (&str, Shape) = ("shared", Shape::Table(&FLAT));
/// What is left to a player, each with the options that a search tries.
pub(crate) const OPTIONS: (&str, Shape) =
    ("choices", Shape::Group(&GroupShape::cast("choice", &TableShape { fixed: &["options"], ..FLAT })));
/// House rules of the form "when … then …", each by name.
pub(crate) const EFFECTS: (&str, Shape) =
    ("effects", Shape::Group(&GroupShape { example: Some(AN_EFFECT), ..GroupShape::catalogue("effect", &EFFECT) }));
pub(crate) const EFFECT: TableShape = TableShape { fixed: &["at", "for", "when", "then", "about"], ..FLAT };
const AN_EFFECT: &str = "{ at = \"before_round\", then = \"lost += 1\" }";
pub(super) const CELLS: TableShape = TableShape::of(KeySort::Cells);

impl Shape {
    pub fn table(self) -> Option<&'static TableShape> {
        if let Self::Table(table) | Self::Whole(table) = self { Some(table) } else { None }
    }

    pub fn group(self) -> Option<&'static GroupShape> {
        if let Self::Group(group) = self { Some(group) } else { None }
    }

    /// Its own shape or, if it is a group, that of each member.
    pub fn of_each(self) -> Self {
        self.group().map_or(self, |group| Self::Table(group.member))
    }

    pub fn keys(self) -> Option<KeySort> {
        self.table().map(|table| table.keys)
    }

    /// The path of the table to roll on whose rows its keys are, if they are.
    pub fn rows_of(self) -> Option<&'static str> {
        if let KeySort::RowsOf(path) = self.keys()? { Some(path) } else { None }
    }

    pub fn inner(self) -> &'static [(&'static str, Self)] {
        self.table().map_or(&[], |table| table.inner)
    }

    /// Whether no table may stand there.
    pub fn is_value(self) -> bool {
        matches!(self, Self::Value | Self::Roster(_))
    }

    pub fn is_whole(self) -> bool {
        matches!(self, Self::Whole(_))
    }

    /// Whether its keys compare by `names::plain`.
    pub fn has_loose_keys(self) -> bool {
        let are_names = matches!(self.keys(), Some(KeySort::Rows | KeySort::RowsOf(_) | KeySort::Names));
        are_names || self.is_whole() || self.is_catalogue()
    }

    /// Whether `false` may stand for one of its tables, to remove it.
    pub fn is_catalogue(self) -> bool {
        self.group().is_some_and(|group| group.catalogue)
    }
}
