//! Chooses what students get, and exports it as a link, embed code or a file.

use super::{Pane, View, ViewInfo, list_offered_views};
use crate::numeric::format::join_strings;
use crate::state::{Choice, Part, Presentation, Tab};
use crate::ui::action::Command;
use crate::ui::context::ViewContext;
use crate::ui::controls::{create_checkbox, create_live_field, create_select};
use crate::ui::headline::list_headline_indices;
use crate::ui::node::{
    NodeBuilder, NodeKind, create_alert, create_group, create_heading, create_node, create_text, wrap_in_scroller,
};
use crate::ui::sharing::{Export, SharingChange};

pub const INFO: ViewInfo = ViewInfo { name: "export", label: "Share", title: "Choose what students get" };

const BUTTONS: [(&str, &str); 9] = [
    ("link", "Copy link"),
    ("embed", "Copy embed code"),
    ("iframe", "Copy iframe"),
    ("html", "Download HTML"),
    ("png", "Download PNG"),
    ("svg", "Download SVG"),
    ("csv", "Download CSV"),
    ("python", "Copy Python"),
    ("r", "Copy R"),
];

#[derive(Default)]
pub struct ExportView;

impl View for ExportView {
    fn is_applicable(&self, _: &ViewContext) -> bool {
        true
    }

    /// The preview stands in the companion's position.
    fn get_companion(&self, _: &ViewContext) -> Option<&'static str> {
        None
    }

    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()> {
        let shared = context.sharing.create_presentation(context.scenario);
        let mut choices = create_node(NodeKind::Group, "", "Choices", "").with_class("choices");
        for (title, controls) in [
            ("Only these views, with no tabs", list_view_checkboxes(context, &shared)),
            ("Or these tabs", list_tab_controls(context, &shared)),
            ("With these parts", list_part_checkboxes(&shared)),
            (
                "In these words",
                list_symbol_fields(context, &shared).into_iter().chain([build_prompt_field(&shared)]).collect(),
            ),
        ] {
            choices.add_child(create_heading(title));
            choices.add_child(create_group("controls checks").with_children(controls));
        }
        pane.details.push(wrap_in_scroller(choices));
        let create_export_button = |&(name, label): &(&str, &str)| {
            let is_abbreviated = context.width < 1040.0 && matches!(name, "png" | "svg" | "csv");
            create_node(
                NodeKind::Export,
                name,
                if is_abbreviated { label.trim_start_matches("Download ") } else { label },
                "",
            )
            .with_note(label)
        };
        let buttons = BUTTONS.iter().map(create_export_button).collect();
        pane.footer.push(create_group("controls exports").with_children(buttons));
        pane.footer.push(
            context.sharing.last_export.as_ref().and_then(build_outcome).unwrap_or_else(|| build_remark(context)),
        );
        Some(())
    }
}

fn list_view_checkboxes(context: &ViewContext, shared: &Presentation) -> Vec<NodeBuilder> {
    let create_view_checkbox = |(_, info): (_, &'static ViewInfo)| {
        create_checkbox(&format!("show-view:{}", info.name), info.label, shared.views.contains(&info.name))
            .with_note(&format!("{} view", info.label))
            .on_toggle(|_, is_shown| Command::Share(SharingChange::ShowView(info.name, is_shown)))
    };
    list_offered_views(context)
        .into_iter()
        .filter(|(_, info)| info.name != INFO.name)
        .map(create_view_checkbox)
        .collect()
}

