//! The area under a likelihood or a posterior in one parameter, by adaptive Gauss–Legendre quadrature.

use crate::model::Domain;
use crate::numeric::solve::{Function, find_bracketed_root};
use crate::numeric::{Interval, sort_values};

/// The four-point rule on the unit interval, as position and weight. It never evaluates the end of a cell, so a
/// discontinuity at a maximum costs no accuracy.
const GAUSS_LEGENDRE_NODES: [(f64, f64); 4] = [
    (0.069_431_844_202_973_71, 0.173_927_422_568_726_93),
    (0.330_009_478_207_571_9, 0.326_072_577_431_273_07),
    (0.669_990_521_792_428_1, 0.326_072_577_431_273_07),
    (0.930_568_155_797_026_3, 0.173_927_422_568_726_93),
];
/// The largest error estimate of one cell, as a fraction of the area.
const TOLERANCE: f64 = 1e-8;
/// Bounds the cost where rounding noise in the integrand exceeds [`TOLERANCE`].
const MAX_SPLITS: usize = 150;
/// With a larger error estimate in a cell after [`MAX_SPLITS`], the integration has failed.
const MAX_ERROR: f64 = 1e-3;

/// An interval of the unconstrained coordinate.
struct Cell {
    interval: Interval,
    /// The log of the area by one rule, and by one rule on each half. NaN if the function failed.
    coarse_log: f64,
    half_logs: [f64; 2],
}

pub struct Integral<'a> {
    /// The logarithm of the integral. Infinite if it diverges.
    pub log_value: f64,
    function: Function<'a>,
    domain: Domain,
    cells: Vec<Cell>,
}

/// `ln Σ eˡ`, without overflow. NaN if any term is.
fn compute_log_sum(logs: &[f64]) -> f64 {
    let largest = Interval::from_values(logs).high.max(f64::MIN);
    largest + logs.iter().map(|log| (log - largest).exp()).sum::<f64>().ln()
}

/// Cell boundaries in the unconstrained coordinate: at each maximiser, and at growing distances on both sides of it.
fn list_boundaries(domain: Domain, maximizers: &[f64], width: f64) -> Vec<f64> {
    let mut maximizers: Vec<f64> = maximizers
        .iter()
        .map(
            |&maximizer| {
                if domain.is_boundary(maximizer) { maximizer + width.copysign(0.5 - maximizer) } else { maximizer }
            },
        )
        .collect();
    sort_values(&mut maximizers);
    let mut boundaries = Vec::new();
    for (index, &maximizer) in maximizers.iter().enumerate() {
        let (center, unit) = (domain.to_unconstrained(maximizer), width / domain.compute_jacobian(maximizer));
        let (unit, max_distance) = if domain == Domain::Real { (unit, 1e9 * unit) } else { (unit.min(1.0), 60.0) };
        for (neighbor, direction) in [(index.wrapping_sub(1), -1.0), (index + 1, 1.0)] {
            let limit = maximizers
                .get(neighbor)
                .map_or(max_distance, |&other| (domain.to_unconstrained(other) - center).abs() / 2.0);
            let distances = (0..64).map(|step| unit * f64::from(step).sinh()).take_while(|&distance| distance < limit);
            boundaries.extend(distances.chain([limit]).map(|distance| center + direction * distance));
        }
    }
    boundaries.retain(|boundary| boundary.is_finite());
    sort_values(&mut boundaries);
    boundaries.dedup();
    boundaries
}

