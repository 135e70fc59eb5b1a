//! The words that the reader recognises in cells and headings. All comparisons ignore ASCII case.

use super::number::{is_number, parse_with_any_mark};

/// `words` is a list with spaces between its entries.
pub fn is_one_of(text: &str, words: &str) -> bool {
    words.as_bytes().split(|&byte| byte == b' ').any(|word| word.eq_ignore_ascii_case(text.as_bytes()))
}

pub fn split_words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|symbol: char| symbol.is_ascii() && !symbol.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

pub fn is_missing_token(text: &str) -> bool {
    const TOKENS: [&str; 17] = [
        "na", "n/a", "#n/a", "<na>", "n.a.", "nan", "np.nan", "null", "none", "nil", "missing", ".", "..", "?", "-",
        "–", "—",
    ];
    TOKENS.iter().any(|token| token.eq_ignore_ascii_case(text))
}

/// Probably meant as a number, so a fault in it is a typo and not a heading.
pub fn looks_numeric(text: &str) -> bool {
    let unsigned = text.trim_start_matches(['-', '−', '+', '.', '$', '€', '£', '<', '>', '~', '=', '≈', '(']);
    match unsigned.chars().next() {
        Some('0'..='9' | '０'..='９') => unsigned.chars().filter(|symbol| symbol.is_alphabetic()).nth(3).is_none(),
        Some('i' | 'I' | '∞' | '#') => is_one_of(unsigned, "inf infinity ∞ #div/0! #value! #ref! #num! #name?"),
        _ => false,
    }
}

/// The number inside `$5`, `170cm` or `about 12`.
pub fn parse_embedded_number(text: &str) -> Option<f64> {
    parse_with_any_mark(text.trim_matches(|symbol: char| !symbol.is_ascii_digit()))
}

/// A number with a prefix or a suffix that the reader does not remove: `$5`, `170cm`, `<5`.
pub fn is_affixed_number(text: &str) -> bool {
    looks_numeric(text) && parse_embedded_number(text).is_some()
}

/// A number with a letter in place of a digit that it resembles, as in `l70`. `O2` has too few digits to count.
pub fn is_mistyped_number(text: &str) -> bool {
    let digit_count = text.bytes().filter(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
    let has_enough_digits = digit_count > 1 || (digit_count == 1 && !text.contains(['I', 'O']));
    has_enough_digits && is_number(&text.replace(['l', 'I', 'O', 'o'], "1"))
}

pub fn is_censored_value(text: &str) -> bool {
    text.strip_suffix('+').or(text.strip_prefix(['<', '>', '≤', '≥'])).is_some_and(|rest| is_number(rest.trim()))
}

pub fn is_class_interval(text: &str) -> bool {
    let inner = text.trim_matches(['[', '(', ')', ']']);
    let mut splits = ["-", "–", " to ", ", "].into_iter().filter_map(|separator| inner.split_once(separator));
    splits.any(|(low, high)| is_number(low.trim()) && is_number(high.trim_matches([' ', '<'])))
}

pub fn is_year(text: &str) -> bool {
    text.len() == 4 && text.parse().is_ok_and(|year: usize| (1900..=2100).contains(&year))
}

/// After a number and a space, `text` changes its value, as in `1 1/2`, `2 x 10^3` and `3 million`.
pub fn continues_number(text: &str) -> bool {
    looks_numeric(text.trim_start_matches(['x', '×', '*'])) || is_one_of(text, "k thousand million billion")
}

pub fn is_unit_name(text: &str) -> bool {
    const UNITS: &str = "mm cm m km in inch inches ft feet mi miles mg g kg lb lbs oz ml l ms s sec secs seconds min \
                         mins minutes h hr hrs hours days weeks months yr yrs years mph hz degc degf usd eur unit units";
    is_one_of(text, UNITS)
}

/// A cell in a row of units or types under a header: `kg`, `(s)`, `m/s`, `<dbl>`.
pub fn is_unit_annotation(text: &str) -> bool {
    let has_unit_symbol = text.len() < 9 && text.contains(['/', '%', '°', '$', '€', '£']);
    is_unit_name(text) || text.starts_with(['(', '[', '<']) || has_unit_symbol
}

/// Names a column of identifiers, whatever their order.
pub fn is_identifier_name(name: &str) -> bool {
    let ends_with_id = split_words(name).next_back().is_some_and(|word| is_one_of(word, "id"));
    ends_with_id || name == "Unnamed: 0" || is_one_of(name, "rownames rowname row.names ...1")
}

/// Names a column of row numbers, if its values increase.
pub fn is_row_number_name(name: &str) -> bool {
    is_number_abbreviation(name)
        || is_one_of(name, "index s.no row obs observation case subject participant student trial run replicate")
}

/// Short for "number", which may mean "number of" as well as "row number".
pub fn is_number_abbreviation(name: &str) -> bool {
    is_one_of(name, "# no no. nr nr.")
}

/// Names a column that is computed from the counts beside it.
pub fn is_derived_frequency_name(name: &str) -> bool {
    name.contains('%')
        || split_words(name).any(|word| is_one_of(word, "percent percentage proportion cumulative relative"))
}

/// `x`, or `x` with a unit or a suffix: `X (s)`, `y_obs`.
pub fn is_axis_name(name: &str, axis: &str) -> bool {
    split_words(name).next().is_some_and(|word| is_one_of(word, axis))
}

pub fn is_frequency_name(name: &str) -> bool {
    is_one_of(name.trim_end_matches(['.', ':']), "frequency freq frequencies")
}

/// Often heads counts, but also heads ordinary observations.
pub fn is_count_like_name(name: &str) -> bool {
    let has_word = |words| split_words(name).any(|word| is_one_of(word, words));
    (has_word("count counts freq frequency tally observed occurrences number") && !has_word("hz khz mhz"))
        || is_one_of(name, "n f times")
}

pub fn is_censoring_name(name: &str) -> bool {
    split_words(name).any(|word| is_one_of(word, "censored censor censoring cens"))
}

/// Marks censoring beside a lifetime, but can mean something else beside other values.
pub fn is_event_name(name: &str) -> bool {
    is_one_of(name, "event status delta dead died death failed")
}

/// Tells the header from a title or a row of units beside it.
pub fn is_common_heading(name: &str) -> bool {
    is_one_of(name, "x y name date value count score height weight mass")
        || is_frequency_name(name)
        || is_identifier_name(name)
        || is_censoring_name(name)
}
