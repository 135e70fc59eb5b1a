//! The iterates of an optimiser that runs without safeguards, so that its failures can be seen.

use super::{FittedModel, Objective};
use crate::model::Params;
use crate::numeric::Interval;
use crate::numeric::derivatives::Derivatives;
use crate::optimize::{
    GradientAscent, GridSearch, Newton, Optimizer, OptimizerStatus, StepControl, compute_newton_step,
};

/// The most iterations of any method, which is the size of the two-dimensional grid.
pub const MAX_ITERATIONS: usize = 225;
const MAX_ASCENT_ITERATIONS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum OptimizerMethod {
    Grid,
    Gradient,
    Newton,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TraceStatus {
    Running,
    Converged,
    LocalMaximum,
    SaddleOrMinimum,
    LeftDomain,
    Diverged,
    /// The likelihood is zero here, or its derivatives give no finite step.
    UndefinedStep,
    IterationLimit,
    GridExhausted,
}

#[derive(Clone)]
pub struct Iterate {
    pub params: Params,
    pub log_likelihood: f64,
}

pub struct OptimizerTrace {
    /// The start, and each iterate since.
    pub iterates: Vec<Iterate>,
    pub status: TraceStatus,
}

/// Maximisation of the profile log-likelihood of the one or two parameters at `indices`.
pub struct TraceProblem<'a> {
    pub fitted_model: &'a FittedModel,
    pub indices: &'a [usize],
    /// The plotted range of each of those parameters.
    pub bounds: [Interval; 2],
    pub method: OptimizerMethod,
    pub learning_rate: f64,
}

fn create_nuisance_objective<'a>(fitted_model: &'a FittedModel, indices: &[usize]) -> Objective<'a> {
    indices
        .iter()
        .fold(fitted_model.get_objective().to_approximate(), |objective, &index| objective.with_fixed_parameter(index))
}

/// The learning rate at which gradient ascent would reach the maximum in one step, along its steepest direction.
pub fn compute_natural_rate(fitted_model: &FittedModel, indices: &[usize]) -> f64 {
    let objective = create_nuisance_objective(fitted_model, indices);
    let compute_information = |&index: &usize| {
        let objective = Objective { free: objective.free.with_index(index), ..objective };
        let standard_error = objective.compute_expected_error(fitted_model.get_reference_params(), index);
        standard_error.unwrap_or_else(|| fitted_model.get_resolution_scale(index)).powi(-2)
    };
    1.0 / indices.iter().map(compute_information).sum::<f64>()
}

