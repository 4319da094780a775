//! What a kind has to say of a run, and the means by which it says so.

pub(crate) mod charts;
mod draft;
pub(crate) mod rivals;
mod view;

pub(crate) use draft::Summary;
pub(crate) use view::{NamedFigure, View};
