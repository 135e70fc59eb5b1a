//! The model, its true values, the sample size and the three buttons.

use super::action::Command;
use super::context::ViewContext;
use super::controls::{create_button, create_checkbox, create_field, create_live_field, create_select, create_slider};
use super::node::{NodeBuilder, NodeKind, SliderRange, create_group, create_math, create_node, create_text};
use super::tab_row::{build_guess_first, has_room_for_guess_first};
use crate::data::MAX_OBSERVATIONS;
use crate::model::{Model, find_model, list_models};
use crate::numeric::format::{format_entry, join_strings, round_to_resolution};
use crate::state::{Action, ActionError, Part, PartialParams, parse_whole_number};

const SAMPLE_SIZE: &str = "sample-size";

/// Whether a refused value in the field with this name must keep a batch from being drawn.
pub fn is_sampling_field(name: &str) -> bool {
    name.starts_with("true:") || name == SAMPLE_SIZE
}

fn get_short_title(model: &dyn Model) -> &str {
    model.get_title().trim_end_matches(" regression")
}

fn build_model_select(current: &dyn Model) -> NodeBuilder {
    let mut select = create_select("model", "Model", current.get_name()).with_class("unlabelled");
    for model in list_models().iter() {
        let schema = model.get_data_schema(&model.get_default_params());
        let category = match (schema.has_predictors, schema.support.is_discrete()) {
            (true, _) => "Regression",
            (_, true) => "Discrete",
            _ => "Continuous",
        };
        let option = create_node(NodeKind::Option, "", get_short_title(&**model), model.get_name());
        select.add_child(option.with_note(category).with_active(model.get_name() == current.get_name()));
    }
    select.on_text(|_, name| find_model(name).map(Action::SetModel))
}

fn parse_coefficients(context: &ViewContext, text: &str) -> Result<Action, ActionError> {
    let words = text.split([' ', ';']).filter(|word| !word.is_empty());
    let assignments = join_strings(&mut words.enumerate().map(|(power, word)| format!("b{power}={word}")), " ");
    if assignments.is_empty() {
        return Err(ActionError::NoCoefficients);
    }
    PartialParams::parse_text(&assignments, &*context.scenario.model).map(Action::SetTrueValues)
}

/// The user's own data have no true value, and the model's default may be far from them; so a parameter that becomes
/// known starts near its estimate.
fn create_known_action(context: &ViewContext, index: usize, is_known: bool) -> Option<Action> {
    let (scenario, parameter) = (context.scenario, context.scenario.model.get_parameters().get(index)?);
    let is_unset = is_known && !scenario.is_sampled() && scenario.params[index] == parameter.default;
    let initial_value = context.get_estimate().filter(|_| is_unset).and_then(|estimate| {
        parameter
            .validate_value(round_to_resolution(estimate.params[index], context.get_resolution_scale(index) / 10.0))
            .ok()
    });
    let mut actions = Vec::from_iter(initial_value.map(|value| Action::SetFixedValue { index, value }));
    actions.push(Action::SetKnown { index, is_known });
    Some(Action::Sequence(actions))
}

/// None where the user's own data leave nothing to set.
fn build_value_field(context: &ViewContext, index: usize) -> Option<NodeBuilder> {
    let (scenario, parameter) = (context.scenario, &context.scenario.model.get_parameters()[index]);
    let is_shown = !context.free.contains(index) || context.get_truth().is_some();
    if !is_shown && !scenario.is_sampled() {
        return None;
    }
    let label = match scenario.is_sampled() && scenario.model.get_estimable_mask(&scenario.params).contains(index) {
        true => format!("True {}", parameter.meaning),
        false => parameter.meaning[..1].to_ascii_uppercase() + &parameter.meaning[1..],
    };
    let value = if is_shown { format_entry(scenario.params[index]) } else { "?".into() };
    let field =
        create_field(&format!("true:{}", parameter.name), &label, &value).with_note(&context.typeset_parameter(index));
    Some(field.with_disabled(!is_shown).on_text(move |context, text| {
        let values = PartialParams::default().with_parsed_value(&*context.scenario.model, index, text);
        values.map(|values| Action::SetFixedValue { index, value: values.params[index] })
    }))
}

/// The coefficients of a polynomial share one field, and cannot be marked known.
fn count_grouped_coefficients(model: &dyn Model) -> usize {
    if model.find_degree_parameter().is_some() { model.count_coefficients() } else { 0 }
}

fn list_value_fields(context: &ViewContext) -> Vec<NodeBuilder> {
    let grouped_count = count_grouped_coefficients(&*context.scenario.model);
    let coefficients = context.get_truth().filter(|_| grouped_count > 0).map(|truth| {
        let last_index = truth[..grouped_count].iter().rposition(|&value| value != 0.0).unwrap_or(0);
        let text = join_strings(&mut truth[..=last_index].iter().map(|&value| format_entry(value)), " ");
        create_field("true:coefficients", "True b₀ b₁ …", &text).with_class("wide").on_text(parse_coefficients)
    });
    let others = (grouped_count..context.scenario.params.len()).filter_map(|index| build_value_field(context, index));
    coefficients.into_iter().chain(others).collect()
}

