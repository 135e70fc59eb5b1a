//! A sorted sample with a small weighted sketch of it, for likelihoods with no sufficient statistics.

use super::Precision;
use super::order_statistics::{Batch, OrderStatistics};
use crate::optimize::Yielder;
use std::cell::OnceCell;
use std::ops::Range;

/// Up to this many rows there is no sketch.
const MAX_UNSKETCHED_ROWS: usize = 160;
const MAX_RUN_COUNT: usize = 1024;
/// Over this fraction of a term's smoothness length, a Gauss rule is within 1e-11 of the term itself.
const MAX_RULE_WIDTH: f64 = 0.005;

#[derive(Clone, Copy)]
struct Node {
    value: f64,
    weight: f64,
}

pub struct SortedSample {
    pub order: OrderStatistics,
    /// Each row with its count; empty without counts.
    counted_rows: Vec<Node>,
    /// Nodes that match the count, mean, variance and skewness of each run of values.
    sketch: Vec<Node>,
    min_run_count: usize,
    /// The same for runs so short that most can replace their values in exact sums.
    rules: OnceCell<Vec<[Node; 2]>>,
}

impl Default for SortedSample {
    fn default() -> SortedSample {
        SortedSample::with_run_count(16)
    }
}

/// A weighted sum of the logs of factors from 1 to 1e150. Multiplying first saves nearly all the logarithms.
#[derive(Default)]
pub struct LogSum {
    sum: f64,
    /// The product of the factors not yet summed, less 1.
    pending: f64,
}

impl LogSum {
    #[inline(always)]
    pub fn add_one_plus(&mut self, excess: f64, weight: f64) {
        if weight != 1.0 {
            self.sum += weight * excess.ln_1p();
        } else if self.pending > 1e150 {
            (self.sum, self.pending) = (self.get_total(), excess);
        } else {
            self.pending += excess * (1.0 + self.pending);
        }
    }

    pub fn get_total(&self) -> f64 {
        self.sum + self.pending.ln_1p()
    }
}

impl SortedSample {
    /// The sketch will have at least `min_run_count` runs.
    pub fn with_run_count(min_run_count: usize) -> SortedSample {
        let (order, counted_rows, sketch, rules) = Default::default();
        SortedSample { order, counted_rows, sketch, min_run_count, rules }
    }

    pub async fn add_batch(&mut self, batch: Batch, yielder: Yielder<'_>) {
        self.order.add_batch(batch, yielder).await;
        let (order, row_count) = (&self.order, self.order.values.len());
        if order.has_counts() {
            yielder.record_work(row_count).await;
            let create_node = |row: usize| Node { value: order.values[row], weight: order.get_count(row) as f64 };
            self.counted_rows = (0..row_count).map(create_node).collect();
        }
        yielder.record_work(row_count).await;
        self.rules.take();
        self.build_sketch();
        yielder.record_work(row_count).await;
    }

    pub fn refine_sketch(&mut self) {
        self.min_run_count = MAX_RUN_COUNT.min(4 * self.min_run_count);
        self.build_sketch();
    }

    fn build_sketch(&mut self) {
        let (order, row_count) = (&self.order, self.order.values.len());
        self.sketch.clear();
        if row_count > MAX_UNSKETCHED_ROWS {
            append_sketch(
                order,
                0..row_count,
                order.count_observations().div_ceil(self.min_run_count),
                &mut self.sketch,
            );
        }
    }

    pub fn has_approximation(&self) -> bool {
        !self.sketch.is_empty()
    }

    /// The most nodes that a sum visits.
    pub fn count_nodes(&self, precision: Precision) -> usize {
        if precision == Precision::Approximate && self.has_approximation() {
            self.sketch.len()
        } else {
            self.order.values.len()
        }
    }

    /// The rows in each run of a sum. With short runs, an exact sum costs about the square root of the sample size.
    pub fn get_run_length(&self, precision: Precision) -> usize {
        let row_count = self.order.values.len();
        if precision == Precision::Exact && row_count >= 6400 { row_count.isqrt() / 10 } else { row_count.max(1) }
    }

    /// Visits values and weights whose weighted sum equals a sum over the sample. `get_smoothness_length` gives the
    /// distance from a value to the terms' nearest singularity in the complex plane, or their e-folding length.
    #[inline(always)]
    pub fn for_each_node(
        &self,
        precision: Precision,
        get_smoothness_length: &dyn Fn(f64) -> f64,
        visit: impl FnMut(f64, f64),
    ) {
        self.for_each_node_in(0..usize::MAX, precision, get_smoothness_length, visit);
    }

