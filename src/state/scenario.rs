//! The settings of one widget: everything that a link restores.

use super::{Candidate, Mode, PartialParams, Presentation, ResetTrigger, ViewSettings};
use crate::data::{DataOptions, ParseOptions};
use crate::inference::prior::Priors;
use crate::model::{Model, ParameterMask, Params, get_default_model};
use std::rc::Rc;

#[derive(Clone)]
pub struct Scenario {
    pub model: Rc<dyn Model>,
    /// The true values, at which known parameters are fixed.
    pub params: Params,
    /// None leaves it to the model.
    pub known: Option<ParameterMask>,
    pub sampling: Sampling,
    pub input: DataInput,
    pub guess: Option<PartialParams>,
    pub candidates: Vec<Candidate>,
    pub priors: Priors,
    pub mode: Mode,
    /// The plotted coordinates of each guess since the answer was hidden.
    pub visited: Vec<[f64; 2]>,
    /// The index of the parameter that the tabs study.
    pub focus: Option<usize>,
    /// The confidence level of the intervals on screen.
    pub level: f64,
    pub presentation: Presentation,
    pub view_settings: ViewSettings,
}

/// A drawn sample is the first `draw_count` values of stream number `round` of `seed`.
#[derive(Clone)]
pub struct Sampling {
    pub seed: u64,
    pub round: usize,
    pub draw_count: usize,
    /// The draws that one press of Estimate adds.
    pub batch_size: usize,
    /// The size of the earlier sample that the present one is compared with.
    pub prefix_size: usize,
    /// Batches follow one another until Stop.
    pub is_continuous: bool,
    /// The true values were drawn for a round of Guess first, so the next round draws others.
    pub is_truth_random: bool,
}

#[derive(Clone, Default)]
pub struct DataInput {
    /// The user's own observations, as they wrote them.
    pub data: Option<Rc<str>>,
    /// Newer text that replaces `data` as soon as it can be read.
    pub draft: Option<Rc<str>>,
    pub options: DataOptions,
    /// `known` was fixed by an edit on the plot and not by the user, so it ends when text is entered.
    pub is_known_provisional: bool,
}

/// The independent uses of one seed. The discriminants are a stored format.
#[derive(Clone, Copy)]
pub enum RandomStream {
    Sample = 0,
    Replicates = 1,
    Validation = 2,
    HiddenFrame = 3,
    HiddenTruth = 4,
}

impl Scenario {
    /// Has no view settings, as suits a fit with no widget.
    pub fn new(seed: u64) -> Scenario {
        let model = get_default_model();
        Scenario {
            params: model.get_default_params(),
            model,
            known: None,
            sampling: Sampling {
                seed,
                round: 0,
                draw_count: 0,
                batch_size: 10,
                prefix_size: 0,
                is_continuous: false,
                is_truth_random: false,
            },
            input: DataInput::default(),
            guess: None,
            candidates: Vec::new(),
            priors: Priors::default(),
            mode: Mode::Explore,
            visited: Vec::new(),
            focus: None,
            level: 0.95,
            presentation: Presentation::default(),
            view_settings: ViewSettings::default(),
        }
    }

    /// Every setting at its default, with the same view settings declared.
    pub fn to_defaults(&self, seed: u64) -> Scenario {
        Scenario { view_settings: self.view_settings.to_defaults(), ..Scenario::new(seed) }
    }

    /// The defaults, with this seed and what the page chose about the widget itself.
    pub fn to_blank(&self) -> Scenario {
        self.to_defaults(self.sampling.seed).with_page_settings(self)
    }

    pub(super) fn with_page_settings(mut self, source: &Scenario) -> Scenario {
        let Presentation { offered_tabs, animate, theme, .. } = source.presentation.clone();
        self.presentation = Presentation { offered_tabs, animate, theme, ..self.presentation };
        self
    }

    pub fn is_sampled(&self) -> bool {
        self.input.data.is_none()
    }

    pub fn is_hidden(&self) -> bool {
        self.mode == Mode::Guess
    }

    pub fn get_known_mask(&self) -> ParameterMask {
        let parameters = self.model.get_parameters();
        let is_known_by_default = |index: usize| self.is_sampled() && parameters[index].known_when_sampled;
        self.known.unwrap_or_else(|| ParameterMask::from_predicate(parameters.len(), &is_known_by_default))
    }

    pub fn get_free_mask(&self) -> ParameterMask {
        self.model.get_estimable_mask(&self.params).without_mask(self.get_known_mask())
    }

