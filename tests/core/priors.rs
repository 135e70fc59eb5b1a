//! MAP estimates against closed forms and optimality conditions.

use crate::support::{Widget, assert_close, fit_data, fit_text, get_number_at};
use mle_explorer::inference::prior::PriorFamily;
use mle_explorer::model::{Rng, list_models};
use mle_explorer::numeric::Interval;
use mle_explorer::session::api::Data;
use rand::{RngExt, SeedableRng};
use statrs::distribution::{Beta, ContinuousCDF};

/// Centred x with Sxx = 10 and Sxy = 7.
const LINE: &str = "-2 1\n-1 3\n0 2\n1 4\n2 4";

#[test]
fn conjugate_priors_give_their_textbook_modes() {
    for (model, known, prior, data, name, expected) in [
        ("bernoulli", "", "p ~ beta(2, 2)", "HHHHHHHHTT", "p", 0.75),
        ("bernoulli", "", "p ~ Beta(3, 5)", "HHH", "p", 5.0 / 9.0),
        ("bernoulli", "", "p ~ beta(1, 1)", "HHH", "p", 1.0),
        ("bernoulli", "", "p ~ beta(0.5, 0.5)", "TTT", "p", 0.0),
        ("bernoulli", "", "p ~ beta(0.5, 0.5)", "HHHT", "p", 2.5 / 3.0),
        ("binomial", "trials=10", "p ~ beta(2, 3)", "4 7", "p", 12.0 / 23.0),
        ("geometric", "", "p ~ beta(2, 2)", "0 3 1", "p", 4.0 / 9.0),
        ("poisson", "", "lambda ~ gamma(3, 2)", "0 0 0", "lambda", 0.4),
        ("exponential", "", "rate ~ gamma(2, 1)", "0 0", "rate", 3.0),
        ("exponential", "", "rate ~ gamma(4, 3)", "1 2 4", "rate", 0.6),
        ("uniform", "", "theta ~ gamma(2, 1)", "1 2 4", "theta", 4.0),
        ("uniform", "", "theta ~ gamma(21, 2)", "1 2 4", "theta", 8.5),
        ("normal", "sigma=2", "mu ~ normal(10, 1)", "1 2 3 6", "mu", 6.5),
        ("normal", "sigma=1", "mu ~ laplace(0, 0.5)", "1 2 3 6", "mu", 2.5),
        ("linear", "", "slope ~ normal(0, 1)", "2 3\n2 5", "intercept", 4.0),
        // (2 − 0.3)²/σ³ = 1 once the prior's σ cancels the density's 1/σ.
        ("normal", "", "mu ~ laplace(2, 0.2); sigma ~ gamma(2, 1)", "0.3", "sigma", 2.89_f64.cbrt()),
        ("linear", "sigma=2", "slope ~ normal(0, 0.5)", LINE, "slope", 7.0 / (10.0 + 16.0)),
        ("linear", "sigma=1", "slope ~ laplace(0, 0.5)", LINE, "slope", (7.0 - 2.0) / 10.0),
    ] {
        assert_close(get_number_at(&fit_text(model, known, prior, data), &format!("/map/{name}")), expected, 1e-7);
    }
}

#[test]
fn a_laplace_prior_can_give_exactly_zero() {
    assert_eq!(get_number_at(&fit_text("linear", "sigma=1", "slope ~ laplace(0, 0.1)", LINE), "/map/slope"), 0.0);
    assert_eq!(get_number_at(&fit_text("linear", "", "slope ~ laplace(0, 0.1)", LINE), "/map/slope"), 0.0);
    assert_eq!(get_number_at(&fit_text("normal", "", "mu ~ laplace(0, 0.1)", "1 -2 3"), "/map/mu"), 0.0);
    assert_eq!(
        get_number_at(&fit_text("logistic", "", "slope ~ laplace(0, 0.1)", "1 0\n2 1\n3 0\n4 1"), "/map/slope"),
        0.0
    );
}

