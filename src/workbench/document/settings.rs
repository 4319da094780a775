//! Setting, removing and renaming, however the text writes a path. Paths here are spelt as the text spells them.

use toml_edit::InlineTable;

use super::lines::{Line, Lines, dotted};
use super::{paths, values};
use crate::error::{Problem, Result};

impl Lines {
    /// The setting whose value holds this path in its braces, or is in its way.
    pub fn around(&self, path: &[String]) -> Option<usize> {
        self.all.iter().position(|line| line.holds() && line.path.len() < path.len() && path.starts_with(&line.path))
    }

    /// Alters the table that holds a path, within the braces of a line.
    fn alter(&mut self, at: usize, path: &[String], change: impl FnOnce(&mut InlineTable, &str)) -> Result<()> {
        let line = &mut self.all[at];
        let altered = line.parsed().zip(path[line.path.len()..].split_last()).and_then(|(mut value, (key, table))| {
            values::alter(&mut value, table, |table| change(table, key))?;
            Some(values::bare(&value))
        });
        line.value = altered.ok_or_else(|| {
            let cause = format!("`{}` cannot be set, since `{}` is one value", dotted(path), dotted(&line.path));
            Problem::new(cause).help("change that value, or remove it first")
        })?;
        Ok(())
    }

    /// Sets the value of a line, or one in its braces.
    pub fn set_in(&mut self, at: usize, path: &[String], value: &str) -> Result<()> {
        if self.all[at].path == path {
            value.clone_into(&mut self.all[at].value);
            return Ok(());
        }
        let value = value.parse().map_err(|_| Problem::new(format!("`{value}` is not a value")))?;
        self.alter(at, path, |table, key| values::put(table, key, value))
    }

    /// Sets a value, which is TOML. A new line belongs to the house rule of this title.
    pub fn set(&mut self, path: &[String], value: &str, title: Option<&str>) -> Result<()> {
        if let Some(at) = self.all.iter().position(|line| line.holds() && path.starts_with(&line.path)) {
            return self.set_in(at, path, value);
        }
        let (_, table) = path.split_last().ok_or_else(|| Problem::new("the edit names no setting"))?;
        let within = self.indices(|line| !line.is_off && line.path.starts_with(path));
        self.drop_lines(&within);
        let beside = |line: &Line| {
            line.is_setting()
                && line.depth <= table.len()
                && line.path.len() > table.len()
                && line.path.starts_with(table)
        };
        let (at, depth) = match self.all.iter().rposition(beside) {
            Some(last) => {
                self.switch_heading_on(last);
                (last + 1, self.all[last].depth)
            }
            None if table.is_empty() => (0, 0),
            None => (self.open_table(table, None) + 1, table.len()),
        };
        self.all.insert(at, self.setting(path, depth, value).tagged(title));
        Ok(())
    }

    pub fn switch_heading_on(&mut self, at: usize) {
        if let Some(heading) = self.heading_of(at) {
            self.all[heading].is_off = false;
        }
    }

    /// Adds a table, unless the text has it.
    pub fn add_table(&mut self, path: &[String], title: Option<&str>) -> Result<()> {
        match self.around(path) {
            _ if path.is_empty() || self.has(path) => {}
            Some(at) => self.set_in(at, path, "{}")?,
            None => _ = self.open_table(path, title),
        }
        Ok(())
    }

    /// The heading of a table. A new one goes after the tables most like it, or else after all the rules.
    fn open_table(&mut self, path: &[String], title: Option<&str>) -> usize {
        if let Some(at) = self.all.iter().position(|line| line.is_heading() && line.path == path) {
            self.all[at].is_off = false;
            return at;
        }
        let likeness = |line: &Line| line.path.iter().zip(path).take_while(|(ours, theirs)| ours == theirs).count();
        let headings = self.all.iter().enumerate().filter(|(_, line)| line.is_heading());
        let kin = headings.filter(|(_, line)| likeness(line) > 0 || paths::is_rule(&line.path));
        let after = kin.max_by_key(|(_, line)| likeness(line)).map_or(0, |(at, _)| at + 1);
        let next = self.all[after..].iter().position(Line::is_heading).map(|at| after + at);
        // The comments just above the next heading are its own.
        let mut at = next.unwrap_or(self.all.len());
        while next.is_some() && at > after && self.all[at - 1].path.is_empty() && !self.all[at - 1].is_blank() {
            at -= 1;
        }
        while at > after && self.all[at - 1].is_blank() {
            at -= 1;
        }
        self.all.splice(at..at, [self.blank(), self.heading(path).tagged(title)]);
        at + 1
    }

