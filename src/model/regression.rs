//! Regression on one predictor: a Normal or Bernoulli response whose mean depends on a polynomial in x.

use super::likelihood::least_squares::LeastSquares;
use super::likelihood::logistic::LogisticLikelihood;
use super::{
    Covariance, Domain, Formula, Lesson, Likelihood, Model, ModelDescription, Moments, Parameter, ParameterMask,
    Params, Regression, Rng, parse_formula,
};
use crate::data::Support;
use crate::distribution::Distribution;
use crate::distribution::bernoulli::{self, Bernoulli};
use crate::distribution::normal::{self, Normal};
use crate::expr::{Expr, Operation};
use crate::numeric::Interval;
use crate::numeric::format::format_subscript;
use crate::numeric::qr::MAX_COEFFICIENTS;
use crate::numeric::special::{log_sigmoid, sigmoid};
use std::rc::Rc;

const LINE: &str = "intercept + slope x";

#[derive(Clone, Copy, PartialEq)]
enum Response {
    /// With the identity link. Its σ is the parameter after the coefficients.
    Normal,
    /// With the logit link.
    Bernoulli,
}

struct RegressionModel {
    description: ModelDescription,
    regression: Regression,
    response: Response,
}

fn create_line_parameters(intercept: f64, slope: f64) -> Vec<Parameter> {
    vec![
        Parameter::new("intercept", "a", "intercept", Domain::Real, intercept),
        Parameter::new("slope", "b", "slope", Domain::Real, slope),
    ]
}

fn create_noise_parameter(default: f64) -> Parameter {
    Parameter::new("sigma", "σ", "standard deviation", Domain::Positive, default)
}

pub fn create_linear_model() -> Rc<dyn Model> {
    let mut parameters = create_line_parameters(1.0, 0.5);
    parameters.push(create_noise_parameter(1.0));
    let description = ModelDescription {
        name: "linear".into(),
        title: "Linear regression".into(),
        formula: Formula { template: "y ∼ Normal(#, σ)".into(), expression: Some(parse_formula(LINE, &parameters)) },
        parameters,
        estimator: "The likeliest line is the least-squares line.".into(),
        loss_name: "squared error".into(),
        lesson: Lesson::None,
    };
    let regression = Regression { coefficient_count: 2, predictor_range: Interval::new(0.0, 10.0) };
    Rc::new(RegressionModel { description, regression, response: Response::Normal })
}

pub fn create_logistic_model() -> Rc<dyn Model> {
    let parameters = create_line_parameters(-0.5, 1.0);
    let probability = parse_formula(&format!("1 / (1 + exp(-({LINE})))"), &parameters);
    let description = ModelDescription {
        name: "logistic".into(),
        title: "Logistic regression".into(),
        formula: Formula { template: "P(y = 1) = #".into(), expression: Some(probability) },
        parameters,
        estimator: "The MLE has no closed form; it is the curve with the least log loss.".into(),
        loss_name: "log loss".into(),
        lesson: Lesson::None,
    };
    let regression = Regression { coefficient_count: 2, predictor_range: Interval::new(-4.0, 4.0) };
    Rc::new(RegressionModel { description, regression, response: Response::Bernoulli })
}

pub fn create_polynomial_model() -> Rc<dyn Model> {
    let create_coefficient = |power: usize| {
        let default = [0.0, 2.0, 0.0, -3.0].get(power).copied().unwrap_or(0.0);
        let (name, symbol) = (format!("b{power}"), format!("b{}", format_subscript(power)));
        Parameter::new(&name, &symbol, "coefficient", Domain::Real, default)
    };
    let degrees = Domain::Whole(Interval::new(0.0, (MAX_COEFFICIENTS - 1) as f64));
    let mut parameters: Vec<Parameter> = (0..MAX_COEFFICIENTS).map(create_coefficient).collect();
    parameters.push(create_noise_parameter(0.3));
    parameters.push(Parameter::new("degree", "d", "degree", degrees, 3.0));
    let description = ModelDescription {
        name: "polynomial".into(),
        title: "Polynomial regression".into(),
        formula: Formula { template: "y ∼ Normal(b₀ + b₁ x + ⋯ + b_d x^d, σ)".into(), expression: None },
        parameters,
        estimator: "The likeliest curve is the least-squares curve.".into(),
        loss_name: "squared error".into(),
        lesson: Lesson::None,
    };
    let regression = Regression { coefficient_count: MAX_COEFFICIENTS, predictor_range: Interval::new(-1.0, 1.0) };
    Rc::new(RegressionModel { description, regression, response: Response::Normal })
}