#[test]
fn with_the_noise_free_the_mode_satisfies_both_conditions() {
    let result = fit_text("linear", "", "slope ~ normal(0, 0.5)", LINE);
    let (slope, sigma) = (get_number_at(&result, "/map/slope"), get_number_at(&result, "/map/sigma"));
    assert_close(slope, 7.0 / (10.0 + sigma * sigma / 0.25), 1e-7);
    assert_close(5.0 * sigma * sigma, 6.8 - 14.0 * slope + 10.0 * slope * slope, 1e-5);
    let result = fit_text("normal", "", "mu ~ normal(0, 1); sigma ~ gamma(2, 1)", "1 2 6");
    let (mu, sigma) = (get_number_at(&result, "/map/mu"), get_number_at(&result, "/map/sigma"));
    assert_close(mu, 9.0 / (3.0 + sigma * sigma), 1e-6);
    assert_close((41.0 - 18.0 * mu + 3.0 * mu * mu) / sigma.powi(3), 2.0 / sigma + 1.0, 1e-5);
}

#[test]
fn a_prior_gives_separated_data_a_finite_answer() {
    let result = Widget::from_example("separation").get_result();
    let (intercept, slope) = (get_number_at(&result, "/map/intercept"), get_number_at(&result, "/map/slope"));
    let residual = |x: f64| f64::from(x > 4.5) - 1.0 / (1.0 + (-intercept - slope * x).exp());
    assert!(result["estimate"].is_null());
    assert_close((1..=8).map(f64::from).map(|x| x * residual(x)).sum(), slope / 4.0, 1e-5);
    assert!(fit_text("normal", "", "mu ~ normal(0, 1)", "4.2")["map"].is_null());
}

#[test]
fn ridge_and_lasso_meet_their_optimality_conditions() {
    for (family, scale, drawn) in [
        ("normal", 2.0, "14"),
        ("normal", 0.1, "6"),
        ("laplace", 1.0, "14"),
        ("laplace", 30.0, "14"),
        ("laplace", 0.2, "6"),
        ("laplace", 3.0, "500"),
    ] {
        let mut widget = Widget::from_example("overfitting");
        widget.use_control("drawn", drawn).use_control("prior", &format!("coefficients ~ {family}(0, {scale})"));
        let coefficients: Vec<f64> = (0..10).map(|power| widget.get_number(&format!("/map/b{power}"))).collect();
        let sample = &widget.explorer.session.sample;
        for (power, &coefficient) in coefficients.iter().enumerate() {
            let residual =
                |x: f64, y: f64| y - coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * x + coefficient);
            let score: f64 = sample
                .predictors
                .iter()
                .zip(&sample.values)
                .map(|(&x, &y)| residual(x, y) * x.powi(power as i32) / 0.09)
                .sum();
            match family {
                _ if power == 0 => assert_close(score, 0.0, 1e-7),
                "normal" => assert_close(score, coefficient / (scale * scale), 1e-7),
                _ if coefficient == 0.0 => assert!(score.abs() <= 1.0 / scale + 1e-7),
                _ => assert_close(score, coefficient.signum() / scale, 1e-7),
            }
        }
    }
}

#[test]
fn the_credible_interval_is_that_of_the_beta_posterior() {
    let posterior = Beta::new(10.0, 4.0).unwrap();
    let [low, high] = [0.025, 0.975].map(|fraction| posterior.inverse_cdf(fraction));
    Widget::from_example("coin-prior").assert_shows_text(&format!("credible interval, {low:.2} to {high:.2}"));
}

#[test]
fn unsuitable_priors_are_refused() {
    for (prior, mention) in [
        ("mu ~ beta(2, 2)", "does not suit"),
        ("mu ~ normal(0, 0)", "sd"),
        ("p ~ normal(0, 1)", "“p”"),
        ("mu ~ cauchy(0, 1)", "“cauchy”"),
        ("mu normal", "p ~ beta(2, 2)"),
    ] {
        assert!(fit_data("normal", "", prior, Data::Text("1 2")).unwrap_err().contains(mention), "{prior}");
    }
}

