//! The likelihood of any distribution, with derivatives from the expression of its density.

use super::generic_fit::maximize_locally;
use super::order_statistics::Batch;
use super::sorted::SortedSample;
use super::{FitOptions, Likelihood, LikelihoodFactory, Maximization, Precision};
use crate::data::{Observations, Support};
use crate::distribution::{Distribution, match_moments};
use crate::expr::{Expr, Program};
use crate::model::{Covariance, Domain, FitError, Moments, ParameterMask, Params, parse_formula};
use crate::numeric::derivatives::Derivatives;
use crate::numeric::{Interval, Matrix};
use crate::optimize::{Resumable, Yielder};
use std::cell::{LazyCell, RefCell};
use std::rc::Rc;

/// The points of a numerical expectation.
const NODE_COUNT: usize = 400;
/// More than the tuned likelihoods use, because a ridge in three parameters magnifies the error of a sketch.
const SKETCH_RUN_COUNT: usize = 40;

struct SymbolicDensity {
    distribution: Rc<dyn Distribution>,
    /// Its variables are the parameters and then x.
    log_density: Expr,
    value_variable: usize,
    programs: RefCell<Vec<(ParameterMask, Rc<Program>)>>,
}

impl SymbolicDensity {
    /// Its outputs are, for each of `free`, the score and then that row of the Hessian up to the diagonal.
    fn get_derivative_program(&self, free: ParameterMask) -> Rc<Program> {
        let mut programs = self.programs.borrow_mut();
        if let Some((_, program)) = programs.iter().find(|(mask, _)| *mask == free) {
            return program.clone();
        }
        let mut outputs = Vec::new();
        for (row, index) in free.enumerate() {
            let score = self.log_density.differentiate_by(index);
            outputs.push(score.clone());
            outputs.extend(free.take(row + 1).map(|other_index| score.differentiate_by(other_index)));
        }
        let program = Rc::new(Program::compile_expressions(&outputs, self.value_variable));
        programs.push((free, program.clone()));
        program
    }
}

/// The output of [`SymbolicDensity::get_derivative_program`] that is the score of the free parameter at `row`.
fn get_score_output(row: usize) -> usize {
    row * (row + 3) / 2
}

pub struct GenericFactory(Rc<SymbolicDensity>);

struct GenericLikelihood {
    density: Rc<SymbolicDensity>,
    sample: SortedSample,
    row_count: usize,
}

impl GenericFactory {
    pub fn new(distribution: Rc<dyn Distribution>) -> GenericFactory {
        let description = distribution.get_description();
        let log_density = parse_formula(description.density, &description.parameters).expand_log();
        let value_variable = description.parameters.len();
        GenericFactory(Rc::new(SymbolicDensity {
            distribution,
            log_density,
            value_variable,
            programs: RefCell::default(),
        }))
    }
}

/// Visits values and widths such that `Σ width · g(value)` approximates the integral or sum of g over the support.
fn for_each_support_node(support: Support, Moments { center, spread }: Moments, visit: &mut dyn FnMut(f64, f64)) {
    if support.is_discrete() {
        let range = Interval::from_center(center, 20.0 * spread + 20.0).clamp_to(support.get_interval());
        let (first, stride) = (range.low.floor(), (range.get_width() / NODE_COUNT as f64).ceil());
        let values = (0..=NODE_COUNT).map(|index| first + stride * index as f64);
        return values.filter(|&value| support.contains(value)).for_each(|value| visit(value, stride));
    }
    // The trapezoidal rule converges exponentially once the tails decay double-exponentially.
    let domain = match support {
        Support::Real => Domain::Real,
        Support::Unit => Domain::Probability,
        _ => Domain::Positive,
    };
    let relative_spread = spread / domain.compute_jacobian(center);
    let unit = if domain == Domain::Real { spread } else { relative_spread.min(1.0) };
    let range = Interval::from_center(0.0, 16.0);
    for position in range.list_steps(NODE_COUNT) {
        let value = domain.to_constrained(domain.to_unconstrained(center) + unit * position.sinh());
        visit(value, domain.compute_jacobian(value) * unit * position.cosh() * range.get_width() / NODE_COUNT as f64);
    }
}

impl LikelihoodFactory for GenericFactory {
    fn create_likelihood(&self, _: &Params) -> Box<dyn Likelihood> {
        Box::new(GenericLikelihood {
            density: self.0.clone(),
            sample: SortedSample::with_run_count(SKETCH_RUN_COUNT),
            row_count: 0,
        })
    }

    /// The expected information is the covariance of the score.
    fn compute_asymptotic_covariance(&self, params: &Params, free: ParameterMask, sample_size: f64) -> Covariance {
        let (distribution, program) = (&self.0.distribution, self.0.get_derivative_program(free));
        let mut evaluation = program.evaluate_at(params);
        let mut information = Matrix::from_zeros(free.len());
        for_each_support_node(
            distribution.get_support(params),
            distribution.compute_moments(params),
            &mut |value, width| {
                let weight = sample_size * width * distribution.compute_log_density(params, value).exp();
                evaluation.set_varying_value(value);
                let scores: Vec<f64> =
                    (0..free.len()).map(|row| evaluation.get_output(get_score_output(row))).collect();
                // Far in the tails the weight underflows and the scores overflow.
                if weight.is_normal() && scores.iter().all(|score| score.is_finite()) {
                    for (row, score) in scores.iter().enumerate() {
                        information[row]
                            .iter_mut()
                            .zip(&scores)
                            .for_each(|(entry, other)| *entry += weight * score * other);
                    }
                }
            },
        );
        Covariance::from_information(&information, free, params.len())
    }
}

