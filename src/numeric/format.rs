//! Numbers as people read them.

use lexical_parse_float::FromLexical;
use std::f64::consts::LN_10;

/// As `str::parse`, whose tables would be a twentieth of the download.
pub fn parse_float(text: &str) -> Option<f64> {
    f64::from_lexical(text.as_bytes()).ok()
}

/// The decimal digits of `value`, rounded to `digits` of them, and the power of ten of the first.
fn to_decimal_digits(value: f64, digits: usize) -> (String, i32) {
    let text = format!("{:.*e}", digits.clamp(1, 17) - 1, value.abs());
    let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
    (mantissa.replace('.', ""), exponent.parse().unwrap_or(0))
}

pub fn format_superscript(power: i64) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    power.to_string().chars().map(|symbol| symbol.to_digit(10).map_or('⁻', |digit| DIGITS[digit as usize])).collect()
}

pub fn format_subscript(index: usize) -> String {
    index.to_string().bytes().filter_map(|digit| char::from_u32('₀' as u32 + u32::from(digit - b'0'))).collect()
}

/// Writes `digits` with the point after `whole` of them, and commas in a long whole part.
fn insert_decimal_point(digits: &str, whole: i32) -> String {
    let mut text = String::new();
    let digit = |index: i32| digits.as_bytes().get(index as usize).map_or('0', |&byte| byte as char);
    for index in (whole - 1).min(0)..whole.max(digits.len() as i32) {
        if index == whole {
            text.push('.');
        } else if whole > 4 && index > 0 && index < whole && (whole - index) % 3 == 0 {
            text.push(',');
        }
        text.push(digit(index));
    }
    text
}

fn format_digits(value: f64, digits: usize, keep_zeros: bool) -> String {
    let sign = if value < 0.0 { "−" } else { "" };
    if value.is_nan() {
        return "undefined".into();
    } else if value.is_infinite() {
        return format!("{sign}∞");
    } else if value == 0.0 {
        return "0".into();
    }
    let (all, exponent) = to_decimal_digits(value, digits);
    let kept = if keep_zeros { &all } else { all.trim_end_matches('0') };
    if exponent < -4 || exponent >= 7.max(all.len() as i32) {
        format!("{sign}{}×10{}", insert_decimal_point(kept, 1), format_superscript(exponent.into()))
    } else {
        format!("{sign}{}", insert_decimal_point(kept, exponent + 1))
    }
}

/// At most `digits` significant digits. A value near zero turns scientific, so it never reads as 0.
pub fn format_significant(value: f64, digits: usize) -> String {
    format_digits(value, digits.max(count_whole_digits(value)), false)
}

/// The digits before the point that are always written: rounding 12,345 to 12,300 would save no room.
fn count_whole_digits(value: f64) -> usize {
    if value.abs() < 1e7 { value.abs().log10() as usize + 1 } else { 0 }
}

/// A value rounded for display.
#[derive(Clone, Copy)]
pub struct Rounded {
    value: f64,
    digit_count: usize,
    /// Whether it equals the original, to within floating-point error.
    pub is_exact: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    Nearest,
    Up,
}

impl Rounded {
    /// To at least `min_digits` significant digits, and as many more as keep `value` strictly on its side of each of
    /// the `thresholds`. A threshold that equals `value` is ignored.
    pub fn new(value: f64, min_digits: usize, thresholds: &[f64], rounding: Rounding) -> Rounded {
        let is_equal = |other: f64| other == value || (other - value).abs() < 4.0 * f64::EPSILON * value.abs();
        let round = |digit_count: usize| {
            let round_nearest = |value: f64| parse_float(&format!("{:.*e}", digit_count - 1, value)).unwrap_or(value);
            let mut result = round_nearest(value);
            if rounding == Rounding::Up && result < value {
                result = round_nearest(result + 10_f64.powi(to_decimal_digits(value, 17).1 + 1 - digit_count as i32));
            }
            Rounded { value: result, digit_count, is_exact: is_equal(result) }
        };
        let keeps_order = |rounded: &Rounded| {
            let is_ordered = |threshold: &f64| rounded.value.partial_cmp(threshold) == value.partial_cmp(threshold);
            thresholds.iter().all(|threshold| is_equal(*threshold) || is_ordered(threshold))
        };
        (min_digits.max(count_whole_digits(value)).max(1)..17).map(round).find(keeps_order).unwrap_or_else(|| round(17))
    }

