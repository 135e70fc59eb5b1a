//! Polynomial regression with Normal noise, solved by Givens rotations in a standardised x.
//!
//! Rotations avoid the normal equations, which square the condition number, and take one row at a time. So a new
//! observation, a Normal prior and a fixed coefficient are all just further rows.

use super::{FitOptions, Likelihood, Maximization, Penalty, Precision};
use crate::data::Observations;
use crate::model::{Covariance, FitError, LinearPredictor, ParameterMask, Params};
use crate::numeric::Interval;
use crate::numeric::qr::{Coefficients, IncrementalQr, MAX_COEFFICIENTS};
use crate::numeric::special::compute_normal_log_density;
use crate::optimize::{Lasso, LassoProblem, Resumable, Yielder, block_on, run_optimizer};
use std::ops::Range;

/// The weight of a row that must hold exactly.
const CONSTRAINT_WEIGHT: f64 = 1e120;

/// "Standardised" coefficients are those of `(y − y_center) / y_scale` in powers of `(x − x_center) / x_scale`, and
/// "original" ones are the parameters.
#[derive(Default)]
pub struct LeastSquares {
    coefficient_count: usize,
    sigma_index: usize,
    row_count: usize,
    sample_size: f64,
    x_center: f64,
    x_scale: f64,
    y_center: f64,
    y_scale: f64,
    max_response_magnitude: f64,
    /// Up to one more than there are coefficients.
    distinct_predictors: Vec<f64>,
    qr: IncrementalQr,
    /// Row j gives original coefficient j from the standardised ones.
    basis_change: [Coefficients; MAX_COEFFICIENTS],
    /// The unconstrained fit. Measuring other coefficients from it keeps the digits that the original basis loses.
    fit: CoefficientPair,
}

/// One polynomial in both bases.
#[derive(Clone, Copy, Default)]
struct CoefficientPair {
    standardized: Coefficients,
    original: Coefficients,
}

impl LeastSquares {
    pub fn new(coefficient_count: usize, sigma_index: usize) -> LeastSquares {
        LeastSquares { coefficient_count, sigma_index, ..LeastSquares::default() }
    }

    fn create_standardized_predictor(&self, coefficients: Coefficients) -> LinearPredictor {
        LinearPredictor { center: self.x_center, scale: self.x_scale, coefficients, count: self.coefficient_count }
    }

    /// The same polynomial in the standardised x, with y unchanged.
    fn standardize_predictor(&self, coefficients: &Coefficients) -> Coefficients {
        LinearPredictor::from_coefficients(&coefficients[..self.coefficient_count])
            .change_basis(self.x_center, self.x_scale)
            .coefficients
    }

    fn to_original(&self, solution: &Coefficients) -> Coefficients {
        let predictor = self.create_standardized_predictor(solution.map(|value| value * self.y_scale));
        let mut coefficients = predictor.change_basis(0.0, 1.0).coefficients;
        coefficients[0] += self.y_center;
        coefficients
    }

    /// Converts the difference from the fit or from a constant, whichever is smaller.
    fn to_standardized(&self, params: &Params) -> Coefficients {
        let mut constant = CoefficientPair::default();
        constant.original[0] = self.y_center;
        let max_predictor = self.x_center.abs() + self.x_scale;
        let compute_distance = |other: &CoefficientPair| {
            (0..self.coefficient_count)
                .rev()
                .fold(0.0, |sum, index| sum * max_predictor + (params[index] - other.original[index]).abs())
        };
        let nearest = if compute_distance(&self.fit) < compute_distance(&constant) { &self.fit } else { &constant };
        let mut difference = Coefficients::default();
        (0..self.coefficient_count).for_each(|index| difference[index] = params[index] - nearest.original[index]);
        let difference = self.standardize_predictor(&difference);
        std::array::from_fn(|index| nearest.standardized[index] + difference[index] / self.y_scale)
    }

