//! Where the guess goes when it is dragged, typed or nudged.

use super::context::ViewContext;
use crate::data::Support;
use crate::inference::moment_matching::{match_moments, shift_linear_predictor};
use crate::model::{Moments, Params};
use crate::numeric::Interval;
use crate::numeric::format::round_to_resolution;
use crate::numeric::solve::Point;
use crate::state::{Action, Part, PartialParams};

/// The plot on which the guess is moved.
#[derive(Clone, Copy, PartialEq)]
pub enum GuessSurface {
    Likelihood,
    Data,
}

impl ViewContext<'_> {
    pub fn can_move_guess(&self) -> bool {
        !self.sample.is_empty() && !self.plot_cache.indices.is_empty() && self.is_shown(Part::Guess)
    }

    /// Whether raising the last plotted parameter widens the distribution, other than by moving its only free centre.
    pub(super) fn is_last_axis_a_scale(&self) -> bool {
        let (model, params) = (&self.scenario.model, self.complete_params(&self.get_handle_position()));
        let Some(&index) = self.plot_cache.indices.last().filter(|_| !model.has_predictors()) else { return false };
        let raised = params.with_value(index, params[index] + self.plot_cache.get_frame(index).get_width() / 100.0);
        let [before, after] = [&params, &raised].map(|params| model.compute_moments(params, 0.0));
        after.spread > before.spread && (after.center == before.center || self.plot_cache.indices.len() == 2)
    }

    /// `values` over the fixed values, and over the estimate if it is revealed.
    pub(super) fn complete_params(&self, values: &PartialParams) -> Params {
        values.apply_to(
            self.revealed.map_or(&self.scenario.params, |session| session.fitted_model.get_reference_params()),
        )
    }

    /// While the curve is hidden, the move uncovers it at the guess; and along the way there, if `is_swept`.
    pub(super) fn create_guess_action(&self, guess: PartialParams, is_swept: bool) -> Action {
        let (indices, frames) = (&self.plot_cache.indices, self.plot_cache.frames);
        let mut visited: Vec<[f64; 2]> = Vec::new();
        if self.scenario.is_hidden() && !indices.is_empty() {
            let get_position =
                |params: &Params| [0, 1].map(|axis| indices.get(axis).map_or(0.0, |&index| params[index]));
            let end = get_position(&guess.apply_to(&self.complete_params(&self.get_handle_position())));
            let start = self.guess.filter(|_| is_swept).map_or(end, |guess| get_position(&guess.params));
            let spacing = if indices.len() == 1 { 0.008 } else { 0.035 };
            for fraction in Interval::UNIT.list_steps(60) {
                let point = [0, 1].map(|axis| {
                    round_to_resolution(
                        start[axis] + fraction * (end[axis] - start[axis]),
                        frames[axis].get_width() / 1000.0,
                    )
                });
                let is_near = |other: &[f64; 2]| {
                    (0..indices.len())
                        .all(|axis| (other[axis] - point[axis]).abs() < spacing * frames[axis].get_width())
                };
                if !self.scenario.visited.iter().chain(&visited).any(is_near) {
                    visited.push(point);
                }
            }
        }
        Action::MoveGuess { guess: Some(guess), visited }
    }

    /// The plotted part of `params`, rounded to about what a pixel of `surface` resolves.
    pub(super) fn round_guess(&self, params: &Params, surface: GuessSurface) -> PartialParams {
        let (model, x_frame) = (&self.scenario.model, self.plot_cache.data_frames[0]);
        let step_count = if surface == GuessSurface::Likelihood { 300.0 } else { 1000.0 };
        // A regression far from x = 0 needs every digit of both coefficients.
        let is_regression_curve = model.has_predictors() && surface == GuessSurface::Data;
        let leverage = if is_regression_curve { 1.0 + x_frame.get_midpoint().abs() / x_frame.get_width() } else { 1.0 };
        let mut guess = PartialParams::default();
        for (&index, frame) in self.plot_cache.indices.iter().zip(self.plot_cache.frames) {
            let (domain, step) = (model.get_parameters()[index].domain, frame.get_width() / step_count);
            // An open end, such as σ = 0, is approached but not reached.
            let minimum =
                if domain.get_allowed_interval() == domain.get_closure() { domain.get_closure().low } else { step };
            let value = round_to_resolution(params[index].max(minimum), step / leverage);
            guess = guess.with_value(index, domain.get_allowed_interval().clamp(value));
        }
        // Left out, the intercept takes its best value, so the guess slides along the ridge.
        if surface == GuessSurface::Likelihood && self.has_thin_ridge() && !self.scenario.is_hidden() {
            guess = PartialParams::default().with_value(1, guess.params[1]);
        }
        guess
    }

    /// The default guess, moved so that a distribution has its centre at `point` on the data plot.
    pub(super) fn create_curve_at(&self, point: Point) -> Params {
        let (model, params) = (&self.scenario.model, self.complete_params(&self.get_handle_position()));
        if model.has_predictors() {
            return params;
        }
        self.drag_curve(&params, (model.compute_moments(&params, 0.0).center, point.1), point)
    }

    /// The parameters after the curve of `start` is dragged from `from` to `to` on the data plot.
    pub(super) fn drag_curve(&self, start: &Params, from: Point, to: Point) -> Params {
        let (model, [x_frame, y_frame]) = (&*self.scenario.model, self.plot_cache.data_frames);
        let support = model.get_support(start);
        if model.has_predictors() {
            // Held near an end, the curve turns about the other end; held in the middle, it slides.
            let offset = x_frame.get_fraction(from.0) - 0.5;
            let pivot = (offset.abs() > 0.17).then(|| x_frame.interpolate_at(0.5 - 0.3 * offset.signum()));
            let is_sliding_line = pivot.is_none() && model.find_degree_parameter().is_none();
            let rise = (to.1 - from.1) * if support.is_discrete() { 6.0 } else { 1.0 };
            let shift = rise - if is_sliding_line { start[1] * (to.0 - from.0) } else { 0.0 };
            return shift_linear_predictor(start, self.free, from.0, shift, pivot);
        } else if support == Support::Binary {
            return start.with_value(0, if from.0 > 0.5 { to.1 } else { 1.0 - to.1 });
        }
        let Moments { center, spread } = model.compute_moments(start, 0.0);
        let spread = if spread > 0.0 { spread } else { x_frame.get_width() / 10.0 };
        let spread_factor = (2.0 * (from.1 - to.1) / y_frame.get_width()).exp();
        match_moments(
            model,
            start,
            self.free,
            support.get_interval().clamp(center + to.0 - from.0),
            spread * spread_factor,
        )
    }
}