    /// As [`Rounded::new`], with at least the digits that show a change of `resolution`.
    pub fn with_resolution(value: f64, resolution: f64, thresholds: &[f64], rounding: Rounding) -> Rounded {
        Rounded::new(value, digits_to_show(value, resolution).max(2), thresholds, rounding)
    }

    /// With all its digits if it has as few as a typed number; None otherwise.
    pub fn from_typed(value: f64) -> Option<Rounded> {
        Some(Rounded::new(value, 13, &[], Rounding::Nearest)).filter(|rounded| rounded.value == value)
    }

    pub fn format_text(self) -> String {
        format_digits(self.value, self.digit_count, false)
    }
}

/// "=" or "≈".
pub fn get_relation_symbol(is_exact: bool) -> &'static str {
    if is_exact { "=" } else { "≈" }
}

/// Three significant digits, and more if those would reach or cross one of the `thresholds`.
pub fn format_preserving_order(value: f64, thresholds: &[f64]) -> String {
    Rounded::new(value, 3, thresholds, Rounding::Nearest).format_text()
}

/// As [`format_from_log`], for a probability or a ratio: it reads as 1 only if it is 1 to within floating-point error.
pub fn format_factor(log: f64, digits: usize) -> String {
    match log.abs() {
        1e-14..0.5 => Rounded::new(log.exp(), digits, &[1.0], Rounding::Nearest).format_text(),
        _ => format_from_log(log, digits),
    }
}

pub fn format_short(value: f64) -> String {
    format_significant(value, 3)
}

fn digits_to_show(value: f64, resolution: f64) -> usize {
    let digits = value.abs().log10().floor() - (resolution * 1.000_001).log10().floor() + 1.0;
    (digits as usize).clamp(1, 16)
}

/// Enough digits to show a change of `resolution`, so that 1e9 + 0.25 differs from 1e9.
pub fn format_to_resolution(value: f64, resolution: f64) -> String {
    Rounded::with_resolution(flush_to_zero(value, resolution), resolution, &[], Rounding::Nearest).format_text()
}

/// Far below the resolution, a computed value is what floating-point error left of a zero.
pub fn flush_to_zero(value: f64, resolution: f64) -> f64 {
    if value.abs() < 1e-10 * resolution { 0.0 } else { value }
}

/// An axis label, for ticks `step` apart.
pub fn format_tick(value: f64, step: f64) -> String {
    format_digits(value, digits_to_show(value, step), false)
}

/// A log-likelihood: two decimals at least, since only differences between them matter.
pub fn format_log_value(value: f64) -> String {
    format_digits(value, if value.abs() < 1e13 { digits_to_show(value, 0.01).max(2) } else { 4 }, true)
}

/// `e^log`, however far beyond floating point that is.
pub fn format_from_log(log: f64, digits: usize) -> String {
    if log.abs() < 700.0 || !log.is_finite() {
        return format_digits(log.exp(), digits, false);
    } else if log.abs() > 1e12 {
        return format!("10^({})", format_short(log / LN_10));
    }
    let power = (log / LN_10).floor();
    let (mantissa, carry) = to_decimal_digits((log - power * LN_10).exp(), digits);
    format!(
        "{}×10{}",
        insert_decimal_point(mantissa.trim_end_matches('0'), 1),
        format_superscript(power as i64 + i64::from(carry))
    )
}

/// "=" if `digits` digits hold the value, to within floating-point rounding; otherwise "≈".
pub fn get_rounding_relation(value: f64, digits: usize) -> &'static str {
    get_relation_symbol(to_decimal_digits(value, 13).0.trim_end_matches('0').len() <= digits)
}

pub fn format_integer(value: usize) -> String {
    let digits = value.to_string();
    match digits.len() {
        4 => format!("{},{}", &digits[..1], &digits[1..]),
        length => insert_decimal_point(&digits, length as i32),
    }
}

pub fn format_quantity(value: usize, noun: &str) -> String {
    format!("{} {noun}{}", format_integer(value), if value == 1 { "" } else { "s" })
}

pub fn format_percent(fraction: f64) -> String {
    format!("{}%", format_preserving_order(100.0 * fraction, &[100.0]))
}

