//! How the page hears of long work.

/// Is told what work is under way, how many steps are done, and how many there are; 0 if nobody knows.
pub type Progress = fn(what: &str, done: u64, steps: u64);
