//! Plain English for numbers, names and lists.

/// `100,000`.
pub(crate) fn count(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// A whole number of two digits and then zeros: `1,300`.
pub(crate) fn rounded(number: f64) -> String {
    let unit = libm::pow(10.0, (libm::log10(number).floor() - 1.0).max(0.0));
    count(((number / unit).round() * unit) as u64)
}

/// `a, b and c`.
pub(crate) fn listed(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Starts a phrase of ours with a capital. Not for a user's name, which stays as he wrote it.
pub(crate) fn capital(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `Spring games: tonight's card`, or `Tonight's card` where there is no title.
pub(crate) fn titled(title: Option<&str>, phrase: &str) -> String {
    title.map_or_else(|| capital(phrase), |title| format!("{title}: {phrase}"))
}

/// A key as prose: `knocked out`.
pub(crate) fn spoken(key: &str) -> String {
    key.replace('_', " ")
}

/// `a duel`, `an appeal`
pub(crate) fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}

/// `1 attack`, `2 attacks`
pub(crate) fn counted(count: i64, noun: &str) -> String {
    format!("{count} {}", if count == 1 { noun.to_owned() } else { plural(noun) })
}

pub(crate) fn plural(noun: &str) -> String {
    format!("{noun}{}", if noun.ends_with("sh") { "es" } else { "s" })
}

/// The verb for a key, by its last word: `wounds` are, but `rage`, `bonus` and `class` are each one thing.
pub(crate) fn is_or_are(key: &str) -> &'static str {
    let is_plural = key.ends_with('s') && !["ss", "us", "is"].iter().any(|ending| key.ends_with(ending));
    if is_plural { "are" } else { "is" }
}

/// The first few names, and how many more there are.
pub(crate) fn some_of(names: &[impl AsRef<str>], most: usize) -> String {
    let mut shown: Vec<String> = names.iter().take(most).map(|name| name.as_ref().to_owned()).collect();
    shown.extend((names.len() > most).then(|| format!("{} more", names.len() - most)));
    listed(&shown)
}

/// `-100,000`.
pub(crate) fn signed_count(number: i64) -> String {
    format!("{}{}", if number < 0 { "-" } else { "" }, count(number.unsigned_abs()))
}