    pub(super) fn get_full_mask(&self) -> ParameterMask {
        ParameterMask::from_predicate(self.params.len(), &|_| true)
    }

    /// The part of the guess that is about free parameters, if there is any.
    pub fn get_free_guess(&self) -> Option<PartialParams> {
        let guess = self.guess.as_ref()?;
        guess.without_mask(guess.named.without_mask(self.get_free_mask()))
    }

    /// The index of the free parameter that the tabs study.
    pub fn get_focus(&self) -> Option<usize> {
        let free = self.get_free_mask();
        let slope = Some(1).filter(|&index| self.model.has_predictors() && free.contains(index));
        self.focus.filter(|&index| free.contains(index)).or(slope).or(free.get_first())
    }

    /// The one or two parameters on the likelihood plot's axes. Any others are profiled out.
    pub fn list_plotted_indices(&self) -> Vec<usize> {
        let mut indices: Vec<usize> = self.get_free_mask().take(2).collect();
        if let Some(focus) = self.get_focus().filter(|focus| !indices.contains(focus)) {
            indices[1] = focus;
        }
        indices
    }

    pub fn get_plotted_mask(&self) -> ParameterMask {
        self.list_plotted_indices().into_iter().fold(ParameterMask::NONE, ParameterMask::with_index)
    }

    /// What machine learning calls the loss. Squared and absolute error are losses for a centre, not for a spread.
    pub fn get_loss_name(&self) -> &str {
        let has_free_center = self.get_free_mask().get_first() < Some(self.model.count_coefficients().max(1));
        if has_free_center { self.model.get_loss_name() } else { "negative log-likelihood" }
    }

    pub fn get_stream_seed(&self, stream: RandomStream) -> u64 {
        let stream_number = self.sampling.round as u64 + ((stream as u64) << 32);
        self.sampling.seed ^ stream_number.wrapping_mul(0xD1B5_4A32_D192_ED03)
    }

    pub fn get_parse_options(&self) -> ParseOptions<'_> {
        ParseOptions {
            model_title: self.model.get_title(),
            support: self.model.get_support(&self.params),
            has_predictors: self.model.has_predictors(),
            choices: &self.input.options,
        }
    }

    /// The degree of a polynomial belongs to the fit alone, so it is not compared.
    pub(super) fn has_same_truth(&self, params: &Params) -> bool {
        let degree_index = self.model.find_degree_parameter();
        (0..params.len()).all(|index| params[index] == self.params[index] || Some(index) == degree_index)
    }

    /// Whether one of the two drawn samples is a prefix of the other.
    pub fn has_same_draws(&self, other: &Scenario) -> bool {
        self.model.is_same_model(&*other.model)
            && self.get_stream_seed(RandomStream::Sample) == other.get_stream_seed(RandomStream::Sample)
            && self.has_same_truth(&other.params)
    }

    pub(super) fn set_known(&mut self, known: Option<ParameterMask>) {
        (self.known, self.input.is_known_provisional) = (known, false);
    }

    /// Drops a drawn sample, so that the next one is new.
    pub(super) fn start_new_sample(&mut self) {
        self.sampling.round += usize::from(self.sampling.draw_count > 0);
        (self.sampling.draw_count, self.sampling.prefix_size) = (0, 0);
        self.visited.clear();
    }

    pub(super) fn set_model(&mut self, model: Rc<dyn Model>) {
        if model.is_same_model(&*self.model) {
            return;
        }
        self.start_new_sample();
        if model.has_predictors() != self.model.has_predictors() {
            (self.input.options.column, self.input.options.x_column) = Default::default();
        }
        (self.params, self.model) = (model.get_default_params(), model);
        (self.guess, self.focus, self.candidates, self.priors, self.sampling.is_truth_random) = Default::default();
        self.set_known(None);
        self.view_settings.reset_values(ResetTrigger::ModelChange);
    }

    pub(super) fn set_params(&mut self, params: Params) {
        if !self.has_same_truth(&params) {
            self.start_new_sample();
            self.sampling.is_truth_random = false;
        }
        self.params = params;
    }

    /// The true values with `values` in place. Naming a coefficient of a polynomial gives the whole curve, so the others become 0.
    pub(super) fn merge_params(&self, values: &PartialParams) -> Params {
        let (mut params, coefficient_count) = (self.params.clone(), self.model.count_coefficients());
        if self.model.find_degree_parameter().is_some()
            && values.named.get_first().is_some_and(|index| index < coefficient_count)
        {
            params[..coefficient_count].fill(0.0);
        }
        values.apply_to(&params)
    }
}
