//! Numbers as text: decimal marks, thousands separators and limits.

use crate::expr::{Expr, parse_expression};
use crate::numeric::format::{self, quote_text};
use crate::numeric::{Interval, MIN_MAGNITUDE};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    pub fn get_opposite(self) -> DecimalMark {
        if self == DecimalMark::Point { DecimalMark::Comma } else { DecimalMark::Point }
    }

    fn to_char(self) -> char {
        if self == DecimalMark::Point { '.' } else { ',' }
    }
}

/// What the spelling of one number says about the decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notation {
    /// No point and no comma: `12`.
    Neutral,
    /// Valid with this decimal mark only: `1.5`.
    Decimal(DecimalMark),
    /// The same, with a thousands separator: `1,234.5`.
    Grouped(DecimalMark),
    /// Holds this mark before three digits, where it could also separate thousands: `1.250`.
    Ambiguous(DecimalMark),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NumberError {
    Invalid,
    Overflow,
    Underflow,
}

impl NumberError {
    pub fn get_description(self) -> &'static str {
        match self {
            NumberError::Invalid => "is not a number",
            NumberError::Overflow => "is beyond the limit of ±1e300",
            NumberError::Underflow => "is closer to 0 than the limit of 1e-300",
        }
    }
}

pub fn is_group_space(symbol: char) -> bool {
    matches!(symbol, ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}')
}

/// Clinger's fast path: up to 15 digits and a power of ten are both exact, so their quotient is correctly rounded.
/// The library's compact build calls `pow` here, which took a fifth of the time to read a column.
fn parse_short_decimal(text: &str, mark: DecimalMark) -> Option<f64> {
    let unsigned = text.as_bytes().strip_prefix(b"-").unwrap_or(text.as_bytes());
    if unsigned.len() > 15 || !unsigned.last()?.is_ascii_digit() {
        return None;
    }
    let (mut digits, mut divisor) = (0.0, None);
    for &byte in unsigned {
        match byte {
            b'0'..=b'9' => {
                (digits, divisor) = (10.0 * digits + f64::from(byte - b'0'), divisor.map(|power| 10.0 * power))
            }
            _ if char::from(byte) == mark.to_char() && divisor.is_none() => divisor = Some(1.0),
            _ => return None,
        }
    }
    Some(if unsigned.len() < text.len() { -digits } else { digits } / divisor.unwrap_or(1.0))
}

/// Parses a number with the given decimal mark, with or without thousands separators.
pub fn parse_with_mark(text: &str, mark: DecimalMark) -> Option<f64> {
    if let Some(value) = parse_short_decimal(text, mark) {
        return Some(value);
    }
    if mark == DecimalMark::Point
        && let Some(value) = format::parse_float(text)
    {
        return Some(value).filter(|value| !value.is_nan());
    }
    let (mark, separator) = (mark.to_char(), mark.get_opposite().to_char());
    let mut plain = String::new();
    let (mut group_length, mut is_grouped, mut is_integer_part) = (0, false, true);
    let mut letter_count = 0;
    for symbol in text.chars().chain(['\n']) {
        letter_count += usize::from(symbol.is_ascii_alphabetic());
        if letter_count > "infinity".len() {
            return None;
        }
        if symbol.is_ascii_digit() {
            group_length += 1;
        } else if symbol == separator || is_group_space(symbol) || matches!(symbol, '\'' | '’') {
            let is_leading = (1..=3).contains(&group_length) && !plain.trim_start_matches(['-', '+']).starts_with('0');
            if !is_integer_part || !(if is_grouped { group_length == 3 } else { is_leading }) {
                return None;
            }
            (group_length, is_grouped) = (0, true);
            continue;
        } else if group_length > 0 || is_grouped || symbol == mark {
            if is_integer_part && is_grouped && group_length != 3 {
                return None;
            }
            is_integer_part = false;
        }
        plain.push(match symbol {
            '−' | '–' => '-',
            _ if symbol == mark => '.',
            _ => symbol,
        });
    }
    format::parse_float(plain.trim_end()).filter(|value| !value.is_nan())
}

