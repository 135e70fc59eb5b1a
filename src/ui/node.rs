//! What is on screen, as a tree of a few kinds of node. The page draws nodes and knows nothing of their meaning.

use super::action::Command;
use super::context::ViewContext;
use crate::numeric::Interval;
use crate::numeric::solve::Point;
use crate::plot::{Figure, Role};
use crate::state::ActionError;
use serde::Serialize;
use std::rc::Rc;
use tsify::Tsify;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum NodeKind {
    /// The same as in the previous view.
    #[default]
    Same,
    Group,
    Heading,
    Text,
    /// The root of the view with this name.
    Pane,
    /// A group that its label opens and closes. It opens by itself when `active` becomes true.
    Disclosure,
    /// A group that is only to be looked at.
    Preview,
    /// The page's own prompt, or else the label.
    Prompt,
    /// `value` is MathML.
    Math,
    Alert,
    /// Spoken by screen readers when it changes.
    Status,
    Plot,
    /// An equation: `name` is the MathML of its left side, `label` the relation and `value` the number.
    Reading,
    Chip,
    /// Scrolls its children, by keyboard too.
    Scroller,
    /// The last cell of a short row spans the remaining columns.
    Table,
    Row,
    Meter,
    Button,
    /// A button that shows the icon with its name, and keeps the focus when it is disabled.
    Icon,
    /// A small button that stays pressed while `active`.
    Toggle,
    Tab,
    /// Copies, or downloads, the export with this name.
    Export,
    Fullscreen,
    Select,
    /// A select that shows its label in place of its choice.
    Menu,
    Segments,
    Option,
    /// `note` is its accessible name, if the label alone is unclear.
    Checkbox,
    Slider,
    /// Acts on each keystroke if `active`; otherwise only checks until the user has finished.
    /// `note` is the MathML that stands before it.
    Field,
    /// Read-only if `disabled`.
    Area,
    File,
    /// Text to copy, with the status in `note`. It is selected when `active` becomes true.
    Output,
}

#[derive(Clone, Copy)]
pub enum ControlValue<'a> {
    Text(&'a str),
    Number(f64),
    Flag(bool),
    /// A press on a plot, in its data coordinates.
    Point(Point),
}

/// Runs when the control is used, with the results as they are then.
pub type Handler = Rc<dyn Fn(&ViewContext, ControlValue) -> Result<Command, ActionError>>;

/// What a node holds for the core alone. It is removed before the tree is compared or sent.
#[derive(Clone, Default)]
pub struct Attachments {
    pub(super) figure: Option<Box<Figure>>,
    pub(super) handler: Option<Handler>,
}

impl PartialEq for Attachments {
    fn eq(&self, _: &Attachments) -> bool {
        true
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Tsify)]
pub struct SliderRange {
    pub value: f64,
    pub min: f64,
    pub max: f64,
    pub step: f64,
}

fn is_false(flag: &bool) -> bool {
    !flag
}

/// Empty fields are left out.
#[derive(Clone, Default, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ViewNode {
    pub kind: NodeKind,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub label: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub value: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub error: String,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub class_name: &'static str,
    #[serde(default, skip_serializing_if = "is_false")]
    pub active: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub disabled: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<SliderRange>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<ViewNode>,
    #[serde(skip)]
    pub attachments: Attachments,
}

impl ViewNode {
    /// Visits this node and then each descendant.
    pub fn visit_nodes(&mut self, visitor: &mut dyn FnMut(&mut ViewNode)) {
        visitor(self);
        self.children.iter_mut().for_each(|child| child.visit_nodes(visitor));
    }

    /// A copy in which whatever equals `previous` is [`NodeKind::Same`], so that the page can skip it.
    pub fn diff_against(&mut self, previous: Option<&ViewNode>) -> ViewNode {
        let previous = previous
            .filter(|other| (other.kind, &other.name, other.class_name) == (self.kind, &self.name, self.class_name));
        if previous == Some(self) {
            return ViewNode::default();
        }
        let mut children = std::mem::take(&mut self.children);
        let mut copy = self.clone();
        // Only groups draw their children one by one.
        let get_previous = |index: usize| {
            previous
                .filter(|previous| {
                    matches!(previous.kind, NodeKind::Group | NodeKind::Pane | NodeKind::Disclosure | NodeKind::Preview)
                })?
                .children
                .get(index)
        };
        copy.children =
            children.iter_mut().enumerate().map(|(index, child)| child.diff_against(get_previous(index))).collect();
        self.children = children;
        copy
    }
}

