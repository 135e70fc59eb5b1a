//! What the views may read. This is the one place that decides what Guess first hides.

use super::{Extents, ParseFailure, ParseProgress, SampleVersion, ScoredParams, Session};
use crate::data::{DataOptions, Dataset, ParseReport, write_dataset};
use crate::inference::Estimate;
use crate::model::{FitError, ParameterMask, Params, Precision};
use crate::state::{PartialParams, Scenario};

/// While the answer is hidden, nothing that this refers to holds the estimate or a true value.
#[derive(Clone, Copy)]
pub struct VisibleResults<'a> {
    /// While the answer is hidden, its free true values are the model's defaults.
    pub scenario: &'a Scenario,
    pub sample: &'a Dataset,
    /// The sum of the sample's counts.
    pub sample_size: usize,
    pub free: ParameterMask,
    pub extents: Extents,
    pub version: SampleVersion,
    pub precision: Precision,
    pub report: &'a ParseReport,
    pub parse_failure: Option<&'a ParseFailure>,
    pub parse_progress: Option<ParseProgress>,
    pub has_overflowed: bool,
    /// Why there is no estimate.
    pub fit_error: Option<FitError>,
    pub guess: Option<&'a ScoredParams>,
    pub candidates: &'a [ScoredParams],
    /// The fit and the truth. None while they are hidden.
    pub revealed: Option<&'a Session>,
}

impl Session {
    pub fn get_visible_results(&self) -> VisibleResults<'_> {
        let (scenario, is_hidden) = (&self.scenario, self.redacted_scenario.is_some());
        // A plotted parameter that is left blank takes its best value, which can be the answer.
        let is_visible =
            |values: &PartialParams| !is_hidden || scenario.get_plotted_mask().without_mask(values.named).len() == 0;
        let are_candidates_visible = scenario.candidates.iter().all(|candidate| is_visible(&candidate.values));
        VisibleResults {
            scenario: self.redacted_scenario.as_ref().unwrap_or(scenario),
            sample: &self.sample,
            sample_size: self.fitted_model.sample_size,
            free: self.fitted_model.free,
            extents: self.extents,
            version: self.get_version(),
            precision: self.get_objective().precision,
            report: &self.report,
            parse_failure: self.parse_failure.as_ref(),
            parse_progress: self.get_parse_progress(),
            has_overflowed: self.has_overflowed,
            fit_error: self.fitted_model.fit.as_ref().err().copied(),
            guess: self.guess.as_ref().filter(|_| scenario.guess.as_ref().is_some_and(is_visible)),
            candidates: if are_candidates_visible { &self.candidates } else { &[] },
            revealed: (!is_hidden).then_some(self),
        }
    }
}

impl<'a> VisibleResults<'a> {
    pub fn get_truth(&self) -> Option<&'a Params> {
        self.revealed?.get_truth()
    }

    pub fn get_estimate(&self) -> Option<&'a Estimate> {
        self.revealed?.get_estimate()
    }

    pub fn compute_map_estimate(&self) -> Option<Params> {
        self.revealed?.compute_map_estimate()
    }

    /// The report on the newest text, even if that text cannot be read.
    pub fn get_newest_report(&self) -> &'a ParseReport {
        self.parse_failure.map_or(self.report, |failure| &failure.report)
    }

    /// The words for the outcomes 1 and 0.
    pub fn get_labels(&self) -> Option<&'a [String; 2]> {
        self.scenario.input.options.labels.as_ref().or(self.report.labels.as_ref())
    }

    /// Whether x is so far from 0 that an intercept and a slope fit only along a ridge too thin to point at.
    pub fn has_thin_ridge(&self) -> bool {
        let x = self.extents.predictors;
        self.scenario.model.has_predictors()
            && self.scenario.list_plotted_indices() == [0, 1]
            && x.get_width() > 0.0
            && x.get_midpoint().abs() > 10.0 * x.get_width()
    }

    /// Text that holds just `sample`, with the user's names and labels; and the options that read it.
    pub fn write_text(&self, sample: &Dataset) -> (String, DataOptions) {
        write_dataset(sample, self.report, self.scenario.get_parse_options())
    }
}
