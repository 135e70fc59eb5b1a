//! One table of P(outcome | θ): a row is a probability distribution, and a column is a likelihood.

use super::{Pane, View, ViewInfo};
use crate::data::Support;
use crate::inference::expansion::iterate_observation_rows;
use crate::model::{Params, find_model};
use crate::numeric::Interval;
use crate::numeric::format::{format_quantity, format_short, get_rounding_relation, round_to_resolution};
use crate::plot::{Figure, MEDIUM, Role, Ticks, Zone};
use crate::state::{Action, ResetTrigger, ValueFormat, ViewSetting};
use crate::ui::context::ViewContext;
use crate::ui::controls::create_select;
use crate::ui::node::create_plot;

pub const INFO: ViewInfo = ViewInfo { name: "slices", label: "Slices", title: "Probability against likelihood" };

pub const ROW: ViewSetting = ViewSetting {
    name: "slice-row",
    format: ValueFormat::Whole { min: 0, max: 100 },
    default: None,
    reset_triggers: &[ResetTrigger::ModelChange],
};
pub const COLUMN: ViewSetting = ViewSetting { name: "slice-column", ..ROW };

const ROW_COUNT: usize = 9;
const MAX_LAST_COLUMN: usize = 12;
/// How many outcomes a column may hold.
const COLUMN_WIDTHS: [usize; 8] = [1, 2, 5, 10, 20, 50, 100, 200];

#[derive(Default)]
pub struct SlicesView;

struct ProbabilityTable {
    /// By row, then by column.
    cells: Vec<Vec<f64>>,
    symbol: String,
    parameter_label: String,
    /// The parameter's increase from one row to the next.
    row_step: f64,
    outcome_title: String,
    column_width: usize,
    last_column: usize,
    /// The last column holds every larger outcome too.
    has_tail: bool,
    observed_outcome: usize,
    /// Typical outcomes are beyond the widest columns.
    is_truncated: bool,
}

impl ProbabilityTable {
    fn from_context(context: &ViewContext) -> Option<ProbabilityTable> {
        let (scenario, values) = (context.scenario, &context.sample.values);
        let support = scenario.get_parse_options().support;
        // One flip has only two outcomes, so a coin's outcome is the count in its first few flips.
        let flips: Vec<f64> =
            iterate_observation_rows(context.sample.get_observations()).take(10).map(|row| values[row]).collect();
        let (model, params, observed, outcome_title) = match support {
            Support::Binary => (
                find_model("binomial").ok()?,
                Params::from(vec![0.0, flips.len() as f64]),
                flips.iter().sum(),
                format!("count of “{}” in {}", context.format_outcome(1), format_quantity(flips.len(), "flip")),
            ),
            _ => (scenario.model.clone(), scenario.params.clone(), values[0], "one observation".into()),
        };
        let (parameter, max_outcome) =
            (model.get_parameters()[0].clone(), model.get_support(&params).get_interval().high);
        let is_bounded = support != Support::COUNTS;
        let reference = context.revealed?.fitted_model.get_reference_params();
        let max_typical = if is_bounded { max_outcome } else { 2.6 * model.compute_moments(reference, 0.0).center };
        let column_width =
            COLUMN_WIDTHS.into_iter().find(|width| (width * MAX_LAST_COLUMN) as f64 >= max_typical).unwrap_or(1);
        let last_column = (max_outcome as usize / column_width).min(MAX_LAST_COLUMN);
        let row_step = match parameter.domain.is_probability() {
            true if is_bounded => 0.1,
            true => 0.1 / column_width as f64,
            // A Poisson likelihood happens to have an area of 1, so whole steps would sum to about 1 too.
            false => column_width as f64 / 2.0,
        };
        let mut table = ProbabilityTable {
            cells: Vec::new(),
            symbol: context.get_symbol(0),
            parameter_label: context.format_parameter_label(0),
            row_step,
            outcome_title,
            column_width,
            last_column,
            has_tail: max_outcome > (last_column * column_width) as f64,
            observed_outcome: observed as usize,
            is_truncated: max_typical > (column_width * MAX_LAST_COLUMN) as f64,
        };
        for row in 0..ROW_COUNT {
            let params = params.with_value(0, table.get_row_value(row));
            let compute_probability = |outcome: usize| model.compute_log_density(&params, outcome as f64, 0.0).exp();
            let sum_column =
                |column: usize| (column * column_width..(column + 1) * column_width).map(compute_probability).sum();
            let mut cells: Vec<f64> = (0..last_column).map(sum_column).collect();
            let remainder = (1.0 - cells.iter().sum::<f64>()).max(0.0);
            cells.push(if table.has_tail { remainder } else { compute_probability(last_column * column_width) });
            table.cells.push(cells);
        }
        Some(table)
    }

    fn get_row_value(&self, row: usize) -> f64 {
        round_to_resolution((row + 1) as f64 * self.row_step, self.row_step / 10.0)
    }

    fn format_row(&self, row: usize) -> String {
        format_short(self.get_row_value(row))
    }

