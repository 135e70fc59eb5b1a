//! The frames of the two main plots, and the slow parts of their drawing.
//!
//! At rest, the frames are a function of the scenario. During a drag they hold still, and while draws arrive they move
//! only when the curve would leave them.

use super::parameter_frame::{compute_default_guess, compute_parameter_frame};
use crate::inference::contour::ProfileSurface;
use crate::inference::profile::compute_profile_curve;
use crate::inference::{SearchLog, SearchMemo};
use crate::model::Precision;
use crate::numeric::solve::Point;
use crate::numeric::{Histogram, Interval, sort_values};
use crate::plot::{interpolate_height, map_heights, slice_curve};
use crate::session::{SampleVersion, Session};
use crate::state::{PartialParams, Scale};
use crate::task::{Deadline, Memo};

#[derive(Default)]
pub struct Profiles {
    /// The profile log-likelihood of the first plotted parameter.
    pub curve: Vec<Point>,
    /// What was added to an approximate log-likelihood to put a single curve through the exact maximum.
    pub offset: f64,
    /// Nested contours of a surface, the lowest first.
    pub bands: Vec<Vec<Point>>,
    pub confidence_region: Vec<Vec<Point>>,
    max_log_likelihood: f64,
}

#[derive(PartialEq)]
struct ProfileKey {
    version: SampleVersion,
    precision: Precision,
    indices: Vec<usize>,
    frames: [Interval; 2],
    depth: f64,
    /// The bands are at fractions of the likelihood, and not at drops in its logarithm.
    has_linear_bands: bool,
    level: f64,
}

/// The parts of a hidden likelihood that the guess has uncovered.
#[derive(Default)]
pub struct Explored {
    pub curve_segments: Vec<Vec<Point>>,
    /// Points of a surface, each with how far it is below the maximum.
    pub surface_points: Vec<(Point, f64)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Bins {
    pub interval: Interval,
    pub count: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    AtRest,
    Sampling,
    Dragging,
}

pub struct PlotCache {
    /// The parameters on the likelihood plot's axes.
    pub indices: Vec<usize>,
    pub frames: [Interval; 2],
    pub data_frames: [Interval; 2],
    /// How far below its maximum the log-likelihood is drawn.
    pub depth: f64,
    /// Where the handle is until there is a guess, and the log-likelihood there on a curve.
    pub default_guess: PartialParams,
    pub default_guess_height: f64,
    pub explored: Explored,
    profiles: SearchMemo<ProfileKey, Profiles>,
    is_hidden: bool,
    pub(super) bins: Bins,
    /// By generation.
    pub(super) histogram: Memo<(u32, Bins), Histogram>,
    generation: u32,
}

impl Default for PlotCache {
    fn default() -> PlotCache {
        PlotCache {
            indices: Vec::new(),
            frames: [Interval::EMPTY; 2],
            data_frames: [Interval::EMPTY; 2],
            depth: 0.0,
            default_guess: PartialParams::default(),
            default_guess_height: 0.0,
            explored: Explored::default(),
            profiles: SearchMemo::default(),
            is_hidden: false,
            bins: Bins { interval: Interval::UNIT, count: 1 },
            histogram: Memo::default(),
            generation: 0,
        }
    }
}

impl PlotCache {
    /// None while the answer is hidden, and until there is a curve.
    pub fn get_profiles(&self) -> Option<&Profiles> {
        self.profiles.get_latest_value().filter(|profiles| !self.is_hidden && !profiles.curve.is_empty())
    }

    pub fn is_pending(&self) -> bool {
        self.profiles.is_pending()
    }

    /// The top of the likelihood plot's scale.
    pub fn get_max_log_likelihood(&self) -> f64 {
        self.profiles.get_latest_value().map_or(f64::NAN, |profiles| profiles.max_log_likelihood)
    }

    pub fn get_histogram(&self) -> Option<&Histogram> {
        self.histogram.get_value()
    }

