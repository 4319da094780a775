//! One trial told roll by roll: the very trial that a run counted.

use std::cell::{Cell, OnceCell};
use std::convert::Infallible;
use std::iter;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::find::Finder;
use super::vary::items;
use crate::error::{Problem, Result};
use crate::files::FileType;
use crate::play::game::Game;
use crate::play::kind::Kind;
use crate::play::rows::{RowLayout, Rows};
use crate::play::story::{Beat, Story};
use crate::run::further;
use crate::run::scenario::{Scenario, Variant};
use crate::run::study::Study;
use crate::run::variant_run::VariantRun;
use crate::words;

/// So many beats of a variant's story are held at once, while the base's is told beside it.
const HELD_BEATS: usize = 200_000;

/// One trial for `munus replay` to tell roll by roll: the base's story, and perhaps a variant's on the same dice.
pub(crate) struct Replay {
    pub kind: &'static Kind,
    pub title: Option<String>,
    pub seed: u64,
    /// The trial's number, from 1.
    pub trial: u64,
    pub base: VariantStory,
    pub variant: Option<VariantStory>,
}

/// The story of one trial under one variant, as beats (sentences with their rolls), replayed whenever it is read.
pub(crate) struct VariantStory {
    pub variant: String,
    /// The trial's row as `--rows` would write it, by column; none if it ended in a fault.
    pub row: Option<Map<String, Value>>,
    game: Arc<dyn Game>,
    seed: u64,
    /// The trial's index, from 0.
    trial: u64,
    /// With `--brief`, the deepest level of nested beats that is told.
    deepest: Option<usize>,
    /// How many beats it has, once it has been told.
    length: Cell<usize>,
    fault: OnceCell<Problem>,
}

