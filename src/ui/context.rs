//! Everything that a view is built from.

use super::plots::PlotCache;
use super::sharing::Sharing;
use super::views::NULL_VALUE;
use crate::data::Support;
use crate::inference::trace::{OptimizerMethod, OptimizerTrace};
use crate::model::Params;
use crate::session::{Session, VisibleResults};
use crate::state::{Part, PartialParams, Presentation};
use std::ops::Deref;

#[derive(Clone, Copy, PartialEq)]
pub enum EditTool {
    AddOrMove,
    Remove,
}

/// What the other views add to the two main plots.
#[derive(Clone, Copy, Default)]
pub struct Overlay<'a> {
    pub trace: Option<(&'a OptimizerTrace, OptimizerMethod)>,
    /// What a click on the data plot does, in place of moving the guess.
    pub edit_tool: Option<EditTool>,
}

#[derive(Clone, Copy)]
pub struct ViewContext<'a> {
    pub results: VisibleResults<'a>,
    /// The scenario's, or in Share's preview that of the shared view.
    pub presentation: &'a Presentation,
    /// In pixels of a widget with the default font size.
    pub width: f64,
    pub plot_cache: &'a PlotCache,
    pub sharing: &'a Sharing,
    /// The observation that is pointed at, or that makes the likelihood zero.
    pub highlighted_row: Option<usize>,
    pub overlay: Overlay<'a>,
}

impl<'a> Deref for ViewContext<'a> {
    type Target = VisibleResults<'a>;

    fn deref(&self) -> &VisibleResults<'a> {
        &self.results
    }
}

impl<'a> ViewContext<'a> {
    pub fn is_shown(&self, part: Part) -> bool {
        self.presentation.is_shown(part)
    }

    /// Whether each observation is a 0 or a 1, with no predictor.
    pub fn has_binary_outcomes(&self) -> bool {
        self.scenario.get_parse_options().support == Support::Binary && !self.scenario.model.has_predictors()
    }

    /// Whether the panes are one above the other.
    pub fn is_narrow(&self) -> bool {
        self.width < 620.0
    }

    pub fn get_truth(&self) -> Option<&'a Params> {
        self.results.get_truth().filter(|_| self.is_shown(Part::Truth))
    }

    /// The fit, if it is revealed and has observations and a free parameter.
    pub fn get_fitted_session(&self) -> Option<&'a Session> {
        self.revealed.filter(|_| self.sample_size > 0 && !self.free.is_empty())
    }

    /// A distance in the parameter `index` that sets how many digits are shown.
    pub fn get_resolution_scale(&self, index: usize) -> f64 {
        let get_frame_scale = || self.plot_cache.get_frame(index).get_width() / 20.0;
        self.revealed.map_or_else(get_frame_scale, |session| session.fitted_model.get_resolution_scale(index))
    }

    /// A candidate's name, or else a letter.
    pub fn format_candidate_name(&self, index: usize) -> String {
        match self.scenario.candidates[index].name.as_str() {
            "" => char::from(b'A' + index as u8).to_string(),
            name => name.chars().take(18).collect(),
        }
    }

    /// The outcome 0 or 1, in the user's word if there is one.
    pub fn format_outcome(&self, outcome: usize) -> String {
        self.get_labels().map_or(outcome.to_string(), |labels| labels[1 - outcome].chars().take(16).collect())
    }

    /// The plotted part of the guess, or the default guess until there is one.
    pub fn get_guess_or_default(&self) -> PartialParams {
        let to_plotted = |params| PartialParams::from_params(params, self.scenario.get_plotted_mask());
        self.guess.map_or_else(|| self.plot_cache.default_guess.clone(), |guess| to_plotted(&guess.params))
    }

    /// Where the guess's handle is drawn. Without a guess, that is the start of any optimiser trace.
    pub fn get_handle_position(&self) -> PartialParams {
        match self.overlay.trace.filter(|_| self.guess.is_none()) {
            Some((trace, _)) => PartialParams::from_params(&trace.iterates[0].params, self.scenario.get_plotted_mask()),
            None => self.get_guess_or_default(),
        }
    }

    /// The value that an interval is compared with: the null value or else the guess. NaN if there is neither.
    pub fn get_tested_value(&self, index: usize) -> f64 {
        let null_value =
            self.scenario.view_settings.get_optional(&NULL_VALUE).filter(|_| self.scenario.get_focus() == Some(index));
        null_value.or(self.guess.map(|guess| guess.params[index])).unwrap_or(f64::NAN)
    }
}