    pub fn indices(&self, is_wanted: impl Fn(&Line) -> bool) -> Vec<usize> {
        (0..self.all.len()).filter(|&at| !self.all[at].path.is_empty() && is_wanted(&self.all[at])).collect()
    }

    /// Removes some lines, and each heading that they leave without a use.
    pub fn drop_lines(&mut self, lines: &[usize]) {
        let mut is_dropped = vec![false; self.all.len()];
        for &at in lines {
            is_dropped[at] = true;
        }
        let headings: indexmap::IndexSet<usize> = lines.iter().filter_map(|&at| self.heading_of(at)).collect();
        for heading in headings {
            let left: Vec<bool> =
                self.under(heading).filter(|(at, _)| !is_dropped[*at]).map(|it| it.1.is_off).collect();
            if is_dropped[heading] && !left.is_empty() {
                // What is switched off under it still needs it.
                (is_dropped[heading], self.all[heading].is_off) = (false, true);
            } else if !paths::stands_empty(&self.all[heading].path) {
                is_dropped[heading] = left.is_empty();
                self.all[heading].is_off |= left.iter().all(|is_off| *is_off);
            }
            if is_dropped[heading] && heading > 0 && self.all[heading - 1].is_blank() {
                is_dropped[heading - 1] = true;
            }
        }
        let mut is_dropped = is_dropped.into_iter();
        self.all.retain(|_| is_dropped.next() != Some(true));
    }

    /// Removes a line, or a path in its braces.
    pub fn remove_in(&mut self, at: usize, path: &[String]) -> Result<()> {
        if self.all[at].path == path {
            self.drop_lines(&[at]);
            return Ok(());
        }
        self.alter(at, path, |table, key| _ = table.remove(key))
    }

    /// Removes a setting or a table. What is switched off goes only with the member or effect that it is part of.
    pub fn remove(&mut self, path: &[String]) -> Result<()> {
        if path.is_empty() || !self.has(path) {
            return Ok(());
        }
        if let Some(at) = self.around(path) {
            return self.remove_in(at, path);
        }
        let lines = self.indices(|line| line.path.starts_with(path) && (!line.is_off || paths::is_named(path)));
        self.drop_lines(&lines);
        match path.get(..2).filter(|owner| path.len() > 2 && paths::stands_empty(owner)) {
            Some(owner) => self.add_table(owner, None),
            None => Ok(()),
        }
    }

    pub fn rename(&mut self, path: &[String], to: &str) -> Result<()> {
        if let Some(at) = self.around(path) {
            return self.alter(at, path, |table, key| values::rename(table, key, to));
        }
        for at in self.indices(|line| line.path.starts_with(path)) {
            self.all[at].rename(path.len() - 1, to);
        }
        Ok(())
    }

    /// Writes the braces around a path as a line for each key, so that a new key can have a comment of its own.
    pub fn unbrace(&mut self, path: &[String]) -> Result<()> {
        while let Some(at) = self.around(path) {
            let line = self.all[at].clone();
            let Some(toml_edit::Value::InlineTable(table)) = line.parsed().filter(|_| !paths::is_whole(&line.path))
            else {
                break;
            };
            let inner = table.iter().map(|(key, value)| {
                let path = [&line.path[..], &[key.to_owned()]].concat();
                self.setting(&path, line.depth, &values::bare(value)).tagged(line.tag())
            });
            let inner: Vec<Line> = inner.chain(line.comment()).collect();
            self.all.splice(at..=at, inner);
            self.add_table(&line.path, None)?;
        }
        Ok(())
    }
}
