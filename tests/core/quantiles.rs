//! The Q-Q plot, against quantiles from statrs and closed forms.

use crate::support::{Widget, assert_close};
use mle_explorer::data::Dataset;
use mle_explorer::inference::quantiles::compute_quantile_points;
use mle_explorer::model::{LinearPredictor, Params, find_model};
use statrs::distribution::{ContinuousCDF, DiscreteCDF, Normal, Poisson};

#[test]
fn expected_values_are_the_quantiles_at_the_midpoints_of_the_ranks() {
    let sample = Dataset { values: vec![4.0, 1.0, 7.0], counts: vec![5, 3, 2], ..Dataset::default() };
    type QuantileFunction = fn(f64) -> f64;
    let cases: [(&str, Vec<f64>, QuantileFunction); 4] = [
        ("normal", vec![1e6, 2.0], |probability| Normal::new(1e6, 2.0).unwrap().inverse_cdf(probability)),
        ("exponential", vec![0.5], |probability| -2.0 * (1.0 - probability).ln()),
        ("uniform", vec![8.0], |probability| 8.0 * probability),
        ("poisson", vec![3.7], |probability| Poisson::new(3.7).unwrap().inverse_cdf(probability) as f64),
    ];
    for (name, params, compute_quantile) in cases {
        let points = compute_quantile_points(
            &*find_model(name).unwrap(),
            &Params::from(params),
            &LinearPredictor::default(),
            &sample,
        );
        assert_eq!(
            Vec::from_iter(points.iter().map(|point| point.observed)),
            [1.0, 1.0, 1.0, 4.0, 4.0, 4.0, 4.0, 4.0, 7.0, 7.0]
        );
        for (rank, point) in (0..).zip(points) {
            assert_close(point.expected, compute_quantile((f64::from(rank) + 0.5) / 10.0), 1e-7);
        }
    }
}

#[test]
fn the_true_model_is_seldom_called_a_bad_fit_and_a_wrong_one_is() {
    let is_rejected = |widget: &mut Widget| widget.get_text().contains("too many");
    let (mut false_alarm_count, mut detection_count) = (0, 0);
    for seed in 0..20 {
        for model in ["normal", "poisson", "linear", "uniform", "exponential"] {
            let mut widget = Widget::new(&[
                ("model", model),
                ("known", ""),
                ("seed", &seed.to_string()),
                ("sample-size", "100"),
                ("animate", "off"),
                ("tab", "quantiles"),
            ]);
            false_alarm_count += usize::from(is_rejected(widget.use_control("estimate", "")));
            if model == "exponential" {
                let text: String = widget.get_sample().iter().map(|value| format!("{value}\n")).collect();
                detection_count += usize::from(is_rejected(&mut Widget::new(&[
                    ("model", "normal"),
                    ("data", &text),
                    ("tab", "quantiles"),
                ])));
            }
        }
    }
    assert!(false_alarm_count <= 5 && detection_count >= 19, "{false_alarm_count} of 100, {detection_count} of 20");
}