impl TraceProblem<'_> {
    fn get_objective(&self) -> Objective<'_> {
        create_nuisance_objective(self.fitted_model, self.indices)
    }

    fn get_point(&self, params: &Params) -> Vec<f64> {
        self.indices.iter().map(|&index| params[index]).collect()
    }

    /// Profiles out the other parameters, starting from their values in `start`. NaN outside the domain.
    fn create_iterate(&self, start: &Params, point: &[f64]) -> Iterate {
        let (objective, mut params, mut is_allowed) = (self.get_objective(), start.clone(), true);
        for (&index, &value) in self.indices.iter().zip(point) {
            params[index] = value;
            is_allowed &= objective.get_domain(index).contains(value);
        }
        let log_likelihood =
            if is_allowed { objective.find_maximum(&mut params).unwrap_or(f64::NAN) } else { f64::NAN };
        Iterate { params, log_likelihood }
    }

    pub fn create_trace(&self, params: &Params) -> OptimizerTrace {
        OptimizerTrace {
            iterates: vec![self.create_iterate(params, &self.get_point(params))],
            status: TraceStatus::Running,
        }
    }

    fn compute_derivatives(&self, iterate: &Iterate) -> Derivatives {
        let objective = self.get_objective();
        let choose_step = |&index: &usize| {
            let (value, limits) = (iterate.params[index], objective.get_domain(index).get_closure());
            let error_scale = self.fitted_model.get_resolution_scale(index) * objective.compute_step_factor();
            1e-3 * error_scale.min(value - limits.low).min(limits.high - value)
        };
        let steps: Vec<f64> = self.indices.iter().map(choose_step).collect();
        let function = |point: &[f64]| self.create_iterate(&iterate.params, point).log_likelihood;
        Derivatives::from_differences(&function, &self.get_point(&iterate.params), iterate.log_likelihood, &steps)
    }

    /// Appends one iterate, unless the trace has ended or no step is defined.
    pub fn run_iteration(&self, trace: &mut OptimizerTrace) {
        if trace.status == TraceStatus::Running {
            trace.status = match self.method {
                OptimizerMethod::Grid => self.run_grid_iteration(&mut trace.iterates),
                _ => self.run_ascent_iteration(&mut trace.iterates),
            };
        }
    }

    fn run_grid_iteration(&self, iterates: &mut Vec<Iterate>) -> TraceStatus {
        let mut grid = GridSearch::new(&self.bounds[..self.indices.len()], iterates.len() - 1);
        let is_running = grid.run_iteration() == Ok(OptimizerStatus::Running);
        iterates.push(self.create_iterate(self.fitted_model.get_reference_params(), grid.get_point()));
        if is_running { TraceStatus::Running } else { TraceStatus::GridExhausted }
    }

    fn run_ascent_iteration(&self, iterates: &mut Vec<Iterate>) -> TraceStatus {
        let current = &iterates[iterates.len() - 1];
        let (point, derivatives) = (self.get_point(&current.params), self.compute_derivatives(current));
        // One iteration evaluates only the current point.
        let function = &|_: &[f64]| derivatives.clone();
        let optimizer: &mut dyn Optimizer = match self.method {
            OptimizerMethod::Newton => &mut Newton::new(function, &point, StepControl::FullStep),
            _ => &mut GradientAscent { function, point, learning_rate: self.learning_rate },
        };
        if optimizer.run_iteration().is_err() {
            return TraceStatus::UndefinedStep;
        }
        let next = self.create_iterate(&current.params, optimizer.get_point());
        let status = self.classify_iterate(&next, &derivatives);
        iterates.push(next);
        if status == TraceStatus::Running && iterates.len() > MAX_ASCENT_ITERATIONS {
            TraceStatus::IterationLimit
        } else {
            status
        }
    }

    /// Compares `iterate` with the MLE. `derivatives` are those at the iterate before it.
    fn classify_iterate(&self, iterate: &Iterate, derivatives: &Derivatives) -> TraceStatus {
        let (value, hessian) = (iterate.log_likelihood, &derivatives.hessian);
        let maximum = self.fitted_model.get_estimate().map_or(f64::INFINITY, |estimate| {
            self.create_iterate(&estimate.params, &self.get_point(&estimate.params)).log_likelihood
        });
        let newton_gains = compute_newton_step(derivatives).into_iter().zip(&derivatives.gradient);
        let is_stationary = newton_gains.map(|(step, slope)| (step * slope).abs()).sum::<f64>() < 1e-6;
        let is_far = |(&index, bounds): (&usize, Interval)| !bounds.with_padding(100.0).contains(iterate.params[index]);
        match () {
            _ if !value.is_finite() => TraceStatus::LeftDomain,
            _ if value > maximum - 1e-6 * self.get_objective().compute_step_factor() => TraceStatus::Converged,
            _ if self.indices.iter().zip(self.bounds).any(is_far) => TraceStatus::Diverged,
            _ if is_stationary && hessian.to_negated().compute_cholesky().is_none() => TraceStatus::SaddleOrMinimum,
            _ if is_stationary && value < maximum - 1e-4 && maximum.is_finite() => TraceStatus::LocalMaximum,
            _ => TraceStatus::Running,
        }
    }
}

impl OptimizerTrace {
    /// Leaves out a last step that went outside the domain. Every point of a grid counts.
    pub fn count_steps(&self) -> usize {
        self.iterates.len() - 1 - usize::from(self.status == TraceStatus::LeftDomain)
    }

    /// The best iterate of a grid search, or else the latest with a finite log-likelihood.
    pub fn get_current_iterate(&self, method: OptimizerMethod) -> Iterate {
        let finite_iterates = self.iterates[1..].iter().filter(|iterate| iterate.log_likelihood.is_finite());
        let current = finite_iterates.reduce(|best, next| {
            if method == OptimizerMethod::Grid && next.log_likelihood <= best.log_likelihood { best } else { next }
        });
        current.unwrap_or(&self.iterates[0]).clone()
    }
}
