//! A Monte Carlo balance simulator for three Roman tabletop games, with house rules as data.
//!
//! Load a [`Scenario`], play it, and read the [`Results`]. Each figure is an [`Estimate`] with its interval.
//!
//! ```
//! let scenario = munus::Scenario::parse(
//!     r#"
//!     kind = "mercy"
//!
//!     [cases.veteran]
//!     rank = "veteranus"
//!
//!     [variants.kinder]
//!     mercy.threshold = 6
//!     "#,
//! )?;
//! let results = scenario.trials(10_000).seed(7).run()?;
//!
//! // A veteran needs a 5 or a 6, and a kinder crowd gives him one face more.
//! let spared = results.metric("spared.veteran").unwrap();
//! assert!((spared.value.unwrap() - 2.0 / 6.0).abs() < 0.02);
//! let gain = results.difference("kinder", "spared.veteran").unwrap();
//! assert!(gain.low.unwrap() > 0.14 && gain.high.unwrap() < 0.19);
//! # Ok::<(), munus::Error>(())
//! ```
//!
//! [`Scenario::load`] reads a file, and [`Scenario::solve`] gives exact figures in place of sampled ones. The same
//! scenario and seed give the same results on any number of threads and any CPU.
//!
//! All of the above needs no feature. [`Scenario::load_from`] reads [`MemoryFiles`] in place of the disk.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `report` | `Scenario::report`, which gives a run as text, JSON, a page and SVG. It needs no disk and no second thread, and builds for WebAssembly |
//! | `cli`, the default | `report`, and the `munus` program with polars and clap |

// The lower modules also serve the commands. The default build is the one that finds dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "report")]
mod analysis;
mod answer;
mod bind;
#[cfg(feature = "report")]
mod campaign_book;
#[cfg(feature = "cli")]
mod cli;
mod dice;
mod error;
mod eval;
mod files;
mod formula;
mod games;
mod id;
mod input;
mod names;
mod play;
#[cfg(feature = "report")]
mod report;
mod rules;
mod run;
mod sheet;
mod stats;
mod words;
#[cfg(feature = "report")]
#[doc(hidden)]
pub mod workbench;

pub use answer::results::{BASE, Estimate, Method, Results};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::command_line;
pub use error::Error;
pub use files::MemoryFiles;
#[cfg(feature = "report")]
pub use report::Report;
pub use run::scenario::Scenario;
