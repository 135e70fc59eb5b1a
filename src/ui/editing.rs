//! Adding, moving, flipping and removing observations on the data plot.

use super::Explorer;
use super::context::EditTool;
use super::pointer::DragTarget;
use crate::data::{Dataset, Support};
use crate::numeric::Interval;
use crate::numeric::format::round_to_resolution;
use crate::numeric::solve::Point;
use crate::state::Action;

impl Explorer {
    /// The predictor and the value that `point` on the data plot stands for.
    fn to_observation(&self, point: Point) -> (f64, f64) {
        let (options, [x_frame, y_frame]) = (self.session.scenario.get_parse_options(), self.plot_cache.data_frames);
        let round_in_frame = |value: f64, frame: Interval| {
            Interval::ALL.clamp(round_to_resolution(frame.with_padding(-0.005).clamp(value), frame.get_width() / 200.0))
        };
        let x = round_in_frame(point.0, x_frame);
        (x, options.support.find_nearest(if options.has_predictors { round_in_frame(point.1, y_frame) } else { x }))
    }

    pub(super) fn move_observation(&mut self, row: usize, point: Point) {
        let (mut sample, (x, value)) = (self.session.sample.clone(), self.to_observation(point));
        if row < sample.len() {
            sample.values[row] = value;
            sample.predictors.get_mut(row).into_iter().for_each(|predictor| *predictor = x);
            self.replace_sample(&sample);
        }
    }

    /// Applies a press at `point`, on the dot of `row` if any. Gives the observation that a drag then moves.
    pub(super) fn edit_sample(&mut self, tool: EditTool, point: Point, row: Option<usize>) -> Option<DragTarget> {
        let (mut sample, options) = (self.session.sample.clone(), self.session.scenario.get_parse_options());
        let mut target = None;
        match (tool, row) {
            (EditTool::Remove, None) => return None,
            (EditTool::Remove, Some(row)) => {
                sample.values.remove(row);
                if options.has_predictors {
                    sample.predictors.remove(row);
                }
            }
            (_, Some(row)) if options.support == Support::Binary && !options.has_predictors => {
                sample.values[row] = 1.0 - sample.values[row];
            }
            (_, Some(row)) => return Some(DragTarget::Observation { row }),
            (_, None) => {
                let (x, value) = self.to_observation(point);
                target = Some(DragTarget::Observation { row: sample.len() });
                sample.values.push(value);
                sample.predictors.extend(options.has_predictors.then_some(x));
            }
        }
        self.pointer.highlighted_row = None;
        self.replace_sample(&sample);
        target
    }

    /// Makes `sample` the user's own data, written as they could have typed it.
    fn replace_sample(&mut self, sample: &Dataset) {
        let (text, options) = self.session.get_visible_results().write_text(sample);
        self.commit_valid(Action::ReplaceSample {
            text: if sample.is_empty() { String::new() } else { text },
            options,
        });
    }
}
