//! What the parser keeps while it reads a formula.

use crate::error::{Problem, Result};
use crate::formula::scan::Scanner;
use crate::formula::syntax::Expr;

/// A piece of syntax, or the first mistake in it.
pub(super) type Parsed<T = Expr> = Result<T, Problem>;

/// A recursive-descent parser for one formula. `level` is the current depth of nesting, which is limited.
pub(super) struct Parser<'a> {
    pub scanner: Scanner<'a>,
    pub level: usize,
}
