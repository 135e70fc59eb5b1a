//! The maximum likelihood estimate, and its kind of maximum.

use super::Objective;
use crate::model::{FitError, ParameterMask, Params, Regularity};
use crate::numeric::Interval;
use crate::numeric::solve::Point;
use crate::optimize::{Yielder, block_on};

pub type Fit = Result<Estimate, FitError>;

#[derive(Clone)]
pub struct Estimate {
    pub params: Params,
    pub log_likelihood: f64,
    pub kind: MaximumKind,
}

#[derive(Clone, PartialEq)]
pub enum MaximumKind {
    Unique,
    /// At an end of the values that the parameter may take.
    Boundary,
    /// Every value in the interval is a maximiser, and the estimate is its midpoint.
    Flat(Interval),
    /// The global maximum among these local maxima of the first parameter.
    Multiple(Vec<Point>),
}

/// Why a maximum has no observed information in one parameter.
#[derive(Clone, Copy, PartialEq)]
pub enum Irregularity {
    SupportBoundary,
    NonDifferentiable,
    DomainBoundary,
}

impl Irregularity {
    /// The clause that users see.
    pub fn get_message(self) -> &'static str {
        match self {
            Irregularity::SupportBoundary => "the peak is the edge of a cliff",
            Irregularity::NonDifferentiable => "the curve is made of corners",
            Irregularity::DomainBoundary => "the peak is on a boundary",
        }
    }
}

impl Estimate {
    pub fn get_local_maxima(&self) -> &[Point] {
        if let MaximumKind::Multiple(local_maxima) = &self.kind { local_maxima } else { &[] }
    }
}

impl Objective<'_> {
    /// `fixed_params` holds the values of the known parameters.
    pub fn compute_fit(&self, fixed_params: &Params) -> Fit {
        block_on(self.fit_async(fixed_params, Yielder::NEVER))
    }

    pub(super) async fn fit_async(&self, fixed_params: &Params, yielder: Yielder<'_>) -> Fit {
        if self.sample_size == 0 {
            return Err(FitError::NoObservations);
        }
        let mut params = fixed_params.clone();
        let mut log_likelihood = self.maximize_async(&mut params, yielder).await?;
        if self.likelihood.has_local_search() {
            log_likelihood = Box::pin(self.restart_search(&mut params, log_likelihood, yielder)).await?;
        }
        self.check_maximum(&params, log_likelihood)?;
        let mut local_maxima = Vec::new();
        if self.free == ParameterMask::NONE.with_index(0) {
            local_maxima = self.likelihood.find_local_maxima(&params, None, &self.get_fit_options(yielder)).await?;
        }
        let tie_threshold = log_likelihood - 1e-12 * (1.0 + log_likelihood.abs());
        if local_maxima.iter().filter(|(_, value)| *value > tie_threshold).count() > 1 {
            return Err(FitError::TiedMaxima);
        }
        let kind = match self.likelihood.find_flat_maximum() {
            Some(interval) if self.free.contains(0) => MaximumKind::Flat(interval),
            _ if local_maxima.len() > 1 => MaximumKind::Multiple(local_maxima),
            _ if { self.free }.any(|index| self.get_domain(index).is_boundary(params[index])) => MaximumKind::Boundary,
            _ => MaximumKind::Unique,
        };
        Ok(Estimate { params, log_likelihood, kind })
    }

    fn check_maximum(&self, params: &Params, log_likelihood: f64) -> Result<(), FitError> {
        if !log_likelihood.is_finite() {
            let is_impossible = log_likelihood < 0.0 && self.free == ParameterMask::NONE;
            return Err(if is_impossible { FitError::ImpossibleData } else { FitError::OutOfRange });
        }
        match { self.free }.find(|&index| !self.get_domain(index).contains(params[index])) {
            Some(index) if params[index].is_nan() => Err(FitError::NotAttained),
            Some(_) => Err(FitError::OutOfRange),
            None => Ok(()),
        }
    }

    /// Why the maximum has no curvature in this parameter, if it has none.
    pub fn find_irregularity(&self, estimate: &Estimate, index: usize) -> Option<Irregularity> {
        match self.model.get_parameters()[index].regularity {
            Regularity::SupportBoundary => Some(Irregularity::SupportBoundary),
            Regularity::NonDifferentiable => Some(Irregularity::NonDifferentiable),
            Regularity::Smooth => (estimate.kind == MaximumKind::Boundary).then_some(Irregularity::DomainBoundary),
        }
    }
}
