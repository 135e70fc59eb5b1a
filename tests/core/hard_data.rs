//! Any scale, any offset, any shape. Expected values come from symmetry or from brute force.

use crate::support::{assert_close, fit_data, fit_text, get_number_at};
use mle_explorer::model::Rng;
use mle_explorer::session::api::Data;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use statrs::distribution::{Cauchy, Continuous, Weibull};

fn fit_numbers(model: &str, known: &str, numbers: &[f64]) -> Value {
    let is_paired = matches!(model, "linear" | "logistic" | "polynomial");
    fit_data(model, known, "", Data::Numbers { numbers, is_paired }).unwrap()
}

/// Checks that a parameter's estimate, interval and error moved as `value · factor + shift`.
#[track_caller]
fn assert_moved(plain: &Value, moved: &Value, name: &str, factor: f64, shift: f64) {
    let end = |end: usize| format!("/profileInterval/{name}/{end}");
    let width = get_number_at(plain, &end(1)) - get_number_at(plain, &end(0));
    for (path, tolerance) in [(format!("/estimate/{name}"), 1e-6), (end(0), 1e-4), (end(1), 1e-4)] {
        assert_close((get_number_at(moved, &path) - shift) / factor, get_number_at(plain, &path), tolerance * width);
    }
    if let Some(error) = plain["standardError"][name].as_f64() {
        assert_close(get_number_at(moved, &format!("/standardError/{name}")) / factor, error, 1e-4 * error);
    }
}

/// Multiples of 1/64, so that adding 1e9 rounds nothing.
fn generate_values(seed: u64, count: usize) -> Vec<f64> {
    let mut rng = Rng::seed_from_u64(seed);
    (0..count).map(|_| f64::from(rng.random_range(1..200) + rng.random_range(0..20_i32).pow(2)) / 64.0).collect()
}

#[test]
fn fits_follow_a_change_of_units() {
    let powers: [(&str, &[(&str, i32)]); 7] = [
        ("normal", &[("mu", 1), ("sigma", 1)]),
        ("laplace", &[("location", 1), ("scale", 1)]),
        ("cauchy", &[("location", 1), ("scale", 1)]),
        ("gamma", &[("shape", 0), ("rate", -1)]),
        ("weibull", &[("shape", 0), ("scale", 1)]),
        ("exponential", &[("rate", -1)]),
        ("uniform", &[("theta", 1)]),
    ];
    for ((model, parameters), count) in powers.into_iter().flat_map(|case| [(case, 5), (case, 400)]) {
        let data = generate_values(1, count);
        let plain = fit_numbers(model, "", &data);
        for factor in [1e-200, 1e-9, 1e12, 1e200] {
            let moved = fit_numbers(model, "", &data.iter().map(|value| value * factor).collect::<Vec<_>>());
            parameters.iter().for_each(|&(name, power)| assert_moved(&plain, &moved, name, factor.powi(power), 0.0));
        }
    }
}

#[test]
fn fits_follow_an_offset_of_a_billion() {
    for (model, [center, spread]) in
        [("normal", ["mu", "sigma"]), ("laplace", ["location", "scale"]), ("cauchy", ["location", "scale"])]
    {
        let data = generate_values(2, 41);
        let (plain, moved) = (
            fit_numbers(model, "", &data),
            fit_numbers(model, "", &data.iter().map(|value| value + 1e9).collect::<Vec<_>>()),
        );
        assert_moved(&plain, &moved, center, 1.0, 1e9);
        assert_moved(&plain, &moved, spread, 1.0, 0.0);
    }
    for (model, count) in [("linear", 12), ("logistic", 30), ("linear", 900), ("logistic", 900)] {
        let y = |x: f64, noise: f64| if model == "linear" { x / 2.0 + noise } else { f64::from(x > noise) };
        let pairs = |shift: f64| -> Vec<f64> {
            generate_values(3, count)
                .into_iter()
                .zip(generate_values(4, count))
                .flat_map(|(x, noise)| [x + shift, y(x, noise)])
                .collect()
        };
        let (plain, moved) = (fit_numbers(model, "", &pairs(0.0)), fit_numbers(model, "", &pairs(1e9)));
        assert_moved(&plain, &moved, "slope", 1.0, 0.0);
        assert_close(get_number_at(&moved, "/logLikelihood"), get_number_at(&plain, "/logLikelihood"), 1e-6);
        // So far from the data, the intercept is just the slope times the distance.
        assert_close(
            get_number_at(&moved, "/standardError/intercept") / get_number_at(&plain, "/standardError/slope"),
            1e9,
            1e5,
        );
        assert_close(
            get_number_at(&moved, "/profileInterval/intercept/0") / get_number_at(&plain, "/profileInterval/slope/1"),
            -1e9,
            1e5,
        );
    }
}

