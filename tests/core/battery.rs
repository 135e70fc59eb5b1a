//! What must hold for every model in the registry.

use crate::student_t::StudentT;
use crate::support::assert_close;
use mle_explorer::data::Dataset;
use mle_explorer::inference::{FittedModel, Objective};
use mle_explorer::model::{Model, Params, Precision, Regularity, Rng, create_iid_model, find_model, list_models};
use mle_explorer::numeric::Interval;
use rand::{RngExt, SeedableRng};
use std::rc::Rc;

/// The registry, and a model with the generic likelihood.
fn list_tested_models() -> Vec<Rc<dyn Model>> {
    [list_models(), vec![create_iid_model(StudentT)]].concat()
}

/// At the default parameters.
pub fn draw_sample(model: &dyn Model, seed: u64, batch_sizes: &[usize]) -> Dataset {
    let (mut rng, mut sample) = (Rng::seed_from_u64(seed), Dataset::default());
    batch_sizes
        .iter()
        .for_each(|&count| model.sample_dataset(&model.get_default_params(), &mut rng, &mut sample, count));
    sample
}

pub fn fit_sample(model: &Rc<dyn Model>, sample: &Dataset) -> FittedModel {
    let params = model.get_default_params();
    let mut fitted = FittedModel::new(model.clone(), &params, model.get_estimable_mask(&params));
    fitted.fit_observations(sample.get_observations(), Precision::Exact);
    fitted
}

/// Points of the CDF at the default parameters and a linear predictor of 0.4, by summing or integrating the density.
fn integrate_density(model: &dyn Model) -> Vec<(f64, f64)> {
    let params = model.get_default_params();
    let (support, mut total) = (model.get_support(&params), 0.0);
    let mut add_cell = |midpoint: f64, width: f64, end: f64| {
        total += width * model.compute_log_density(&params, midpoint, 0.4).exp();
        (end, total)
    };
    if support.is_discrete() {
        return (0..200).map(f64::from).filter(|&x| support.contains(x)).map(|x| add_cell(x, 1.0, x)).collect();
    }
    // Cells are even in arctan x, which reaches the Cauchy's tails.
    let get_edge =
        |cell: u32| support.get_interval().clamp((std::f64::consts::PI * (f64::from(cell) / 400_000.0 - 0.5)).tan());
    let cells = (1..399_999)
        .map(|cell| Interval::new(get_edge(cell), get_edge(cell + 1)))
        .filter(|cell| cell.get_width() > 0.0);
    cells.map(|cell| add_cell(cell.get_midpoint(), cell.get_width(), cell.high)).collect()
}

#[test]
fn the_density_sums_to_one_and_the_sampler_agrees_with_it() {
    for model in list_tested_models() {
        let (cdf, params) = (integrate_density(&*model), model.get_default_params());
        assert_close(cdf.last().unwrap().1, 1.0, 1e-4);

        let mut values = vec![if model.has_predictors() { 0.4 } else { 0.0 }; 20_000];
        model.sample_into(&params, &mut Rng::seed_from_u64(1), &mut values);
        values.sort_by(f64::total_cmp);
        let compute_distance = |&(x, probability): &(f64, f64)| {
            (values.partition_point(|&value| value <= x) as f64 / 20_000.0 - probability).abs()
        };
        // Kolmogorov's bound at the 0.1% level.
        assert!(
            cdf.iter().map(compute_distance).fold(0.0, f64::max) < 1.95 / 20_000_f64.sqrt(),
            "{}",
            model.get_name()
        );
    }
}

#[test]
fn each_cdf_is_the_integral_of_its_density() {
    for model in list_tested_models() {
        let cdf = integrate_density(&*model);
        for &(x, probability) in cdf.iter().step_by(cdf.len().div_ceil(200)) {
            assert_close(model.compute_cdf(&model.get_default_params(), x, 0.4), probability, 3e-5);
        }
    }
}

/// The log-density less the expression of its kernel.
fn compute_kernel_offset(model: &dyn Model, params: &Params, value: f64) -> f64 {
    let variables = [params, &[value, 0.4][..]].concat();
    model.compute_log_density(params, value, 0.4) - model.create_log_kernel(params).evaluate_at(&variables)
}

#[test]
fn the_log_density_equals_its_expression() {
    for model in list_tested_models() {
        for value in draw_sample(&*model, 6, &[50]).values {
            assert_close(compute_kernel_offset(&*model, &model.get_default_params(), value), 0.0, 1e-11);
        }
    }
}

