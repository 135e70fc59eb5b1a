//! Writes a dataset as text that holds nothing else, with the options that read it back.

use super::options::{DataOptions, HeaderChoice, NONE, ParseOptions};
use super::{Dataset, ParseReport, Support, parse_dataset};
use crate::numeric::format::format_round_trip;

fn quote_cell(text: &str) -> String {
    let needs_quotes = text.contains([' ', ',', ';', '|', '\t', '"', '#', ':', '=', '(', '[', '{', '`']);
    if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.into() }
}

/// The header's cells, or none for a list with no name.
fn list_headings(dataset: &Dataset, names: &[String; 2], has_predictors: bool) -> Vec<String> {
    let is_table = has_predictors || dataset.has_counts();
    let name_or = |name: &str, default: &str| if name.is_empty() { default.into() } else { quote_cell(name) };
    let headings = [
        has_predictors.then(|| name_or(&names[1], "x")),
        (is_table || !names[0].is_empty()).then(|| name_or(&names[0], if has_predictors { "y" } else { "x" })),
        dataset.has_counts().then(|| "frequency".into()),
    ];
    headings.into_iter().flatten().collect()
}

fn format_text(dataset: &Dataset, headings: &[String], labels: Option<&[String; 2]>, missing_count: usize) -> String {
    let mut text = headings.join(", ") + "\n";
    let terminator = if headings.len() > 1 { "\n" } else { " " };
    for (index, &value) in dataset.values.iter().enumerate() {
        if let Some(&x) = dataset.predictors.get(index) {
            text += &(format_round_trip(x) + ", ");
        }
        text += &labels.map_or_else(|| format_round_trip(value), |labels| quote_cell(&labels[1 - value as usize]));
        if let Some(count) = dataset.counts.get(index) {
            text += &format!(", {count}");
        }
        text += terminator;
    }
    // The count of missing values is on screen, so it is kept.
    if dataset.has_counts() && missing_count > 0 {
        text += &format!("{}{missing_count}", "NA, ".repeat(headings.len() - 1));
    } else {
        text += &(vec!["NA"; headings.len().max(1)].join(", ") + terminator).repeat(missing_count);
    }
    text.trim().into()
}

/// Keeps the names and labels of `report`. An option is set only where the reader would otherwise ask or differ, so
/// that it goes on checking what the user types into the text.
pub fn write_dataset(dataset: &Dataset, report: &ParseReport, options: ParseOptions) -> (String, DataOptions) {
    let is_binary = options.support == Support::Binary;
    let inferred = DataOptions { labels: options.choices.labels.clone(), ..DataOptions::default() };
    let labels = report.labels.as_ref().or(inferred.labels.as_ref()).filter(|_| is_binary);
    let pin_options = |headings: &[String], labels: Option<&[String; 2]>| {
        // A heading that is a number would outrank a column number.
        let select_column = |number: usize| match headings.get(number - 1) {
            _ if headings.len() < 2 => String::new(),
            Some(name) if headings.contains(&number.to_string()) => name.trim_matches('"').into(),
            _ => number.to_string(),
        };
        DataOptions {
            column: select_column(1 + usize::from(options.has_predictors)),
            x_column: if options.has_predictors { select_column(1) } else { String::new() },
            count_column: if dataset.has_counts() { select_column(headings.len()) } else { NONE.into() },
            event_column: NONE.into(),
            labels: labels.cloned(),
            header: Some(if headings.is_empty() { HeaderChoice::Absent } else { HeaderChoice::Line(1) }),
            decimal: None,
            missing: inferred.missing.to_exhaustive(),
            exclude: inferred.exclude.to_exhaustive(),
        }
    };
    let headings = list_headings(dataset, &report.names, options.has_predictors);
    let text = format_text(dataset, &headings, labels, report.skipped);
    for choices in [inferred.clone(), pin_options(&headings, labels)] {
        let parsed = parse_dataset(&text, ParseOptions { choices: &choices, ..options }, &mut ParseReport::default());
        if parsed.is_ok_and(|parsed| parsed == *dataset) {
            return (text, choices);
        }
    }
    let headings = list_headings(dataset, &Default::default(), options.has_predictors);
    (format_text(dataset, &headings, None, report.skipped), pin_options(&headings, None))
}
