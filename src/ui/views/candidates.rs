//! Pinned candidates, ranked by their likelihood.

use super::{Pane, View, ViewInfo, explore};
use crate::model::Params;
use crate::numeric::format::{format_entry, format_factor, format_log_value};
use crate::plot::Role;
use crate::state::{Action, ActionError, Candidate, Scale};
use crate::ui::context::ViewContext;
use crate::ui::controls::{create_button, create_field, create_live_field, create_slider};
use crate::ui::node::{NodeBuilder, NodeKind, SliderRange, create_group, create_meter, create_node};

pub const INFO: ViewInfo =
    ViewInfo { name: "candidates", label: "Candidates", title: "Which explanation makes the data likeliest?" };

#[derive(Default)]
pub struct CandidatesView;

/// After one success, a candidate's likelihood is its p, so its bar can be dragged.
fn has_draggable_bars(context: &ViewContext) -> bool {
    context.has_binary_outcomes() && context.sample_size == 1 && context.sample.values == [1.0]
}

impl View for CandidatesView {
    fn is_applicable(&self, context: &ViewContext) -> bool {
        context.get_fitted_session().is_some()
    }

    fn get_companion(&self, context: &ViewContext) -> Option<&'static str> {
        Some(if context.has_binary_outcomes() { explore::LIKELIHOOD.name } else { explore::DATA.name })
    }

    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()> {
        let best = context.candidates.iter().fold(f64::NEG_INFINITY, |best, scored| best.max(scored.log_likelihood));
        let is_best = |&index: &usize| context.candidates[index].log_likelihood > best - 1e-12 * (1.0 + best.abs());
        let winners: Vec<usize> = (0..context.candidates.len()).filter(is_best).collect();
        // Alone, the view has no guess to pin, so its list is fixed.
        let is_editable = pane.shown_names.len() > 1;
        let mut list = create_node(NodeKind::Scroller, "", "Candidates", "");
        for index in 0..context.candidates.len() {
            let class_name = if winners.contains(&index) { "candidate-row winner" } else { "candidate-row" };
            list.add_child(create_group(class_name).with_children(list_row_items(context, index, best, is_editable)));
        }
        pane.details.push(list);
        if is_editable {
            let pin =
                create_button("pin", "Pin your guess").with_disabled(context.candidates.len() == Candidate::MAX_COUNT);
            pane.add_controls(vec![pin.on_press(|context| {
                let values = context.scenario.get_free_guess().unwrap_or_else(|| context.get_guess_or_default());
                Action::AddCandidate(Candidate { name: String::new(), values })
            })]);
        }
        pane.sentence = format_verdict(context, best, &winners);
        Some(())
    }
}

fn edit_candidate(
    context: &ViewContext,
    index: usize,
    edit: &dyn Fn(&Candidate) -> Result<Candidate, ActionError>,
) -> Result<Action, ActionError> {
    let candidate = edit(context.scenario.candidates.get(index).ok_or(ActionError::IndexOutOfRange)?)?;
    Ok(Action::SetCandidate { index, candidate })
}

fn build_bar(context: &ViewContext, index: usize, best: f64) -> NodeBuilder {
    let (name, scored) = (context.format_candidate_name(index), &context.candidates[index]);
    if has_draggable_bars(context) {
        let range = SliderRange { value: scored.params[0], min: 0.0, max: 1.0, step: 0.01 };
        let slider = create_slider(&format!("candidate:{index}:bar"), &format!("Likelihood of {name}"), range, "");
        return slider.with_class("bar-slider unlabelled").on_number(move |context, value| {
            edit_candidate(context, index, &|old| Candidate::new(&old.name, old.values.with_value(0, value)))
        });
    }
    let log = scored.log_likelihood;
    let relation = if log.is_finite() { "≈" } else { "=" };
    let likelihood = match context.presentation.scale {
        Scale::Likelihood => format!("L {relation} {}", format_factor(log, 4)),
        _ => format!("log L {relation} {}", format_log_value(log)),
    };
    create_meter(Role::Candidate, &likelihood, (log - best).exp())
}

fn list_row_items(context: &ViewContext, index: usize, best: f64, is_editable: bool) -> Vec<NodeBuilder> {
    let (candidate, name) = (&context.scenario.candidates[index], context.format_candidate_name(index));
    let name_field = create_field(
        &format!("candidate:{index}"),
        &format!("Name of {name}"),
        if candidate.name.is_empty() { &name } else { &candidate.name },
    )
    .with_class("unlabelled name")
    .on_text(move |context, text| edit_candidate(context, index, &|old| Candidate::new(text, old.values.clone())));
    let create_value_field = |parameter_index: usize| {
        let (label, value) =
            (format!("{} of {name}", context.get_symbol(parameter_index)), candidate.values.params[parameter_index]);
        create_live_field(&format!("candidate:{index}:{parameter_index}"), &label, &format_entry(value))
            .with_note(&context.typeset_parameter(parameter_index))
            .on_text(move |context, text| {
                edit_candidate(context, index, &|old| {
                    Candidate::new(
                        &old.name,
                        old.values.with_parsed_value(&*context.scenario.model, parameter_index, text)?,
                    )
                })
            })
    };
    let values = create_group("values").with_children(candidate.values.named.map(create_value_field).collect());
    let remove = create_button(&format!("unpin:{index}"), "×").with_note(&format!("Remove {name}")).with_class("quiet");
    let mut items = vec![name_field, build_bar(context, index, best), values];
    items.extend(is_editable.then(|| remove.on_press(move |_| Action::RemoveCandidate(index))));
    items
}

fn format_verdict(context: &ViewContext, best: f64, winners: &[usize]) -> String {
    let (scenario, names): (_, Vec<String>) =
        (context.scenario, winners.iter().map(|&index| context.format_candidate_name(index)).collect());
    let verdict: String = match (context.candidates.len(), &names[..]) {
        (0, _) => return "Move your guess, pin it, and pin another: the data will pick between them.".into(),
        (1, _) => return "Pin another guess to compare with this one.".into(),
        (_, []) => return "The data are impossible under every candidate.".into(),
        (_, [winner]) if has_draggable_bars(context) => {
            return format!("The maximum likelihood explanation is “{winner}”.");
        }
        (_, _) if has_draggable_bars(context) => return format!("{} tie.", names.join(" and ")),
        (_, [winner]) => format!("{winner} wins."),
        _ => format!("{} tie.", names.join(" and ")),
    };
    let Some(estimate) = context.get_estimate().filter(|_| best.is_finite()) else { return verdict };
    let changes_known =
        |params: &Params| scenario.get_known_mask().any(|index| params[index] != scenario.params[index]);
    let gap = estimate.log_likelihood - best;
    let comparison = match gap {
        1e-9.. => &format!(
            " The MLE does better still: its likelihood is ≈ {} times the best candidate’s.",
            format_factor(gap, if gap < 0.01 { 6 } else { 3 })
        ),
        -1e-9..1e-9 => " That is the MLE: no other value does better.",
        _ if winners.iter().any(|&index| changes_known(&context.candidates[index].params)) => {
            " It beats the MLE only by changing a parameter that is marked known."
        }
        _ => "",
    };
    verdict + comparison
}
