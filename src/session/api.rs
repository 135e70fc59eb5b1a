//! `MleExplorer.fit` and `MleExplorer.repeat`, which need no widget.

use crate::data::{Dataset, MAX_OBSERVATIONS, Support, format_observation_limit};
use crate::inference::simulation::{Experiment, MAX_REPLICATES, Simulation};
use crate::numeric::format::format_round_trip;
use crate::session::Session;
use crate::session::report::FitResult;
use crate::state::{ActionError, PartialParams, RandomStream, Scenario, parse_whole_number};

/// Puts the option's name before a refusal.
pub fn name_error<T>(name: &str, outcome: Result<T, ActionError>) -> Result<T, String> {
    outcome.map_err(|error| format!("{name}: {error}"))
}

/// A model with some values and some of them known, all written as in attributes.
pub fn create_scenario(model: &str, params: &str, known: &str, seed: u64) -> Result<Scenario, String> {
    let mut scenario = Scenario::new(seed);
    name_error("model", scenario.apply_setting("model", model))?;
    name_error("params", scenario.apply_setting("params", params))?;
    let known = name_error("known", PartialParams::parse_text(known, &*scenario.model))?;
    (scenario.params, scenario.known) = (known.apply_to(&scenario.params), Some(known.named));
    Ok(scenario)
}

pub enum Data<'a> {
    Text(&'a str),
    /// Values, or x and y by turns. NaN is missing.
    Numbers {
        numbers: &'a [f64],
        is_paired: bool,
    },
}

/// The session may still have tasks to run.
pub fn start_fit(mut scenario: Scenario, data: Data) -> Result<Session, String> {
    let model = scenario.model.clone();
    if let Some(index) = model.find_integer_parameter().filter(|&index| !scenario.get_known_mask().contains(index)) {
        return Err(format!(
            "known: {} needs {}, which cannot be estimated.",
            model.get_title(),
            model.get_parameters()[index].name
        ));
    }
    Ok(match data {
        Data::Text(text) => {
            scenario.apply_setting("data", text).map_err(|error| error.to_string())?;
            Session::new(scenario)
        }
        Data::Numbers { numbers, is_paired } => {
            let (sample, skipped) = create_dataset(&scenario, numbers, is_paired)?;
            Session::with_sample(scenario, sample, skipped)
        }
    })
}

pub fn finish_fit(session: &mut Session) -> Result<FitResult, String> {
    session.finish_tasks();
    match &session.parse_failure {
        Some(failure) => Err(failure.error.format_with_options()),
        None if session.sample.is_empty() => Err("The data hold no observations.".into()),
        None => Ok(FitResult::from_session(session)),
    }
}

fn create_dataset(scenario: &Scenario, numbers: &[f64], is_paired: bool) -> Result<(Dataset, usize), String> {
    let (request, mut sample, mut skipped) = (scenario.get_parse_options(), Dataset::default(), 0);
    if is_paired != request.has_predictors && !numbers.is_empty() {
        return Err(format!(
            "{} needs {}.",
            request.model_title,
            if is_paired { "single numbers, not pairs" } else { "[x, y] pairs" }
        ));
    }
    for (index, row) in numbers.chunks(1 + usize::from(is_paired)).enumerate() {
        let (x, value) = (row[0], row[row.len() - 1]);
        if x.is_nan() || value.is_nan() {
            skipped += 1;
            continue;
        }
        for (number, support) in [(value, request.support), (x, Support::Real)] {
            if !support.contains(number) {
                return Err(format!(
                    "Item {}: {} is impossible under {}, which takes {}.",
                    index + 1,
                    format_round_trip(number),
                    request.model_title,
                    support.format_description()
                ));
            }
        }
        if sample.len() == MAX_OBSERVATIONS {
            return Err(format_observation_limit());
        }
        sample.values.push(value);
        sample.predictors.extend(is_paired.then_some(x));
    }
    Ok((sample, skipped))
}

/// A simulation that has not started, and how many replicates to run.
pub fn create_simulation(mut scenario: Scenario, size: &str, replicates: &str) -> Result<(Simulation, usize), String> {
    name_error("size", scenario.apply_setting("sample-size", size))?;
    let replicate_count = name_error("replicates", parse_whole_number(replicates, 1, MAX_REPLICATES))?;
    let experiment = create_experiment(&scenario);
    Ok((Simulation::new(scenario.model, experiment), replicate_count))
}

/// The experiment that one press of Estimate performs.
pub fn create_experiment(scenario: &Scenario) -> Experiment {
    Experiment {
        true_params: scenario.params.clone(),
        free: scenario.get_free_mask(),
        sample_size: scenario.sampling.batch_size,
        design: None,
        level: scenario.level,
        keeps_intervals: false,
        seed: scenario.get_stream_seed(RandomStream::Replicates),
    }
}
