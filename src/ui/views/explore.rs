//! The likelihood and the data, which are also the companions of other views.

use super::{Pane, View, ViewInfo};
use crate::model::ParameterMask;
use crate::numeric::format::{format_entry, format_quantity, join_strings, round_to_resolution};
use crate::state::{Action, ActionError, Choice, Part, Scale};
use crate::ui::action::Command;
use crate::ui::context::ViewContext;
use crate::ui::controls::{create_button, create_choice_segments, create_live_field};
use crate::ui::headline::{build_headline, list_headline_indices};
use crate::ui::node::{NodeBuilder, create_group, create_heading, create_math, create_plot, create_text};
use crate::ui::plots::{build_data_plot, build_likelihood_plot};
use crate::ui::{sentence, toolbar};

pub const LIKELIHOOD: ViewInfo = ViewInfo { name: "likelihood", label: "Likelihood", title: "The likelihood" };
pub const DATA: ViewInfo = ViewInfo { name: "data", label: "Data", title: "The data" };

#[derive(Default)]
pub struct LikelihoodView;

#[derive(Default)]
pub struct DataView;

fn build_invitation(context: &ViewContext) -> NodeBuilder {
    let symbols = join_strings(&mut context.plot_cache.indices.iter().map(|&index| context.get_symbol(index)), " and ");
    let verb = if context.plot_cache.indices.len() == 1 { "makes" } else { "make" };
    let label = format!("Draw {}", format_quantity(context.scenario.sampling.batch_size, "observation"));
    create_group("invitation")
        .with_child(create_heading(&format!("Which {symbols} {verb} the data likeliest?")))
        .with_child(create_button("draw", &label).with_class("primary").on_press(|_| Command::Estimate))
}

impl View for LikelihoodView {
    fn is_applicable(&self, _: &ViewContext) -> bool {
        true
    }

    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()> {
        // Beside several estimates, the switch shares the line of the note.
        pane.header.push(build_headline(context, context.width >= 900.0 || context.free.len() == 1));
        if context.is_shown(Part::Scale) {
            let scale = create_choice_segments("scale", "Scale", context.presentation.scale, &["L", "log L", "loss"]);
            pane.header
                .push(scale.with_class("unlabelled").on_text(|_, name| Scale::parse_name(name).map(Action::SetScale)));
        }
        let plot =
            create_plot("likelihood", &sentence::describe_likelihood_plot(context), build_likelihood_plot(context));
        pane.figures.push(plot.with_active(true));
        if context.sample_size == 0 && context.scenario.is_sampled() && !context.free.is_empty() {
            pane.figures.push(build_invitation(context));
        }
        Some(())
    }
}

impl View for DataView {
    fn is_applicable(&self, _: &ViewContext) -> bool {
        true
    }

    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()> {
        if !pane.shown_names.contains(&LIKELIHOOD.name) {
            pane.header.push(build_headline(context, true));
        } else if context.is_shown(Part::Model) && !toolbar::has_formula(context) {
            pane.header.extend([create_heading(DATA.title), create_math(&context.typeset_model())]);
        }
        let plot = create_plot("data", &sentence::describe_data_plot(context), build_data_plot(context));
        pane.figures
            .push(plot.with_class(if context.overlay.edit_tool.is_some() { "editing" } else { "" }).with_active(true));
        Some(())
    }
}

/// Blank text removes the parameter from the guess.
fn parse_guess(context: &ViewContext, index: usize, text: &str) -> Result<Action, ActionError> {
    let guess = context.scenario.guess.clone().unwrap_or_default();
    if text.trim().is_empty() {
        return Ok(Action::MoveGuess {
            guess: guess.without_mask(ParameterMask::NONE.with_index(index)),
            visited: Vec::new(),
        });
    }
    Ok(context.create_guess_action(guess.with_parsed_value(&*context.scenario.model, index, text)?, false))
}

fn build_guess_field(context: &ViewContext, index: usize) -> NodeBuilder {
    let named_guess = context.scenario.guess.as_ref().filter(|guess| guess.named.contains(index));
    let value = named_guess.map(|guess| format_entry(guess.params[index])).unwrap_or_default();
    // A parameter that the guess leaves out is at its best value, which the field shows as a placeholder.
    let placeholder = context.guess.filter(|_| context.revealed.is_some()).map(|guess| {
        format_entry(round_to_resolution(guess.params[index], context.get_resolution_scale(index) / 10.0))
    });
    let name = format!("guess:{}", context.scenario.model.get_parameters()[index].name);
    create_live_field(&name, &format!("Your guess of {}", context.get_symbol(index)), &value)
        .with_note(&context.typeset_parameter(index))
        .with_child(create_text(&placeholder.unwrap_or_default()))
        .on_text(move |context, text| parse_guess(context, index, text))
}

pub fn build_guess_fields(context: &ViewContext) -> NodeBuilder {
    let fields = list_headline_indices(context).into_iter().map(|index| build_guess_field(context, index)).collect();
    create_group("values guess").with_child(create_text("guess")).with_children(fields)
}