#[test]
fn nearly_constant_data_give_a_gamma_and_a_beta_that_are_all_but_normal() {
    let data = generate_values(5, 30);
    let (normal, shifted) =
        (fit_numbers("normal", "", &data), data.iter().map(|value| value + 1e8).collect::<Vec<_>>());
    assert_close(
        get_number_at(&fit_numbers("gamma", "", &shifted), "/logLikelihood"),
        get_number_at(&normal, "/logLikelihood"),
        1e-5,
    );
    let beta = fit_numbers("beta", "", &data.iter().map(|value| 0.25 + value / 2_f64.powi(26)).collect::<Vec<_>>());
    assert_close(
        get_number_at(&beta, "/logLikelihood"),
        get_number_at(&normal, "/logLikelihood") + 30.0 * 26.0 * 2_f64.ln(),
        1e-5,
    );
    for (result, name) in [(&beta, "alpha"), (&fit_numbers("gamma", "", &shifted), "shape")] {
        // A huge shape is one over a variance, whose relative error is √(2/n).
        assert_close(
            get_number_at(result, &format!("/standardError/{name}"))
                / get_number_at(result, &format!("/estimate/{name}")),
            (2.0_f64 / 30.0).sqrt(),
            1e-4,
        );
    }
}

#[test]
fn the_cauchy_estimate_is_the_highest_of_its_peaks() {
    let mut rng = Rng::seed_from_u64(6);
    for trial in 0..150 {
        let centres: Vec<f64> = (0..rng.random_range(2..6)).map(|_| rng.random_range(-20.0..20.0)).collect();
        let count = if trial % 30 == 0 { 400 } else { rng.random_range(3..25) };
        let data: Vec<f64> =
            (0..count).map(|index| centres[index % centres.len()] + rng.random_range(-1.0..1.0)).collect();
        let scale = [0.05, 0.3, 1.0, 4.0][trial % 4];
        let log = |location: f64| -> f64 {
            data.iter().map(|x| -(std::f64::consts::PI * scale * (1.0 + ((x - location) / scale).powi(2))).ln()).sum()
        };
        let grid: Vec<(f64, f64)> =
            (-4400..4400).map(|step| f64::from(step) / 150.0).map(|location| (location, log(location))).collect();
        let result = fit_numbers("cauchy", &format!("scale={scale}"), &data);
        let maximum = log(get_number_at(&result, "/estimate/location"));
        assert!(grid.iter().all(|point| point.1 <= maximum + 1e-9), "trial {trial}");
        let inside: Vec<f64> = grid.iter().filter(|point| point.1 > maximum - 1.920_729).map(|point| point.0).collect();
        assert_close(get_number_at(&result, "/profileInterval/location/0"), inside[0], 0.01);
        assert_close(get_number_at(&result, "/profileInterval/location/1"), inside[inside.len() - 1], 0.01);
    }
}

#[test]
fn a_polynomial_of_degree_nine_is_solved_stably() {
    // Adding a tenth difference leaves every polynomial of degree 9 untouched, so the fit must be x⁹ − x + 2.
    let difference = [1.0, -10.0, 45.0, -120.0, 210.0, -252.0, 210.0, -120.0, 45.0, -10.0, 1.0];
    let pairs: Vec<f64> =
        (0..=10).map(f64::from).zip(difference).flat_map(|(x, noise)| [x, x.powi(9) - x + 2.0 + noise]).collect();
    let result = fit_numbers("polynomial", "degree=9", &pairs);
    for (name, expected) in
        [("b0", 2.0), ("b1", -1.0), ("b5", 0.0), ("b9", 1.0), ("sigma", (184_756.0_f64 / 11.0).sqrt())]
    {
        assert_close(get_number_at(&result, &format!("/estimate/{name}")), expected, 1e-4);
    }
}

