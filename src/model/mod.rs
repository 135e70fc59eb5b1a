//! Models: a distribution with its likelihood. Each is one line of the registry, and every view then works for it.

mod covariance;
mod error;
mod iid;
pub mod likelihood;
mod linear_predictor;
mod registry;
mod regression;

pub use crate::distribution::{Domain, Lesson, Moments, Parameter, ParameterMask, Params, Regularity, Rng};
pub use covariance::Covariance;
pub use error::FitError;
pub use iid::create_iid_model;
pub use likelihood::{FitOptions, Likelihood, Precision};
pub use linear_predictor::LinearPredictor;
pub use registry::{find_model, get_default_model, list_models};

use crate::data::{Dataset, Support};
use crate::expr::{Expr, parse_expression};
use crate::numeric::Interval;
use crate::numeric::format::quote_text;
use crate::numeric::special::compute_critical_radius;
use rand::RngExt;

/// A parametric family of distributions for one observed value.
///
/// In a regression the distribution also depends on the linear predictor, a polynomial in x whose coefficients are the
/// leading parameters. Other models ignore their `linear_predictor` arguments.
pub trait Model {
    fn get_description(&self) -> &ModelDescription;

    fn get_regression(&self) -> Option<Regression>;

    fn get_support(&self, params: &Params) -> Support;

    fn compute_log_density(&self, params: &Params, value: f64, linear_predictor: f64) -> f64;

    /// The probability of a value of at most `value`, which is in the support.
    fn compute_cdf(&self, params: &Params, value: f64, linear_predictor: f64) -> f64;

    /// The log-density, up to a term without parameters, in a form that is accurate near `params`. Its variables are
    /// the parameters, then the value, then the linear predictor.
    fn create_log_kernel(&self, params: &Params) -> Expr;

    fn compute_moments(&self, params: &Params, linear_predictor: f64) -> Moments;

    /// The inverse of the expected information about the `free` parameters in `sample_size` observations. It leaves
    /// out regression coefficients, whose information depends on x.
    fn compute_asymptotic_covariance(&self, params: &Params, free: ParameterMask, sample_size: f64) -> Covariance;

    /// Replaces each of `values` by a draw. On entry they hold the linear predictor, or 0 outside a regression.
    fn sample_into(&self, params: &Params, rng: &mut Rng, values: &mut [f64]);

    /// The likelihood of an empty sample. `params` supplies the integer parameter, if there is one.
    fn create_likelihood(&self, params: &Params) -> Box<dyn Likelihood>;
}

pub struct ModelDescription {
    /// The identifier in attributes and states.
    pub name: String,
    pub title: String,
    pub formula: Formula,
    pub parameters: Vec<Parameter>,
    /// A sentence on what the MLE is.
    pub estimator: String,
    /// The name of the negative log-likelihood in machine learning.
    pub loss_name: String,
    pub lesson: Lesson,
}

/// The model on screen.
#[derive(PartialEq)]
pub struct Formula {
    /// For `typeset_template`, in which `#` stands for `expression`.
    pub template: String,
    /// Its variables are the parameters and then x.
    pub expression: Option<Expr>,
}

/// The data that a model takes.
#[derive(Clone, Copy, PartialEq)]
pub struct DataSchema {
    pub support: Support,
    pub has_predictors: bool,
}

#[derive(Clone, Copy)]
pub struct Regression {
    pub coefficient_count: usize,
    /// Where sampled x values fall.
    pub predictor_range: Interval,
}

