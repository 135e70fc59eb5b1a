//! Prior distributions: how they are written, their densities, and their strength.

use crate::data::parse_number;
use crate::distribution::{Distribution, beta, gamma, laplace, normal};
use crate::model::likelihood::Penalty;
use crate::model::{Domain, Model, parse_formula};
use crate::numeric::format::{format_round_trip, join_strings, quote_text, round_to_resolution};
use crate::numeric::{Interval, clamp_to_accepted};

/// Stands for every coefficient of a regression but its intercept.
pub const COEFFICIENTS: &str = "coefficients";
/// Their ninth powers stay far inside floating point.
pub const PREDICTOR_SCALES: Interval = Interval::new(1e-20, 1e20);

#[derive(Clone, Copy, PartialEq)]
pub enum PriorFamily {
    Beta,
    Gamma,
    Normal,
    Laplace,
}

impl PriorFamily {
    pub const ALL: [PriorFamily; 4] =
        [PriorFamily::Beta, PriorFamily::Gamma, PriorFamily::Normal, PriorFamily::Laplace];

    /// The identifier in attributes and states.
    pub fn get_name(self) -> &'static str {
        match self {
            PriorFamily::Beta => "beta",
            PriorFamily::Gamma => "gamma",
            PriorFamily::Normal => "normal",
            PriorFamily::Laplace => "laplace",
        }
    }

    pub fn get_title(self) -> &'static str {
        match self {
            PriorFamily::Beta => "Beta",
            PriorFamily::Gamma => "Gamma",
            PriorFamily::Normal => "Normal",
            PriorFamily::Laplace => "Laplace",
        }
    }

    fn get_distribution(self) -> &'static dyn Distribution {
        match self {
            PriorFamily::Beta => &beta::Beta,
            PriorFamily::Gamma => &gamma::Gamma,
            PriorFamily::Normal => &normal::Normal,
            PriorFamily::Laplace => &laplace::Laplace,
        }
    }

    /// In the order of [`Prior::hyperparameters`].
    pub fn get_hyperparameter_names(self) -> [&'static str; 2] {
        match self {
            PriorFamily::Beta => ["alpha", "beta"],
            PriorFamily::Gamma => ["shape", "rate"],
            PriorFamily::Normal => ["mean", "sd"],
            PriorFamily::Laplace => ["location", "scale"],
        }
    }

    pub fn from_name(name: &str) -> Result<PriorFamily, String> {
        let found = PriorFamily::ALL.into_iter().find(|family| family.get_name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| format!("{} is not a prior. Use beta, gamma, normal or laplace.", quote_text(name)))
    }

    pub fn supports_domain(self, domain: Domain) -> bool {
        match self {
            PriorFamily::Beta => domain.is_probability(),
            PriorFamily::Gamma => matches!(domain, Domain::Positive | Domain::NonNegative),
            PriorFamily::Normal | PriorFamily::Laplace => !matches!(domain, Domain::Whole(_)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Prior {
    /// A parameter's index, or None for [`COEFFICIENTS`].
    pub target: Option<usize>,
    pub family: PriorFamily,
    pub hyperparameters: [f64; 2],
    /// For a prior on every coefficient: it is that of bⱼ times this to the power j.
    pub predictor_scale: f64,
}

/// What one observation with the error `unit_error` at `mode` adds to α + β − 2 of a Beta, or to shape − 1 of a Gamma.
fn compute_concentration_per_observation(family: PriorFamily, mode: f64, unit_error: f64) -> f64 {
    mode / unit_error * (if family == PriorFamily::Beta { 1.0 - mode } else { mode } / unit_error)
}

impl Prior {
    /// A prior with its mode at `center`, worth about `strength` observations that each have the error `unit_error` there.
    pub fn from_strength(
        target: Option<usize>,
        family: PriorFamily,
        center: f64,
        strength: f64,
        unit_error: f64,
    ) -> Prior {
        let round_value = |value: f64| round_to_resolution(value, value.abs() / 100.0);
        let concentration = strength * compute_concentration_per_observation(family, center, unit_error);
        let to_shape = |excess: f64| round_to_resolution(1.0 + excess, concentration / 1000.0);
        let hyperparameters = match family {
            PriorFamily::Beta => [center, 1.0 - center].map(|fraction| to_shape(fraction * concentration)),
            PriorFamily::Gamma => [to_shape(concentration), round_value(concentration / center)],
            PriorFamily::Normal | PriorFamily::Laplace => [center, round_value(unit_error / strength.sqrt())],
        };
        Prior { target, family, hyperparameters, predictor_scale: 1.0 }
    }

    /// How many observations the prior is worth: its curvature at [`Prior::get_interior_mode`] over the information
    /// in one observation, which has the error `unit_error` there.
    pub fn compute_strength(&self, unit_error: f64) -> f64 {
        let ([first, second], mode) = (self.hyperparameters, self.get_interior_mode());
        let concentration = match self.family {
            PriorFamily::Beta => first + second - 2.0,
            PriorFamily::Gamma => mode * second,
            PriorFamily::Normal | PriorFamily::Laplace => return (unit_error / second).powi(2),
        };
        concentration / compute_concentration_per_observation(self.family, mode, unit_error)
    }

    /// The mode, moved just inside the domain if it is at an end, where the information is infinite.
    pub fn get_interior_mode(&self) -> f64 {
        let [first, second] = self.hyperparameters.map(|shape| (shape - 1.0).max(0.0));
        match self.family {
            PriorFamily::Beta => Interval::new(1e-12, 1.0 - 1e-12).clamp(first / (first + second)),
            PriorFamily::Gamma => first.max(1e-12) / self.hyperparameters[1],
            PriorFamily::Normal | PriorFamily::Laplace => self.hyperparameters[0],
        }
    }

    /// The mode, or the mean if the mode is at an end.
    pub fn get_center(&self) -> f64 {
        let [first, second] = self.hyperparameters;
        match self.family {
            PriorFamily::Beta if first > 1.0 && second > 1.0 => (first - 1.0) / (first + second - 2.0),
            PriorFamily::Beta => first / (first + second),
            PriorFamily::Gamma => (if first > 1.0 { first - 1.0 } else { first }) / second,
            PriorFamily::Normal | PriorFamily::Laplace => first,
        }
    }

    /// The standard deviation, or the scale of a Laplace prior.
    pub fn get_spread(&self) -> f64 {
        match self.family {
            PriorFamily::Laplace => self.hyperparameters[1],
            family => family.get_distribution().compute_moments(&self.hyperparameters).spread,
        }
    }

    pub fn compute_log_density(&self, value: f64) -> f64 {
        self.family.get_distribution().compute_log_density(&self.hyperparameters, value)
    }

    /// The first and second derivatives of the log-density.
    pub fn differentiate_log_density(&self, value: f64) -> (f64, f64) {
        let (distribution, variables) =
            (self.family.get_distribution(), [self.hyperparameters[0], self.hyperparameters[1], value]);
        let description = distribution.get_description();
        let slope = parse_formula(description.density, &description.parameters).expand_log().differentiate_by(2);
        (slope.evaluate_at(&variables), slope.differentiate_by(2).evaluate_at(&variables))
    }

    /// For a Normal or Laplace prior on the parameter `index`.
    pub fn to_penalty(&self, index: usize) -> Penalty {
        Penalty {
            index,
            center: self.hyperparameters[0],
            scale: self.hyperparameters[1],
            is_absolute: self.family == PriorFamily::Laplace,
        }
    }

    pub fn validate_for_model(mut self, model: &dyn Model) -> Result<Prior, String> {
        let (title, names) = (self.family.get_title(), self.family.get_hyperparameter_names());
        let parameter = &model.get_parameters()[self.target.unwrap_or(0)];
        if !self.family.supports_domain(parameter.domain) {
            return Err(format!("A {} prior does not suit the values that {} can take.", title, parameter.name));
        }
        if self.predictor_scale != 1.0 && (self.target.is_some() || !PREDICTOR_SCALES.contains(self.predictor_scale)) {
            return Err("Only coefficients can be divided by r^j, with r from 1e-20 to 1e20.".into());
        }
        let location_count = usize::from(matches!(self.family, PriorFamily::Normal | PriorFamily::Laplace));
        self.hyperparameters[..location_count].iter_mut().for_each(|center| *center = clamp_to_accepted(*center));
        match (location_count..2).find(|&position| !Domain::Positive.contains(self.hyperparameters[position])) {
            Some(position) => Err(format!("The {} of a {} prior must be greater than 0.", names[position], title)),
            None => Ok(self),
        }
    }

    fn parse_text(text: &str, model: &dyn Model) -> Result<Prior, String> {
        let scaled = text.strip_suffix("^j").and_then(|rest| rest.rsplit_once('/'));
        let (unscaled_text, scale_text) = scaled.unwrap_or((text, "1"));
        let parts = unscaled_text.split_once('~').and_then(|(name, rest)| {
            let (family, hyperparameters) = rest.trim().strip_suffix(')')?.split_once('(')?;
            Some((
                name.trim(),
                family.trim(),
                hyperparameters.split_once(',').filter(|hyperparameters| !hyperparameters.1.contains(','))?,
            ))
        });
        let (name, family, (first, second)) =
            parts.ok_or_else(|| format!("Write {} like p ~ beta(2, 2).", quote_text(text)))?;
        let target =
            if name == COEFFICIENTS && model.has_predictors() { None } else { Some(model.find_parameter(name)?) };
        Prior {
            target,
            family: PriorFamily::from_name(family)?,
            hyperparameters: [parse_number(first)?, parse_number(second)?],
            predictor_scale: parse_number(scale_text)?,
        }
        .validate_for_model(model)
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Priors(Vec<Prior>);

impl Priors {
    pub fn parse_text(text: &str, model: &dyn Model) -> Result<Priors, String> {
        let mut priors = Priors::default();
        for part in text.split(';').map(str::trim).filter(|part| !part.is_empty()) {
            let prior = Prior::parse_text(part, model)?;
            if priors.get_prior(prior.target).is_some() {
                return Err(format!("{} is a second prior for one parameter.", quote_text(part)));
            }
            priors.0.push(prior);
        }
        Ok(priors)
    }

    pub fn format_text(&self, model: &dyn Model) -> String {
        let format_prior = |Prior { target, family, hyperparameters, predictor_scale }: &Prior| {
            let name = target.map_or(COEFFICIENTS, |index| &model.get_parameters()[index].name);
            let divisor = if *predictor_scale == 1.0 {
                String::new()
            } else {
                format!(" / {}^j", format_round_trip(*predictor_scale))
            };
            format!(
                "{name} ~ {}({}, {}){divisor}",
                family.get_name(),
                format_round_trip(hyperparameters[0]),
                format_round_trip(hyperparameters[1])
            )
        };
        join_strings(&mut self.0.iter().map(format_prior), "; ")
    }

    pub fn get_prior(&self, target: Option<usize>) -> Option<&Prior> {
        self.0.iter().find(|prior| prior.target == target)
    }

    pub fn set_prior(&mut self, target: Option<usize>, prior: Option<Prior>) {
        self.0.retain(|old| old.target != target);
        self.0.extend(prior);
    }

    /// The prior that applies to a parameter: its own, or else that of all coefficients.
    pub fn find_for_parameter(&self, model: &dyn Model, index: usize) -> Option<Prior> {
        self.get_prior(Some(index)).copied().or_else(|| {
            let shared = self.get_prior(None).filter(|_| (1..model.count_coefficients()).contains(&index))?;
            let divisor = shared.predictor_scale.powi(index as i32);
            Some(Prior { hyperparameters: shared.hyperparameters.map(|value| value / divisor), ..*shared })
        })
    }
}