/// Parses with a decimal point if that is valid, and otherwise with a decimal comma.
pub fn parse_with_any_mark(text: &str) -> Option<f64> {
    parse_with_mark(text, DecimalMark::Point).or_else(|| parse_with_mark(text, DecimalMark::Comma))
}

/// None if `text` is not a number. Every cell of a file passes through here, so plain digits are not converted.
pub fn classify_notation(text: &str) -> Option<Notation> {
    let bytes = text.as_bytes();
    let unsigned = bytes.strip_prefix(b"-").unwrap_or(bytes);
    let count_digits = |bytes: &[u8]| bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let integer_length = count_digits(unsigned);
    match &unsigned[integer_length..] {
        [] => return (integer_length > 0).then_some(Notation::Neutral),
        [first, ..] if integer_length == 0 && first.is_ascii_alphabetic() => return None,
        [mark @ (b'.' | b','), fraction @ ..] if integer_length > 0 && count_digits(fraction) == fraction.len() => {
            let mark = if *mark == b'.' { DecimalMark::Point } else { DecimalMark::Comma };
            let is_ambiguous = fraction.len() == 3 && integer_length <= 3 && unsigned[0] != b'0';
            return Some(if is_ambiguous { Notation::Ambiguous(mark) } else { Notation::Decimal(mark) });
        }
        _ => {}
    }
    let contains_mark = |mark: DecimalMark| text.contains(mark.to_char());
    let marks = [DecimalMark::Point, DecimalMark::Comma];
    match marks.map(|mark| parse_with_mark(text, mark).is_some()) {
        [false, false] => None,
        [true, true] => {
            Some(marks.into_iter().find(|&mark| contains_mark(mark)).map_or(Notation::Neutral, Notation::Ambiguous))
        }
        [_, is_comma] => {
            let mark = marks[usize::from(is_comma)];
            Some(if contains_mark(mark.get_opposite()) { Notation::Grouped(mark) } else { Notation::Decimal(mark) })
        }
    }
}

pub fn is_number(text: &str) -> bool {
    classify_notation(text).is_some()
}

/// As [`parse_with_mark`], refusing what floating point would turn into infinity or zero.
pub fn parse_finite(text: &str, mark: DecimalMark) -> Result<f64, NumberError> {
    let value = parse_with_mark(text, mark).ok_or(NumberError::Invalid)?;
    let has_digits = || text.bytes().take_while(|byte| byte | 32 != b'e').any(|byte| matches!(byte, b'1'..=b'9'));
    if !Interval::ALL.contains(value) {
        Err(NumberError::Overflow)
    } else if value.abs() < MIN_MAGNITUDE && has_digits() {
        Err(NumberError::Underflow)
    } else {
        Ok(value + 0.0)
    }
}

/// None for `1 1/2` and for `3e`, which are not meant as products.
fn evaluate_constant(text: &str) -> Option<f64> {
    let is_numeral = |character: char| character.is_ascii_digit() || character == '.';
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_ambiguous = words.windows(2).any(|pair| pair[0].ends_with(is_numeral) && pair[1].starts_with(is_numeral))
        || text.strip_suffix('e').is_some_and(|rest| rest.ends_with(is_numeral));
    let mut names = Vec::new();
    let expression = parse_expression(text, &mut names).ok().filter(|_| names.is_empty() && !is_ambiguous)?;
    let is_literal = matches!(expression, Expr::Number(_));
    Some(expression.evaluate_at(&[])).filter(|&value| Interval::ALL.contains(value) && !is_literal)
}

/// Parses one number, or a constant expression such as `5/13`, from a field or an attribute.
pub fn parse_number(text: &str) -> Result<f64, String> {
    let text = text.trim();
    if text.is_empty() {
        return Err("Enter a number.".into());
    }
    let mark =
        if parse_with_mark(text, DecimalMark::Point).is_some() { DecimalMark::Point } else { DecimalMark::Comma };
    // An estimate, and so a saved guess, can be smaller than any observation may be.
    let tiny = parse_with_mark(text, mark).filter(|value| *value != 0.0 && value.abs() < 1.0);
    tiny.map_or_else(|| parse_finite(text, mark), Ok)
        .or_else(|error| evaluate_constant(text).ok_or(error))
        .map_err(|error| format!("{} {}.", quote_text(text), error.get_description()))
}
