//! What the page was last given: the node tree, and the figures and handlers that stay in the core.

use super::node::{ControlValue, Handler, NodeKind, ViewNode};
use crate::numeric::solve::Point;
use crate::plot::{DisplayList, Figure, PlotTransform, layout_figure};

struct Plot {
    name: String,
    figure: Box<Figure>,
    /// As last drawn.
    transform: Option<PlotTransform>,
    /// The figure has not changed since it was drawn.
    is_drawn: bool,
}

struct Control {
    kind: NodeKind,
    name: String,
    /// Tells buttons with one name apart.
    button_value: Option<String>,
    handler: Handler,
}

pub struct Screen {
    /// In pixels of a widget with the default font size.
    pub(super) width: f64,
    pub(super) prefers_reduced_motion: bool,
    /// For screen readers. It changes only while the widget is at rest.
    pub(super) announcement: String,
    sent_tree: Option<ViewNode>,
    plots: Vec<Plot>,
    controls: Vec<Control>,
}

impl Default for Screen {
    fn default() -> Screen {
        let (announcement, sent_tree, plots, controls) = Default::default();
        Screen { width: 1000.0, prefers_reduced_motion: false, announcement, sent_tree, plots, controls }
    }
}

impl Screen {
    /// Moves the figures and handlers out of `root`.
    pub(super) fn take_attachments(&mut self, root: &mut ViewNode) {
        let mut previous_plots = std::mem::take(&mut self.plots);
        self.controls.clear();
        root.visit_nodes(&mut |node| {
            if let Some(handler) =
                node.attachments.handler.take().filter(|_| !node.disabled || node.kind == NodeKind::Area)
            {
                let is_button = matches!(node.kind, NodeKind::Button | NodeKind::Tab);
                let button_value = is_button.then(|| node.value.clone());
                self.controls.push(Control { kind: node.kind, name: node.name.clone(), button_value, handler });
            }
            let Some(figure) = node.attachments.figure.take() else { return };
            let previous_index = previous_plots.iter().position(|plot| plot.name == node.name);
            self.plots.push(match previous_index.map(|index| previous_plots.swap_remove(index)) {
                Some(previous) if previous.is_drawn && figure.is_visually_equal(&previous.figure) => previous,
                previous => {
                    let transform = previous.and_then(|previous| previous.transform);
                    Plot { name: node.name.clone(), figure, transform, is_drawn: false }
                }
            });
        });
    }

    /// The part of `root` that the page does not have yet.
    pub(super) fn diff_tree(&mut self, mut root: ViewNode) -> ViewNode {
        let difference = root.diff_against(self.sent_tree.as_ref());
        self.sent_tree = Some(root);
        difference
    }

    pub(super) fn resend_view(&mut self) {
        self.sent_tree = None;
    }

    /// Makes the next diff include the nodes with this name, even if they are unchanged.
    pub(super) fn resend_control(&mut self, name: &str) {
        let Some(root) = &mut self.sent_tree else { return };
        root.visit_nodes(&mut |node| {
            if node.name == name {
                node.kind = NodeKind::Same;
            }
        });
    }

    /// A slider and a field can share a name, and so can a plot and the text box.
    pub(super) fn find_handler(&self, name: &str, value: ControlValue) -> Option<&Handler> {
        let accepts_value = |control: &Control| match (control.kind, value) {
            (NodeKind::Slider, _) => matches!(value, ControlValue::Number(_)),
            (NodeKind::Plot, _) => matches!(value, ControlValue::Point(_)),
            (_, ControlValue::Text(text)) => control.button_value.as_ref().is_none_or(|own| own == text),
            (kind, _) => kind == NodeKind::Checkbox,
        };
        self.controls
            .iter()
            .find(|control| control.name == name && accepts_value(control))
            .map(|control| &control.handler)
    }

    /// The named plot, laid out for `size`. None if it is as last drawn and `is_forced` is false.
    pub fn layout_plot(&mut self, name: &str, size: Point, is_forced: bool) -> Option<DisplayList> {
        let plot = self.plots.iter_mut().find(|plot| plot.name == name).filter(|plot| is_forced || !plot.is_drawn)?;
        let display_list = layout_figure(&plot.figure, size);
        (plot.transform, plot.is_drawn) = (Some(display_list.transform.clone()), true);
        Some(display_list)
    }

    /// In the order on screen.
    pub(super) fn list_figures(&self) -> Vec<&Figure> {
        self.plots.iter().map(|plot| &*plot.figure).collect()
    }

    pub fn get_figure(&self, name: &str) -> Option<&Figure> {
        self.plots.iter().find(|plot| plot.name == name).map(|plot| &*plot.figure)
    }

    pub(super) fn get_transform(&self, name: &str) -> Option<&PlotTransform> {
        self.plots.iter().find(|plot| plot.name == name)?.transform.as_ref()
    }
}
