//! Independent observations from one distribution.

use super::likelihood::generic::GenericFactory;
use super::likelihood::{FastPath, LikelihoodFactory};
use super::{
    Covariance, Formula, Likelihood, Model, ModelDescription, Moments, ParameterMask, Params, Regression, Regularity,
    Rng, parse_formula,
};
use crate::data::Support;
use crate::distribution::Distribution;
use crate::expr::Expr;
use std::rc::Rc;

struct IidModel {
    description: ModelDescription,
    distribution: Rc<dyn Distribution>,
    density: Expr,
    factory: Box<dyn LikelihoodFactory>,
}

/// A model with the generic likelihood, fit and covariance. The density must be smooth in every parameter.
pub fn create_iid_model(distribution: impl Distribution + 'static) -> Rc<dyn Model> {
    let distribution: Rc<dyn Distribution> = Rc::new(distribution);
    create_model(distribution.clone(), Box::new(GenericFactory::new(distribution)))
}

/// A model whose likelihood is tuned to its distribution.
pub fn create_tuned_model(distribution: impl Distribution + FastPath + Copy + 'static) -> Rc<dyn Model> {
    create_model(Rc::new(distribution), Box::new(distribution))
}

fn create_model(distribution: Rc<dyn Distribution>, factory: Box<dyn LikelihoodFactory>) -> Rc<dyn Model> {
    let source = distribution.get_description();
    let density = parse_formula(source.density, &source.parameters);
    let defaults: Params = source.parameters.iter().map(|parameter| parameter.default).collect();
    let function_name = if distribution.get_support(&defaults).is_discrete() { "P" } else { "f" };
    let bound = source.parameters.iter().find(|parameter| parameter.regularity == Regularity::SupportBoundary);
    let condition = bound.map(|bound| format!(r#" " for " 0 ≤ x ≤ {}"#, bound.symbol)).unwrap_or_default();
    let formula = Formula { template: format!("{function_name}(x) = #{condition}"), expression: Some(density.clone()) };
    let description = ModelDescription {
        name: source.name.into(),
        title: source.title.into(),
        formula,
        parameters: source.parameters,
        estimator: source.estimator.into(),
        loss_name: source.loss_name.into(),
        lesson: source.lesson,
    };
    Rc::new(IidModel { description, distribution, density, factory })
}

impl Model for IidModel {
    fn get_description(&self) -> &ModelDescription {
        &self.description
    }

    fn get_regression(&self) -> Option<Regression> {
        None
    }

    fn get_support(&self, params: &Params) -> Support {
        self.distribution.get_support(params)
    }

    fn compute_log_density(&self, params: &Params, value: f64, _: f64) -> f64 {
        self.distribution.compute_log_density(params, value)
    }

    fn compute_cdf(&self, params: &Params, value: f64, _: f64) -> f64 {
        self.distribution.compute_cdf(params, value)
    }

    fn create_log_kernel(&self, params: &Params) -> Expr {
        match self.distribution.get_stable_kernel(params) {
            Some(kernel) => parse_formula(kernel, &self.description.parameters).expand_log(),
            None => self.density.expand_log(),
        }
    }

    fn compute_moments(&self, params: &Params, _: f64) -> Moments {
        self.distribution.compute_moments(params)
    }

    fn compute_asymptotic_covariance(&self, params: &Params, free: ParameterMask, sample_size: f64) -> Covariance {
        self.factory.compute_asymptotic_covariance(params, free, sample_size)
    }

    fn sample_into(&self, params: &Params, rng: &mut Rng, values: &mut [f64]) {
        self.distribution.sample_into(params, rng, values);
    }

    fn create_likelihood(&self, params: &Params) -> Box<dyn Likelihood> {
        self.factory.create_likelihood(params)
    }
}
