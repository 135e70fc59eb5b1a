//! The built-in models, in menu order. A new distribution needs only a line with `super::create_iid_model`.

use super::Model;
use super::iid::create_tuned_model;
use super::regression::{create_linear_model, create_logistic_model, create_polynomial_model};
use crate::distribution;
use crate::numeric::format::{join_strings, quote_text};
use std::rc::Rc;

thread_local! {
    static MODELS: Vec<Rc<dyn Model>> = vec![
        create_tuned_model(distribution::bernoulli::Bernoulli),
        create_tuned_model(distribution::binomial::Binomial),
        create_tuned_model(distribution::poisson::Poisson),
        create_tuned_model(distribution::geometric::Geometric),
        create_tuned_model(distribution::exponential::Exponential),
        create_tuned_model(distribution::uniform::Uniform),
        create_tuned_model(distribution::normal::Normal),
        create_tuned_model(distribution::laplace::Laplace),
        create_tuned_model(distribution::cauchy::Cauchy),
        create_tuned_model(distribution::gamma::Gamma),
        create_tuned_model(distribution::beta::Beta),
        create_tuned_model(distribution::weibull::Weibull),
        create_linear_model(),
        create_logistic_model(),
        create_polynomial_model(),
    ];
}

pub fn list_models() -> Vec<Rc<dyn Model>> {
    MODELS.with(Vec::clone)
}

pub fn get_default_model() -> Rc<dyn Model> {
    MODELS.with(|models| models[0].clone())
}

pub fn find_model(name: &str) -> Result<Rc<dyn Model>, String> {
    let models = list_models();
    models.iter().find(|model| model.get_name().eq_ignore_ascii_case(name.trim())).cloned().ok_or_else(|| {
        let names = join_strings(&mut models.iter().map(|model| model.get_name().into()), ", ");
        format!("{} is not a model. Use one of {names}.", quote_text(name))
    })
}
