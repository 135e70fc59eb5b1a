//! A distribution whose likelihood has a long ridge, and often a higher supremum than its local maximum.

use libm::lgamma;
use mle_explorer::data::Support;
use mle_explorer::distribution::{Description, Distribution, Domain, Lesson, Moments, Parameter, Rng, gamma::Gamma};

pub struct GeneralizedGamma;

impl Distribution for GeneralizedGamma {
    fn get_description(&self) -> Description {
        Description {
            name: "gengamma",
            title: "Generalised gamma",
            density: "power/scale (x/scale)^(shape - 1) exp(-(x/scale)^power) / Gamma(shape/power)",
            parameters: vec![
                Parameter::new("scale", "a", "scale", Domain::Positive, 1.0),
                Parameter::new("shape", "d", "shape", Domain::Positive, 2.0),
                Parameter::new("power", "p", "power", Domain::Positive, 1.5),
            ],
            estimator: "The MLE has no closed form.",
            loss_name: "negative log-likelihood",
            lesson: Lesson::None,
        }
    }

    fn get_support(&self, _: &[f64]) -> Support {
        Support::NonNegative
    }

    fn compute_log_density(&self, params: &[f64], x: f64) -> f64 {
        let (scale, shape, power) = (params[0], params[1], params[2]);
        let log_ratio = (x / scale).ln();
        (power / scale).ln() + (shape - 1.0) * log_ratio - (power * log_ratio).exp() - lgamma(shape / power)
    }

    fn compute_cdf(&self, params: &[f64], x: f64) -> f64 {
        Gamma.compute_cdf(&[params[1] / params[2], 1.0], (x / params[0]).powf(params[2]))
    }

    fn compute_moments(&self, params: &[f64]) -> Moments {
        let [base, first, second] = [0.0, 1.0, 2.0].map(|order| lgamma((params[1] + order) / params[2]));
        let center = (params[0].ln() + first - base).exp();
        Moments { center, spread: center * (second + base - 2.0 * first).exp_m1().sqrt() }
    }

    fn sample_into(&self, params: &[f64], rng: &mut Rng, values: &mut [f64]) {
        Gamma.sample_into(&[params[1] / params[2], 1.0], rng, values);
        values.iter_mut().for_each(|value| *value = params[0] * value.powf(params[2].recip()));
    }
}