#[test]
fn where_there_is_no_estimate_the_reason_is_given() {
    for (model, known, data, reason) in [
        ("exponential", "", "0 0", "Every wait is 0"),
        ("uniform", "", "0 0", "Every value is 0"),
        ("laplace", "", "2 2 2", "no spread"),
        ("weibull", "", "2 2 2", "no spread"),
        ("beta", "", "0.1 0.1 0.1", "no spread"),
        ("gamma", "", "0 1 2", "exactly 0"),
        ("beta", "", "0.5 0.7 1", "exactly 0 or 1"),
        ("cauchy", "", "1 1 1 2 7", "Half or more"),
        ("cauchy", "", "1 2", "two points"),
        ("cauchy", "scale=1", "-5 5", "Two separate peaks"),
        ("logistic", "", "1 0\n2 0\n2 1\n3 1", "separates"),
        ("logistic", "", "1 1\n2 1", "Every outcome"),
        ("linear", "", "0.1 0.3\n0.2 0.6\n0.7 2.1", "exactly on a line"),
        ("polynomial", "degree=3", "1 1\n2 5\n3 2", "fewer distinct"),
    ] {
        let result = fit_text(model, known, "", data);
        assert!(
            result["estimate"].is_null() && result["noEstimate"].as_str().unwrap().contains(reason),
            "{model} {data}: {result}"
        );
    }
}

#[test]
fn a_polynomial_in_calendar_years_keeps_its_errors_and_its_penalised_fits() {
    let pairs: Vec<f64> = (0..20).flat_map(|step| [2000 + step, 7 * step * step % 11]).map(f64::from).collect();
    // From the normal equations in exact rational arithmetic, as are the losses below.
    for (degree, error) in [(5, 2.053089e12), (7, 3.688676e17), (9, 7.253968e22)] {
        let result = fit_numbers("polynomial", &format!("degree={degree} sigma=1"), &pairs);
        assert_close(get_number_at(&result, "/standardError/b0") / error, 1.0, 1e-4);
        let width = get_number_at(&result, "/profileInterval/b0/1") - get_number_at(&result, "/profileInterval/b0/0");
        assert_close(width / error, 2.0 * 1.959_964, 1e-3);
    }
    // Summing powers of 2000 here is itself good only to about 0.01.
    let loss = |prior: &str, penalty: fn(f64) -> f64| {
        let result =
            fit_data("polynomial", "degree=9 sigma=1", prior, Data::Numbers { numbers: &pairs, is_paired: true })
                .unwrap();
        let coefficients: Vec<f64> = (0..10).map(|power| get_number_at(&result, &format!("/map/b{power}"))).collect();
        let compute_residual = |pair: &[f64]| {
            pair[1] - coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * pair[0] + coefficient)
        };
        pairs.chunks(2).map(|pair| compute_residual(pair).powi(2) / 2.0).sum::<f64>()
            + coefficients[1..].iter().map(|&b| penalty(b)).sum::<f64>()
    };
    assert_close(loss("coefficients ~ normal(0, 1)", |b| b * b / 2.0), 91.1296, 0.02);
    assert!(loss("coefficients ~ laplace(0, 1)", f64::abs) < 91.1331);
}

#[test]
fn rounding_and_zeros_at_the_edges() {
    // For x = 1 to 4 the intercept's variance is 1.5σ², though 1e12 holds y only to 1e-4.
    let result =
        fit_text("linear", "", "", "1 1000000000000.1\n2 1000000000000.5\n3 1000000000000.4\n4 1000000000000.9");
    assert_close(
        get_number_at(&result, "/standardError/intercept") / get_number_at(&result, "/estimate/sigma"),
        1.5_f64.sqrt(),
        1e-4,
    );
    assert_eq!(get_number_at(&fit_text("weibull", "shape=1", "", "0 1 2"), "/estimate/scale"), 1.0);
}

