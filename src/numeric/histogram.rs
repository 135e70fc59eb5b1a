use super::{Interval, sort_values};

/// Counts of values in equal bins, which can take in more values at any time.
#[derive(Clone, PartialEq)]
pub struct Histogram {
    pub interval: Interval,
    pub counts: Vec<u32>,
    /// How many values fell below and above the interval.
    pub outside_counts: [usize; 2],
    pub total: usize,
    /// How many values were added, each once whatever its count.
    pub row_count: usize,
}

impl Histogram {
    pub fn new(interval: Interval, bins: usize) -> Histogram {
        Histogram { interval, counts: vec![0; bins.max(1)], outside_counts: [0; 2], total: 0, row_count: 0 }
    }

    /// Bins that each hold the same number of the multiples of `spacing`, so that a lattice draws no stripes.
    pub fn on_lattice(interval: Interval, spacing: f64, max_bins: usize) -> Histogram {
        let (first, last) = ((interval.low / spacing).round(), (interval.high / spacing).round());
        let points_per_bin = ((last - first + 1.0) / max_bins as f64).ceil();
        let bins = ((last - first + 1.0) / points_per_bin).ceil();
        Histogram::new(
            Interval::new((first - 0.5) * spacing, (first - 0.5 + bins * points_per_bin) * spacing),
            (bins as usize).min(max_bins),
        )
    }

    /// One bin for each point in `interval` of the lattice that `values` lie on. None if they are not evenly spaced, apart
    /// from gaps, or if that takes more than `max_bins`.
    pub fn on_observed_lattice(interval: Interval, values: &[f64], max_bins: usize) -> Option<Histogram> {
        let mut sorted = values[..values.len().min(max_bins)].to_vec();
        sort_values(&mut sorted);
        sorted.dedup();
        let (origin, spacing) = (*sorted.first()?, sorted.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min)?);
        let is_on_lattice = |value: &f64| (((value - origin) / spacing + 0.5).rem_euclid(1.0) - 0.5).abs() < 0.01;
        if sorted.len() < 3
            || interval.get_width() / spacing > max_bins as f64 - 2.0
            || !values.iter().all(is_on_lattice)
        {
            return None;
        }
        let shift = |interval: Interval, offset: f64| Interval::new(interval.low + offset, interval.high + offset);
        let histogram = Histogram::on_lattice(shift(interval, -origin), spacing, max_bins);
        Some(Histogram { interval: shift(histogram.interval, origin), ..histogram })
    }

    pub fn add(&mut self, values: &[f64]) {
        self.add_repeated(values, 1);
    }

    /// Adds each of the `values` `count` times.
    pub fn add_repeated(&mut self, values: &[f64], count: u32) {
        let (Interval { low, high }, last) = (self.interval, self.counts.len() - 1);
        let density = self.counts.len() as f64 / (high - low);
        let counts = &mut self.counts[..];
        for &value in values {
            let position = (value - low) * density;
            if position >= 0.0 && position < last as f64 {
                // Adding 2⁵² leaves a whole number in the low bits, without the checks that make a cast slow.
                counts[(position.floor() + 4_503_599_627_370_496.0).to_bits() as u32 as usize] += count;
            } else if value >= low && value <= high {
                counts[last] += count;
            } else {
                self.outside_counts[usize::from(value > high)] += count as usize;
            }
        }
        self.total += values.len() * count as usize;
        self.row_count += values.len();
    }

    /// Each group of `group_size` bins, with the fraction of all values that it holds.
    pub fn list_fractions(&self, group_size: usize) -> Vec<(Interval, f64)> {
        let get_edge =
            |group: usize| self.interval.interpolate_at((group * group_size) as f64 / self.counts.len() as f64);
        let compute_fraction = |counts: &[u32]| f64::from(counts.iter().sum::<u32>()) / self.total.max(1) as f64;
        self.counts
            .chunks(group_size)
            .enumerate()
            .map(|(group, counts)| (Interval::new(get_edge(group), get_edge(group + 1)), compute_fraction(counts)))
            .collect()
    }
}
