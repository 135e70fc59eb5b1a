//! Keeps the answer of Guess first unknown from one round to the next.

use super::{Mode, RandomStream, Scenario};
use crate::model::{Domain, Rng};
use crate::numeric::format::round_to_resolution;
use rand::{RngExt, SeedableRng};

impl Scenario {
    /// Whether the truth is hidden, and nobody chose it.
    fn can_randomize_truth(&self) -> bool {
        let defaults = self.model.get_default_params();
        let is_default = self.get_free_mask().all(|index| self.params[index] == defaults[index]);
        self.mode != Mode::Explore && self.is_sampled() && (self.sampling.is_truth_random || is_default)
    }

    /// Draws as many observations again from a new truth, since the last one was on screen. An example keeps its own.
    pub(super) fn replace_seen_truth(&mut self) {
        if self.can_randomize_truth() && self.presentation.prompt.is_empty() {
            let draw_count = self.sampling.draw_count;
            self.start_new_sample();
            self.randomize_hidden_truth();
            (self.sampling.draw_count, self.guess) = (draw_count, None);
        }
    }

    /// Draws the free true values near their defaults, unless somebody chose them or they already gave a sample.
    pub(super) fn randomize_hidden_truth(&mut self) {
        if !self.can_randomize_truth() || self.sampling.draw_count > 0 {
            return;
        }
        let defaults = self.model.get_default_params();
        // A round with no draws keeps its number, and would repeat its truth.
        self.sampling.round += usize::from(self.sampling.is_truth_random);
        let mut rng = Rng::seed_from_u64(self.get_stream_seed(RandomStream::HiddenTruth));
        for index in self.get_free_mask() {
            let offset: f64 = rng.random_range(-1.0..1.0);
            let value = match self.model.get_parameters()[index].domain {
                Domain::Real => defaults[index] + offset * defaults[index].abs().max(1.0),
                domain if domain.is_probability() => 0.5 + 0.35 * offset,
                _ => defaults[index] * offset.exp2(),
            };
            self.params[index] = round_to_resolution(value, 0.01);
        }
        self.sampling.is_truth_random = true;
    }

    /// Whether the answer is the one that it was in `previous`, perhaps with more draws.
    pub(super) fn has_same_question(&self, previous: &Scenario) -> bool {
        self.has_same_draws(previous)
            && self.get_free_mask() == previous.get_free_mask()
            && self.has_same_text(previous)
            && self.input.options == previous.input.options
    }

    /// A copy for the views, from which the true values and the draws cannot be recovered.
    pub fn to_redacted(&self) -> Scenario {
        let mut redacted = self.clone();
        let secret = self.model.get_estimable_mask(&self.params).without_mask(self.get_known_mask());
        // The true curve also uses the coefficients above the fitted degree.
        let unfitted = (0..self.model.count_coefficients()).filter(|&index| !self.get_known_mask().contains(index));
        for index in secret.chain(unfitted) {
            redacted.params[index] = self.model.get_parameters()[index].default;
        }
        redacted.sampling.seed = 0;
        redacted
    }
}
