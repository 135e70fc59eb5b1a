//! Nodes that the user can operate. Each has a handler, which turns its value into a typed command.

use super::action::{Command, IntoCommand};
use super::context::ViewContext;
use super::node::{ControlValue, Handler, NodeBuilder, NodeKind, SliderRange, create_node};
use crate::numeric::solve::Point;
use crate::state::{Action, Choice, ViewSetting};
use std::rc::Rc;

impl NodeBuilder {
    fn with_handler(mut self, handler: Handler) -> NodeBuilder {
        self.0.attachments.handler = Some(handler);
        self
    }

    pub fn on_press<R: IntoCommand>(self, handle: impl Fn(&ViewContext) -> R + 'static) -> NodeBuilder {
        self.with_handler(Rc::new(move |context, _| handle(context).into_command()))
    }

    /// For a field, a select or segments.
    pub fn on_text<R: IntoCommand>(self, handle: impl Fn(&ViewContext, &str) -> R + 'static) -> NodeBuilder {
        self.with_handler(Rc::new(move |context, value| match value {
            ControlValue::Text(text) => handle(context, text).into_command(),
            _ => Ok(Command::None),
        }))
    }

    /// For a slider.
    pub fn on_number<R: IntoCommand>(self, handle: impl Fn(&ViewContext, f64) -> R + 'static) -> NodeBuilder {
        self.with_handler(Rc::new(move |context, value| match value {
            ControlValue::Number(number) if number.is_finite() => handle(context, number).into_command(),
            _ => Ok(Command::None),
        }))
    }

    /// For a checkbox.
    pub fn on_toggle<R: IntoCommand>(self, handle: impl Fn(&ViewContext, bool) -> R + 'static) -> NodeBuilder {
        self.with_handler(Rc::new(move |context, value| match value {
            ControlValue::Flag(is_on) => handle(context, is_on).into_command(),
            _ => Ok(Command::None),
        }))
    }

    /// For a plot, as it is pressed or dragged on.
    pub fn on_point(self, handle: fn(&ViewContext, Point) -> Action) -> NodeBuilder {
        self.with_handler(Rc::new(move |context, value| match value {
            ControlValue::Point(point) => handle(context, point).into_command(),
            _ => Ok(Command::None),
        }))
    }

    /// The control's text is the value of the setting with this name.
    pub fn on_setting(self, name: &'static str) -> NodeBuilder {
        self.on_text(move |_, text| Action::ApplySetting { name, text: text.into() })
    }

    /// The slider's number is the value of `setting`.
    pub fn on_view_setting(self, setting: &'static ViewSetting) -> NodeBuilder {
        self.on_number(move |_, value| Action::SetViewSetting(setting, value))
    }
}

pub fn create_button(name: &str, label: &str) -> NodeBuilder {
    create_node(NodeKind::Button, name, label, "")
}

pub fn create_checkbox(name: &str, label: &str, is_checked: bool) -> NodeBuilder {
    create_node(NodeKind::Checkbox, name, label, "").with_active(is_checked)
}

/// Applies its text when the user has finished.
pub fn create_field(name: &str, label: &str, value: &str) -> NodeBuilder {
    create_node(NodeKind::Field, name, label, value)
}

/// Applies its text on each keystroke.
pub fn create_live_field(name: &str, label: &str, value: &str) -> NodeBuilder {
    create_field(name, label, value).with_active(true)
}

pub fn create_select(name: &str, label: &str, value: &str) -> NodeBuilder {
    create_node(NodeKind::Select, name, label, value)
}

/// One button for each of `values`, with these labels.
pub fn create_segments(name: &str, label: &str, chosen: &str, values: &[&str], labels: &[&str]) -> NodeBuilder {
    let mut node = create_node(NodeKind::Segments, name, label, chosen);
    values.iter().zip(labels).for_each(|(value, label)| node.add_option(value, label));
    node
}

pub fn create_choice_segments<C: Choice>(name: &str, label: &str, chosen: C, labels: &[&str]) -> NodeBuilder {
    create_segments(name, label, chosen.get_name(), C::NAMES, labels)
}

/// `note` is the value in words.
pub fn create_slider(name: &str, label: &str, range: SliderRange, note: &str) -> NodeBuilder {
    let mut node = create_node(NodeKind::Slider, name, label, "").with_note(note);
    node.0.range = Some(range);
    node
}
