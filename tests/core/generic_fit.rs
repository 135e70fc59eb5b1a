//! The generic likelihood, fit and covariance: against SciPy for a new distribution, and against every tuned fit.

use crate::battery::{draw_sample, fit_sample};
use crate::generalized_gamma::GeneralizedGamma;
use crate::student_t::StudentT;
use crate::support::assert_close;
use mle_explorer::data::Dataset;
use mle_explorer::distribution::{
    bernoulli, beta, binomial, cauchy, exponential, gamma, geometric, normal, poisson, weibull,
};
use mle_explorer::inference::contour::ProfileSurface;
use mle_explorer::inference::prior::Priors;
use mle_explorer::inference::simulation::{Experiment, Simulation};
use mle_explorer::inference::trace::{OptimizerMethod, TraceProblem, TraceStatus};
use mle_explorer::inference::{FittedModel, SearchLog, SearchMemo};
use mle_explorer::model::likelihood::generic_fit::{invert_hessian, maximize_locally};
use mle_explorer::model::{FitError, Params, Regularity, create_iid_model, find_model, list_models};
use mle_explorer::numeric::Interval;
use mle_explorer::optimize::{Yielder, block_on};
use mle_explorer::task::Deadline;
use statrs::distribution::{Continuous, Normal};

const VALUES: [f64; 20] =
    [-9.1, -2.4, 0.3, 1.1, 1.9, 2.2, 2.6, 2.8, 3.0, 3.1, 3.3, 3.4, 3.7, 3.9, 4.2, 4.6, 5.3, 6.1, 7.8, 15.6];

// From scipy.stats.t.logpdf: Nelder-Mead, a Richardson-extrapolated Hessian, and Brent's method on each profile.
const ESTIMATE: [f64; 3] = [3.229_459_996, 1.249_744_172, 1.161_880_48];
const LOG_LIKELIHOOD: f64 = -51.888_435_361_514;
const COVARIANCE: [[f64; 3]; 3] = [
    [0.138_993_00, 0.005_221_17, 0.004_925_91],
    [0.005_221_17, 0.258_889_24, 0.175_704_27],
    [0.004_925_91, 0.175_704_27, 0.293_217_93],
];
const INTERVALS: [[f64; 2]; 3] =
    [[2.396_606_24, 4.076_419_78], [0.516_500_82, 2.677_491_01], [0.498_494_94, 3.443_729_54]];

fn fit_student(values: impl IntoIterator<Item = f64>) -> FittedModel {
    fit_sample(&create_iid_model(StudentT), &Dataset { values: values.into_iter().collect(), ..Dataset::default() })
}

#[test]
fn a_new_distribution_matches_scipy_at_any_scale_and_offset() {
    for (factor, offset) in [(1.0, 0.0), (1.0, 1e5), (1e-9, 0.0), (1e12, -3e13)] {
        let fitted = fit_student(VALUES.map(|value| value * factor + offset));
        let (estimate, factors, offsets) = (fitted.fit.clone().unwrap(), [factor, factor, 1.0], [offset, 0.0, 0.0]);
        assert_close(estimate.log_likelihood + 20.0 * f64::ln(factor), LOG_LIKELIHOOD, 1e-8);
        for index in 0..3 {
            let to_original = |value: f64| (value - offsets[index]) / factors[index];
            let interval = fitted.compute_interval(index, 0.95).unwrap();
            assert_close(to_original(estimate.params[index]), ESTIMATE[index], 1e-6);
            assert_close(to_original(interval.low), INTERVALS[index][0], 1e-5);
            assert_close(to_original(interval.high), INTERVALS[index][1], 1e-5);
            for other in 0..3 {
                let covariance = fitted.get_covariance().unwrap().get_entry(index, other);
                assert_close(covariance / (factors[index] * factors[other]), COVARIANCE[index][other], 1e-6);
            }
        }
    }
}

#[test]
fn a_new_distribution_has_its_expected_information() {
    let (model, params) = (create_iid_model(StudentT), Params::from(vec![7.0, 1.0, 4.0]));
    let covariance = model.compute_asymptotic_covariance(&params, model.get_estimable_mask(&params), 1.0);
    // The closed form of the t distribution's Fisher information, inverted by NumPy.
    for (index, expected) in [1.183_215_956_6, 1.249_417_724_2, 16.565_562_467].into_iter().enumerate() {
        assert_close(covariance.get_standard_error(index).unwrap() / expected, 1.0, 1e-6);
    }
}