    /// As [`SortedSample::for_each_node`], for the runs with these indices.
    #[inline(always)]
    pub fn for_each_node_in(
        &self,
        runs: Range<usize>,
        precision: Precision,
        get_smoothness_length: &dyn Fn(f64) -> f64,
        mut visit: impl FnMut(f64, f64),
    ) {
        let (run_length, row_count) = (self.get_run_length(precision), self.order.values.len());
        let rules = if run_length < row_count { self.get_rules(run_length) } else { &[] };
        for run_index in runs.start..runs.end.min(row_count.div_ceil(run_length)) {
            let rows = run_index * run_length..row_count.min((run_index + 1) * run_length);
            let run = &self.order.values[rows.clone()];
            let (nodes, unweighted): (&[Node], &[f64]) = match rules.get(run_index) {
                Some(rule) if run[run.len() - 1] - run[0] <= MAX_RULE_WIDTH * get_smoothness_length(run[0]) => {
                    (rule, &[])
                }
                None if precision == Precision::Approximate && self.has_approximation() => (&self.sketch, &[]),
                _ if self.order.has_counts() => (&self.counted_rows[rows], &[]),
                _ => (&[], run),
            };
            // With one call site, `visit` is inlined even in a build for size.
            for index in 0..nodes.len() + unweighted.len() {
                let node =
                    if index < nodes.len() { nodes[index] } else { Node { value: unweighted[index], weight: 1.0 } };
                visit(node.value, node.weight);
            }
        }
    }

    fn get_rules(&self, run_length: usize) -> &[[Node; 2]] {
        let row_count = self.order.values.len();
        let create_rule = |start: usize| create_gauss_rule(&self.order, start..row_count.min(start + run_length));
        self.rules.get_or_init(|| (0..row_count).step_by(run_length).map(create_rule).collect())
    }
}

/// Halves the run until it is short and evenly spread, then replaces it by its two-point Gauss rule.
fn append_sketch(order: &OrderStatistics, rows: Range<usize>, max_count: usize, nodes: &mut Vec<Node>) {
    let (run, count) = (&order.values[rows.clone()], order.count_before(rows.end) - order.count_before(rows.start));
    let (low, width) = (run[0], run[run.len() - 1] - run[0]);
    if width == 0.0 {
        return nodes.push(Node { value: low, weight: count as f64 });
    }
    let median = run[(run.len() - 1) / 2].midpoint(run[run.len() / 2]);
    let is_skewed = ((median - low) / width - 0.5).abs() > 0.12 + 1.0 / (run.len() as f64).sqrt();
    let has_gap = (run[1] - low).max(low + width - run[run.len() - 2]) > 0.6 * width;
    if is_skewed || (run.len() > 2 && (count > max_count || has_gap)) {
        let split_row = rows.start + run.len() / 2;
        append_sketch(order, rows.start..split_row, max_count, nodes);
        return append_sketch(order, split_row..rows.end, max_count, nodes);
    }
    nodes.extend(create_gauss_rule(order, rows));
}

/// Two points with the count, mean, variance and skewness of a sorted run, so that they sum any cubic as it does.
fn create_gauss_rule(order: &OrderStatistics, rows: Range<usize>) -> [Node; 2] {
    let count = (order.count_before(rows.end) - order.count_before(rows.start)) as f64;
    let (low, width) = (order.values[rows.start], order.values[rows.end - 1] - order.values[rows.start]);
    if width == 0.0 {
        return [Node { value: low, weight: count / 2.0 }; 2];
    }
    let (mut mean, mut square_sum, mut cube_sum) = (0.0, 0.0, 0.0);
    for row in rows {
        let position = (order.values[row] - low) / width;
        let weighted = order.multiply_by_count(row, position);
        mean += weighted;
        square_sum += weighted * position;
        cube_sum += weighted * position * position;
    }
    mean /= count;
    let variance = square_sum / count - mean * mean;
    let skew_offset = (cube_sum / count - mean * (3.0 * variance + mean * mean)) / (2.0 * variance);
    let radius = (variance + skew_offset * skew_offset).sqrt();
    [-1.0, 1.0].map(|side| Node {
        value: low + width * (mean + skew_offset + side * radius),
        weight: count * 0.5 * (1.0 - side * skew_offset / radius),
    })
}