    /// The frame of the parameter `index`, which must be plotted.
    pub fn get_frame(&self, index: usize) -> Interval {
        self.frames[usize::from(self.indices.first() != Some(&index))]
    }

    pub fn update_from(&mut self, session: &Session, motion: Motion, deadline: &Deadline) {
        let (indices, generation) = (session.scenario.list_plotted_indices(), session.get_version().generation);
        let is_new_fit = std::mem::replace(&mut self.generation, generation) != generation;
        let is_reset = indices != self.indices || (is_new_fit && motion != Motion::Dragging);
        if is_reset {
            (self.indices, self.profiles) = (indices, SearchMemo::default());
        }
        if is_reset || motion == Motion::AtRest {
            (self.frames, self.data_frames) = ([Interval::EMPTY; 2], [Interval::EMPTY; 2]);
        }
        if is_reset || motion != Motion::Dragging {
            self.update_frames(session);
            self.update_data_frames(session);
        }
        self.update_histogram(session);
        self.update_profiles(session, deadline);
    }

    fn update_frames(&mut self, session: &Session) {
        let max_zoom = if self.indices.len() == 1 { 12.0 } else { 7.0 };
        for axis in 0..self.indices.len() {
            let (frame, request) = (self.frames[axis], compute_parameter_frame(session, self.indices[axis]));
            let is_too_wide = request.target.get_width() < frame.get_width() / max_zoom;
            if is_too_wide || !frame.with_padding(0.005).contains_interval(request.required.clamp_to(request.target)) {
                self.frames[axis] = request.target;
                self.depth = if self.indices.len() == 1 {
                    self.compute_depth(session, request.is_widened_for_guess)
                } else {
                    10.0
                };
            }
        }
    }

    /// Deep enough for the candidates, and for the guess if `includes_guess`.
    fn compute_depth(&self, session: &Session, includes_guess: bool) -> f64 {
        let fitted_model = &session.fitted_model;
        let maximum = session.get_estimate().map_or(f64::NAN, |estimate| estimate.log_likelihood);
        let marked = session.guess.iter().filter(|_| includes_guess).chain(&session.candidates);
        let required_depth =
            marked.map(|scored| maximum - scored.log_likelihood).fold(Interval::UNIT, Interval::with_value).high;
        // Before the data are in, allow for the batch that is coming.
        let is_arriving = session.scenario.is_sampled() && session.precision == Precision::Approximate;
        let batch_size = if is_arriving { session.scenario.sampling.batch_size } else { 0 };
        let growth = (batch_size as f64 / fitted_model.sample_size as f64).max(1.0);
        let (objective, start) = (fitted_model.get_objective().to_approximate(), fitted_model.get_reference_params());
        let edge_drops = [0.03, 0.97].map(|fraction| {
            maximum - objective.compute_profile(start, self.indices[0], self.frames[0].interpolate_at(fraction))
        });
        let natural_depth = if edge_drops[0].is_nan() {
            12.0
        } else {
            (Interval::from_values(&edge_drops).high * growth).clamp(4.0, 12.0)
        };
        natural_depth.max(1.15 * required_depth)
    }

