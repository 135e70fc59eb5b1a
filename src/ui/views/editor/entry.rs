//! The text box for the user's data, with what the reader has to say about it.

use crate::data::{ParseError, Support};
use crate::model::find_model;
use crate::numeric::format::{format_integer, format_quantity, quote_text};
use crate::plot::Role;
use crate::session::{ParseFailure, ParseProgress};
use crate::state::{Action, Part, TextSource};
use crate::ui::action::Command;
use crate::ui::context::ViewContext;
use crate::ui::controls::{create_button, create_field};
use crate::ui::dispatch::TEXT_BOX;
use crate::ui::node::{NodeBuilder, NodeKind, create_alert, create_group, create_meter, create_node, create_text};

/// Laying out more than this in a text box makes typing lag.
const MAX_EDITABLE_BYTES: usize = 100_000;
const MAX_EDITABLE_LINES: usize = 5000;
const EXCERPT_LINES: usize = 5;
const EXCERPT_BYTES: usize = 300;

/// A question or a fault, with one button for each answer.
pub fn build_parse_error(context: &ViewContext, error: &ParseError, message: &str) -> NodeBuilder {
    let mut answers = create_group("answers");
    if error.cause.is_outside_support() && context.is_shown(Part::Toolbar) && context.is_shown(Part::Model) {
        let (name, label) = if context.scenario.model.has_predictors() {
            ("linear", "Use linear regression")
        } else {
            ("normal", "Use the Normal model")
        };
        answers.add_child(
            create_node(NodeKind::Button, "suggested-model", label, name)
                .on_text(|_, name| find_model(name).map(Action::SetModel)),
        );
    }
    for answer in &error.answers {
        answers.add_child(
            create_node(NodeKind::Button, answer.attribute, &answer.label, &answer.value).on_setting(answer.attribute),
        );
    }
    create_group(if error.cause.is_question() { "question" } else { "fault" })
        .with_child(create_alert(message))
        .with_child(answers)
}

pub fn build_parse_progress(ParseProgress { fraction, is_paused }: ParseProgress) -> NodeBuilder {
    let label = if is_paused { "Reading is stopped. Press Estimate MLE to go on." } else { "Reading your data…" };
    create_meter(Role::Likelihood, label, fraction).with_class("likelihood progress")
}

/// The start of a text that is too large to edit; None for any other text.
fn format_excerpt(data_text: &str) -> Option<String> {
    (data_text.len() > MAX_EDITABLE_BYTES || data_text.lines().count() > MAX_EDITABLE_LINES).then(|| {
        let start = &data_text[..data_text.floor_char_boundary(EXCERPT_BYTES)];
        start.split_inclusive('\n').take(EXCERPT_LINES).collect::<String>() + "…"
    })
}

pub fn build_text_area(context: &ViewContext) -> NodeBuilder {
    let (options, excerpt) = (context.scenario.get_parse_options(), format_excerpt(context.scenario.get_text()));
    let placeholder = match (options.has_predictors, options.support) {
        (true, Support::Binary) => "x, y\n1.5, 0\n2.0, 1\n3.5, 0",
        (true, _) => "x, y\n1, 2.3\n2, 2.9\n3, 4.4",
        (_, Support::Binary) => "H H T H",
        (_, Support::Counts { .. }) => "2 0 3 1",
        _ => "0.31 0.52 0.47",
    };
    let label = if excerpt.is_some() { "Your data, too long to edit here" } else { "Type, paste or drop your data" };
    let has_fault = context.parse_failure.is_some_and(|failure| !failure.error.cause.is_question());
    create_node(NodeKind::Area, TEXT_BOX, label, excerpt.as_deref().unwrap_or(context.scenario.get_text()))
        .with_note(placeholder)
        .with_active(has_fault)
        .with_disabled(excerpt.is_some())
        .on_text(|_, text| Command::EnterText(text.into(), TextSource::TextBox))
}

fn format_status(context: &ViewContext) -> String {
    let (sample, report) = (context.sample, context.report);
    let mut status = format!("{} read", format_quantity(sample.get_observations().count_observations(), "observation"));
    if !report.names[0].is_empty() {
        status += &format!(" from {}", quote_text(&report.names[0]));
    }
    if sample.has_counts() {
        status += &format!(", as a frequency table of {}", format_quantity(sample.len(), "row"));
    }
    if report.skipped > 0 {
        status += &format!("; {} left out", format_quantity(report.skipped, "missing value"));
    }
    match context.scenario.input.options.exclude.items[..] {
        [] => {}
        [line] => status += &format!("; line {line} left out"),
        ref lines => status += &format!("; {} lines left out", format_integer(lines.len())),
    }
    if report.preview.hidden_column_count > 0 {
        status += &format!("; {} not shown", format_quantity(report.preview.hidden_column_count, "more column"));
    }
    if let Some([one, zero]) = &report.labels {
        status += &format!("; “{one}” counts as 1 and “{zero}” as 0");
    }
    status + "."
}

pub fn list_controls(context: &ViewContext) -> Vec<NodeBuilder> {
    let scenario = context.scenario;
    let excerpt = format_excerpt(scenario.get_text());
    let mut controls = vec![create_node(NodeKind::File, "file", "Choose a file", "")];
    if excerpt.is_some() {
        controls.push(create_button("clear", "Clear").on_press(|_| Command::EnterText("".into(), TextSource::TextBox)));
    }
    if scenario.get_parse_options().support == Support::Binary {
        controls.push(
            create_field("labels", "Words for 1, 0", &scenario.format_setting("labels"))
                .with_class("wide")
                .with_child(create_text("cat, dog"))
                .on_setting("labels"),
        );
    }
    // These answers have no control in the grid, so they are shown here, where they can be withdrawn.
    for (name, label) in
        [("missing", "Codes for missing"), ("decimal", "Decimal mark"), ("event-column", "Event column")]
    {
        let value = scenario.format_setting(name);
        if !value.is_empty() {
            controls.push(
                create_button(name, &format!("{label}: {value} ×"))
                    .with_note(&format!("Reset {label}: {value}"))
                    .with_class("quiet")
                    .on_setting(name),
            );
        }
    }
    controls
}

pub fn build_status(context: &ViewContext) -> NodeBuilder {
    match context.parse_failure {
        Some(ParseFailure { error, .. }) => {
            let suffix = if context.sample.is_empty() { "" } else { " The plots still show the earlier data." };
            build_parse_error(context, error, &(error.format_message() + suffix))
        }
        None if let Some(progress) = context.parse_progress => build_parse_progress(progress),
        None if context.scenario.is_sampled() => {
            create_text("Your data take the place of the random sample. They never leave this page.")
        }
        None => create_text(&format_status(context)),
    }
}
