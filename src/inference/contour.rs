//! Contours of the profile log-likelihood of two parameters.

use super::{FittedModel, Objective, SearchLog};
use crate::model::Params;
use crate::numeric::Interval;
use crate::numeric::solve::{Point, find_bracketed_root, maximize_scalar};

/// A regression's free σ, where a curve can fit exactly: profiling it out would make the whole surface infinite.
pub fn find_fixed_noise_parameter(fitted_model: &FittedModel, indices: &[usize]) -> Option<usize> {
    let sigma_index = fitted_model.model.get_regression()?.coefficient_count;
    Some(sigma_index).filter(|sigma_index| {
        fitted_model.fit.is_err() && fitted_model.free.contains(*sigma_index) && !indices.contains(sigma_index)
    })
}

/// The log-likelihood over two parameters, with any others profiled out.
pub struct ProfileSurface<'a> {
    objective: Objective<'a>,
    reference_params: Params,
    indices: [usize; 2],
    frame: [Interval; 2],
    /// The range over which y is maximised.
    y_search_range: Interval,
    /// The maximum over y at each x. The surface is unimodal in y, so this determines where contours exist.
    ridge: Vec<Point>,
    pub max_log_likelihood: f64,
}

impl<'a> ProfileSurface<'a> {
    pub fn new(
        fitted_model: &'a FittedModel,
        log: &'a SearchLog,
        indices: [usize; 2],
        frame: [Interval; 2],
    ) -> ProfileSurface<'a> {
        let (mut objective, reference_params) =
            (fitted_model.get_objective().to_approximate().with_log(log), fitted_model.get_reference_params().clone());
        if let Some(sigma_index) = find_fixed_noise_parameter(fitted_model, &indices) {
            objective = objective.with_fixed_parameter(sigma_index);
        }
        // With no estimate the likelihood may be unbounded at the frame's edge, which would flatten the rest.
        let y_search_range = if fitted_model.fit.is_ok() { frame[1] } else { frame[1].with_padding(-0.04) };
        let mut surface = ProfileSurface {
            objective,
            reference_params,
            indices,
            frame,
            y_search_range,
            ridge: Vec::new(),
            max_log_likelihood: 0.0,
        };
        let mut x_values = frame[0].list_steps(16);
        let maximizer = frame[0].clamp(surface.reference_params[indices[0]]);
        x_values.insert(x_values.partition_point(|&x| x < maximizer), maximizer);
        surface.ridge = x_values.into_iter().map(|x| (x, surface.maximize_over_y(x).1)).collect();
        surface.max_log_likelihood =
            surface.ridge.iter().fold(f64::NEG_INFINITY, |maximum, point| maximum.max(point.1));
        surface
    }

    fn create_params(&self, x: f64) -> Params {
        self.objective.clamp_parameter(&self.reference_params, self.indices[0], x)
    }

    fn evaluate_at(&self, x: f64, y: f64) -> f64 {
        self.objective.with_fixed_parameter(self.indices[0]).compute_profile(&self.create_params(x), self.indices[1], y)
    }

    /// The maximiser of y in the frame for this x, and the log-likelihood there.
    fn maximize_over_y(&self, x: f64) -> Point {
        let (mut params, frame) = (self.create_params(x), self.y_search_range);
        let y = match self.objective.with_fixed_parameter(self.indices[0]).find_maximum(&mut params) {
            Ok(log_likelihood) if frame.contains(params[self.indices[1]]) => {
                return (params[self.indices[1]], log_likelihood);
            }
            Ok(_) => params[self.indices[1]],
            Err(_) => {
                let mut evaluate_clamped = |y: f64| self.evaluate_at(x, frame.clamp(y));
                maximize_scalar(&mut evaluate_clamped, frame.get_midpoint(), frame.get_width() / 8.0)
                    .map_or(frame.get_midpoint(), |(y, _)| frame.clamp(y))
            }
        };
        (frame.clamp(y), self.evaluate_at(x, frame.clamp(y)))
    }

    /// The outlines of the regions within `critical_drop` of the maximum, cut off at the frame. None if a search fails.
    pub fn compute_contours(&self, critical_drop: f64) -> Option<Vec<Vec<Point>>> {
        let compute_excess = |log_likelihood: f64| {
            (2.0 * (self.max_log_likelihood - log_likelihood.max(f64::NEG_INFINITY)).max(0.0)).sqrt()
                - (2.0 * critical_drop).sqrt()
        };
        let mut ends = Vec::new();
        let mut previous: Option<Point> = None;
        for &(x, log_likelihood) in &self.ridge {
            let current = (x, compute_excess(log_likelihood));
            match previous.replace(current) {
                None if current.1 < 0.0 => ends.push(x),
                Some(previous) if (previous.1 < 0.0) != (current.1 < 0.0) => {
                    ends.push(find_bracketed_root(
                        &mut |x| compute_excess(self.maximize_over_y(x).1),
                        previous,
                        current,
                        1e-4,
                    )?);
                }
                _ => {}
            }
        }
        ends.push(self.frame[0].high);
        let trace_contour = |ends: &[f64]| {
            let range = Interval::new(ends[0], ends[1]);
            let column_count = (12.0 + 32.0 * (range.get_width() / self.frame[0].get_width()).sqrt()) as usize;
            let mut sides = [Vec::new(), Vec::new()];
            for column in 0..=column_count {
                // Columns are denser at the ends, where the contour has most curvature.
                let fraction = column as f64 / column_count as f64;
                let x = range.interpolate_at(fraction * fraction * (3.0 - 2.0 * fraction));
                let (y, log_likelihood) = self.maximize_over_y(x);
                for (side, edge) in sides.iter_mut().zip([self.frame[1].low, self.frame[1].high]) {
                    let mut function = |y: f64| compute_excess(self.evaluate_at(x, y));
                    let (inner, outer) = ((y, compute_excess(log_likelihood)), (edge, function(edge)));
                    let crossing = match (inner.1 > -1e-3, outer.1 <= 0.0) {
                        (_, true) => edge,
                        (true, _) => y,
                        _ => find_bracketed_root(&mut function, inner, outer, 2e-4)?,
                    };
                    side.push((x, crossing));
                }
            }
            let [mut lower, upper] = sides;
            lower.extend(upper.iter().rev());
            Some(lower)
        };
        ends.chunks_exact(2).map(trace_contour).collect()
    }
}