    fn update_profiles(&mut self, session: &Session, deadline: &Deadline) {
        let create_key = || ProfileKey {
            version: session.get_version(),
            precision: session.fitted_model.precision,
            indices: self.indices.clone(),
            frames: self.frames,
            depth: self.depth,
            has_linear_bands: session.scenario.presentation.scale == Scale::Likelihood && self.indices.len() == 2,
            level: session.scenario.level,
        };
        self.profiles.poll_until(create_key(), deadline, |log| compute_profiles(session, &create_key(), log));
        let no_profiles = Profiles::default();
        let profiles = self.profiles.get_latest_value().unwrap_or(&no_profiles);
        self.is_hidden = session.scenario.is_hidden();
        self.default_guess = compute_default_guess(session, &self.indices, self.frames);
        if let Some(&index) = self.indices.first().filter(|_| !profiles.curve.is_empty()) {
            self.default_guess_height = interpolate_height(&profiles.curve, self.default_guess.params[index]);
        }
        self.explored = match self.indices[..] {
            [_] if self.is_hidden && !profiles.curve.is_empty() => explore_curve(session, profiles, self.frames[0]),
            [x_index, y_index] if self.is_hidden => explore_surface(session, profiles, x_index, y_index),
            _ => Explored::default(),
        };
    }
}

fn compute_profiles(session: &Session, key: &ProfileKey, log: &SearchLog) -> Profiles {
    let (fitted_model, mut profiles) =
        (&session.fitted_model, Profiles { max_log_likelihood: f64::NAN, ..Profiles::default() });
    if fitted_model.sample_size == 0 {
        return profiles;
    }
    // Beside a surface, the curve is drawn only as the likelihood itself.
    let depth = if key.indices.len() == 1 { key.depth } else { 1e9 };
    if let Some(&index) = key.indices.first() {
        profiles.curve = compute_profile_curve(fitted_model, log, index, key.frames[0], depth);
    }
    match (&key.indices[..], session.get_estimate()) {
        (&[x_index, y_index], estimate) => {
            let surface = ProfileSurface::new(fitted_model, log, [x_index, y_index], key.frames);
            let drops = if key.has_linear_bands {
                [0.02, 0.1, 0.25, 0.5, 0.8].map(|fraction: f64| -fraction.ln())
            } else {
                [16.0, 8.0, 4.0, 1.5, 0.5]
            };
            let critical_drop = session.scenario.model.compute_critical_drop(&key.indices, key.level);
            profiles.max_log_likelihood = surface.max_log_likelihood;
            profiles.bands = drops.into_iter().filter_map(|drop| surface.compute_contours(drop)).flatten().collect();
            profiles.confidence_region =
                estimate.and_then(|_| surface.compute_contours(critical_drop)).unwrap_or_default();
        }
        (&[index], Some(estimate)) => {
            let offset = estimate.log_likelihood - interpolate_height(&profiles.curve, estimate.params[index]);
            profiles.curve = map_heights(&profiles.curve, &|height| height + offset);
            (profiles.offset, profiles.max_log_likelihood) = (offset, estimate.log_likelihood);
        }
        _ => {
            profiles.max_log_likelihood =
                profiles.curve.iter().fold(Interval::EMPTY, |heights, point| heights.with_value(point.1)).high
        }
    }
    profiles
}

fn explore_curve(session: &Session, profiles: &Profiles, frame: Interval) -> Explored {
    let mut positions: Vec<f64> = session.scenario.visited.iter().map(|&[x, _]| x).collect();
    sort_values(&mut positions);
    let mut intervals: Vec<Interval> = Vec::new();
    for interval in positions.into_iter().map(|position| Interval::from_center(position, frame.get_width() / 100.0)) {
        match intervals.last_mut() {
            Some(last) if last.high >= interval.low => last.high = interval.high,
            _ => intervals.push(interval),
        }
    }
    let curve_segments = intervals.into_iter().map(|interval| slice_curve(&profiles.curve, interval)).collect();
    Explored { curve_segments, ..Explored::default() }
}

fn explore_surface(session: &Session, profiles: &Profiles, x_index: usize, y_index: usize) -> Explored {
    let objective = session.get_objective().to_approximate().with_fixed_parameter(x_index);
    let measure_point = |&[x, y]: &[f64; 2]| {
        let params = session
            .fitted_model
            .get_reference_params()
            .with_value(x_index, objective.get_domain(x_index).get_allowed_interval().clamp(x));
        ((x, y), profiles.max_log_likelihood - objective.compute_profile(&params, y_index, y))
    };
    Explored { surface_points: session.scenario.visited.iter().map(measure_point).collect(), ..Explored::default() }
}
