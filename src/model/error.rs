//! Why a fit has no result.

use crate::optimize::OptimizerError;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FitError {
    NoObservations,
    /// No parameter is free, and the likelihood is 0.
    ImpossibleData,
    OutOfRange,
    NotConverged,
    /// Branch and bound reached its limit on evaluations.
    TooManyMaxima,

    // The likelihood is unbounded, or its supremum is not attained.
    NotAttained,
    ZeroVariance,
    UnboundedRate,
    VanishingUpperBound,
    ObservationAtZero,
    ObservationAtZeroOrOne,
    MajorityTied,
    ConstantResponse,
    CompleteSeparation,
    ExactLinearFit,
    ExactPolynomialFit,

    // The maximum is not unique.
    TiedMaxima,
    TwoObservations,
    ConstantPredictor,
    RankDeficient,

    NoPosteriorMode,
    /// The posterior density is 0 everywhere.
    PriorExcludesData,
}

impl FitError {
    /// The sentence that users see.
    pub fn get_message(self) -> &'static str {
        match self {
            FitError::NoObservations => "There are no observations yet.",
            FitError::ImpossibleData => "The known values make these data impossible, and nothing is left to estimate.",
            FitError::OutOfRange => {
                "The peak lies beyond the range of numbers that a computer can hold. Rescale the data."
            }
            FitError::NotConverged => "The search for the maximum did not converge.",
            FitError::TooManyMaxima => {
                "This scale is so small for these data that there are too many peaks to compare. Use a larger one."
            }
            FitError::NotAttained => {
                "The likelihood keeps rising as a parameter runs to the end of its range, so there is no peak."
            }
            FitError::ZeroVariance => {
                "The data show no spread, so the likelihood grows without limit as the curve narrows."
            }
            FitError::UnboundedRate => "Every wait is 0, so the likelihood grows without limit as the rate rises.",
            FitError::VanishingUpperBound => "Every value is 0, so the likelihood grows without limit as θ shrinks.",
            FitError::ObservationAtZero => {
                "An observation is exactly 0, where this density is zero or infinite for every shape but 1, so there is no peak."
            }
            FitError::ObservationAtZeroOrOne => {
                "An observation is exactly 0 or 1, where the density is zero or infinite for every shape but 1, so there is no peak."
            }
            FitError::MajorityTied => {
                "Half or more of the values sit at one place, so a narrower curve always fits at least as well."
            }
            FitError::ConstantResponse => {
                "Every outcome is the same, so a curve closer to certainty always fits better."
            }
            FitError::CompleteSeparation => {
                "A cut-off in x separates the 0s from the 1s, so a steeper curve always fits better."
            }
            FitError::ExactLinearFit => {
                "The points lie exactly on a line, so the likelihood grows without limit as σ shrinks."
            }
            FitError::ExactPolynomialFit => {
                "The curve passes exactly through every point, so the likelihood grows without limit as σ shrinks."
            }
            FitError::TiedMaxima => {
                "Two separate peaks are exactly as high as each other, so there is no single best value."
            }
            FitError::TwoObservations => "With two points, a whole arc of locations and scales fits equally well.",
            FitError::ConstantPredictor => "Every x is the same, so the slope cannot be told apart from the intercept.",
            FitError::RankDeficient => {
                "There are fewer distinct values of x than coefficients, so many curves fit equally well."
            }
            FitError::NoPosteriorMode => {
                "Even with this prior the posterior has no peak. Mark a parameter as known, or add data."
            }
            FitError::PriorExcludesData => "The prior and the data rule each other out.",
        }
    }
}

impl From<OptimizerError> for FitError {
    fn from(_: OptimizerError) -> FitError {
        FitError::NotConverged
    }
}

impl fmt::Display for FitError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.get_message())
    }
}
