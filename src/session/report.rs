//! The results that JavaScript receives.

use super::Session;
use crate::inference::simulation::Simulation;
use crate::model::{Model, ParameterMask, Params};
use serde::{Serialize, Serializer};
use tsify::Tsify;

/// Numbers keyed by parameter name. Each entry is one number, a pair, or null.
#[derive(Default)]
pub struct Keyed(Vec<(String, Entry)>);

#[derive(Serialize)]
#[serde(untagged)]
enum Entry {
    One(Option<f64>),
    Pair([f64; 2]),
}

impl Serialize for Keyed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, entry)| (name, entry)))
    }
}

fn key_by_parameter(model: &dyn Model, set: ParameterMask, entry: &dyn Fn(usize) -> Option<Entry>) -> Keyed {
    Keyed(set.filter_map(|index| Some((model.get_parameters()[index].name.clone(), entry(index)?))).collect())
}

fn key_numbers(model: &dyn Model, set: ParameterMask, number: &dyn Fn(usize) -> Option<f64>) -> Keyed {
    key_by_parameter(model, set, &|index| Some(Entry::One(number(index))))
}

#[derive(Serialize, Tsify)]
pub struct ScoredCandidate {
    #[tsify(type = "Record<string, number>")]
    params: Keyed,
    #[serde(rename = "logLikelihood")]
    log_likelihood: f64,
}

/// Maps are keyed by free parameter.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct FitResult {
    n: usize,
    /// Missing values left out.
    skipped: usize,
    #[tsify(type = "Record<string, number> | null")]
    estimate: Option<Keyed>,
    /// Why there is no estimate, in plain words.
    no_estimate: Option<&'static str>,
    /// At the estimate, with all constants.
    log_likelihood: Option<f64>,
    aic: Option<f64>,
    /// Null at a boundary or a kink.
    #[tsify(type = "Record<string, number | null>")]
    standard_error: Keyed,
    /// 95%, from its lowest value to its highest if it has gaps.
    #[tsify(type = "Record<string, [number, number]>")]
    profile_interval: Keyed,
    /// The posterior mode, with a prior.
    #[tsify(type = "Record<string, number> | null")]
    map: Option<Keyed>,
    #[tsify(type = "Record<string, number> | null")]
    guess: Option<Keyed>,
    candidates: Vec<ScoredCandidate>,
}

impl FitResult {
    pub fn from_session(session: &Session) -> FitResult {
        let Session { fitted_model, scenario, .. } = session;
        let (model, free) = (fitted_model.model.clone(), fitted_model.free);
        let values = |params: &Params, set: ParameterMask| key_numbers(&*model, set, &|index| Some(params[index]));
        let candidates =
            session.candidates.iter().zip(&scenario.candidates).map(|(scored, candidate)| ScoredCandidate {
                params: values(&scored.params, candidate.values.named.fold(free, ParameterMask::with_index)),
                log_likelihood: scored.log_likelihood,
            });
        FitResult {
            n: fitted_model.sample_size,
            skipped: session.report.skipped,
            estimate: fitted_model.get_estimate().map(|estimate| values(&estimate.params, free)),
            no_estimate: fitted_model.fit.as_ref().err().map(|error| error.get_message()),
            log_likelihood: fitted_model.get_estimate().map(|estimate| estimate.log_likelihood),
            aic: fitted_model.compute_aic(),
            standard_error: key_numbers(&*model, free, &|index| fitted_model.get_standard_error(index)),
            profile_interval: key_by_parameter(&*model, free, &|index| {
                fitted_model.compute_interval(index, 0.95).map(|span| Entry::Pair([span.low, span.high]))
            }),
            map: fitted_model
                .compute_posterior_mode(&scenario.priors)
                .and_then(Result::ok)
                .map(|mode| values(&mode, free)),
            guess: session.guess.as_ref().map(|guess| values(&guess.params, free)),
            candidates: candidates.collect(),
        }
    }
}

/// The share of all replicates whose 95% interval held the truth.
#[derive(Serialize, Tsify)]
pub struct Coverage {
    #[tsify(type = "Record<string, number>")]
    wald: Keyed,
    #[tsify(type = "Record<string, number>")]
    profile: Keyed,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RepeatResult {
    /// Over the replicates that have an estimate.
    #[tsify(type = "Record<string, number | null>")]
    mean: Keyed,
    #[tsify(type = "Record<string, number | null>")]
    sd: Keyed,
    coverage: Coverage,
    without_estimate: usize,
}

impl RepeatResult {
    pub fn from_simulation(repetition: &Simulation) -> RepeatResult {
        let each =
            |number: &dyn Fn(usize) -> Option<f64>| key_numbers(&*repetition.model, repetition.experiment.free, number);
        let estimates = |index: usize| repetition.summaries[index].estimates;
        RepeatResult {
            mean: each(&|index| (estimates(index).count > 0).then_some(estimates(index).mean)),
            sd: each(&|index| estimates(index).get_standard_deviation()),
            coverage: Coverage {
                wald: each(&|index| Some(repetition.get_coverage(index).wald)),
                profile: each(&|index| Some(repetition.get_coverage(index).profile)),
            },
            without_estimate: repetition.failure_count,
        }
    }
}
