//! One trial told roll by roll: the very trial that a run counted.

use std::cell::{Cell, OnceCell};
use std::iter::{self, Peekable};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::{panic, thread};

use serde_json::{Map, Value};

use super::find::Finder;
use super::vary::items;
use crate::error::{Problem, Result};
use crate::play::game::Game;
use crate::play::kind::Kind;
use crate::play::rows::{RowLayout, Rows};
use crate::play::story::{Beat, Story};
use crate::rules::Rules;
use crate::run::further;
use crate::run::runner::STACK;
use crate::run::scenario::{Scenario, Variant};
use crate::run::study::Study;
use crate::run::variant_run::VariantRun;
use crate::words;

/// One trial, as the base and perhaps a variant play it.
pub(crate) struct Replay {
    pub kind: &'static Kind,
    pub title: Option<String>,
    pub seed: u64,
    /// From 1.
    pub trial: u64,
    pub base: Telling,
    pub variant: Option<Telling>,
}

/// One variant's story. No beat is kept: the trial is played again whenever they are read.
pub(crate) struct Telling {
    pub variant: String,
    /// The trial's row of `trials`, unless it ended in a fault.
    pub row: Option<Map<String, Value>>,
    game: Arc<dyn Game>,
    seed: u64,
    /// From 0.
    trial: u64,
    /// In a brief story, the depth below which beats are left out.
    deepest: Option<usize>,
    /// How many beats were last read.
    length: Cell<usize>,
    fault: OnceCell<Problem>,
}

/// A story as it is told, one beat at a time.
type Beats<'a> = Peekable<Box<dyn Iterator<Item = Beat> + 'a>>;

/// Reads the base's story and any variant's in step.
pub(crate) struct Reader<'a> {
    ours: Beats<'a>,
    theirs: Option<(&'a str, Beats<'a>)>,
}

/// Which trial to replay.
pub(crate) enum Choice<'a> {
    /// From 1.
    Trial(u64),
    /// The first of so many trials for which a formula holds.
    Find(&'a str, u64),
}

/// The variant, reading or further file of this name, or the settings that `sweep` would name so.
pub(crate) fn variant(scenario: &Scenario, name: &str) -> Result<Variant> {
    let readings = scenario.stack.readings.iter().map(|it| Variant::named(&it.name, it.patch.clone()));
    let known: Vec<Variant> = [Variant::base()].into_iter().chain(scenario.variants()).chain(readings).collect();
    match known.iter().find(|variant| variant.name == name) {
        Some(variant) => Ok(variant.clone()),
        None if Path::new(name).is_file() => {
            let variant = further::variant(scenario, Path::new(name))?;
            // Where the stem is taken, the path tells them apart.
            Ok(if scenario.names(&variant.name) { variant.called(name) } else { variant })
        }
        None if name.contains('=') => Variant::setting("--variant", &items(name).map(String::from).collect::<Vec<_>>()),
        None => {
            let problem = Problem::new(format!("there is no variant `{name}`"));
            Err(problem.suggest(name, known.iter().map(|variant| &variant.name)).into())
        }
    }
}

/// With a variant, it is the variant's trials that are searched.
pub(crate) fn replay(study: &Study, variant: Option<Variant>, choice: &Choice) -> Result<Replay> {
    let mut base = study.run(Variant::base());
    let mut variant = variant.filter(|variant| !variant.is_base()).map(|variant| study.run(variant));
    let trial = match *choice {
        Choice::Trial(trial) => trial,
        Choice::Find(formula, trials) => {
            study.runner.observer.begin("searching", trials);
            find(variant.as_mut().unwrap_or(&mut base), formula, trials, &study.scenario.stack.base)?
        }
    };
    let (stack, seed) = (&study.scenario.stack, study.options.seed);
    let (base, variant) =
        (tell(&mut base, seed, trial)?, variant.as_mut().map(|it| tell(it, seed, trial)).transpose()?);
    Ok(Replay { kind: study.scenario.kind, title: stack.title.clone(), seed, trial, base, variant })
}

fn find(run: &mut VariantRun, formula: &str, trials: u64, rules: &Rules) -> Result<u64> {
    let finder = Finder::new(formula, &run.game()?.layouts()[0], rules)?;
    let found = run.search(0..trials, |rows| Ok(finder.first(rows)?.map(|row| rows[0][row] as u64)))?;
    found.ok_or_else(|| {
        let problem = Problem::new(format!("`{formula}` holds for none of the {} trials", words::count(trials)));
        problem.help("search further with `--trials`, or ask for less").into()
    })
}

