//! The draws of a random sample, as a grid.

use super::grid::build_gap_row;
use crate::data::Support;
use crate::numeric::Interval;
use crate::numeric::format::{format_integer, format_round_trip, round_to_resolution};
use crate::ui::context::ViewContext;
use crate::ui::node::{NodeBuilder, create_table, create_text, create_text_row, wrap_in_scroller};

pub fn build_draws(context: &ViewContext) -> NodeBuilder {
    if context.sample.is_empty() {
        create_text("What is read or drawn appears here.").with_class("reason")
    } else {
        build_grid(context)
    }
}

/// About three significant digits of the value, or of the range if that is smaller, for work by hand.
fn format_draw(value: f64, extent: Interval) -> String {
    let width = extent.get_width();
    let scale = if width > 0.0 { width.min(value.abs().max(width / 100.0)) } else { value.abs() };
    format_round_trip(round_to_resolution(value, scale / 500.0)).replace('-', "−")
}

fn build_grid(context: &ViewContext) -> NodeBuilder {
    let (sample, options) = (context.sample, context.scenario.get_parse_options());
    // An outlier further on must not coarsen the draws that are listed.
    let extent = Interval::from_values(sample.get_prefix(50).values);
    let format_value = |index: usize| match (sample.values[index], context.get_labels()) {
        (value, Some(labels)) if options.support == Support::Binary => labels[1 - value as usize].clone(),
        (value, _) if options.support.is_discrete() => format_round_trip(value),
        (value, _) => format_draw(value, extent),
    };
    let (row_length, leading_row_count) = if options.has_predictors { (1, 19) } else { (5, 10) };
    let mut grid = create_table("The draws", if options.has_predictors { &["Draw", "x", "y"] } else { &["Draw"] })
        .with_class("grid draws");
    let last_row = (sample.len() - 1) / row_length;
    for row_index in (0..last_row.min(leading_row_count)).chain([last_row]) {
        let indices = row_index * row_length..sample.len().min((row_index + 1) * row_length);
        if row_index > leading_row_count {
            grid.add_child(build_gap_row(indices.start - leading_row_count * row_length, "more draw"));
        }
        let mut row = create_text_row(&[&format_integer(indices.start + 1)]);
        if options.has_predictors {
            row.add_child(create_text(&format_draw(sample.predictors[row_index], context.extents.predictors)));
        }
        indices.clone().for_each(|index| row.add_child(create_text(&format_value(index))));
        (indices.len()..row_length).for_each(|_| row.add_child(create_text("")));
        grid.add_child(row);
    }
    wrap_in_scroller(grid)
}
