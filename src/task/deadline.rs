//! The time at which a slice of work must yield.

#[derive(Clone, Copy)]
pub struct Deadline {
    /// Gives the time in milliseconds.
    read_clock: fn() -> f64,
    end_time: f64,
}

impl Deadline {
    pub const NEVER: Deadline = Deadline { read_clock: || 0.0, end_time: f64::INFINITY };

    pub fn from_duration(read_clock: fn() -> f64, milliseconds: f64) -> Deadline {
        Deadline { read_clock, end_time: read_clock() + milliseconds }
    }

    pub fn is_expired(&self) -> bool {
        (self.read_clock)() > self.end_time
    }
}
