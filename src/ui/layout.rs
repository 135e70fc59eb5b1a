//! Assembles the whole view.

use super::context::ViewContext;
use super::node::{NodeBuilder, NodeKind, ViewNode, create_alert, create_group, create_node};
use super::tab_row::{HistoryStatus, build_history_buttons, build_tab_row};
use super::views::{Activity, EDITOR, EXPORT, build_parse_error, build_parse_progress};
use super::{Explorer, messages, sentence, toolbar};
use crate::state::history::Direction;
use crate::state::{Choice, Part, Tab};

/// The position of the notices among the root's children.
const NOTICES_INDEX: usize = 2;

/// What the headline and the sentences on screen say.
fn format_announcement(context: &ViewContext, root: &mut ViewNode) -> String {
    let mut parts = Vec::new();
    root.visit_nodes(&mut |node| match node.class_name {
        "headline" => parts.push(sentence::format_result(context)),
        "sentence" => parts.push(node.label.clone()),
        _ => {}
    });
    parts.join(" ")
}

impl Explorer {
    /// What has changed since the last call, as of the last frame. Its plots are then ready to be drawn.
    pub fn build_view_diff(&mut self) -> ViewNode {
        if self.session.is_catching_up() {
            return ViewNode::default();
        }
        let root = self.build_view();
        self.screen.diff_tree(root)
    }

    pub fn build_view(&mut self) -> ViewNode {
        if self.session.is_catching_up() {
            self.update_plot_cache();
        }
        let context = self.create_context();
        let mut root = *self.build_root(&context).0;
        if !self.is_working() && self.pointer.drag.is_none() {
            self.screen.announcement = format_announcement(&context, &mut root);
        }
        root.children.push(*create_node(NodeKind::Status, "", &self.screen.announcement, "").0);
        self.screen.take_attachments(&mut root);
        self.attach_messages(&mut root);
        root
    }

    fn attach_messages(&mut self, root: &mut ViewNode) {
        let (mut field_names, mut has_file_input) = (Vec::new(), false);
        root.visit_nodes(&mut |node| match node.kind {
            NodeKind::Field | NodeKind::Area if !node.disabled => {
                node.error = self.messages.format_error(&node.name);
                field_names.push(node.name.clone());
            }
            NodeKind::File => (node.error, has_file_input) = (self.messages.format_error(messages::UPLOAD), true),
            _ => {}
        });
        self.messages.set_field_names(field_names);
        root.visit_nodes(&mut |node| {
            if node.kind == NodeKind::Disclosure {
                let mut has_error = false;
                node.visit_nodes(&mut |descendant| has_error |= !descendant.error.is_empty());
                node.active = has_error;
            }
        });
        let alerts = self.messages.list_unplaced(has_file_input).into_iter().map(|message| *create_alert(&message).0);
        root.children[NOTICES_INDEX].children.extend(alerts);
    }

    fn build_root(&self, context: &ViewContext) -> NodeBuilder {
        let is_busy =
            self.session.is_parsing() || self.sampler.is_running() || self.views.activity == Activity::Stoppable;
        let history = HistoryStatus {
            can_undo: self.history.has_entry(Direction::Undo) || self.messages.has_field_error(),
            can_redo: self.history.has_entry(Direction::Redo),
        };
        let (presentation, mut header) = (context.presentation, [create_group("bar"), create_group("tabs")]);
        if presentation.is_shown(Part::Toolbar) {
            header[0] = toolbar::build_toolbar(
                context,
                is_busy,
                (!presentation.has_tab_row()).then(|| build_history_buttons(history)),
            );
        }
        if presentation.has_tab_row() {
            header[1] = build_tab_row(context, history);
        }
        let is_sharing = self.views.list_shown_names(context).contains(&EXPORT);
        let preview = is_sharing.then(|| self.build_preview(context));
        let class_name = match context.width {
            _ if context.is_narrow() => "widget narrow",
            ..900.0 => "widget medium",
            _ => "widget",
        };
        create_node(NodeKind::Group, "", "", presentation.theme.get_name())
            .with_class(class_name)
            .with_children(header.into())
            .with_child(self.build_notices(context, is_sharing))
            .with_child(self.views.build_panes(context, preview))
    }

    /// The widget as students would get it.
    fn build_preview(&self, context: &ViewContext) -> NodeBuilder {
        let presentation = self.sharing.create_presentation(context.scenario);
        // The style sheet scales these widths down.
        let (class_name, width) = if presentation.views.len() == 1 { ("single", 700.0) } else { ("", 1000.0) };
        let mut context = ViewContext { presentation: &presentation, width, ..*context };
        context.overlay = self.views.create_overlay(&context);
        let mut preview = create_node(NodeKind::Preview, "", "What students get", "")
            .with_class(class_name)
            .with_child(self.build_root(&context));
        preview.0.visit_nodes(&mut |node| {
            node.attachments.handler = None;
            // A field must not take the error of its twin outside the preview.
            if node.kind == NodeKind::Field {
                node.name.insert_str(0, "preview:");
            }
        });
        preview
    }

    fn build_notices(&self, context: &ViewContext, is_sharing: bool) -> NodeBuilder {
        let (presentation, mut notices) = (context.presentation, create_group("notices"));
        if !is_sharing {
            let (prompt, source) = presentation
                .prompt
                .split_at(presentation.prompt.find(" Source: ").unwrap_or(presentation.prompt.len()));
            let is_example =
                presentation.prompt == context.scenario.presentation.prompt && context.scenario.is_example();
            let prompt = if is_example { context.translate_symbols(prompt) } else { prompt.into() };
            notices.add_child(create_node(NodeKind::Prompt, "", &prompt, "").with_note(source));
        }
        if context.has_overflowed {
            notices.add_child(create_alert("These true values give draws too large for a computer to hold."));
        }
        // The editor shows these beside the text to be mended.
        if self.views.list_shown_names(context).contains(&EDITOR) {
            return notices;
        }
        if let Some(progress) = context.parse_progress {
            notices.add_child(build_parse_progress(progress));
        }
        if let Some(failure) = context.parse_failure {
            let prefix = if failure.error.cause.is_question() { "" } else { "The data cannot be used. " };
            let has_editor = presentation.has_tab_row() && presentation.offered_tabs.contains(&Tab::Data);
            let suffix = if has_editor { " See the Your data tab." } else { "" };
            notices.add_child(build_parse_error(
                context,
                &failure.error,
                &format!("{prefix}{}{suffix}", failure.error.format_message()),
            ));
        }
        notices
    }
}
