//! The mean and standard deviation of a stream of values, by Welford's method.

#[derive(Clone, Copy, Default)]
pub struct RunningMoments {
    pub count: usize,
    pub mean: f64,
    /// In units of the first deviation, so that squaring neither overflows nor underflows.
    square_sum: f64,
    unit: f64,
}

impl RunningMoments {
    pub fn add_value(&mut self, value: f64) {
        self.count += 1;
        let deviation = value - self.mean;
        self.mean += deviation / self.count as f64;
        if self.square_sum == 0.0 {
            self.unit = deviation.abs().max(1e-300);
        }
        self.square_sum += deviation / self.unit * ((value - self.mean) / self.unit);
    }

    pub fn get_standard_deviation(&self) -> Option<f64> {
        (self.count > 1).then(|| (self.square_sum / (self.count - 1) as f64).sqrt() * self.unit)
    }
}