#[test]
fn a_stable_kernel_differs_from_the_log_density_by_a_constant() {
    for (name, params, value, factor) in [
        ("poisson", vec![1e12], 1e12 + 1e6, 1.0 + 3e-6),
        ("normal", vec![1e200, 1e199], 1.1e200, 1.3),
        ("gamma", vec![1e12, 1e3], 1e9 + 1e3, 1.0 + 3e-6),
        ("beta", vec![1e12, 3e12], 0.250_000_1, 1.0 + 3e-6),
    ] {
        let (model, params) = (find_model(name).unwrap(), Params::from(params));
        for index in 0..params.len() {
            let offset = compute_kernel_offset(&*model, &params.with_value(index, params[index] * factor), value);
            assert_close(offset, compute_kernel_offset(&*model, &params, value), 1e-6);
        }
    }
}

#[test]
fn the_likelihood_is_the_sum_of_densities_and_nothing_nearby_beats_the_estimate() {
    let mut rng = Rng::seed_from_u64(2);
    for (model, n) in list_tested_models().into_iter().flat_map(|model| [(model.clone(), 45), (model, 700)]) {
        let sample = draw_sample(&*model, 3, &[n]);
        let fitted_model = fit_sample(&model, &sample);
        let sum_terms = |params: &Params| -> f64 {
            let linear_predictor = model.create_true_predictor(params);
            (0..n)
                .map(|index| {
                    model.compute_log_density(
                        params,
                        sample.values[index],
                        linear_predictor.evaluate_at(sample.get_predictor(index)),
                    )
                })
                .sum()
        };
        let estimate = fitted_model.fit.clone().unwrap();
        assert_close(sum_terms(&estimate.params), estimate.log_likelihood, 1e-9 * n as f64);
        for trial in 0..60 {
            let mut params = estimate.params.clone();
            for index in fitted_model.free {
                let change =
                    rng.random_range(-1.0..1.0) * fitted_model.get_resolution_scale(index) * 10_f64.powi(-(trial % 4));
                params[index] =
                    model.get_parameters()[index].domain.get_allowed_interval().clamp(params[index] + change);
            }
            assert!(sum_terms(&params) <= estimate.log_likelihood + 1e-9, "{}", model.get_name());
            assert_close(
                fitted_model.get_objective().compute_log_likelihood(&params).max(-1e9),
                sum_terms(&params).max(-1e9),
                1e-9 * n as f64,
            );
        }
    }
}

#[test]
fn batches_change_neither_the_sample_nor_the_fit() {
    for model in list_tested_models() {
        let whole = draw_sample(&*model, 4, &[1500]);
        assert_eq!(whole, draw_sample(&*model, 4, &[1, 2, 300, 197, 1000]));
        let mut growing = fit_sample(&model, &Dataset::default());
        [1, 3, 303, 500, 1499, 1500]
            .into_iter()
            .for_each(|count| growing.fit_observations(whole.get_prefix(count), Precision::Exact));
        assert_eq!(growing.fit.unwrap().params, fit_sample(&model, &whole).fit.unwrap().params, "{}", model.get_name());
    }
}

#[test]
fn in_a_large_sample_the_sketch_is_true_to_a_pixel_and_the_errors_match_theory() {
    for model in list_tested_models() {
        let sample = draw_sample(&*model, 5, &[60_000]);
        let mut fitted_model = fit_sample(&model, &sample);
        fitted_model.refine_approximation();
        let (estimate, objective): (_, Objective) = (fitted_model.fit.clone().unwrap(), fitted_model.get_objective());
        for index in fitted_model.free {
            let interval = fitted_model.compute_interval(index, 0.95).unwrap();
            assert!(interval.with_padding(0.5).contains(model.get_default_params()[index]), "{}", model.get_name());
            let compute_profile =
                |value: f64| objective.to_approximate().compute_profile(&estimate.params, index, value);
            // Half of R's qchisq(0.95, 2) and qchisq(0.95, 1).
            let drop = if model.get_parameters()[index].regularity == Regularity::SupportBoundary {
                2.995_732
            } else {
                1.920_729
            };
            assert_close(compute_profile(estimate.params[index]) - compute_profile(interval.high), drop, 0.04);
            if model.get_parameters()[index].regularity == Regularity::Smooth {
                let expected = objective.compute_expected_error(&model.get_default_params(), index).unwrap();
                assert_close(fitted_model.get_standard_error(index).unwrap() / expected, 1.0, 0.04);
            }
        }
    }
}
