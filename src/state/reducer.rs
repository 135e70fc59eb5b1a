//! The only code that turns one scenario into the next.

use super::settings::LEVEL_RANGE;
use super::{Action, ActionError, Candidate, Mode, ResetTrigger, Scenario, examples};
use crate::data::MAX_OBSERVATIONS;
use crate::model::{ParameterMask, Params};
use crate::numeric::clamp_to_accepted;

const MAX_VISITED_POINTS: usize = 500;

pub fn reduce_action(scenario: &Scenario, action: &Action) -> Result<Scenario, ActionError> {
    let mut next = scenario.clone();
    apply_action(&mut next, action)?;
    clamp_computed_values(&mut next);
    // One Reveal must not show the answer to the next question.
    let sets_own_mode = matches!(action, Action::Replace(_) | Action::Restart(_) | Action::AcceptDraft);
    if (scenario.mode, next.mode) == (Mode::Revealed, Mode::Revealed)
        && !sets_own_mode
        && !next.has_same_question(scenario)
    {
        next.mode = Mode::Guess;
        next.visited.clear();
    }
    Ok(next)
}

fn check_index(index: usize, length: usize) -> Result<usize, ActionError> {
    if index < length { Ok(index) } else { Err(ActionError::IndexOutOfRange) }
}

fn apply_action(next: &mut Scenario, action: &Action) -> Result<(), ActionError> {
    match action {
        Action::Sequence(actions) => actions.iter().try_for_each(|action| apply_action(next, action))?,
        Action::Replace(scenario) | Action::Update(scenario) => next.clone_from(scenario),
        Action::ApplySetting { name, text } => next.apply_setting(name, text)?,
        Action::OpenExample(name) => {
            let previous = next.presentation.clone();
            *next = examples::open_example(name, next)?;
            let presentation = &mut next.presentation;
            (presentation.hidden_parts, presentation.symbols) = (previous.hidden_parts, previous.symbols);
            presentation.keeps_tab_row = !presentation.views.is_empty();
        }
        Action::SetModel(model) if model.is_same_model(&*next.model) => {}
        Action::SetModel(model) => {
            next.set_model(model.clone());
            if next.is_sampled() {
                next.clear_example_prompt();
            }
            next.randomize_hidden_truth();
        }
        Action::SetTrueValues(values) => set_true_values(next, next.merge_params(values)),
        Action::SetFixedValue { index, value } => {
            set_true_values(next, next.params.with_value(check_index(*index, next.params.len())?, *value));
        }
        Action::SetKnown { is_known: true, .. } if next.is_hidden() && next.is_sampled() => {
            return Err(ActionError::KnownWhileHidden);
        }
        Action::SetKnown { index, is_known } => {
            let (known, index) = (next.get_known_mask(), check_index(*index, next.params.len())?);
            next.set_known(Some(if *is_known { known.with_index(index) } else { known.without_index(index) }));
        }
        Action::SetBatchSize(size) => next.sampling.batch_size = (*size).clamp(1, MAX_OBSERVATIONS),
        Action::SetContinuousSampling(is_on) => next.sampling.is_continuous = *is_on,
        Action::SetDrawCount(count) => next.sampling.draw_count = *count,
        Action::SetPrefixSize(size) => next.sampling.prefix_size = *size,
        Action::Restart(start) => {
            next.start_new_sample();
            let round = next.sampling.round;
            next.clone_from(start);
            // An example that begins with no draws must not give the same ones again.
            if next.get_text().is_empty() && next.sampling.draw_count == 0 {
                next.sampling.round = round;
            }
        }
        Action::ClearSample { default_options, is_truth_fixed } => {
            if !next.get_text().is_empty() {
                next.clear_example_prompt();
                (next.input.data, next.input.draft, next.guess) = (None, None, None);
                next.input.options = default_options.clone();
            }
            next.start_new_sample();
            next.view_settings.reset_values(ResetTrigger::Refresh);
            if next.mode != Mode::Explore {
                (next.mode, next.guess) = (Mode::Guess, None);
            }
            if !is_truth_fixed {
                next.randomize_hidden_truth();
            }
        }
        Action::EnterText { text, source, default_options } => next.enter_text(text, *source, default_options)?,
        Action::AcceptDraft => next.accept_draft(),
        Action::SetDataOptions(options) => next.set_data_options(options.clone()),
        Action::ReplaceSample { text, options } => {
            // The plot must not turn from a curve into a surface under the pointer.
            if next.known.is_none() && next.is_sampled() {
                (next.known, next.input.is_known_provisional) = (Some(next.get_known_mask()), true);
            }
            next.input.options = options.clone();
            next.offer_data(text.as_str().into())?;
        }
        Action::MoveGuess { guess, visited } => {
            next.guess.clone_from(guess);
            next.visited.extend(visited.iter().take(MAX_VISITED_POINTS.saturating_sub(next.visited.len())));
            next.view_settings.reset_values(ResetTrigger::GuessMove);
        }
        Action::SetGuessFirst(is_on) => {
            next.mode = if *is_on { Mode::Guess } else { Mode::Explore };
            next.visited.clear();
            next.replace_seen_truth();
        }
        Action::Reveal if next.get_free_guess().is_none() => return Err(ActionError::RevealWithoutGuess),
        Action::Reveal => next.mode = Mode::Revealed,
        Action::AddCandidate(_) if next.candidates.len() == Candidate::MAX_COUNT => {
            return Err(ActionError::TooManyCandidates);
        }
        Action::AddCandidate(candidate) => next.candidates.push(candidate.clone()),
        Action::SetCandidate { index, candidate } => {
            next.candidates.get_mut(*index).ok_or(ActionError::IndexOutOfRange)?.clone_from(candidate);
        }
        Action::RemoveCandidate(index) => drop(next.candidates.remove(check_index(*index, next.candidates.len())?)),
        Action::SetPrior { target, prior } => next.priors.set_prior(*target, prior.to_owned()),
        Action::SetScale(scale) => next.presentation.scale = *scale,
        Action::OpenView { tab, view } => next.presentation.open_view(*tab, *view),
        Action::SetFocus(index) => {
            next.focus = Some(check_index(*index, next.params.len())?);
            next.view_settings.reset_values(ResetTrigger::FocusChange);
        }
        Action::SetLevel(level) => next.level = LEVEL_RANGE.clamp(*level),
        Action::SetViewSetting(setting, value) => next.view_settings.set_value(setting, Some(*value)),
    }
    Ok(())
}

fn set_true_values(next: &mut Scenario, params: Params) {
    if next.is_sampled() && !next.has_same_truth(&params) {
        next.clear_example_prompt();
    }
    next.set_params(params);
}

/// Values that were computed, not typed, can fall just outside what a state may hold.
fn clamp_computed_values(scenario: &mut Scenario) {
    let (full_mask, parameters) = (scenario.get_full_mask(), scenario.model.get_parameters());
    let clamp_params = |mask: ParameterMask, params: &mut Params| {
        for index in mask {
            params[index] = parameters[index].domain.get_allowed_interval().clamp(clamp_to_accepted(params[index]));
        }
    };
    clamp_params(full_mask, &mut scenario.params);
    let candidates = scenario.candidates.iter_mut().map(|candidate| &mut candidate.values);
    for values in scenario.guess.iter_mut().chain(candidates) {
        clamp_params(values.named, &mut values.params);
    }
    scenario.visited.as_flattened_mut().iter_mut().for_each(|value| *value = clamp_to_accepted(*value));
}