#[test]
fn without_data_the_mode_is_that_of_each_prior() {
    let prior = "coefficients ~ normal(0.5, 2); b0 ~ laplace(-3, 1); sigma ~ gamma(3, 4)";
    let mut widget =
        Widget::new(&[("model", "polynomial"), ("params", "degree=9"), ("prior", prior), ("tab", "prior")]);
    // The mode of a Gamma distribution is (shape − 1) / rate.
    for (name, expected) in [("b0", -3.0), ("b1", 0.5), ("b9", 0.5), ("sigma", 0.5)] {
        assert_close(widget.get_number(&format!("/map/{name}")), expected, 1e-7);
    }
    let mut widget = Widget::from_example("ridge");
    widget
        .use_control("view", "posterior")
        .use_control("focus", "b0")
        .use_control("family", "normal")
        .use_control("drawn", "0");
    assert_eq!((widget.get_number("/n"), widget.get_number("/map/b0"), widget.get_number("/map/b9")), (0.0, 0.0, 0.0));
}

fn compute_cauchy_log_likelihood(data: &[f64], location: f64, scale: f64) -> f64 {
    data.iter().map(|x| -(scale + (x - location).powi(2) / scale).ln()).sum()
}

#[test]
fn cauchy_posteriors_with_several_maxima_match_mpmath() {
    let result = fit_text("cauchy", "scale=0.5", "location ~ normal(0, 3)", "18.3 18.3 40.4 39.9 40.1 40.6 20.3");
    assert_close(get_number_at(&result, "/map/location"), 18.253_188_733_2, 1e-6);
    let prior = "location ~ normal(0, 1000)";
    let widget = Widget::new(&[("model", "cauchy"), ("known", "scale"), ("data", "0 1000"), ("prior", prior)]);
    let session = &widget.explorer.session;
    let interval = session.fitted_model.compute_credible_interval(&session.scenario.priors, 0.95).unwrap();
    assert_close(interval.low, -7.344_418_165, 1e-4);
    assert_close(interval.high, 1_004.427_951_515, 1e-4);
}

#[test]
fn no_grid_point_beats_the_cauchy_map() {
    let mut rng = Rng::seed_from_u64(8);
    for trial in 0..150 {
        let centres: Vec<f64> = (0..rng.random_range(1..4)).map(|_| rng.random_range(-40.0..40.0)).collect();
        let data: Vec<f64> = (0..rng.random_range(3..12))
            .map(|index| centres[index % centres.len()] + rng.random_range(-1.0..1.0))
            .collect();
        let (family, prior_scale) = (["normal", "laplace"][trial % 2], rng.random_range(0.5..8.0));
        // The scale is known, has a Gamma prior with its mode at 0.5, or is free.
        let (known, scale_prior, rate) =
            [("scale=0.5", "", 0.0), ("", "scale ~ gamma(21, 40)", 40.0), ("", "", 0.0)][trial % 3];
        let compute_log_posterior = |location: f64, scale: f64| {
            let z = (location / prior_scale).abs();
            let penalty = if family == "normal" { z * z / 2.0 } else { z };
            compute_cauchy_log_likelihood(&data, location, scale) - penalty + rate * (0.5 * scale.ln() - scale)
        };
        let prior = format!("location ~ {family}(0, {prior_scale}); {scale_prior}");
        let result = fit_data("cauchy", known, &prior, Data::Numbers { numbers: &data, is_paired: false }).unwrap();
        let best = compute_log_posterior(
            get_number_at(&result, "/map/location"),
            result["map"]["scale"].as_f64().unwrap_or(0.5),
        );
        for step in if known.is_empty() { -12..25 } else { 0..1 } {
            let scale = 0.5 * 1.25_f64.powi(step);
            let logs = (-420..420).map(|step| compute_log_posterior(f64::from(step) / 10.0, scale));
            assert!(logs.fold(f64::MIN, f64::max) <= best + 1e-7, "trial {trial}: {known} {prior} {data:?} {result}");
        }
    }
}

