//! The program as users meet it. It is one binary with a module for each subject, since each binary links polars.

mod balancing;
mod book;
mod card;
mod cases;
mod charts;
mod checking;
mod cookbook;
mod desk;
mod dice;
mod effects_of_many;
mod embedding;
mod every_name;
mod examples;
mod files;
#[cfg(unix)]
mod manual;
mod mercy;
mod mistakes;
mod names;
mod odds;
mod page;
mod pairing;
mod reading_back;
mod repeating;
mod replaying;
mod rosters;
mod running;
mod setup;
mod solving;
mod strategy;
mod surprises;
mod tables;
mod ties;
mod trust;
mod warnings;
mod workbooks;
