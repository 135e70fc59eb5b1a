//! Fits and replicates give the same results when they yield at every opportunity.

use crate::battery::{draw_sample, fit_sample};
use crate::support::assert_close;
use mle_explorer::data::Dataset;
use mle_explorer::inference::FittedModel;
use mle_explorer::inference::simulation::{Experiment, Simulation};
use mle_explorer::model::{Model, find_model, list_models};
use mle_explorer::task::{Deadline, Task};
use std::cell::Cell;
use std::rc::Rc;
use std::task::Poll;

thread_local! {
    static TIME: Cell<f64> = const { Cell::new(0.0) };
}

/// Expires at the first reading of a clock that advances on each.
fn create_short_deadline() -> Deadline {
    Deadline::from_duration(|| TIME.replace(TIME.get() + 1.0), 0.5)
}

/// The result, and the progress after each slice.
fn fit_in_slices(model: &Rc<dyn Model>, sample: &Dataset) -> (FittedModel, Vec<f64>) {
    let params = model.get_default_params();
    let empty_fit = FittedModel::new(model.clone(), &params, model.get_estimable_mask(&params));
    let (mut task, mut progress) = (empty_fit.into_fit_task(Rc::new(sample.clone()), 0.5), Vec::new());
    loop {
        let poll = task.poll_until(&create_short_deadline());
        progress.push(task.get_progress());
        if let Poll::Ready(fitted) = poll {
            return (fitted, progress);
        }
    }
}

#[test]
fn a_fit_task_equals_the_synchronous_fit() {
    for model in list_models() {
        let sample = draw_sample(&*model, 1, &[70_000]);
        let ((actual, progress), mut expected) = (fit_in_slices(&model, &sample), fit_sample(&model, &sample));
        expected.refine_approximation();
        assert!(progress.len() > 5 && progress[progress.len() - 2] > 0.5, "{}: {progress:?}", model.get_name());
        assert_eq!(actual.get_reference_params(), expected.get_reference_params());
        for (index, level) in actual.free.flat_map(|index| [(index, 0.5), (index, 0.95)]) {
            assert_eq!(actual.get_standard_error(index), expected.get_standard_error(index));
            assert_eq!(actual.compute_confidence_set(index, level), expected.compute_confidence_set(index, level));
        }
    }
}

#[test]
fn sorting_in_parts_keeps_ties_and_counts() {
    // Three quarters of the rows tie at the minimum, and the last row's count moves the median among the rest.
    let values: Vec<f64> =
        (0..200_000).map(|row| if row % 4 == 3 { f64::from(row * 7 % 200_000) } else { -1.0 }).collect();
    let mut counts = vec![1; values.len()];
    counts[values.len() - 1] = 140_002;
    let sample = Dataset { values, counts, ..Dataset::default() };
    let mut expanded = sample.expand_rows().unwrap();
    let expanded_sample = Dataset { values: expanded.clone(), ..Dataset::default() };
    expanded.sort_by(f64::total_cmp);
    let median = expanded[expanded.len() / 2];
    let mean_distance = expanded.iter().map(|value| (value - median).abs()).sum::<f64>() / expanded.len() as f64;
    for sample in [sample, expanded_sample] {
        let (fitted, _) = fit_in_slices(&find_model("laplace").unwrap(), &sample);
        assert_eq!(fitted.get_reference_params()[..], [median, mean_distance]);
    }
}

#[test]
fn branch_and_bound_yields_between_intervals() {
    let values = (0..20_000).map(|index| f64::from(1000 * (index % 2)) + f64::from(index / 2) / 5000.0 - 1.0).collect();
    let (fitted, progress) = fit_in_slices(&find_model("cauchy").unwrap(), &Dataset { values, ..Dataset::default() });
    // The profile of the scale takes about a thousand passes over the data, nearly all in branch and bound.
    assert!(progress.len() > 500, "{}", progress.len());
    // By SciPy, as in `hard_data.rs`.
    assert_close(fitted.compute_interval(1, 0.95).unwrap().low, 41.511_295_9, 1e-3);
}

#[test]
fn a_simulation_yields_inside_one_replicate() {
    for model in list_models() {
        let true_params = model.get_default_params();
        let free = model.get_estimable_mask(&true_params);
        let experiment = Experiment {
            true_params,
            free,
            sample_size: 40_000,
            design: None,
            level: 0.5,
            keeps_intervals: true,
            seed: 2,
        };
        let [mut actual, mut expected] = [(); 2].map(|()| Simulation::new(model.clone(), experiment.clone()));
        expected.run_until(2, &Deadline::NEVER);
        (0..4).for_each(|_| actual.run_until(2, &create_short_deadline()));
        assert!(actual.replicate_count == 0 && actual.get_progress(2) > 0.0, "{}", model.get_name());
        while actual.replicate_count < 2 {
            actual.run_until(2, &create_short_deadline());
        }
        assert_eq!(actual.latest_sample, expected.latest_sample);
        assert_eq!(actual.summaries[0].estimates.mean, expected.summaries[0].estimates.mean);
        let list_sets = |simulation: Simulation| {
            Vec::from_iter(
                simulation.summaries[0]
                    .recent_intervals
                    .clone()
                    .into_iter()
                    .map(|interval| interval.unwrap().confidence_set),
            )
        };
        assert_eq!(list_sets(actual), list_sets(expected));
    }
}
