//! A sample as CSV.

use crate::data::Dataset;
use crate::numeric::format::format_round_trip;

/// Numbers only, under fixed headings, so that no cell can start a formula.
pub fn format_csv(sample: &Dataset, has_predictors: bool) -> String {
    let mut text = String::from(if has_predictors { "x,y" } else { "y" });
    text += if sample.has_counts() { ",frequency\n" } else { "\n" };
    for (index, &value) in sample.values.iter().enumerate() {
        if let Some(&x) = sample.predictors.get(index) {
            text += &(format_round_trip(x) + ",");
        }
        text += &format_round_trip(value);
        if let Some(count) = sample.counts.get(index) {
            text += &format!(",{count}");
        }
        text.push('\n');
    }
    text
}