impl dyn Model + '_ {
    pub fn get_name(&self) -> &str {
        &self.get_description().name
    }

    pub fn get_title(&self) -> &str {
        &self.get_description().title
    }

    pub fn get_formula(&self) -> &Formula {
        &self.get_description().formula
    }

    pub fn get_estimator_description(&self) -> &str {
        &self.get_description().estimator
    }

    pub fn get_loss_name(&self) -> &str {
        &self.get_description().loss_name
    }

    pub fn get_lesson(&self) -> Lesson {
        self.get_description().lesson
    }

    pub fn get_parameters(&self) -> &[Parameter] {
        &self.get_description().parameters
    }

    pub fn get_data_schema(&self, params: &Params) -> DataSchema {
        DataSchema { support: self.get_support(params), has_predictors: self.has_predictors() }
    }

    /// Whether `other` defines the same family, even if it is another allocation.
    pub fn is_same_model(&self, other: &dyn Model) -> bool {
        self.get_name() == other.get_name() && self.get_formula() == other.get_formula()
    }

    pub fn has_predictors(&self) -> bool {
        self.get_regression().is_some()
    }

    pub fn count_coefficients(&self) -> usize {
        self.get_regression().map_or(0, |regression| regression.coefficient_count)
    }

    pub fn get_default_params(&self) -> Params {
        self.get_parameters().iter().map(|parameter| parameter.default).collect()
    }

    /// The integer parameter, which is always known: the trials or the degree.
    pub fn find_integer_parameter(&self) -> Option<usize> {
        self.get_parameters().iter().position(|parameter| matches!(parameter.domain, Domain::Whole(_)))
    }

    /// The degree of a polynomial regression, which says how many coefficients are in use.
    pub fn find_degree_parameter(&self) -> Option<usize> {
        self.find_integer_parameter().filter(|_| self.has_predictors())
    }

    /// The parameters that could be estimated.
    pub fn get_estimable_mask(&self, params: &Params) -> ParameterMask {
        let unused =
            self.find_degree_parameter().map_or(0..0, |degree| params[degree] as usize + 1..self.count_coefficients());
        ParameterMask::from_predicate(self.get_parameters().len(), &|index| {
            Some(index) != self.find_integer_parameter() && !unused.contains(&index)
        })
    }

    /// How far below its maximum the profile log-likelihood of `indices` is at the edge of their confidence region.
    pub fn compute_critical_drop(&self, indices: &[usize], level: f64) -> f64 {
        let degrees_of_freedom =
            indices.iter().map(|&index| self.get_parameters()[index].regularity.get_degrees_of_freedom());
        compute_critical_radius(level, degrees_of_freedom.sum()).powi(2) / 2.0
    }

    /// Whether the true linear predictor has terms that the fitted degree leaves out.
    pub fn is_underfitting(&self, params: &Params) -> bool {
        let estimable = self.get_estimable_mask(params);
        (0..self.count_coefficients()).any(|index| !estimable.contains(index) && params[index] != 0.0)
    }

    /// The index of the parameter with this name or symbol.
    pub fn find_parameter(&self, name: &str) -> Result<usize, String> {
        let is_match = |parameter: &Parameter| parameter.name.eq_ignore_ascii_case(name) || parameter.symbol == name;
        self.get_parameters().iter().position(is_match).ok_or_else(|| {
            let names: Vec<&str> = self.get_parameters().iter().map(|parameter| &*parameter.name).collect();
            format!("{} has no parameter {}. It has {}.", self.get_title(), quote_text(name), names.join(", "))
        })
    }

    /// The linear predictor of the distribution that is sampled, which uses every coefficient whatever the fitted degree.
    pub fn create_true_predictor(&self, params: &Params) -> LinearPredictor {
        LinearPredictor::from_coefficients(&params[..self.count_coefficients()])
    }

    /// Adds `count` draws. The sample is the same however it is cut into batches.
    pub fn sample_dataset(&self, params: &Params, rng: &mut Rng, sample: &mut Dataset, count: usize) {
        let start = sample.len();
        sample.values.resize_with(start + count, || 0.0);
        let Some(regression) = self.get_regression() else {
            return self.sample_into(params, rng, &mut sample.values[start..]);
        };
        let linear_predictor = self.create_true_predictor(params);
        for value in &mut sample.values[start..] {
            let predictor = regression.predictor_range.interpolate_at(rng.random());
            sample.predictors.push(predictor);
            *value = linear_predictor.evaluate_at(predictor);
            self.sample_into(params, rng, std::slice::from_mut(value));
        }
    }
}

/// Parses a built-in `formula` in `parameters` and x, which are its variables in that order.
pub fn parse_formula(formula: &str, parameters: &[Parameter]) -> Expr {
    let mut names: Vec<String> = parameters.iter().map(|parameter| parameter.name.clone()).collect();
    names.push("x".into());
    let expression = parse_expression(formula, &mut names).ok().filter(|_| names.len() == parameters.len() + 1);
    expression.expect("a built-in formula must be valid, with no variables but its parameters and x")
}