fn list_tab_controls(context: &ViewContext, shared: &Presentation) -> Vec<NodeBuilder> {
    let create_tab_checkbox = |&tab: &Tab| {
        create_checkbox(
            &format!("offer:{}", tab.get_name()),
            tab.get_title(),
            shared.has_tab_row() && shared.offered_tabs.contains(&tab),
        )
        .with_note(&format!("{} tab", tab.get_title()))
        .with_disabled(!shared.views.is_empty())
        .on_toggle(move |_, is_offered| Command::Share(SharingChange::OfferTab(tab, is_offered)))
    };
    let mut views = list_offered_views(context);
    views.retain(|(tab, info)| {
        tab.map_or(info.name == "likelihood", |tab| tab != Tab::Share && shared.offered_tabs.contains(&tab))
    });
    let chosen = shared.view.or(views.iter().find(|(tab, _)| *tab == shared.tab).map(|(_, info)| info.name));
    let mut opening = create_select("opening", "Open at", chosen.unwrap_or_default()).on_text(|context, name| {
        context.scenario.view_settings.find_view(name).map(|view| Command::Share(SharingChange::SetOpeningView(view)))
    });
    views.iter().for_each(|(tab, info)| opening.add_option(info.name, tab.map_or("Explore", |_| info.label)));
    context
        .scenario
        .presentation
        .offered_tabs
        .iter()
        .map(create_tab_checkbox)
        .chain(shared.views.is_empty().then_some(opening))
        .collect()
}

fn list_part_checkboxes(shared: &Presentation) -> Vec<NodeBuilder> {
    let create_part_checkbox = |&part: &Part| {
        let label = if part == Part::Params { "true values".into() } else { part.get_name().replace('-', " ") };
        create_checkbox(&format!("show-part:{}", part.get_name()), &label, shared.is_shown(part))
            .with_note(&format!("Show the {label}"))
            .on_toggle(move |_, is_shown| Command::Share(SharingChange::ShowPart(part, is_shown)))
    };
    Part::ALL.iter().map(create_part_checkbox).collect()
}

fn list_symbol_fields(context: &ViewContext, shared: &Presentation) -> Vec<NodeBuilder> {
    let create_symbol_field = |index: usize| {
        let parameter = context.scenario.model.get_parameters()[index].clone();
        let text = shared.symbols.find_source(&parameter.name).unwrap_or_default();
        create_live_field(&format!("symbol:{}", parameter.name), &format!("Write {} as", parameter.symbol), text)
            .with_child(create_text(if parameter.name == parameter.symbol { "theta" } else { &parameter.name }))
            .on_text(move |context, text| {
                let symbols =
                    context.sharing.create_presentation(context.scenario).symbols.with_symbol(&parameter.name, text);
                symbols.map(|symbols| Command::Share(SharingChange::SetSymbols(symbols)))
            })
    };
    list_headline_indices(context).into_iter().map(create_symbol_field).collect()
}

fn build_prompt_field(shared: &Presentation) -> NodeBuilder {
    create_live_field("shared-prompt", "Prompt", &shared.prompt).with_class("prompt-field").on_text(|context, text| {
        let mut scenario = context.scenario.clone();
        scenario
            .apply_setting("prompt", text)
            .map(|()| Command::Share(SharingChange::SetPrompt(scenario.presentation.prompt)))
    })
}

fn build_remark(context: &ViewContext) -> NodeBuilder {
    let mut remark = String::from("The HTML file works offline, with nothing beside it.");
    if !context.scenario.is_sampled() {
        let mut names =
            context.report.names.iter().filter(|name| !name.is_empty()).map(|name| format!(", and the name “{name}”"));
        remark += &format!(" Of your text, only the plotted values are shared{}.", join_strings(&mut names, ""));
    }
    create_text(&remark).with_class("sentence")
}

/// None after a download.
fn build_outcome(export: &Export) -> Option<NodeBuilder> {
    let exported_text = match &export.outcome {
        Err(error) => return Some(create_alert(error.get_message())),
        Ok(text) => Some(text).filter(|text| !text.is_empty())?,
    };
    let mut status = String::from(match export.is_copied {
        None => "",
        Some(true) => "Copied.",
        Some(false) => "Could not copy. The text is selected: copy it yourself.",
    });
    if let Some(file_name) = &export.local_file {
        status += &format!(" Put {file_name} in the same directory as your page.");
    }
    Some(
        create_node(NodeKind::Output, "", "Ready to paste", exported_text)
            .with_note(&status)
            .with_active(export.is_copied == Some(false)),
    )
}