#[test]
fn conjugate_priors_are_worth_their_pseudo_observations() {
    let get_strength = |widget: &mut Widget| {
        let slider = widget.list_nodes().into_iter().find(|item| item.name == "strength").unwrap();
        10_f64.powf(slider.range.unwrap().value)
    };
    // Each expected count is what the conjugate update adds n to.
    for (model, data, prior, expected) in [
        ("poisson", "3 1 4", "lambda ~ gamma(21, 4)", 4.0),
        ("poisson", "3 1 4", "lambda ~ gamma(0.5, 7)", 7.0),
        ("exponential", "3 1 4", "rate ~ gamma(21, 4)", 20.0),
        ("bernoulli", "HHT", "p ~ beta(3, 9)", 10.0),
        ("bernoulli", "HHT", "p ~ beta(1, 9)", 8.0),
        ("binomial", "3 1 4", "p ~ beta(11, 21)", 3.0),
        ("geometric", "3 1 4", "p ~ beta(6, 21)", 5.0),
    ] {
        let mut widget = Widget::new(&[("model", model), ("data", data), ("prior", prior), ("tab", "prior")]);
        assert_close(get_strength(&mut widget), expected, 1e-6);
        assert_close(get_strength(widget.use_control("strength", "2")), 100.0, 1.0);
    }
}

#[test]
fn a_prior_on_every_parameter_gives_a_mode_for_every_model() {
    for (model, drawn) in
        list_models().into_iter().flat_map(|model| ["0", "30", "400"].map(|drawn| (model.clone(), drawn)))
    {
        let params = if model.find_degree_parameter().is_some() { "degree=9" } else { "" };
        let parameters =
            model.get_parameters().iter().filter(|parameter| PriorFamily::Normal.supports_domain(parameter.domain));
        let prior: String =
            parameters.clone().map(|parameter| format!("{} ~ normal(0.6, 0.001);", parameter.name)).collect();
        let mut widget =
            Widget::new(&[("model", model.get_name()), ("params", params), ("known", ""), ("tab", "prior")]);
        let result = widget.use_control("drawn", drawn).use_control("prior", &prior).get_result();
        // So narrow a prior outweighs the data, unless they exclude its centre.
        let lower_bound =
            if model.get_name() == "uniform" { Interval::from_values(&widget.get_sample()).high } else { 0.0 };
        for parameter in parameters {
            assert_close(get_number_at(&result, &format!("/map/{}", parameter.name)), lower_bound.max(0.6), 0.03);
        }
    }
}

#[test]
fn the_lasso_converges_where_its_penalty_is_below_floating_point_error() {
    // With 3 points and σ near 0, the MAP is the interpolant of least Σ|b|, which SciPy's linprog gives as 1 + 2x².
    let result =
        fit_text("polynomial", "degree=6 sigma=0.0000001", "coefficients ~ laplace(0, 1)", "-0.5 1.5\n0 1\n0.7 1.98");
    for (power, expected) in [1.0, 0.0, 2.0, 0.0, 0.0, 0.0, 0.0].into_iter().enumerate() {
        assert_close(get_number_at(&result, &format!("/map/b{power}")), expected, 1e-6);
    }
}

#[test]
fn a_sketched_sample_with_a_small_cauchy_scale_has_the_exact_posterior() {
    let mut rng = Rng::seed_from_u64(9);
    for _ in 0..8 {
        let data: Vec<f64> = (0..200).map(|_| rng.random_range(0.0..10.0)).collect();
        let text: String = data.iter().map(|value| format!("{value}\n")).collect();
        let prior = ("prior", "location ~ normal(0, 1)");
        let mut widget =
            Widget::new(&[("model", "cauchy"), ("params", "scale=0.05"), ("known", "scale"), ("data", &text), prior]);
        let compute_log_posterior =
            |location: f64| compute_cauchy_log_likelihood(&data, location, 0.05) - location * location / 2.0;
        let best = compute_log_posterior(widget.get_number("/map/location"));
        let grid = Interval::new(0.0, 10.0).list_steps(5000);
        let densities: Vec<f64> = grid.iter().map(|&location| (compute_log_posterior(location) - best).exp()).collect();
        assert!(Interval::from_values(&densities).high <= 1.0 + 1e-9);
        let session = &widget.explorer.session;
        let interval = session.fitted_model.compute_credible_interval(&session.scenario.priors, 0.95).unwrap();
        let inside: f64 =
            grid.iter().zip(&densities).filter(|point| interval.contains(*point.0)).map(|point| point.1).sum();
        assert_close(inside / densities.iter().sum::<f64>(), 0.95, 0.003);
    }
}
