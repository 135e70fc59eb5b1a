//! The frames of the data plot, and the histogram that fills them.

use super::PlotCache;
use super::cache::Bins;
use crate::data::Support;
use crate::model::{Model, Moments, Params, Precision, Regression};
use crate::numeric::{Histogram, Interval};
use crate::session::{Session, VisibleResults};

/// The histogram is kept this fine, so that it can be merged into more bars as the sample grows.
const FINE_BIN_COUNT: usize = 240;
/// Later draws do not widen the frame, since new bins cost a pass over the sample.
const FRAMED_DRAW_COUNT: usize = 300;

/// Each bar's interval and its fraction of the sample per unit of x. There are more bars as the sample grows.
pub fn compute_bars(histogram: &Histogram) -> Vec<(Interval, f64)> {
    let is_enough = |bar_count: &usize| bar_count.pow(3) / 125 >= histogram.total;
    let bar_count = [5, 6, 8, 10, 12, 16, 20, 24, 30, 40, 48].into_iter().find(is_enough).unwrap_or(60);
    let mut bars =
        histogram.list_fractions(if histogram.counts.len() == FINE_BIN_COUNT { FINE_BIN_COUNT / bar_count } else { 1 });
    bars.iter_mut().for_each(|(interval, fraction)| *fraction /= interval.get_width());
    bars
}

/// The values within `radius` standard deviations, with more room on the long side of a skewed distribution.
fn compute_typical_range(model: &dyn Model, params: &Params, linear_predictor: f64, radius: f64) -> Interval {
    let Moments { center, spread } = model.compute_moments(params, linear_predictor);
    let skew = if model.get_support(params).get_interval().low == 0.0 { (spread / center).min(1.0) * 0.4 } else { 0.0 };
    Interval::EMPTY.with_value(center - radius * spread).with_value(center + radius * spread * (1.0 + skew))
}

/// The distribution to frame in place of the data: the truth, or the defaults while a hidden one has no draws.
fn get_framed_params<'a>(results: &VisibleResults<'a>) -> Option<&'a Params> {
    results
        .get_truth()
        .or(Some(&results.scenario.params).filter(|_| results.scenario.is_sampled() && results.sample_size == 0))
}

/// The highest density over `frame`. At its ends the density can be infinite, so they count only up to a limit.
fn find_max_density(model: &dyn Model, params: &Params, frame: Interval) -> f64 {
    let (support, Moments { center, spread }) = (model.get_support(params), model.compute_moments(params, 0.0));
    let find_max_at = |positions: &[f64]| {
        let densities =
            positions.iter().map(|&x| model.compute_log_density(params, support.find_nearest(x), 0.0).exp());
        densities.fold(Interval::EMPTY, Interval::with_value).high
    };
    let inner = frame.with_padding(-0.01);
    let inner_maximum = find_max_at(
        &[inner.list_steps(16), Interval::from_center(center, spread).clamp_to(inner).list_steps(16)].concat(),
    );
    inner_maximum.max(find_max_at(&[frame.low, frame.high]).min(2.0 * inner_maximum))
}

fn choose_bins(results: &VisibleResults, target: Interval, support: Support) -> Bins {
    let limits = support.get_interval();
    let target = if limits.high <= 20.0 { limits } else { target.to_drawable().with_padding(0.04).clamp_to(limits) };
    let lattice = match support.is_discrete() {
        true => Some(Histogram::on_lattice(target.with_value(target.low + 3.0).clamp_to(limits), 1.0, 60)),
        // A frequency table lists the midpoints of its classes, and narrower bins would draw a comb.
        false if results.sample.has_counts() => {
            Histogram::on_observed_lattice(target, &results.sample.values, FINE_BIN_COUNT / 2)
        }
        false => None,
    };
    lattice.map_or(Bins { interval: target.to_drawable(), count: FINE_BIN_COUNT }, |lattice| Bins {
        interval: lattice.interval,
        count: lattice.counts.len(),
    })
}

impl PlotCache {
    pub(super) fn update_data_frames(&mut self, session: &Session) {
        let results = session.get_visible_results();
        if let Some(regression) = results.scenario.model.get_regression() {
            return self.update_scatter_frames(session, regression);
        }
        self.update_value_frame(session);
        self.update_histogram(session);
        self.update_density_frame(session);
    }