#[test]
fn a_large_sample_is_summed_as_if_point_by_point() {
    let mut rng = Rng::seed_from_u64(7);
    let mut uniform = || rng.random::<f64>();
    let cauchy: Vec<f64> = (0..60_000).map(|_| 1e6 + (std::f64::consts::PI * uniform()).tan()).collect();
    let clustered: Vec<f64> = (0..60_000).map(|index| f64::from(index % 3 * 40 + 1) * (1.0 + uniform())).collect();
    let pairs: Vec<f64> = clustered.iter().flat_map(|&x| [x, f64::from(x > 30.0 * -uniform().ln())]).collect();
    type Term = fn(&[f64], [f64; 2]) -> f64;
    let cauchy_term: Term = |row, [location, scale]| Cauchy::new(location, scale).unwrap().ln_pdf(row[0]);
    let weibull_term: Term = |row, [shape, scale]| Weibull::new(shape, scale).unwrap().ln_pdf(row[0]);
    let logistic_term: Term = |row, [a, b]| -((1.0 - 2.0 * row[1]) * (a + b * row[0])).exp().ln_1p();
    for (model, names, data, term) in [
        ("cauchy", ["location", "scale"], &cauchy, cauchy_term),
        ("cauchy", ["location", "scale"], &clustered, cauchy_term),
        ("weibull", ["shape", "scale"], &clustered, weibull_term),
        ("logistic", ["intercept", "slope"], &pairs, logistic_term),
    ] {
        let result = fit_numbers(model, "", data);
        let log = |params| data.chunks(data.len() / 60_000).map(|row| term(row, params)).sum::<f64>();
        let estimate = names.map(|name| get_number_at(&result, &format!("/estimate/{name}")));
        assert_close(get_number_at(&result, "/logLikelihood") / log(estimate), 1.0, 1e-12);
        for (index, name) in names.into_iter().enumerate() {
            // The slope, per standard error, is how many of those the estimate is from the peak.
            let step = 0.01 * get_number_at(&result, &format!("/standardError/{name}"));
            let [below, above] = [-step, step].map(|step| {
                let mut params = estimate;
                params[index] += step;
                log(params)
            });
            assert_close((above - below) / 0.02, 0.0, 4e-6);
        }
    }
}

#[test]
fn a_standard_error_is_right_at_the_limit_of_numbers() {
    // For an exponential it is rate / √n.
    let error = |text| crate::support::fit_text("exponential", "", "", text)["standardError"]["rate"].as_f64();
    assert!((error("5e299 5e299 5e299 5e299").unwrap() / 1e-300 - 1.0).abs() < 1e-4);
    assert_close(error("1e300 1e300").unwrap() / 1e-300, 0.5_f64.sqrt(), 1e-12);
}

#[test]
fn standard_errors_are_exact_on_flat_maxima() {
    // The inverse of the negated Hessian, by mpmath at 40 digits.
    for (model, data, expected) in [
        ("cauchy", "-1 0 1 999 1000 1001", [("location", 124_999.812_500_1), ("scale", 204.124_145_232_2)]),
        (
            "logistic",
            "1,0; 2,1; 3,1; 4,0; 5,1; 6,0; 10000,1",
            [("intercept", 0.818_267_352_652_4), ("slope", 0.014_078_239_814_35)],
        ),
        (
            "logistic",
            "1,0; 2,0; 3,1; 4,0; 5,1; 6,1; 10000,1",
            [("intercept", 3.387_850_220_61), ("slope", 0.912_585_559_884_8)],
        ),
    ] {
        let result = fit_text(model, "", "", data);
        for (name, standard_error) in expected {
            assert_close(get_number_at(&result, &format!("/standardError/{name}")) / standard_error, 1.0, 1e-6);
        }
    }
}

#[test]
fn two_large_clusters_give_a_cauchy_scale_interval_above_zero() {
    let data: Vec<f64> =
        (0..20_000).map(|index| f64::from(1000 * (index % 2)) + f64::from(index / 2) / 5000.0 - 1.0).collect();
    let result = fit_numbers("cauchy", "", &data);
    // By SciPy, with the location maximised over a grid and then by Brent's method.
    assert_close(get_number_at(&result, "/profileInterval/scale/0"), 41.511_295_9, 1e-3);
    assert_close(get_number_at(&result, "/profileInterval/scale/1"), 506.977_539_1, 1e-3);
}
