//! Keeps a user's words as text, wherever they are written.

/// Without what a terminal would obey or XML forbids. Line breaks and tabs become spaces.
pub(super) fn printable(text: &str) -> String {
    let shown = |letter: char| match letter {
        '\n' | '\r' | '\t' => ' ',
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ if letter.is_control() => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.chars().map(shown).collect()
}

pub(super) fn xml(text: &str) -> String {
    minijinja::HtmlEscape(&printable(text)).to_string().replace("&#x2f;", "/")
}

pub(super) fn markdown(text: &str) -> String {
    let letters: Vec<char> = printable(text).trim().chars().collect();
    let is_word = |at: usize| letters.get(at).is_some_and(|letter| letter.is_alphanumeric());
    // `- `, `+ ` or `1. ` at the start would begin a list.
    let digits = letters.iter().take_while(|letter| letter.is_ascii_digit()).count();
    let marks_list = |at: usize| at == digits && letters.get(at + 1) == Some(&' ');
    let mut safe = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        match letter {
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '&' => safe += "&amp;",
            // Inside a word it marks nothing, and metrics are full of them.
            '_' if at > 0 && is_word(at - 1) && is_word(at + 1) => safe.push(letter),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => safe.extend(['\\', letter]),
            '-' | '+' | '.' | ')' if marks_list(at) => safe.extend(['\\', letter]),
            _ => safe.push(letter),
        }
    }
    safe
}

/// A chart's name, as one that stays inside its folder on any system.
pub(super) fn file_stem(name: &str) -> String {
    safe_stem(&name.to_lowercase(), "chart")
}

/// The words of a name, joined by hyphens. `noun` stands in if it has none, and follows a name that Windows reserves.
pub(super) fn safe_stem(name: &str, noun: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
    let stem = words.collect::<Vec<_>>().join("-");
    match stem.to_lowercase().trim_end_matches(char::is_numeric) {
        _ if stem.is_empty() => noun.into(),
        "con" | "prn" | "aux" | "nul" | "com" | "lpt" if stem.chars().count() <= 4 => format!("{stem}-{noun}"),
        _ => stem[..stem.floor_char_boundary(80)].into(),
    }
}

/// A command as a shell would have to be given it.
pub(super) fn command(words: &[String]) -> String {
    let is_bare =
        |word: &str| !word.is_empty() && word.chars().all(|it| it.is_ascii_alphanumeric() || "_-.,=/:%+".contains(it));
    let quote = |word: &String| match shlex::try_quote(word) {
        Ok(quoted) if !is_bare(word) => quoted.into_owned(),
        _ => word.clone(),
    };
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// Printable lines. It breaks only at spaces, so that a path or a metric can be copied whole.
pub(super) fn wrapped(text: &str, width: usize, indent: &str) -> Vec<String> {
    let options = textwrap::Options::new(width)
        .subsequent_indent(indent)
        .break_words(false)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&printable(text), options).into_iter().map(String::from).collect()
}