    /// Adds `weight · (bⱼ − value)²`, with b in units of `y_scale`. Without a weight, it fixes bⱼ at the value.
    fn add_penalty_row(&self, qr: &mut IncrementalQr, index: usize, value: f64, weight: Option<f64>) {
        let norm = self.basis_change[index].iter().fold(0.0, |norm: f64, entry| norm.max(entry.abs()));
        let target = (value - if index == 0 { self.y_center } else { 0.0 }) / self.y_scale / norm;
        let weight = weight.map_or(CONSTRAINT_WEIGHT, |weight| (weight * norm * norm).min(CONSTRAINT_WEIGHT));
        qr.add_row(self.basis_change[index].map(|entry| entry / norm), target, weight);
    }

    fn create_constrained_qr(&self, params: &Params, free: ParameterMask) -> IncrementalQr {
        let mut qr = self.qr;
        for index in (0..self.coefficient_count).rev().filter(|&index| !free.contains(index)) {
            self.add_penalty_row(&mut qr, index, params[index], None);
        }
        qr
    }

    fn store_solution(&self, solution: &Coefficients, params: &mut Params, free: ParameterMask) {
        let original = self.to_original(solution);
        free.filter(|&index| index < self.coefficient_count).for_each(|index| params[index] = original[index]);
    }

    fn compute_rms_residual(&self, solution: &Coefficients) -> f64 {
        (self.qr.sum_squares(solution) / self.sample_size).sqrt() * self.y_scale
    }

    fn evaluate_solution(&self, solution: &Coefficients, sigma: f64) -> f64 {
        self.sample_size * compute_normal_log_density(self.compute_rms_residual(solution), sigma)
    }

    /// Whether the distinct values of x identify the `free` coefficients.
    fn check_identified(&self, free: ParameterMask) -> Result<(), FitError> {
        let degree = self.coefficient_count - 1;
        // At x = 0 only the intercept has an effect.
        let rank = self.distinct_predictors.iter().filter(|&&x| x != 0.0 || free.contains(0)).count();
        if !self.basis_change[degree][degree].is_normal() {
            Err(FitError::OutOfRange)
        } else if free.without_index(self.sigma_index).len() <= rank {
            Ok(())
        } else if self.distinct_predictors.len() == 1 && self.sample_size > 1.0 {
            Err(FitError::ConstantPredictor)
        } else {
            Err(FitError::RankDeficient)
        }
    }

    /// Checks the basis at each small sample size and each power of two, so that it does not depend on the batches.
    fn update_basis(&mut self, data: Observations) {
        let row_count = data.values.len();
        let mut checked_count = if self.row_count < 256 { row_count.min(256) } else { 2 << self.row_count.ilog2() };
        while checked_count > 0 && checked_count <= row_count {
            let [x_range, y_range] =
                [data.predictors, data.values].map(|column| Interval::from_values(&column[..checked_count]));
            let is_covered = |range: Interval, center: f64, scale: f64, factor: f64| {
                Interval::from_center(center, factor * scale).contains_interval(range) && range.get_width() > scale
            };
            // A new basis costs a pass over every row. Only x is raised to powers, so y has more slack.
            let is_adequate = checked_count > 256
                && is_covered(x_range, self.x_center, self.x_scale, 1.1)
                && is_covered(y_range, self.y_center, self.y_scale, 4.0);
            if !is_adequate {
                self.reset_basis(x_range, y_range);
            }
            checked_count = 2 << checked_count.ilog2();
        }
    }

    /// Discards every row, and standardises by these ranges.
    fn reset_basis(&mut self, x_range: Interval, y_range: Interval) {
        let get_radius =
            |range: Interval| if range.get_width() > 0.0 { range.get_width() / 2.0 } else { range.low.abs().max(1.0) };
        *self = LeastSquares {
            x_center: x_range.get_midpoint(),
            x_scale: get_radius(x_range),
            y_center: y_range.get_midpoint(),
            y_scale: get_radius(y_range),
            ..LeastSquares::new(self.coefficient_count, self.sigma_index)
        };
        (self.qr.size, self.qr.is_reversed) = (self.coefficient_count, self.x_center.abs() > self.x_scale);
        for column in 0..self.coefficient_count {
            let original =
                self.create_standardized_predictor(create_monomial(column)).change_basis(0.0, 1.0).coefficients;
            (0..self.coefficient_count).for_each(|index| self.basis_change[index][column] = original[index]);
        }
    }