    fn format_column(&self, column: usize) -> String {
        match column * self.column_width {
            first if column == self.last_column && self.has_tail => format!("{first}+"),
            first if column == self.last_column || self.column_width == 1 => first.to_string(),
            first => format!("{first}–{}", first + self.column_width - 1),
        }
    }

    fn build_figure(&self, selected_row: usize, selected_column: usize) -> Figure {
        let (x_frame, y_frame) =
            (Interval::new(-0.5, self.last_column as f64 + 0.5), Interval::new(-0.5, ROW_COUNT as f64 - 0.5));
        let mut figure = Figure::new(x_frame, &self.outcome_title, y_frame, &self.parameter_label);
        (figure.margins, figure.note) = (true, "stronger cell: more probable");
        figure.x.ticks =
            Ticks::Named((0..=self.last_column).map(|column| (column as f64, self.format_column(column))).collect());
        figure.y.ticks =
            Ticks::Named((0..ROW_COUNT).step_by(2).map(|row| (row as f64, self.format_row(row))).collect());
        figure.add_rectangle(Role::Background, 1.0, x_frame, y_frame);
        let to_cell = |index: usize| Interval::from_center(index as f64, 0.46);
        let row_maximum = Interval::from_values(&self.cells[selected_row]).high;
        let column_maximum = self.cells.iter().fold(1e-300, |maximum: f64, cells| maximum.max(cells[selected_column]));
        for (row, cells) in self.cells.iter().enumerate() {
            for (column, &probability) in cells.iter().enumerate() {
                figure.add_rectangle(Role::Muted, 0.03 + 0.9 * probability.powf(0.7), to_cell(column), to_cell(row));
                if row == selected_row {
                    figure
                        .add_rectangle(
                            Role::Guess,
                            0.85,
                            to_cell(column),
                            Interval::new(0.0, probability / row_maximum),
                        )
                        .with_zone(Zone::Above);
                }
            }
            let bar = Interval::new(0.0, cells[selected_column] / column_maximum);
            figure.add_rectangle(Role::Likelihood, 0.85, bar, to_cell(row)).with_zone(Zone::Beside);
        }
        for (role, x, y) in [
            (Role::Guess, x_frame, Interval::from_center(selected_row as f64, 0.5)),
            (Role::Likelihood, Interval::from_center(selected_column as f64, 0.5), y_frame),
        ] {
            figure.add_line(
                role,
                MEDIUM,
                &[(x.low, y.low), (x.low, y.high), (x.high, y.high), (x.high, y.low), (x.low, y.low)],
            );
        }
        figure
    }

    fn format_caption(&self, row: usize, column: usize) -> String {
        let column_sum = self.cells.iter().map(|cells| cells[column]).sum::<f64>();
        format!(
            "Hold {} at {}: the row’s probabilities (top) sum to {}. Hold the outcome at {}: the column’s likelihoods (right) sum to {} {}, and need not make 1.{}",
            self.symbol,
            self.format_row(row),
            format_short(self.cells[row].iter().sum()),
            self.format_column(column),
            get_rounding_relation(column_sum, 3).replace('=', "exactly"),
            format_short(column_sum),
            if self.is_truncated {
                " Your counts are too large for a grid, so this one shows small counts."
            } else {
                ""
            },
        )
    }
}

impl View for SlicesView {
    fn is_offered(context: &ViewContext, _: &str) -> bool {
        let options = context.scenario.get_parse_options();
        options.support.is_discrete() && !options.has_predictors
    }

    fn is_applicable(&self, context: &ViewContext) -> bool {
        context.get_fitted_session().is_some()
    }

    fn get_companion(&self, _: &ViewContext) -> Option<&'static str> {
        None
    }

    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()> {
        let (table, settings) = (ProbabilityTable::from_context(context)?, &context.scenario.view_settings);
        let guess_row = context.guess.map_or(4.0, |guess| guess.params[0] / table.row_step - 1.0).round();
        let row = (settings.get_optional(&ROW).unwrap_or(guess_row) as usize).min(ROW_COUNT - 1);
        let column = settings
            .get_optional(&COLUMN)
            .map_or(table.observed_outcome / table.column_width, |column| column as usize)
            .min(table.last_column);
        let mut row_select = create_select(ROW.name, &format!("Row: {}", table.symbol), &row.to_string());
        let mut column_select = create_select(COLUMN.name, "Column", &column.to_string());
        (0..ROW_COUNT).for_each(|row| row_select.add_option(&row.to_string(), &table.format_row(row)));
        (0..=table.last_column)
            .for_each(|column| column_select.add_option(&column.to_string(), &table.format_column(column)));
        pane.figures.push(create_plot("grid", "", table.build_figure(row, column)).on_point(|_, (column, row)| {
            Action::Sequence(vec![Action::SetViewSetting(&ROW, row), Action::SetViewSetting(&COLUMN, column)])
        }));
        pane.sentence = table.format_caption(row, column);
        pane.add_controls(vec![row_select.on_setting(ROW.name), column_select.on_setting(COLUMN.name)]);
        Some(())
    }
}