fn list_known_checkboxes(context: &ViewContext) -> Vec<NodeBuilder> {
    let (scenario, model) = (context.scenario, &*context.scenario.model);
    let estimable = model.get_estimable_mask(&scenario.params);
    let create_known_checkbox = |index: usize| {
        let (name, is_known) = (&model.get_parameters()[index].name, !context.free.contains(index));
        create_checkbox(&format!("known:{name}"), &format!("{} is known", context.get_symbol(index)), is_known)
            .with_disabled(!is_known && scenario.is_sampled() && scenario.is_hidden())
            .on_toggle(move |context, is_known| create_known_action(context, index, is_known))
    };
    let is_listed =
        |&index: &usize| index >= count_grouped_coefficients(model) && (estimable.len() > 1 || context.free.is_empty());
    estimable.filter(is_listed).map(create_known_checkbox).collect()
}

fn build_size_field(batch_size: usize) -> NodeBuilder {
    create_live_field(SAMPLE_SIZE, "draw", &batch_size.to_string())
        .with_class("count")
        .on_text(|_, text| parse_whole_number(text, 1, MAX_OBSERVATIONS).map(Action::SetBatchSize))
}

fn build_size_slider(batch_size: usize) -> NodeBuilder {
    let range = SliderRange { value: batch_size.min(100) as f64, min: 1.0, max: 100.0, step: 1.0 };
    create_slider(SAMPLE_SIZE, "Draws per press", range, "").on_number(|_, size| Action::SetBatchSize(size as usize))
}

fn build_buttons(is_busy: bool) -> NodeBuilder {
    create_group("buttons")
        .with_child(create_button("estimate", "Estimate MLE").with_class("primary").on_press(|_| Command::Estimate))
        .with_child(
            create_button("stop", "Stop").with_class("plain").with_disabled(!is_busy).on_press(|_| Command::Stop),
        )
        .with_child(create_button("refresh", "Refresh").with_class("plain").on_press(|_| Command::Refresh))
}

/// Otherwise the data view shows the formula.
pub fn has_formula(context: &ViewContext) -> bool {
    let character_count: usize =
        context.scenario.params.iter().take(2).map(|&value| format_entry(value).len().max(4)).sum();
    context.width >= 900.0 + 8.0 * character_count as f64
        && context.is_shown(Part::Toolbar)
        && context.is_shown(Part::Model)
}

/// One row. What does not fit in it is folded into the settings, and so is `extra`.
pub fn build_toolbar(context: &ViewContext, is_busy: bool, extra: Option<NodeBuilder>) -> NodeBuilder {
    let (scenario, is_narrow) = (context.scenario, context.is_narrow());
    let [mut row, mut settings] = [Vec::new(), Vec::new()];
    if context.is_shown(Part::Model) {
        if is_narrow { &mut settings } else { &mut row }.push(build_model_select(&*scenario.model));
    }
    row.push(
        create_group("model-formula")
            .with_children(Vec::from_iter(has_formula(context).then(|| create_math(&context.typeset_model())))),
    );
    if context.is_shown(Part::Params) {
        let fields = list_value_fields(context);
        let is_inline =
            context.width >= 880.0 && fields.len() <= 2 && fields.iter().all(|field| !field.0.note.is_empty());
        if is_inline && !fields.is_empty() {
            let caption = create_text(if scenario.is_sampled() { "true" } else { "known" });
            row.push(create_group("values").with_child(caption).with_children(fields));
        } else {
            settings.extend(fields);
        }
        settings.extend(list_known_checkboxes(context));
    }
    if scenario.is_sampled() && context.is_shown(Part::SampleSize) {
        if is_narrow { &mut settings } else { &mut row }.push(build_size_field(scenario.sampling.batch_size));
        settings.push(build_size_slider(scenario.sampling.batch_size));
        let checkbox = create_checkbox("keep-sampling", "Keep sampling", scenario.sampling.is_continuous);
        settings.push(checkbox.on_toggle(|_, is_on| Action::SetContinuousSampling(is_on)));
    }
    if context.presentation.has_tab_row() && !has_room_for_guess_first(context) {
        settings.push(build_guess_first(context));
    }
    row.extend(context.is_shown(Part::Buttons).then(|| build_buttons(is_busy)));
    settings.extend(extra);
    if !settings.is_empty() {
        // Where the menu of models is folded away, the button names the model.
        let caption = if is_narrow && context.is_shown(Part::Model) { get_short_title(&*scenario.model) } else { "" };
        row.push(create_node(NodeKind::Disclosure, "", "Settings", caption).with_children(settings));
    }
    create_group("bar").with_children(row)
}
