//! The formula language: its syntax, and the graph that rules are compiled to.

mod arithmetic;
mod combine;
mod compared;
pub(crate) mod graph;
pub(crate) mod misread;
mod needs;
mod parse;
mod plain;
mod pools;
mod print;
mod ranking;
mod reroll;
mod rounding;
mod scan;
pub(crate) mod sorting;
pub(crate) mod statement;
pub(crate) mod steps;
mod syntax;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use arithmetic::Arithmetic;
pub(crate) use compared::ComparedSum;
#[cfg(feature = "report")]
pub(crate) use parse::parsed;
pub(crate) use parse::{is_reserved, parse, parse_statement};
pub(crate) use ranking::Ranking;
pub(crate) use syntax::{DEAL, Expr, Filter, Form, Function, Group, GroupExpr, Operator, USUAL};