/// The shortest plain text that reads back as exactly `value`: for fields, links and files.
pub fn format_round_trip(value: f64) -> String {
    let value = value + 0.0;
    if value == 0.0 || (1e-5..1e16).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

/// As [`format_round_trip`], for a field: a simple fraction where that is exact and far shorter.
pub fn format_entry(value: f64) -> String {
    let decimal = format_round_trip(value);
    let is_exact = |denominator: &f64| (value * denominator).round() / denominator == value;
    let denominator = (2..1000).map(f64::from).take_while(|_| decimal.len() > 15 && value.abs() < 1e3).find(is_exact);
    denominator.map_or(decimal.clone(), |denominator| format!("{}/{denominator}", (value * denominator).round()))
}

/// `value` without the digits finer than `resolution`, so that dragging gives numbers that one could have typed.
pub fn round_to_resolution(value: f64, resolution: f64) -> f64 {
    let step = 10_f64.powf(resolution.log10().floor());
    let nearest = (value / step).round() * step;
    let tidy = parse_float(&format!("{:.*e}", digits_to_show(nearest, step) - 1, nearest)).unwrap_or(value);
    if f64::is_finite(tidy) { tidy + 0.0 } else { value }
}

pub fn join_strings(parts: &mut dyn Iterator<Item = String>, separator: &str) -> String {
    let mut text = parts.next().unwrap_or_default();
    for part in parts {
        text += separator;
        text += &part;
    }
    text
}

/// A user's text, quoted and cut short enough for a message.
pub fn quote_text(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    format!("“{start}{}”", if start.len() < text.len() { "…" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    #[test]
    fn reads_as_the_standard_library_does() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let odd = "+1 .5 5. 1E3 -0 1e 1e+ e5 . - 1_0 0x1 Inf -infinity 1e999 1e-999 4.9e-324 9007199254740993";
        let mut texts: Vec<String> = odd.split(' ').map(String::from).collect();
        for digits in (0..25).cycle().take(5000) {
            texts.push(format!("{:.digits$e}", f64::from_bits(random.random::<u64>() >> 1).min(f64::MAX)));
            texts.push(format!("{:.digits$}", random.random_range(-1e4..1e4)));
        }
        for text in texts {
            assert_eq!(parse_float(&text).map(f64::to_bits), text.parse().ok().map(f64::to_bits), "{text}");
        }
    }

    #[test]
    fn writes_numbers_at_every_scale() {
        assert_eq!(format_short(-0.30049), "−0.3");
        assert_eq!(format_short(0.005188), "0.00519");
        assert_eq!(format_short(1.234e-9), "1.23×10⁻⁹");
        assert_eq!(format_short(123456.7), "123,457");
        assert_eq!(format_to_resolution(1e9 + 0.254, 0.01), "1,000,000,000.25");
        assert_eq!([-5.0 / 13.0, 0.25, 0.1 + 0.2].map(format_entry), ["-5/13", "0.25", "0.30000000000000004"]);
        assert_eq!(format_tick(2e9, 1e9), "2×10⁹");
        assert_eq!(format_log_value(-1.9), "−1.90");
        assert_eq!(format_from_log(-3000.0 * LN_10 + 2.5_f64.ln(), 3), "2.5×10⁻³⁰⁰⁰");
        assert_eq!((format_integer(1075), format_integer(1_000_000)), ("1,075".into(), "1,000,000".into()));
        assert_eq!((get_rounding_relation(0.8, 3), get_rounding_relation(2.0 / 3.0, 3)), ("=", "≈"));
        assert_eq!(format_round_trip(round_to_resolution(0.1 + 0.2, 0.004)), "0.3");
    }

    #[test]
    fn rounding_keeps_the_order_of_a_value_and_its_thresholds() {
        let format = |value, thresholds: &[f64], rounding| Rounded::new(value, 2, thresholds, rounding).format_text();
        assert_eq!(format(0.500_56, &[0.5], Rounding::Nearest), "0.501");
        assert_eq!(format(0.963_6, &[0.962, 1.0], Rounding::Nearest), "0.964");
        assert_eq!(format(0.1 + 0.2, &[0.3], Rounding::Nearest), "0.3");
        assert_eq!(format(4.331, &[], Rounding::Up), "4.4");
        assert_eq!(format(4.331, &[4.35], Rounding::Up), "4.34");
        assert_eq!(format(9.91, &[], Rounding::Up), "10");
        assert_eq!((format_factor(0.9996_f64.ln(), 3), format_percent(0.999_96)), ("0.9996".into(), "99.996%".into()));
    }
}