/// Changes a node in place behind one pointer, so that a chain of calls copies nothing.
pub struct NodeBuilder(pub Box<ViewNode>);

impl NodeBuilder {
    pub fn with_class(mut self, class_name: &'static str) -> NodeBuilder {
        self.0.class_name = class_name;
        self
    }

    pub fn with_note(mut self, note: &str) -> NodeBuilder {
        self.0.note = note.into();
        self
    }

    pub fn with_active(mut self, is_active: bool) -> NodeBuilder {
        self.0.active = is_active;
        self
    }

    pub fn with_disabled(mut self, is_disabled: bool) -> NodeBuilder {
        self.0.disabled = is_disabled;
        self
    }

    pub fn add_child(&mut self, child: NodeBuilder) {
        self.0.children.push(*child.0);
    }

    pub fn with_child(mut self, child: NodeBuilder) -> NodeBuilder {
        self.add_child(child);
        self
    }

    pub fn with_children(mut self, children: Vec<NodeBuilder>) -> NodeBuilder {
        children.into_iter().for_each(|child| self.add_child(child));
        self
    }

    /// For a select or for segments.
    pub fn add_option(&mut self, value: &str, label: &str) {
        self.add_child(create_node(NodeKind::Option, "", label, value).with_active(self.0.value == value));
    }

    /// For a table.
    pub fn add_text_row(&mut self, cells: &[&str]) {
        self.add_child(create_text_row(cells));
    }
}

pub fn create_node(kind: NodeKind, name: &str, label: &str, value: &str) -> NodeBuilder {
    NodeBuilder(Box::new(ViewNode {
        kind,
        name: name.into(),
        label: label.into(),
        value: value.into(),
        ..ViewNode::default()
    }))
}

pub fn create_group(class_name: &'static str) -> NodeBuilder {
    create_node(NodeKind::Group, "", "", "").with_class(class_name)
}

pub fn create_text(text: &str) -> NodeBuilder {
    create_node(NodeKind::Text, "", text, "")
}

pub fn create_heading(text: &str) -> NodeBuilder {
    create_node(NodeKind::Heading, "", text, "")
}

pub fn create_alert(text: &str) -> NodeBuilder {
    create_node(NodeKind::Alert, "", text, "")
}

pub fn create_math(mathml: &str) -> NodeBuilder {
    create_node(NodeKind::Math, "", "", mathml)
}

pub fn create_reading(role: Role, mathml: &str, relation: &str, value: &str) -> NodeBuilder {
    create_node(NodeKind::Reading, mathml, relation, value).with_class(role.get_name())
}

pub fn create_meter(role: Role, label: &str, fraction: f64) -> NodeBuilder {
    let per_mille = (1000.0 * Interval::UNIT.clamp(fraction)) as usize;
    create_node(NodeKind::Meter, "", label, &per_mille.to_string()).with_class(role.get_name())
}

pub fn create_row() -> NodeBuilder {
    create_node(NodeKind::Row, "", "", "")
}

pub fn create_text_row(cells: &[&str]) -> NodeBuilder {
    cells.iter().fold(create_row(), |row, cell| row.with_child(create_text(cell)))
}

pub fn create_table(label: &str, headings: &[&str]) -> NodeBuilder {
    create_node(NodeKind::Table, "", label, "").with_child(create_text_row(headings))
}

pub fn wrap_in_scroller(table: NodeBuilder) -> NodeBuilder {
    create_node(NodeKind::Scroller, "", &table.0.label, "").with_child(table)
}

pub fn create_plot(name: &str, description: &str, figure: Figure) -> NodeBuilder {
    let mut node = create_node(NodeKind::Plot, name, description, "");
    node.0.attachments.figure = Some(Box::new(figure));
    node
}