fn tell(run: &mut VariantRun, seed: u64, trial: u64) -> Result<Telling> {
    let game = run.game()?;
    let layouts = game.layouts();
    // A fault in this trial is part of its story.
    let row = run.search(trial - 1..trial, |rows| Ok(Some(first_row(&layouts[0], rows)))).ok().flatten();
    let variant = run.variant.name.clone();
    Ok(Telling {
        variant,
        row,
        game,
        seed,
        trial: trial - 1,
        deepest: None,
        length: Cell::new(0),
        fault: OnceCell::new(),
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
    pub fn tellings(&self) -> impl Iterator<Item = &Telling> {
        iter::once(&self.base).chain(&self.variant)
    }

    /// Leaves out the rolls, and all that happens within a bout or a test.
    pub fn abridge(&mut self) {
        let deepest = self.kind.brief_depth;
        iter::once(&mut self.base).chain(&mut self.variant).for_each(|telling| telling.deepest = Some(deepest));
    }

    pub fn read(&self) -> Reader<'_> {
        let theirs = self.variant.as_ref().map(|telling| (telling.variant.as_str(), telling.beats().peekable()));
        Reader { ours: self.base.beats().peekable(), theirs }
    }

    /// How many beats both stories begin with. Ask once they have been read.
    pub fn shared(&self) -> usize {
        if self.variant.is_none() {
            return self.base.length();
        }
        let mut reader = self.read();
        iter::from_fn(|| reader.next_shared()).count()
    }
}

impl Telling {
    /// The trial is played on a thread of its own, which waits whenever it is ahead of the reader.
    pub fn beats(&self) -> Box<dyn Iterator<Item = Beat> + '_> {
        let Self { seed, trial, deepest, .. } = *self;
        let game = self.game.clone();
        let (sink, handfuls) = mpsc::sync_channel(2);
        let story = Story { sink: Some(sink), ..Story::default() };
        let narrate = move || Story { sink: None, ..game.narrate(seed, trial, story) };
        let narrator = thread::Builder::new().stack_size(STACK).spawn(narrate).expect("there is room for a thread");
        let last = iter::once_with(|| {
            let story = narrator.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
            if let Some(fault) = story.fault {
                self.fault.get_or_init(|| fault);
            }
            story.beats
        });
        let abridged = move |beat: Beat| match deepest {
            Some(deepest) => (beat.depth <= deepest).then(|| Beat { rolls: Vec::new(), ..beat }),
            None => Some(beat),
        };
        self.length.set(0);
        let beats = handfuls.into_iter().chain(last).flatten().filter_map(abridged);
        Box::new(beats.inspect(|_| self.length.update(|length| length + 1)))
    }

    pub fn length(&self) -> usize {
        self.length.get()
    }

    /// What cut the story short, once it has been read to its end.
    pub fn fault(&self) -> Option<&Problem> {
        self.fault.get()
    }
}

impl Reader<'_> {
    /// The next beat, if both stories have it, with the base's rolls and then the variant's further ones. A die that
    /// only one of them rolls does not part them.
    pub fn next_shared(&mut self) -> Option<Beat> {
        let Some((variant, theirs)) = &mut self.theirs else { return self.ours.next() };
        let ours = self.ours.peek()?;
        let theirs = theirs.next_if(|theirs| (ours.depth, &ours.text) == (theirs.depth, &theirs.text))?;
        let further = theirs.rolls.iter().filter(|roll| !ours.rolls.contains(roll));
        let further: Vec<String> = further.map(|roll| format!("with {variant}, {roll}")).collect();
        let mut beat = self.ours.next()?;
        beat.rolls.extend(further);
        Some(beat)
    }

    /// The next beat of each, until both are over.
    pub fn next_pair(&mut self) -> Option<[Option<Beat>; 2]> {
        (!self.is_done()).then(|| [self.ours.next(), self.theirs.as_mut().and_then(|(_, beats)| beats.next())])
    }

    pub fn is_done(&mut self) -> bool {
        self.ours.peek().is_none() && self.theirs.as_mut().is_none_or(|(_, beats)| beats.peek().is_none())
    }
}
