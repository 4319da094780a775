//! What the parser keeps while it reads a formula.

use crate::error::{Problem, Result};
use crate::formula::scan::Scanner;
use crate::formula::syntax::Expr;

/// A piece of syntax, or the first mistake in it.
pub(super) type Parsed<T = Expr> = Result<T, Problem>;

/// Reads one formula by recursive descent, and counts how deep it is.
pub(super) struct Parser<'a> {
    pub scanner: Scanner<'a>,
    pub level: usize,
}