#[test]
fn a_supremum_that_is_not_attained_gives_no_estimate() {
    // Evenly spaced values have lighter tails than any t distribution.
    assert_eq!(fit_student((0..30).map(f64::from)).fit.err(), Some(FitError::NotAttained));
    assert!(fit_student([2.0; 5]).fit.is_err());
}

#[test]
fn a_profile_continues_where_another_parameter_has_no_maximum() {
    // At a large scale the supremum over df is the Normal limit, with the location at the mean.
    let values = [-3.9, -1.2, -0.8, -0.5, -0.2, 0.0, 0.1, 0.4, 0.7, 1.3, 4.1];
    let fitted = fit_student(values);
    let expected: f64 = values.iter().map(|&value| Normal::new(0.0, 3.0).unwrap().ln_pdf(value)).sum();
    assert_close(fitted.get_objective().compute_profile(fitted.get_reference_params(), 1, 3.0), expected, 1e-4);
}

#[test]
fn a_maximum_on_an_allowed_boundary_is_exact() {
    let fitted =
        fit_sample(&create_iid_model(bernoulli::Bernoulli), &Dataset { values: vec![1.0; 6], ..Dataset::default() });
    let estimate = fitted.fit.unwrap();
    assert_eq!((estimate.params[0], estimate.log_likelihood), (1.0, 0.0));
}

#[test]
fn a_new_distribution_has_contours_a_trace_and_a_posterior_mode() {
    let fitted = fit_student(VALUES);
    let bounds = [Interval::new(1.0, 6.0), Interval::new(0.1, 5.0)];
    let log = SearchLog::new(&Deadline::NEVER);
    let contours = ProfileSurface::new(&fitted, &log, [0, 1], bounds).compute_contours(1.920_729).unwrap();
    let locations = contours.concat().iter().fold(Interval::EMPTY, |range, point| range.with_value(point.0));
    assert_close(locations.low, INTERVALS[0][0], 1e-3);
    assert_close(locations.high, INTERVALS[0][1], 1e-3);

    let problem = TraceProblem {
        fitted_model: &fitted,
        indices: &[0, 1],
        bounds,
        method: OptimizerMethod::Newton,
        learning_rate: 0.0,
    };
    let mut trace = problem.create_trace(&Params::from(vec![3.4, 1.1, 2.0]));
    (0..10).for_each(|_| problem.run_iteration(&mut trace));
    assert_eq!(trace.status, TraceStatus::Converged);

    // With df held at 1 by its prior, the distribution is a Cauchy.
    let mode = fitted.compute_posterior_mode(&Priors::parse_text("df ~ normal(1, 0.0001)", &*fitted.model).unwrap());
    let cauchy = fit_sample(&find_model("cauchy").unwrap(), &Dataset { values: VALUES.into(), ..Dataset::default() });
    for (actual, expected) in mode.unwrap().unwrap().iter().zip(cauchy.fit.unwrap().params.iter()) {
        assert_close(*actual, *expected, 1e-5);
    }
}

#[test]
fn a_new_distribution_has_its_nominal_coverage() {
    let model = create_iid_model(StudentT);
    let true_params = model.get_default_params();
    let free = model.get_estimable_mask(&true_params);
    let experiment =
        Experiment { true_params, free, sample_size: 150, design: None, level: 0.8, keeps_intervals: true, seed: 1 };
    let mut simulation = Simulation::new(model, experiment);
    simulation.run_until(300, &Deadline::NEVER);
    free.for_each(|index| assert_close(simulation.get_coverage(index).profile, 0.8, 0.08));
}