    fn update_scatter_frames(&mut self, session: &Session, regression: Regression) {
        let results = &session.get_visible_results();
        let (model, extents) = (&*results.scenario.model, results.extents);
        let x = match results.scenario.is_sampled() {
            true => regression.predictor_range.with_padding(0.03),
            false => extents.predictors.to_drawable().with_padding(0.08),
        };
        let mut y = extents.values;
        if let Some(params) = get_framed_params(results) {
            let predictor = model.create_true_predictor(params);
            y = x
                .list_steps(16)
                .into_iter()
                .fold(y, |y, x| y.union(compute_typical_range(model, params, predictor.evaluate_at(x), 2.5)));
        }
        if let Some(fit) = results.revealed.and_then(Session::score_estimate) {
            // An overfitted curve can swing so far that it would flatten the points.
            let heights: Vec<f64> =
                extents.predictors.list_steps(32).into_iter().map(|x| fit.linear_predictor.evaluate_at(x)).collect();
            y = y.union(Interval::from_values(&heights).clamp_to(y.with_padding(0.4)));
        }
        let is_binary = results.scenario.get_parse_options().support == Support::Binary;
        let y = if is_binary { Interval::UNIT.with_padding(0.08) } else { y.to_drawable().with_padding(0.12) };
        let [x_frame, y_frame] = self.data_frames;
        let is_outgrown = !x_frame.contains_interval(extents.predictors.clamp_to(x))
            || !y_frame.contains_interval(extents.values.clamp_to(y));
        if x_frame == Interval::EMPTY || is_outgrown {
            self.data_frames = [x.to_drawable(), y.to_drawable()];
        }
    }

    fn update_value_frame(&mut self, session: &Session) {
        let results = session.get_visible_results();
        let (model, extent, support) =
            (&*results.scenario.model, results.extents.values, results.scenario.get_parse_options().support);
        let framed_params = get_framed_params(&results);
        let mut target = match framed_params {
            Some(params) => {
                // Heavy tails would squeeze everything else into a pixel, so far draws are counted and not shown.
                let typical = compute_typical_range(model, params, 0.0, 3.6);
                let early_extent = Interval::from_values(results.sample.get_prefix(FRAMED_DRAW_COUNT).values);
                typical.union(early_extent.clamp_to(typical.with_padding(0.25)))
            }
            None => {
                let fitted =
                    results.get_estimate().map(|estimate| compute_typical_range(model, &estimate.params, 0.0, 3.0));
                // The padding leaves room to drag a point further out.
                fitted
                    .map_or(Interval::EMPTY, |range| range.clamp_to(extent.to_drawable().with_padding(3.0)))
                    .union(extent.with_padding(0.1))
            }
        };
        target = results
            .candidates
            .iter()
            .fold(target, |target, scored| target.union(compute_typical_range(model, &scored.params, 0.0, 2.5)));
        if !self.data_frames[0].contains_interval(extent.clamp_to(target).clamp_to(support.get_interval()))
            || self.data_frames[0] == Interval::EMPTY
        {
            self.bins = choose_bins(&results, target, support);
            self.data_frames = [self.bins.interval, Interval::EMPTY];
        }
    }

    pub(super) fn update_histogram(&mut self, session: &Session) {
        let (sample, bins) = (&session.sample, self.bins);
        let histogram = self
            .histogram
            .get_or_compute((session.get_version().generation, bins), || Histogram::new(bins.interval, bins.count));
        if session.scenario.model.has_predictors() {
            return;
        }
        let start_row = histogram.row_count;
        if sample.has_counts() {
            (start_row..sample.len())
                .for_each(|row| histogram.add_repeated(&sample.values[row..=row], sample.counts[row]));
        } else {
            histogram.add(&sample.values[start_row..]);
        }
    }

    fn update_density_frame(&mut self, session: &Session) {
        let results = session.get_visible_results();
        let (model, support, frame) =
            (&results.scenario.model, results.scenario.get_parse_options().support, self.data_frames[0]);
        if support == Support::Binary {
            return self.data_frames[1] = Interval::new(0.0, 1.08);
        }
        let find_max_density = |params: &Params| find_max_density(&**model, params, frame);
        let framed_params = get_framed_params(&results);
        let main_height = framed_params
            .or(results.get_estimate().map(|estimate| &estimate.params))
            .map_or(2.0 / frame.get_width(), find_max_density);
        let guessed_heights = results
            .guess
            .into_iter()
            .chain(results.candidates)
            .map(|scored| find_max_density(&scored.params).min(3.0 * main_height));
        let mut heights: Vec<f64> = guessed_heights.chain([main_height]).collect();
        // The first few draws make tall bars and fits that the next few flatten, so those count only at rest.
        if session.precision == Precision::Exact || !results.scenario.is_sampled() {
            heights
                .extend(self.get_histogram().map(compute_bars).unwrap_or_default().iter().map(|&(_, height)| height));
            heights.extend(results.get_estimate().map(|estimate| find_max_density(&estimate.params)));
            heights.extend(results.compute_map_estimate().map(|params| find_max_density(&params)));
        }
        let required_height = 1.05 * Interval::from_values(&heights).high;
        if required_height > self.data_frames[1].high {
            // In steps, so that most changes leave the axis alone.
            let top = main_height * 1.4_f64.powf((required_height / main_height).log(1.4).ceil().max(1.0));
            self.data_frames[1] =
                Interval::new(0.0, if support.is_discrete() { top.min(1.08) } else { top }).to_drawable();
        }
    }
}