impl<'a> Integral<'a> {
    /// Integrates `e^function` over the domain. `maximizers` lists its local maxima, and `width` is that of the narrowest.
    /// None if `function` is NaN next to a part of the domain that contributes to the area, or if the
    /// integration does not converge.
    pub fn integrate_function(
        function: Function<'a>,
        domain: Domain,
        maximizers: &[f64],
        width: f64,
    ) -> Option<Integral<'a>> {
        let mut integral = Integral { log_value: 0.0, function, domain, cells: Vec::new() };
        let boundaries = list_boundaries(domain, maximizers, width);
        for ends in boundaries.windows(2) {
            let interval = Interval::new(ends[0], ends[1]);
            let coarse_log = integral.apply_rule(interval);
            let cell = integral.create_cell(interval, coarse_log);
            integral.cells.push(cell);
        }
        let largest_error = integral.refine_cells();
        let has_failed = integral.cells.windows(2).any(|pair| {
            let [first, second] = [&pair[0], &pair[1]].map(|cell| integral.get_fraction(cell));
            (first + second).is_nan() && first.max(second) > TOLERANCE
        });
        if has_failed || largest_error > MAX_ERROR || !integral.log_value.is_finite() {
            return None;
        }
        let extent = Interval::from_values(&boundaries);
        let tail_log = integral.evaluate_integrand(extent.low).max(integral.evaluate_integrand(extent.high))
            + (extent.get_width() / 2.0).ln();
        if tail_log > integral.log_value - 9.0 {
            integral.log_value = f64::INFINITY;
        }
        Some(integral)
    }

    /// The log of the integrand at an unconstrained coordinate.
    fn evaluate_integrand(&mut self, coordinate: f64) -> f64 {
        let value = self.domain.to_constrained(coordinate);
        let jacobian = self.domain.compute_jacobian(value);
        if jacobian > 0.0 && jacobian.is_finite() { (self.function)(value) + jacobian.ln() } else { f64::NEG_INFINITY }
    }

    /// The log of the area over `interval`.
    fn apply_rule(&mut self, interval: Interval) -> f64 {
        let logs = GAUSS_LEGENDRE_NODES
            .map(|(position, weight)| self.evaluate_integrand(interval.interpolate_at(position)) + weight.ln());
        compute_log_sum(&logs) + interval.get_width().ln()
    }

    fn create_cell(&mut self, interval: Interval, coarse_log: f64) -> Cell {
        Cell { interval, coarse_log, half_logs: interval.split_at_midpoint().map(|half| self.apply_rule(half)) }
    }

    fn get_fraction(&self, cell: &Cell) -> f64 {
        cell.half_logs.iter().map(|log| (log - self.log_value).exp()).sum()
    }

    /// Splits the cell with the largest error estimate until all are within the tolerance, and sets the total.
    /// Returns the largest error estimate that remains.
    fn refine_cells(&mut self) -> f64 {
        let max_cell_count = self.cells.len() + MAX_SPLITS;
        loop {
            let logs: Vec<f64> =
                self.cells.iter().flat_map(|cell| cell.half_logs).filter(|log| !log.is_nan()).collect();
            self.log_value = compute_log_sum(&logs);
            let (mut largest_error, mut worst_index) = (TOLERANCE + 1e-14 * self.log_value.abs(), None);
            for (index, cell) in self.cells.iter().enumerate() {
                let error = (self.get_fraction(cell) - (cell.coarse_log - self.log_value).exp()).abs();
                if error > largest_error {
                    (largest_error, worst_index) = (error, Some(index));
                }
            }
            let Some(index) = worst_index.filter(|_| self.cells.len() < max_cell_count) else { return largest_error };
            let ([lower, upper], half_logs) =
                (self.cells[index].interval.split_at_midpoint(), self.cells[index].half_logs);
            self.cells[index] = self.create_cell(upper, half_logs[1]);
            let cell = self.create_cell(lower, half_logs[0]);
            self.cells.insert(index, cell);
        }
    }

    /// The value with `fraction` of the area below it.
    fn find_quantile(&mut self, mut fraction: f64) -> Option<f64> {
        for index in 0..self.cells.len() {
            let (interval, cell_fraction) =
                (self.cells[index].interval, self.get_fraction(&self.cells[index]).max(0.0));
            if fraction < cell_fraction {
                let mut excess =
                    |end: f64| (self.apply_rule(Interval::new(interval.low, end)) - self.log_value).exp() - fraction;
                let root = find_bracketed_root(
                    &mut excess,
                    (interval.low, -fraction),
                    (interval.high, cell_fraction - fraction),
                    1e-9,
                )?;
                return Some(self.domain.to_constrained(root));
            }
            fraction -= cell_fraction;
        }
        None
    }

    /// The interval that holds `level` of the area and leaves equal tails. None if the area is infinite.
    pub fn find_central_interval(&mut self, level: f64) -> Option<Interval> {
        Some(Interval::new(self.find_quantile(0.5 - level / 2.0)?, self.find_quantile(0.5 + level / 2.0)?))
    }
}
