//! What a kind of scenario says of its tables.

/// A kind of scenario, as far as the loader knows it.
#[derive(Debug)]
pub(crate) struct KindRules {
    /// As a scenario's `kind` names it.
    pub name: &'static str,
    /// A short, commented scenario that runs as it is.
    pub template: &'static str,
}