    fn add_rows(&mut self, data: Observations, rows: Range<usize>) {
        for row in rows {
            let (x, y) = (data.predictors[row], data.values[row]);
            let (mut powers, position) = ([1.0; MAX_COEFFICIENTS], (x - self.x_center) / self.x_scale);
            (1..self.coefficient_count).for_each(|index| powers[index] = powers[index - 1] * position);
            self.qr.add_row(powers, (y - self.y_center) / self.y_scale, data.get_count(row) as f64);
            self.max_response_magnitude = self.max_response_magnitude.max(y.abs());
            if self.distinct_predictors.len() <= self.coefficient_count && !self.distinct_predictors.contains(&x) {
                self.distinct_predictors.push(x);
            }
        }
    }

    fn solve_unpenalized(&self, params: &mut Params, free: ParameterMask) -> Result<f64, FitError> {
        self.check_identified(free)?;
        let solution = match free.without_index(self.sigma_index).len() {
            0 => self.to_standardized(params),
            _ => self.create_constrained_qr(params, free).minimize_squares(Coefficients::default()),
        };
        self.store_solution(&solution, params, free);
        if free.contains(self.sigma_index) {
            let sigma = self.compute_rms_residual(&solution);
            // Rounding x moves a point off its line too, by the slope times that error.
            let slope = self.y_scale * solution[1].abs() / self.x_scale;
            let rounding_error = 2.0 * f64::EPSILON * (4.0 * self.max_response_magnitude + slope * self.x_center.abs());
            if sigma <= rounding_error || self.row_count < free.len() {
                return Err(if self.coefficient_count <= 2 {
                    FitError::ExactLinearFit
                } else {
                    FitError::ExactPolynomialFit
                });
            }
            params[self.sigma_index] = sigma;
        }
        Ok(self.evaluate_solution(&solution, params[self.sigma_index]))
    }

    fn solve_penalized(
        &self,
        params: &mut Params,
        free: ParameterMask,
        penalties: &[Penalty],
    ) -> Result<f64, FitError> {
        self.check_identified(penalties.iter().fold(free, |free, penalty| free.without_index(penalty.index)))?;
        let sigma = params[self.sigma_index];
        let mut problem = PenalizedProblem {
            least_squares: self,
            smooth_part: self.create_constrained_qr(params, free),
            absolute_penalties: Vec::new(),
            penalty_factor: (sigma / self.y_scale).powi(2) * self.y_scale,
            solution: Coefficients::default(),
        };
        // The highest power involves the fewest standardised coefficients, so its row goes in first.
        for penalty in penalties.iter().rev() {
            // A negligible ridge keeps the lasso solvable when the data do not identify its coefficients.
            let weight = (sigma / penalty.scale).powi(2) * if penalty.is_absolute { 1e-11 } else { 1.0 };
            self.add_penalty_row(&mut problem.smooth_part, penalty.index, penalty.center, Some(weight));
            if penalty.is_absolute {
                problem.absolute_penalties.push(*penalty);
            }
        }
        let penalty_count = problem.absolute_penalties.len();
        let mut lasso = Lasso::new(&mut problem, penalty_count);
        block_on(run_optimizer(&mut lasso, 0, Yielder::NEVER))?;
        let signs = lasso.get_signs().to_vec();
        self.store_solution(&problem.solution, params, free);
        for (penalty, _) in problem.absolute_penalties.iter().zip(signs).filter(|(_, sign)| *sign == 0.0) {
            params[penalty.index] = penalty.center;
        }
        Ok(self.evaluate_solution(&problem.solution, sigma))
    }
}

fn create_monomial(power: usize) -> Coefficients {
    std::array::from_fn(|index| f64::from(index == power))
}

struct PenalizedProblem<'a> {
    least_squares: &'a LeastSquares,
    /// The data, the fixed coefficients and the quadratic penalties.
    smooth_part: IncrementalQr,
    absolute_penalties: Vec<Penalty>,
    /// A penalty's weight is this over its scale.
    penalty_factor: f64,
    /// The latest, standardised.
    solution: Coefficients,
}

