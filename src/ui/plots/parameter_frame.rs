//! The frame of the likelihood plot along one parameter, and where the guess starts in it.

use crate::inference::{Estimate, Objective};
use crate::model::{Params, Precision, Regularity};
use crate::numeric::Interval;
use crate::numeric::format::round_to_resolution;
use crate::session::Session;
use crate::state::{PartialParams, RandomStream};
use crate::ui::views::NULL_VALUE;

pub struct FrameRequest {
    /// What must be in view.
    pub required: Interval,
    /// The frame at rest.
    pub target: Interval,
    pub is_widened_for_guess: bool,
}

impl FrameRequest {
    fn new(required: Interval, target: Interval) -> FrameRequest {
        FrameRequest { required, target, is_widened_for_guess: false }
    }
}

/// From 0 to 1: how much of a hidden frame's extra width is on its low side.
fn get_hidden_offset(session: &Session) -> f64 {
    (session.scenario.get_stream_seed(RandomStream::HiddenFrame) % 101) as f64 / 100.0
}

fn frame_estimate(session: &Session, estimate: &Estimate, interval: Interval, index: usize) -> FrameRequest {
    let (center, domain) = (estimate.params[index], session.scenario.model.get_parameters()[index].domain);
    let (below, above) = (center - interval.low, interval.high - center);
    // A very skewed interval is cut short, so that the maximum is not pressed against one edge.
    let (below, above) = (
        below.min(4.0 * above).max(0.3 * above),
        above.min(if below > 0.0 { 4.0 * below } else { above }).max(0.3 * below),
    );
    let zoom = if session.fitted_model.free.len() == 1 { 2.1 } else { 2.0 };
    let maxima =
        estimate.get_local_maxima().iter().fold(Interval::EMPTY, |extent, maximum| extent.with_value(maximum.0));
    FrameRequest::new(
        Interval::new(center - below.min(center - interval.low), center + above).clamp_to(domain.get_closure()),
        Interval::new(center - zoom * below, center + zoom * above).union(maxima.with_padding(0.2)),
    )
}

/// For a sample with no estimate; or, if `is_arriving`, for the curve that the first batch will give.
fn frame_expectation(session: &Session, index: usize, is_arriving: bool) -> FrameRequest {
    let results = session.get_visible_results();
    let (scenario, domain) = (results.scenario, results.scenario.model.get_parameters()[index].domain);
    let is_location = results.sample_size > 0 && domain.get_closure().low < 0.0 && !scenario.model.has_predictors();
    let mut current = session.get_estimate().map_or(&scenario.params, |estimate| &estimate.params).clone();
    if let Some(map) = results.compute_map_estimate().filter(|_| !is_arriving) {
        current = map;
    } else if is_location && !is_arriving {
        current[index] = results.extents.values.get_midpoint();
    }
    let center = if is_arriving { &scenario.params } else { &current };
    let sample_size = if is_arriving { scenario.sampling.batch_size.min(30) } else { results.sample_size };
    let error =
        Objective { sample_size, ..session.fitted_model.get_objective() }.compute_asymptotic_error(center, index);
    let radius = 5.0 * error.unwrap_or(0.3 * center[index].abs().max(1.0));
    // Maxima that tie lie among the data.
    let data_extent =
        if is_location && !is_arriving { results.extents.values.with_padding(0.3) } else { Interval::EMPTY };
    FrameRequest::new(
        Interval::from_center(if results.fit_error.is_none() { current[index] } else { center[index] }, 0.0),
        Interval::from_center(center[index], radius).with_value(current[index]).union(data_extent),
    )
}

/// A frame around the truth that is the same over a range of sample sizes, so that the curve is seen to sharpen in it.
fn frame_truth(session: &Session, truth: &Params, index: usize, sample_size: usize) -> Option<Interval> {
    let (objective, ratio): (_, f64) =
        (session.fitted_model.get_objective(), if session.fitted_model.free.len() == 1 { 30.0 } else { 10.0 });
    let reference_size = match sample_size {
        ..10 => 3.0,
        _ => 10.0 * ratio.powf(((sample_size as f64 / 10.0).log(ratio) + 1e-9).floor()),
    };
    let error =
        objective.compute_expected_error(truth, index)? * (objective.sample_size.max(1) as f64 / reference_size).sqrt();
    // A regression's error varies with its x, and must not move the frame each time.
    let radius = (2.0 * (5.0 * error).log2()).round() / 2.0;
    let is_regular = session.scenario.model.get_parameters()[index].regularity != Regularity::SupportBoundary;
    Some(Interval::from_center(truth[index], radius.exp2())).filter(|_| is_regular)
}