impl GenericLikelihood {
    /// The log-density is taken to be smooth over the spread of the distribution, except near the ends of the support.
    fn for_each_node(&self, params: &Params, precision: Precision, visit: &mut dyn FnMut(f64, f64)) {
        let distribution = &self.density.distribution;
        let spread = LazyCell::new(|| distribution.compute_moments(params).spread.max(0.0));
        let support = distribution.get_support(params).get_interval();
        self.sample.for_each_node(precision, &|value| spread.min(value - support.low).min(support.high - value), visit);
    }

    /// The likeliest of `params` and the defaults, each as it is and matched to the quartiles of the sample.
    fn choose_start(&self, params: &Params, options: &FitOptions) -> Params {
        let order = &self.sample.order;
        let ranges = [order.get_trimmed_interval(order.count_observations() / 4), order.get_trimmed_interval(0)];
        let range = ranges.into_iter().find(|range| range.get_width() > 0.0).unwrap_or(ranges[0]);
        // A Normal distribution's interquartile range is 1.35 standard deviations.
        let target = Moments { center: range.get_midpoint(), spread: range.get_width() / 1.35 };
        let defaults: Vec<f64> = options.free.map(|index| options.parameters[index].default).collect();
        let compute_moments = |params: &Params| self.density.distribution.compute_moments(params);
        let (mut best, mut best_value) = (params.clone(), f64::NEG_INFINITY);
        for start in [params.clone(), params.with_values(options.free, &defaults)] {
            let Moments { center, spread } = compute_moments(&start);
            // Each point of a profile starts near the data, and matching costs more than its search.
            let is_near =
                (center - target.center).abs() < 5.0 * target.spread && (0.1..10.0).contains(&(spread / target.spread));
            // A match that fails runs to an end of the domain, where the log-density may be rounding error.
            let match_start = |free: ParameterMask| {
                if is_near {
                    return None;
                }
                let matched = match_moments(&compute_moments, options.parameters, &start, free, target, 200);
                let moments = compute_moments(&matched);
                let has_moved_center = free.len() == 1 && moments.center != center;
                (has_moved_center || (moments.spread / target.spread - 1.0).abs() < 1e-3).then_some(matched)
            };
            let first_only = options.free.take(1).fold(ParameterMask::NONE, ParameterMask::with_index);
            for candidate in
                [Some(start.clone()), match_start(first_only), match_start(options.free)].into_iter().flatten()
            {
                let value = self.compute_log_likelihood(&candidate, Precision::Approximate);
                if value > best_value {
                    (best, best_value) = (candidate, value);
                }
            }
        }
        best
    }

    async fn maximize_in_stages(&self, params: &mut Params, options: &FitOptions<'_>) -> Result<f64, FitError> {
        *params = self.choose_start(params, options);
        if self.has_approximation() && options.precision == Precision::Exact {
            let mut approximate = params.clone();
            let result =
                maximize_locally(self, &mut approximate, &FitOptions { precision: Precision::Approximate, ..*options })
                    .await;
            if result.is_ok() && approximate.iter().all(|value| value.is_finite()) {
                *params = approximate;
            }
        }
        maximize_locally(self, params, options).await
    }
}

impl Likelihood for GenericLikelihood {
    fn add_observations<'a>(&'a mut self, data: Observations<'a>, yielder: Yielder<'a>) -> Resumable<'a, ()> {
        let batch = Batch::from_rows(data, std::mem::replace(&mut self.row_count, data.values.len()));
        Resumable::from_future(self.sample.add_batch(batch, yielder))
    }

    fn compute_log_likelihood(&self, params: &Params, precision: Precision) -> f64 {
        let mut sum = 0.0;
        self.for_each_node(params, precision, &mut |value, weight| {
            sum += weight * self.density.distribution.compute_log_density(params, value)
        });
        sum
    }

    fn compute_derivatives(&self, params: &Params, options: &FitOptions) -> Derivatives {
        let (program, free_count) = (self.density.get_derivative_program(options.free), options.free.len());
        let (mut evaluation, mut sums) = (program.evaluate_at(params), vec![0.0; get_score_output(free_count)]);
        self.for_each_node(params, options.precision, &mut |value, weight| {
            evaluation.set_varying_value(value);
            sums.iter_mut().enumerate().for_each(|(output, sum)| *sum += weight * evaluation.get_output(output));
        });
        let (mut gradient, mut hessian) = (Vec::new(), Matrix::from_zeros(free_count));
        for row in 0..free_count {
            gradient.push(sums[get_score_output(row)]);
            for column in 0..=row {
                let entry = sums[get_score_output(row) + 1 + column];
                (hessian[row][column], hessian[column][row]) = (entry, entry);
            }
        }
        Derivatives { value: self.compute_log_likelihood(params, options.precision), gradient, hessian }
    }

    fn find_maximum<'a>(&'a self, params: &'a mut Params, options: &'a FitOptions) -> Maximization<'a> {
        Resumable::from_future(self.maximize_in_stages(params, options))
    }

    fn has_local_search(&self) -> bool {
        true
    }

    fn has_approximation(&self) -> bool {
        self.sample.has_approximation()
    }

    fn refine_approximation(&mut self) {
        self.sample.refine_sketch();
    }
}
