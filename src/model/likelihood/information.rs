//! The information about two parameters, in a factored form in which no determinant cancels and no square overflows.

use crate::model::{Covariance, ParameterMask};
use crate::numeric::derivatives::BivariateDerivatives;

/// The information about two parameters, as the quadratic form `profile · u² + conditional · (v + coupling · u)²`,
/// where u and v are changes in the first and second parameter, measured in `units`.
#[derive(Clone, Copy)]
pub struct Information {
    pub units: [f64; 2],
    /// About the first parameter, with the second profiled out.
    pub profile: f64,
    /// About the second parameter, with the first fixed.
    pub conditional: f64,
    pub coupling: f64,
}

impl Information {
    /// For one parameter with this standard error.
    pub fn from_standard_error(standard_error: f64) -> Information {
        Information::from_standard_errors([standard_error; 2])
    }

    /// For two uncorrelated parameters.
    pub fn from_standard_errors(units: [f64; 2]) -> Information {
        Information { units, profile: 1.0, conditional: 1.0, coupling: 0.0 }
    }

    /// The negated Hessian of a log-likelihood whose `derivatives` are measured in `units`.
    pub fn from_derivatives(derivatives: &BivariateDerivatives, units: [f64; 2]) -> Information {
        let BivariateDerivatives { curvature, mixed, .. } = *derivatives;
        let coupling = if curvature[1] == 0.0 { 0.0 } else { mixed / curvature[1] };
        Information { units, profile: coupling * mixed - curvature[0], conditional: -curvature[1], coupling }
    }

    /// The information in `observation_count` independent observations that each have this much.
    pub fn multiply_by(self, observation_count: f64) -> Information {
        Information {
            profile: self.profile * observation_count,
            conditional: self.conditional * observation_count,
            ..self
        }
    }

    /// The inverse over the parameters 0 and 1 that are in `free`. It holds NaN unless that block is positive definite.
    pub fn to_covariance(self, free: ParameterMask) -> Covariance {
        let Information { units, profile, conditional, coupling } = self;
        let mut covariance = Covariance::new(2);
        let mut add_column = |information: f64, direction: [f64; 2]| {
            let column = covariance.add_column();
            (0..2).for_each(|index| column[index] = units[index] * (direction[index] / information.sqrt()));
        };
        match (free.contains(0), free.contains(1)) {
            (true, true) => add_column(profile, [1.0, -coupling]),
            (true, false) => add_column(profile + conditional * coupling * coupling, [1.0, 0.0]),
            _ => {}
        }
        if free.contains(1) {
            add_column(conditional, [0.0, 1.0]);
        }
        covariance
    }
}
