//! How two states of a book differ, in words; and hand edits made again on a state that a correction has changed.

use indexmap::IndexMap;
use toml_edit::{Item, TableLike, value};

use super::state::{ROSTER, State};
use crate::error::{Result, Source};
use crate::names::plain;
use crate::sheet::{Sheet, SheetSort, SheetWriter, whole};
use crate::words::spoken;

const MEN: SheetSort = SheetSort { noun: "roster", required: &["stable", "name"], is_row: |_| false, is_typed: false };
/// An edit of these sets a figure. That of any other number adds to it, as a point of skill does.
const SET: [&str; 2] = ["wounds", "streak"];

type Cells = IndexMap<String, String>;

/// The rows of a roster, by the men's plain names.
struct Men {
    sheet: Sheet,
    rows: IndexMap<String, Cells>,
}

impl Men {
    fn of(state: &State) -> Result<Self> {
        let sheet = Sheet::parse(&Source::new(ROSTER, state.roster.trim_start_matches('\u{feff}')), &MEN)?;
        let rows = sheet.rows.iter().map(|row| {
            let cells = sheet.under_headings(row).into_iter();
            let cells: Cells = cells.map(|(key, it)| (key.to_owned(), it.written.clone())).collect();
            (plain(cell(&cells, "name")), cells)
        });
        Ok(Self { rows: rows.collect(), sheet })
    }

    /// A man's row in `later`: under his name, or else a new one that differs in nothing but the name.
    fn find<'l>(&self, name: &str, later: &'l Self) -> Option<(&'l String, &'l Cells)> {
        later.rows.get_key_value(name).or_else(|| {
            let mut new = later.rows.iter().filter(|(name, _)| !self.rows.contains_key(*name));
            new.find(|(_, cells)| changes(&self.rows[name], cells).iter().all(|(key, ..)| *key == "name"))
        })
    }
}

fn cell<'c>(cells: &'c Cells, key: &str) -> &'c str {
    cells.get(key).map_or("", |text| text.trim())
}

/// Each cell that differs: its key, and what it held and holds.
fn changes<'c>(old: &'c Cells, new: &'c Cells) -> Vec<(&'c str, &'c str, &'c str)> {
    let keys = old.keys().chain(new.keys().filter(|key| !old.contains_key(*key)));
    let cells = keys.map(|key| (key.as_str(), cell(old, key), cell(new, key)));
    cells.filter(|(_, old, new)| old != new && (whole(old).is_none() || whole(old) != whole(new))).collect()
}

fn change(key: &str, old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| if text.is_empty() { "nothing" } else { text });
    format!("{} from {old} to {new}", spoken(key))
}

/// A line for each man and each line of `[book]` that differs.
pub(super) fn differences(old: &State, new: &State) -> Result<Vec<String>> {
    let (before, after, mut told) = (Men::of(old)?, Men::of(new)?, Vec::new());
    let who = |cells: &Cells| format!("{} of {}", cell(cells, "name"), cell(cells, "stable"));
    let mut joined = after.rows.clone();
    for (name, cells) in &before.rows {
        let Some((name, now)) = before.find(name, &after) else {
            told.push(format!("{} is off the roster", who(cells)));
            continue;
        };
        joined.shift_remove(name);
        let changes: Vec<_> = changes(cells, now).into_iter().map(|(key, old, new)| change(key, old, new)).collect();
        told.extend((!changes.is_empty()).then(|| format!("{}: {}", who(cells), changes.join(", "))));
    }
    told.extend(joined.values().map(|cells| format!("{} joins", who(cells))));
    let [mut before, mut after] = [Cells::new(), Cells::new()];
    flatten(&old.book()?, "book", &mut before);
    flatten(&new.book()?, "book", &mut after);
    let lines = changes(&before, &after).into_iter().filter(|(key, ..)| *key != "book.version");
    told.extend(lines.map(|(key, old, new)| format!("`{key}`{}", change("", old, new))));
    Ok(told)
}

fn flatten(table: &dyn TableLike, path: &str, lines: &mut Cells) {
    for (key, item) in table.iter() {
        match item.as_table_like() {
            Some(table) => flatten(table, &format!("{path}.{key}"), lines),
            None => _ = lines.insert(format!("{path}.{key}"), bare(item)),
        }
    }
}

/// A value without its quotes and comments.
fn bare(item: &Item) -> String {
    let one =
        |it: &toml_edit::Value| it.as_str().map_or_else(|| it.clone().decorated("", "").to_string(), str::to_owned);
    match item.as_array() {
        Some(list) => list.iter().map(one).collect::<Vec<_>>().join(", "),
        None => item.as_value().map(one).unwrap_or_default(),
    }
}

/// `onto`, with the edits that made `edited` of `written`, and with the rules and comments of `edited`.
/// `lost` gains each edited man whom `onto` does not have.
pub(super) fn again(written: &State, edited: &State, onto: &State, lost: &mut Vec<String>) -> Result<State> {
    let mut book = onto.book()?;
    edit_book(&written.book()?, &edited.book()?, &mut book);
    let roster = match (written.roster == edited.roster, written.roster == onto.roster) {
        (true, _) => onto.roster.clone(),
        (_, true) => edited.roster.clone(),
        _ => edit_roster(&Men::of(written)?, &Men::of(edited)?, Men::of(onto)?, lost),
    };
    Ok(edited.with(book, roster)?)
}

fn edit_roster(written: &Men, edited: &Men, mut onto: Men, lost: &mut Vec<String>) -> String {
    let mut joined = edited.rows.clone();
    for (name, old) in &written.rows {
        let Some((new_name, new)) = written.find(name, edited) else {
            onto.rows.shift_remove(name);
            continue;
        };
        joined.shift_remove(new_name);
        let changes = changes(old, new);
        let Some(cells) = onto.rows.get_mut(name) else {
            lost.extend((!changes.is_empty()).then(|| cell(old, "name").to_owned()));
            continue;
        };
        for (key, old, new) in changes {
            let text = match [old, new, cell(cells, key)].map(whole) {
                [Some(old), Some(new), Some(now)] if !SET.contains(&key) => {
                    now.saturating_add(new.saturating_sub(old)).max(new.min(0)).to_string()
                }
                _ => new.to_owned(),
            };
            cells.insert(key.to_owned(), text);
        }
    }
    onto.rows.extend(joined);
    let mut sheet = SheetWriter::new(edited.sheet.separator);
    for (key, heading) in &edited.sheet.columns {
        sheet.column(key, &heading.written);
    }
    for cells in onto.rows.into_values() {
        sheet.row(cells.into_iter().filter(|(_, text)| !text.is_empty()));
    }
    sheet.text()
}

fn edit_book(written: &dyn TableLike, edited: &dyn TableLike, onto: &mut dyn TableLike) {
    for (key, _) in written.iter().filter(|(key, _)| !edited.contains_key(key)) {
        onto.remove(key);
    }
    for (key, new) in edited.iter() {
        let old = written.get(key);
        if let Some((old, new)) = old.and_then(Item::as_table_like).zip(new.as_table_like()) {
            if let Some(onto) = onto.get_mut(key).and_then(Item::as_table_like_mut) {
                edit_book(old, new, onto);
            }
        } else if old.is_none_or(|old| bare(old) != bare(new)) {
            let item = match [old, Some(new), onto.get(key)].map(|item| item?.as_integer()) {
                [Some(old), Some(new), Some(now)] => value(now.saturating_add(new.saturating_sub(old))),
                _ => new.clone(),
            };
            onto.insert(key, item);
        }
    }
}