pub fn compute_parameter_frame(session: &Session, index: usize) -> FrameRequest {
    let results = session.get_visible_results();
    let (scenario, n) = (results.scenario, results.sample_size);
    let domain = scenario.model.get_parameters()[index].domain;
    // A polynomial of another degree need not be near the true coefficients.
    let truth = results.get_truth().filter(|_| scenario.model.find_degree_parameter().is_none() || n == 0);
    let map = results.compute_map_estimate();
    let marked_params = results.candidates.iter().map(|scored| &scored.params).chain(truth).chain(&map);
    let null_value = scenario.view_settings.get_optional(&NULL_VALUE).filter(|_| scenario.get_focus() == Some(index));
    let marked = marked_params.fold(Interval::EMPTY, |extent, params| extent.with_value(params[index]));
    let is_arriving = scenario.is_sampled()
        && n < scenario.sampling.batch_size
        && (n == 0 || (session.precision == Precision::Approximate && !scenario.is_hidden()));
    let FrameRequest { required, target, .. } =
        match session.get_estimate().zip(session.fitted_model.compute_interval(index, 0.95)) {
            Some((estimate, interval)) if !is_arriving || (scenario.model.has_predictors() && n > 4) => {
                frame_estimate(session, estimate, interval, index)
            }
            _ => frame_expectation(session, index, is_arriving),
        };
    let required = required.union(marked);
    let stable_frame = truth.and_then(|truth| {
        frame_truth(session, truth, index, if is_arriving { scenario.sampling.batch_size.min(99) } else { n })
    });
    let mut target = stable_frame
        .filter(|frame| frame.contains_interval(required))
        .unwrap_or(target.union(required.with_padding(0.1)));
    if scenario.is_hidden() {
        // A frame centred on the maximum would give it away.
        let offset = get_hidden_offset(session);
        target = Interval::new(target.interpolate_at(-0.6 * offset), target.interpolate_at(1.0 + 0.6 * (1.0 - offset)));
    }
    if domain.is_probability() && target.get_width() > 0.2 {
        target = Interval::UNIT;
    }
    // A value inside the frame leaves it alone, so that the end of a drag moves nothing.
    let guess = results.guess.map(|guess| guess.params[index]);
    let is_outside = |value: &f64| !target.with_padding(0.005).contains(*value);
    let is_widened_for_guess = guess.iter().any(is_outside);
    let outside = guess.into_iter().chain(null_value).filter(is_outside).fold(Interval::EMPTY, Interval::with_value);
    if outside != Interval::EMPTY {
        target = target.union(required.union(outside).with_padding(0.1));
    }
    FrameRequest {
        required: required.union(outside),
        target: target.to_drawable().clamp_to(domain.get_closure()).to_drawable(),
        is_widened_for_guess,
    }
}

/// Well off the maximum, but on the plot. While the answer is hidden, the position in the frame is independent of it.
pub fn compute_default_guess(session: &Session, indices: &[usize], frames: [Interval; 2]) -> PartialParams {
    let (fitted_model, mut guess) = (&session.fitted_model, PartialParams::default());
    for (&index, frame) in indices.iter().zip(frames) {
        let parameter = &session.scenario.model.get_parameters()[index];
        let (fraction, resolution) = if session.scenario.is_hidden() {
            (if get_hidden_offset(session) > 0.5 { 0.1 } else { 0.9 }, 0.03)
        } else {
            let peak = frame.get_fraction(fitted_model.get_reference_params()[index]);
            let distance = (3.0 * fitted_model.get_resolution_scale(index) / frame.get_width()).clamp(0.06, 0.22);
            let is_above = peak < 0.35 || parameter.regularity == Regularity::SupportBoundary;
            (Interval::new(0.05, 0.95).clamp(if is_above { peak + distance } else { peak - distance }), distance / 3.3)
        };
        let value = round_to_resolution(frame.interpolate_at(fraction), frame.get_width() * resolution);
        guess = guess.with_value(index, parameter.domain.get_allowed_interval().clamp(value));
    }
    guess
}