impl RegressionModel {
    fn get_sigma_index(&self) -> usize {
        self.regression.coefficient_count
    }

    fn get_distribution(&self) -> &dyn Distribution {
        match self.response {
            Response::Normal => &Normal,
            Response::Bernoulli => &Bernoulli,
        }
    }

    /// The parameters of the response's distribution. A Bernoulli response ignores the second.
    fn compute_response_params(&self, params: &Params, linear_predictor: f64) -> [f64; 2] {
        match self.response {
            Response::Normal => [linear_predictor, params[self.get_sigma_index()]],
            Response::Bernoulli => [sigmoid(linear_predictor), 0.0],
        }
    }
}

impl Model for RegressionModel {
    fn get_description(&self) -> &ModelDescription {
        &self.description
    }

    fn get_regression(&self) -> Option<Regression> {
        Some(self.regression)
    }

    fn get_support(&self, params: &Params) -> Support {
        self.get_distribution().get_support(&self.compute_response_params(params, 0.0))
    }

    fn compute_log_density(&self, params: &Params, value: f64, linear_predictor: f64) -> f64 {
        match self.response {
            Response::Normal => {
                Normal.compute_log_density(&self.compute_response_params(params, linear_predictor), value)
            }
            // The probability itself would round to 0 or 1.
            Response::Bernoulli => log_sigmoid(if value == 1.0 { linear_predictor } else { -linear_predictor }),
        }
    }

    fn compute_cdf(&self, params: &Params, value: f64, linear_predictor: f64) -> f64 {
        self.get_distribution().compute_cdf(&self.compute_response_params(params, linear_predictor), value)
    }

    fn create_log_kernel(&self, params: &Params) -> Expr {
        let [value, linear_predictor] = [0, 1].map(|offset| Expr::Variable(params.len() + offset));
        let arguments = match self.response {
            Response::Normal => vec![linear_predictor, Expr::Variable(self.get_sigma_index()), value],
            Response::Bernoulli => vec![linear_predictor.apply_function(Operation::Logistic), value],
        };
        let response = self.get_distribution().get_description();
        let density = parse_formula(response.density, &response.parameters);
        density.substitute_variables(&|index| arguments[index].clone()).expand_log()
    }

    /// A binary response has a spread of 0, so that no band is drawn around its probability.
    fn compute_moments(&self, params: &Params, linear_predictor: f64) -> Moments {
        let [center, spread] = self.compute_response_params(params, linear_predictor);
        Moments { center, spread }
    }

    fn compute_asymptotic_covariance(&self, params: &Params, free: ParameterMask, sample_size: f64) -> Covariance {
        let (mut covariance, index) = (Covariance::new(params.len()), self.get_sigma_index());
        if free.contains(index) {
            covariance.add_column()[index] = params[index] / (2.0 * sample_size).sqrt();
        }
        covariance
    }

    fn sample_into(&self, params: &Params, rng: &mut Rng, values: &mut [f64]) {
        match self.response {
            Response::Normal => normal::add_draws(0.0, params[self.get_sigma_index()], rng, values),
            Response::Bernoulli => {
                values.iter_mut().for_each(|value| *value = bernoulli::sample_trial(sigmoid(*value), rng))
            }
        }
    }

    fn create_likelihood(&self, params: &Params) -> Box<dyn Likelihood> {
        let sigma_index = self.get_sigma_index();
        let coefficient_count = params.get(sigma_index + 1).map_or(sigma_index, |&degree| degree as usize + 1);
        match self.response {
            Response::Normal => Box::new(LeastSquares::new(coefficient_count, sigma_index)),
            Response::Bernoulli => Box::new(LogisticLikelihood::default()),
        }
    }
}