#[test]
fn each_tuned_distribution_matches_the_generic_model_of_its_formula() {
    let generic_models = [
        create_iid_model(bernoulli::Bernoulli),
        create_iid_model(binomial::Binomial),
        create_iid_model(poisson::Poisson),
        create_iid_model(geometric::Geometric),
        create_iid_model(exponential::Exponential),
        create_iid_model(normal::Normal),
        create_iid_model(cauchy::Cauchy),
        create_iid_model(gamma::Gamma),
        create_iid_model(beta::Beta),
        create_iid_model(weibull::Weibull),
    ];
    for (generic_model, sample_size) in generic_models.iter().flat_map(|model| [(model, 25), (model, 700)]) {
        let tuned_model = find_model(generic_model.get_name()).unwrap();
        let sample = draw_sample(&*tuned_model, 11, &[sample_size]);
        let (generic, tuned) = (fit_sample(generic_model, &sample), fit_sample(&tuned_model, &sample));
        let params = tuned.get_reference_params();
        for index in tuned.free {
            let standard_error = tuned.get_standard_error(index).unwrap();
            assert_close(generic.fit.as_ref().unwrap().params[index], params[index], 1e-6 * standard_error);
            assert_close(generic.get_standard_error(index).unwrap() / standard_error, 1.0, 1e-6);
            let [actual, expected] = [&generic, &tuned]
                .map(|fitted| fitted.get_objective().compute_asymptotic_error(params, index).unwrap());
            assert_close(actual / expected, 1.0, 1e-5);
        }
    }
}

#[test]
fn each_tuned_fit_matches_the_default_optimizer_on_its_likelihood() {
    for model in list_models() {
        let fitted = fit_sample(&model, &draw_sample(&*model, 12, &[61]));
        let (estimate, mut objective) = (fitted.fit.clone().unwrap(), fitted.get_objective());
        let mut params = model.get_default_params();
        for index in fitted.free.filter(|&index| model.get_parameters()[index].regularity != Regularity::Smooth) {
            (params[index], objective) = (estimate.params[index], objective.with_fixed_parameter(index));
        }
        let options = objective.get_fit_options(Yielder::NEVER);
        let maximum = block_on(maximize_locally(objective.likelihood, &mut params, &options)).unwrap();
        assert_close(maximum, estimate.log_likelihood, 1e-8);
        let covariance = invert_hessian(objective.likelihood, &params, &options);
        for index in objective.free {
            let standard_error = fitted.get_standard_error(index).unwrap();
            assert_close(params[index], estimate.params[index], 1e-5 * standard_error);
            assert_close(covariance.get_standard_error(index).unwrap() / standard_error, 1.0, 1e-4);
        }
    }
}

fn fit_generalized_gamma(values: &[f64]) -> FittedModel {
    fit_sample(&create_iid_model(GeneralizedGamma), &Dataset { values: values.into(), ..Dataset::default() })
}

#[test]
fn a_local_maximum_below_the_supremum_is_not_an_estimate() {
    // By SciPy, the profile of the power is highest as the power grows without limit.
    assert!(
        fit_generalized_gamma(&[1.872, 2.715, 0.335, 0.312, 1.176, 1.593, 0.788, 0.610, 0.103, 1.835]).fit.is_err()
    );
}

#[test]
fn an_interval_follows_a_curved_ridge() {
    let fitted = fit_generalized_gamma(&[
        1.129, 0.806, 0.100, 0.866, 2.260, 3.043, 0.644, 0.917, 1.141, 0.780, 2.890, 1.007, 0.695, 0.967, 0.868, 0.147,
        2.258, 2.256, 1.568, 0.517, 1.150, 1.412, 0.854, 0.189, 0.879, 0.987, 1.228, 0.782, 1.152, 0.501,
    ]);
    // From SciPy, with the scale profiled out in closed form.
    let interval = fitted.compute_interval(2, 0.95).unwrap();
    assert_close(fitted.fit.unwrap().params[2], 1.34365, 1e-4);
    assert_close(interval.low, 0.12312, 1e-4);
    assert_close(interval.high, 3.73780, 1e-4);
}

#[test]
fn contours_that_yield_equal_those_that_do_not() {
    let (fitted, bounds) = (fit_student(VALUES), [Interval::new(1.0, 6.0), Interval::new(0.1, 5.0)]);
    let compute_contours = |log: &SearchLog| ProfileSurface::new(&fitted, log, [0, 1], bounds).compute_contours(2.0);
    let (mut memo, mut poll_count) = (SearchMemo::default(), 0);
    while poll_count == 0 || memo.is_pending() {
        assert_eq!(memo.get_latest_value(), None);
        memo.poll_until((), &Deadline::from_duration(|| 0.0, -1.0), compute_contours);
        poll_count += 1;
    }
    assert!(poll_count > 100);
    assert_eq!(memo.get_latest_value(), Some(&compute_contours(&SearchLog::new(&Deadline::NEVER))));
}