/// One piece of a replay, which tells the base's story and a variant's in step, a beat (a sentence) at a time.
pub(crate) enum Passage<'a> {
    /// A beat that both stories have, with the base's rolls and then the variant's further ones.
    Shared(Beat),
    /// The point from which the story of the variant of this name differs from the base's.
    Parting(&'a str),
    /// After the parting: the base's next beat and the variant's. A story that is over has none.
    Apart([Option<Beat>; 2]),
    /// The variant of this name went the same way to the end.
    NoParting(&'a str),
}

/// The variant, reading or further file of this name, or the settings that `sweep` would name so.
pub(crate) fn variant(scenario: &Scenario, name: &str) -> Result<Variant> {
    let readings = scenario.loaded.readings.iter().map(|it| Variant::named(&it.name, it.patch.clone()));
    let known: Vec<Variant> = [Variant::base()].into_iter().chain(scenario.variants()).chain(readings).collect();
    match known.iter().find(|variant| variant.name == name) {
        Some(variant) => Ok(variant.clone()),
        None if scenario.files().is(Path::new(name), FileType::File) => {
            let variant = further::variant(scenario, Path::new(name))?;
            // Where the stem is taken, the path tells them apart.
            Ok(if scenario.names(&variant.name) { variant.called(name) } else { variant })
        }
        None if name.contains('=') => {
            Variant::setting(scenario.files(), "--variant", &items(name).map(String::from).collect::<Vec<_>>())
        }
        None => {
            let problem = Problem::new(format!("there is no variant `{name}`"));
            Err(problem.suggest(name, known.iter().map(|variant| &variant.name)).into())
        }
    }
}

/// Tells `trial`, counted from 1, or else the first for which `formula` holds: in the variant, if there is one.
/// A `brief` story leaves out the rolls, and all that happens within a bout or a test.
pub(crate) fn replay(
    study: &Study,
    variant: Option<Variant>,
    trial: u64,
    formula: Option<&str>,
    brief: bool,
) -> Result<Replay> {
    let (Scenario { kind, loaded, .. }, seed) = (study.scenario, study.options.seed);
    let mut base = study.run(Variant::base());
    let mut variant = variant.filter(|variant| !variant.is_base()).map(|variant| study.run(variant));
    let trial = formula.map_or(Ok(trial), |formula| find(study, variant.as_mut().unwrap_or(&mut base), formula))?;
    let tell = |run| VariantStory::new(run, seed, trial - 1, brief.then_some(kind.brief_depth));
    let (base, variant) = (tell(base)?, variant.map(tell).transpose()?);
    Ok(Replay { kind, title: loaded.header.title.clone(), seed, trial, base, variant })
}

fn find(study: &Study, run: &mut VariantRun, formula: &str) -> Result<u64> {
    let trials = study.trials();
    study.runner.observer.begin("searching", trials);
    let finder = Finder::new(formula, &run.game()?.layouts()[0], &study.scenario.loaded.base)?;
    let found = run.search(0..trials, |rows| Ok(finder.first(rows)?.map(|row| rows[0][row] as u64)))?;
    found.ok_or_else(|| {
        let problem = Problem::new(format!("`{formula}` holds for none of the {} trials", words::count(trials)));
        problem.help("search further with `--trials`, or ask for less").into()
    })
}

fn first_row(layout: &RowLayout, rows: &Rows) -> Map<String, Value> {
    let cells = layout.columns.iter().zip(rows).map(|(column, values)| {
        let value = match &column.labels {
            Some(labels) => usize::try_from(values[0]).ok().and_then(|index| labels.get(index)).cloned().into(),
            None => values[0].into(),
        };
        (column.name.clone(), value)
    });
    cells.collect()
}

impl Replay {
    pub fn tellings(&self) -> impl Iterator<Item = &VariantStory> {
        iter::once(&self.base).chain(&self.variant)
    }

    /// Tells the base's story and any variant's in step. A die that only one of them rolls does not part them.
    pub fn read<E>(&self, mut hear: impl FnMut(Passage) -> Result<(), E>) -> Result<(), E> {
        let Some(telling) = &self.variant else { return self.base.tell(|beat| hear(Passage::Shared(beat))) };
        let (variant, mut others, mut has_parted) = (&telling.variant, telling.beats().fuse(), false);
        let mut step = |ours: Option<Beat>, theirs: Option<Beat>| match (ours, theirs) {
            (Some(mut ours), Some(theirs))
                if !has_parted && (ours.depth, &ours.text) == (theirs.depth, &theirs.text) =>
            {
                let further = theirs.rolls.iter().filter(|roll| !ours.rolls.contains(roll));
                let further: Vec<String> = further.map(|roll| format!("with {variant}, {roll}")).collect();
                ours.rolls.extend(further);
                hear(Passage::Shared(ours))
            }
            (ours, theirs) => {
                if !std::mem::replace(&mut has_parted, true) {
                    hear(Passage::Parting(variant))?;
                }
                hear(Passage::Apart([ours, theirs]))
            }
        };
        self.base.tell(|ours| step(Some(ours), others.next()))?;
        others.try_for_each(|theirs| step(None, Some(theirs)))?;
        if has_parted { Ok(()) } else { hear(Passage::NoParting(variant)) }
    }

    /// How many beats both stories begin with. Ask once they have been told.
    pub fn shared(&self) -> usize {
        if self.variant.is_none() {
            return self.base.length();
        }
        let mut shared = 0;
        let Ok(()) = self.read(|passage| {
            shared += usize::from(matches!(passage, Passage::Shared(_)));
            Ok::<_, Infallible>(())
        });
        shared
    }
}

impl VariantStory {
    fn new(mut run: VariantRun, seed: u64, trial: u64, deepest: Option<usize>) -> Result<Self> {
        let game = run.game()?;
        let layouts = game.layouts();
        // A fault in this trial is part of its story.
        let row = run.search(trial..trial + 1, |rows| Ok(Some(first_row(&layouts[0], rows)))).ok().flatten();
        let variant = run.variant.name;
        Ok(Self { variant, row, game, seed, trial, deepest, length: Cell::new(0), fault: OnceCell::new() })
    }

    /// Plays the trial, and hands each beat to `hear` until that fails.
    pub fn tell<E>(&self, mut hear: impl FnMut(Beat) -> Result<(), E>) -> Result<(), E> {
        let (mut heard, mut length) = (Ok(()), 0);
        let sink = |beat: Beat| {
            if heard.is_ok() && self.deepest.is_none_or(|deepest| beat.depth <= deepest) {
                length += 1;
                heard = hear(if self.deepest.is_some() { Beat { rolls: Vec::new(), ..beat } } else { beat });
            }
        };
        let story = Story { sink: Some(Box::new(sink)), ..Story::default() };
        if let Some(fault) = self.game.narrate(self.seed, self.trial, story).fault {
            self.fault.get_or_init(|| fault);
        }
        self.length.set(length);
        heard
    }

    /// Its beats, to be taken one at a time. A trial cannot be paused, so it is played again for each stretch of them.
    fn beats(&self) -> impl Iterator<Item = Beat> {
        let firsts = (0..).step_by(HELD_BEATS).take_while(|&first| first == 0 || first < self.length());
        firsts.flat_map(|first| {
            let (mut held, mut place) = (Vec::new(), 0);
            let Ok(()) = self.tell(|beat| {
                held.extend((first..first + HELD_BEATS).contains(&place).then_some(beat));
                place += 1;
                Ok::<_, Infallible>(())
            });
            held
        })
    }

    pub fn length(&self) -> usize {
        self.length.get()
    }

    /// What cut the story short, once it has been read to its end.
    pub fn fault(&self) -> Option<&Problem> {
        self.fault.get()
    }
}
