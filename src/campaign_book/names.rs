//! Names for new men.

use std::collections::HashSet;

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

/// Roman names that are not among `used`, without end.
pub(super) fn unused<'a>(used: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = String> {
    let mut used: HashSet<String> = used.into_iter().map(plain).collect();
    let names: Vec<_> = NAMES.split(' ').collect();
    let all = (0..).map(move |number: usize| {
        let (name, turn) = (names[number * STRIDE % names.len()], number / names.len());
        EPITHETS.get(turn).map_or_else(|| format!("{name} {}", turn + 1), |epithet| format!("{name}{epithet}"))
    });
    all.filter(move |name| used.insert(plain(name)))
}
