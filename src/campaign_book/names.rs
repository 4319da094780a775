//! Names for new men.

use std::collections::HashSet;
use std::hash::Hasher;

use crate::names::plain;

const NAMES: &str = "Albanus Aptus Aquila Asper Atticus Audax Aureolus Barbatus Bato Brocchus Burrus Callidus Calvus \
    Candidus Carbo Castor Celer Cerdo Cinnamus Clemens Columbus Constans Corvus Crassus Crispus Cursor Dexter Diodorus \
    Drusus Eros Falco Faustus Ferox Festus Firmus Flaccus Florus Fortis Fronto Fulgur Fuscus Gallus Geminus Glaucus \
    Gracilis Hermes Iaculator Ingenuus Iustus Laetus Lascivus Lentulus Leo Lepidus Longinus Lucrio Lupus Macer Magnus \
    Marcellus Maternus Maurus Murranus Mus Naso Nasica Nepos Nero Niger Nobilior Oceanus Optatus Pardus Paullus Pertinax \
    Philippus Placidus Pollux Princeps Probus Proculus Pudens Pulcher Rapidus Regulus Rufus Rusticus Sabinus Scaeva \
    Scaurus Senecio Serenus Severus Silvanus Spiculus Strabo Taurus Tigris Triumphus Turbo Ursus Valens Varro Velox \
    Victor Vitalis";
const EPITHETS: [&str; 10] =
    ["", " Minor", " Tertius", " Quartus", " Quintus", " Sextus", " Septimus", " Octavus", " Nonus", " Decimus"];
/// Shares no factor with the number of names, so that men who join together do not share an initial.
const STRIDE: usize = 37;

/// A name that goes by the evening and the stable, so that a correction elsewhere seldom changes it.
pub(super) fn for_new_man(taken: &HashSet<String>, games: u64, stable: &str) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(format!("{games} {}", plain(stable)).as_bytes());
    unused(taken, usize::from(hasher.finish() as u16)).next().expect("they never end")
}

/// Roman names whose plain forms are not `taken`, from the one at `start` on and without end.
pub(super) fn unused(taken: &HashSet<String>, start: usize) -> impl Iterator<Item = String> {
    let names: Vec<_> = NAMES.split(' ').collect();
    let all = (0..).map(move |number: usize| {
        let (name, turn) = (names[(start + number) * STRIDE % names.len()], number / names.len());
        EPITHETS.get(turn).map_or_else(|| format!("{name} {}", turn + 1), |epithet| format!("{name}{epithet}"))
    });
    all.filter(move |name| !taken.contains(&plain(name)))
}