impl LassoProblem for PenalizedProblem<'_> {
    fn solve_with_signs(&mut self, signs: &[f64]) -> Vec<f64> {
        let (mut qr, mut linear_term) = (self.smooth_part, Coefficients::default());
        for (penalty, &sign) in self.absolute_penalties.iter().zip(signs) {
            if sign == 0.0 {
                self.least_squares.add_penalty_row(&mut qr, penalty.index, penalty.center, None);
            }
            for (term, entry) in linear_term.iter_mut().zip(&self.least_squares.basis_change[penalty.index]) {
                *term += sign * (self.penalty_factor / penalty.scale) * entry;
            }
        }
        self.solution = qr.minimize_squares(linear_term);
        let original = self.least_squares.to_original(&self.solution);
        self.absolute_penalties.iter().map(|penalty| original[penalty.index] - penalty.center).collect()
    }

    fn compute_relative_slope(&self, index: usize) -> f64 {
        let penalty = self.absolute_penalties[index];
        let direction = self.least_squares.standardize_predictor(&create_monomial(penalty.index));
        self.smooth_part.compute_slope(&self.solution, direction) / (self.penalty_factor / penalty.scale)
    }
}

impl Likelihood for LeastSquares {
    fn add_observations<'a>(&'a mut self, data: Observations<'a>, yielder: Yielder<'a>) -> Resumable<'a, ()> {
        Resumable::from_future(async move {
            let row_count = data.values.len();
            self.update_basis(data);
            let (rows, row_work) = (self.row_count..row_count, self.coefficient_count);
            yielder.run_in_chunks(rows, row_work, &mut |rows| self.add_rows(data, rows)).await;
            (self.row_count, self.sample_size) = (row_count, data.count_observations() as f64);
            let is_identified = self.distinct_predictors.len() >= self.coefficient_count;
            let standardized =
                if is_identified { self.qr.minimize_squares(Default::default()) } else { Default::default() };
            self.fit = CoefficientPair { standardized, original: self.to_original(&standardized) };
        })
    }

    fn compute_log_likelihood(&self, params: &Params, _: Precision) -> f64 {
        self.evaluate_solution(&self.to_standardized(params), params[self.sigma_index])
    }

    fn find_maximum<'a>(&'a self, params: &'a mut Params, options: &'a FitOptions) -> Maximization<'a> {
        Resumable::Ready(self.solve_unpenalized(params, options.free))
    }

    fn compute_covariance(&self, params: &Params, options: &FitOptions) -> Covariance {
        let (free, mut covariance) = (options.free, Covariance::new(params.len()));
        if self.check_identified(free).is_err() {
            return covariance;
        }
        let (sigma, qr) = (params[self.sigma_index], self.create_constrained_qr(params, free));
        let free_coefficients = free.without_index(self.sigma_index);
        let rows: Vec<Coefficients> =
            free_coefficients.map(|index| qr.apply_inverse_factor(self.basis_change[index])).collect();
        for column_index in 0..self.coefficient_count {
            let column = covariance.add_column();
            free_coefficients.zip(&rows).for_each(|(index, row)| column[index] = sigma * row[column_index]);
        }
        // At the maximum, the estimate of σ is uncorrelated with those of the coefficients.
        if free.contains(self.sigma_index) {
            covariance.add_column()[self.sigma_index] = sigma / (2.0 * self.sample_size).sqrt();
        }
        covariance
    }

    fn maximize_penalized(
        &self,
        params: &mut Params,
        free: ParameterMask,
        penalties: &[Penalty],
    ) -> Option<Result<f64, FitError>> {
        Some(self.solve_penalized(params, free, penalties))
    }

    fn create_linear_predictor(&self, params: &Params) -> LinearPredictor {
        if self.row_count == 0 {
            return LinearPredictor::from_coefficients(&params[..self.coefficient_count]);
        }
        let mut coefficients = self.to_standardized(params).map(|value| value * self.y_scale);
        coefficients[0] += self.y_center;
        self.create_standardized_predictor(coefficients)
    }
}
