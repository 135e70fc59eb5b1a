//! The user's text, how it was read, and the tools that edit the sample on the plot.

mod draws;
mod entry;
mod grid;

pub use entry::{build_parse_error, build_parse_progress};

use super::{Pane, View, ViewInfo, explore};
use crate::state::{Choice, Part};
use crate::ui::action::Command;
use crate::ui::context::{EditTool, Overlay, ViewContext};
use crate::ui::controls::create_choice_segments;
use crate::ui::node::{NodeBuilder, create_group, create_text};
use std::cell::Cell;
use std::rc::Rc;

pub const INFO: ViewInfo = ViewInfo { name: "editor", label: "Editor", title: "Your data" };

const MAX_EDITABLE_ROWS: usize = 1000;

#[derive(Default)]
pub struct EditorView {
    /// Shared with the handler of the control that sets it.
    is_removing: Rc<Cell<bool>>,
}

impl View for EditorView {
    fn is_applicable(&self, _: &ViewContext) -> bool {
        true
    }

    fn extend_overlay<'a>(&'a self, context: &ViewContext, overlay: &mut Overlay<'a>) {
        let is_editable = context.sample.len() <= MAX_EDITABLE_ROWS
            && !context.sample.has_counts()
            && context.parse_failure.is_none()
            && context.parse_progress.is_none();
        overlay.edit_tool =
            is_editable.then(|| if self.is_removing.get() { EditTool::Remove } else { EditTool::AddOrMove });
    }

    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()> {
        let table = if context.scenario.get_text().is_empty() {
            draws::build_draws(context)
        } else {
            grid::build_grid(context)
        };
        pane.details.push(create_group("editor").with_child(entry::build_text_area(context)).with_child(table));
        let has_plot = pane.shown_names.contains(&explore::DATA.name);
        let mut controls = entry::list_controls(context);
        controls
            .extend(context.overlay.edit_tool.filter(|_| has_plot).map(|tool| self.build_tool_switch(context, tool)));
        pane.add_controls(controls);
        pane.footer.push(entry::build_status(context));
        if has_plot && context.parse_failure.is_none() && context.is_shown(Part::Sentence) {
            pane.footer.push(create_text(&format_hint(context)).with_class("sentence"));
        }
        Some(())
    }
}

fn format_hint(context: &ViewContext) -> String {
    let mut hint = String::from(match (context.overlay.edit_tool, context.fit_error) {
        (_, Some(reason)) if context.sample_size > 0 => return format!("There is no MLE. {reason}"),
        (None, _) => return "The plot can be edited when the text lists at most 1,000 points, with no counts.".into(),
        (Some(EditTool::Remove), _) => "Click a point to remove it.",
        _ if context.has_binary_outcomes() => "Click a bar to add a flip, or a coin to turn it over.",
        _ => "Click the plot to add a point, or drag one and watch the fit follow.",
    });
    if context.report.preview.has_unused_cells() {
        hint += " An edit rewrites your text as just the plotted values. Undo brings back the rest.";
    }
    hint
}

impl EditorView {
    fn build_tool_switch(&self, context: &ViewContext, tool: EditTool) -> NodeBuilder {
        let (labels, is_removing) = (
            [if context.has_binary_outcomes() { "Add or flip" } else { "Add or drag" }, "Remove"],
            self.is_removing.clone(),
        );
        let segments =
            create_choice_segments("adding", "What a click on the plot does", tool == EditTool::AddOrMove, &labels);
        segments.with_class("unlabelled").on_text(move |_, name| {
            is_removing.set(name == false.get_name());
            Command::None
        })
    }
}
