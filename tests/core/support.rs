//! Drives a widget as the page does, with a clock of its own.

use mle_explorer::session::api::{self, Data};
use mle_explorer::state::{Action, codec};
use mle_explorer::ui::node::{NodeKind, ViewNode};
use mle_explorer::ui::{Explorer, PointerPhase, UiAction};
use serde_json::Value;

pub const PLOT_SIZE: (f64, f64) = (480.0, 280.0);

thread_local! {
    static CLOCK_TIME: std::cell::Cell<f64> = const { std::cell::Cell::new(0.0) };
}

/// Advances by 1 ms on each reading, so that tasks yield, and do so at the same points in every run.
fn read_advancing_clock() -> f64 {
    CLOCK_TIME.replace(CLOCK_TIME.get() + 1.0)
}

/// The characters of MathML, without its structure.
pub fn strip_tags(markup: &str) -> String {
    markup.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect()
}

pub struct Widget {
    pub explorer: Explorer,
    now: f64,
}

impl Widget {
    pub fn new(attributes: &[(&str, &str)]) -> Widget {
        let mut widget = Widget { explorer: Explorer::new(1, read_advancing_clock), now: 0.0 };
        for (name, value) in attributes {
            widget.explorer.set_attribute(name, Some(value.to_string()));
        }
        widget.explorer.apply_attributes();
        widget.run_until_idle().list_nodes();
        widget
    }

    pub fn from_example(name: &str) -> Widget {
        Widget::new(&[("example", name)])
    }

    /// One frame of 16 ms. True if more are needed.
    pub fn advance_frame(&mut self) -> bool {
        self.now += 16.0;
        self.explorer.advance_frame(self.now)
    }

    pub fn run_until_idle(&mut self) -> &mut Widget {
        assert!((0..200_000).any(|_| !self.advance_frame()), "the widget never became idle");
        self
    }

    /// What the page sends for the control with this name. Without such a control, `name` is a setting.
    pub fn dispatch_control(&mut self, name: &str, value: &str) {
        let is_target = |node: &&ViewNode| match node.kind {
            NodeKind::Group | NodeKind::Pane | NodeKind::Plot => false,
            // `tab` is set as the attribute is, so that it takes a view's name too.
            NodeKind::Tab => false,
            NodeKind::Button => node.name == name && node.value == value,
            _ => node.name == name,
        };
        let kinds: Vec<NodeKind> = self.list_nodes().iter().filter(is_target).map(|node| node.kind).collect();
        let (owned_name, text) = (name.to_string(), value.to_string());
        let action = match name {
            "stop" => UiAction::Stop,
            "undo" => UiAction::Undo,
            "redo" => UiAction::Redo,
            "end-input" => UiAction::EndInput,
            "paste" => UiAction::Paste(text),
            "file" => UiAction::Upload(text),
            "data" | "clear" if kinds.is_empty() => UiAction::Paste(text),
            _ if kinds.is_empty() => {
                return self
                    .explorer
                    .dispatch_state_action(name, Action::ApplySetting { name: owned_name.leak(), text });
            }
            _ if kinds == [NodeKind::Slider] => UiAction::Slide(owned_name, value.parse().unwrap()),
            _ if kinds == [NodeKind::Checkbox] => UiAction::Toggle(owned_name, value == "on"),
            _ => UiAction::Submit(owned_name, text),
        };
        self.explorer.dispatch_action(action);
    }

    pub fn use_control(&mut self, name: &str, value: &str) -> &mut Widget {
        self.dispatch_control(name, value);
        self.run_until_idle()
    }

    pub fn dispatch_pointer(&mut self, plot: &str, phase: PointerPhase, (x, y): (f64, f64)) {
        self.explorer.dispatch_action(UiAction::Pointer(plot.into(), phase, x, y));
    }

    pub fn set_attribute(&mut self, name: &str, value: Option<&str>) -> &mut Widget {
        self.explorer.set_attribute(name, value.map(String::from));
        self.explorer.apply_attributes();
        self.run_until_idle()
    }

    /// Presses at the first point on a plot, moves through the others, and lets go. Points are in data coordinates.
    pub fn drag_pointer(&mut self, plot: &str, points: &[(f64, f64)]) -> &mut Widget {
        self.list_nodes();
        let transform = self.explorer.screen.layout_plot(plot, PLOT_SIZE, true).unwrap().transform;
        for (step, &point) in points.iter().enumerate() {
            self.dispatch_pointer(
                plot,
                if step == 0 { PointerPhase::Down } else { PointerPhase::Move },
                transform.to_pixel(point),
            );
            self.advance_frame();
        }
        self.dispatch_pointer(plot, PointerPhase::Up, (0.0, 0.0));
        self.run_until_idle()
    }

    pub fn list_nodes(&mut self) -> Vec<ViewNode> {
        let mut nodes = Vec::new();
        self.explorer
            .build_view()
            .visit_nodes(&mut |node| nodes.push(ViewNode { children: Vec::new(), ..node.clone() }));
        nodes
    }

    /// All the text on screen, with spaces between its pieces.
    pub fn get_text(&mut self) -> String {
        let shown = |node: ViewNode| {
            let value = match node.kind {
                NodeKind::Reading => return [strip_tags(&node.name), node.label, node.value, String::new()],
                NodeKind::Math => strip_tags(&node.value),
                _ => String::new(),
            };
            [node.label, value, strip_tags(&node.note), node.error]
        };
        self.list_nodes()
            .into_iter()
            .filter(|node| node.kind != NodeKind::Option)
            .flat_map(shown)
            .filter(|text| !text.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[track_caller]
    pub fn assert_shows_text(&mut self, expected: &str) -> &mut Widget {
        let text = self.get_text();
        assert!(text.contains(expected), "{expected:?} is not in: {text}");
        self
    }

    pub fn get_alerts(&mut self) -> String {
        self.list_nodes()
            .into_iter()
            .map(|node| if node.kind == NodeKind::Alert { node.label } else { node.error })
            .collect()
    }

    pub fn get_result(&mut self) -> Value {
        serde_json::to_value(self.explorer.compute_result()).unwrap()
    }

    /// A number of the result, by a path such as "/estimate/p".
    #[track_caller]
    pub fn get_number(&mut self, path: &str) -> f64 {
        get_number_at(&self.get_result(), path)
    }

    pub fn get_sample(&self) -> Vec<f64> {
        self.explorer.session.sample.values.clone()
    }

    pub fn get_state(&self) -> String {
        codec::encode_state(&self.explorer.session.scenario)
    }
}

#[track_caller]
pub fn get_number_at(result: &Value, path: &str) -> f64 {
    result.pointer(path).and_then(Value::as_f64).unwrap_or_else(|| panic!("no number at {path} in {result}"))
}

pub fn fit_data(model: &str, known: &str, prior: &str, data: Data) -> Result<Value, String> {
    let mut scenario = api::create_scenario(model, "", known, 0)?;
    scenario.apply_setting("prior", prior).map_err(|error| error.to_string())?;
    api::finish_fit(&mut api::start_fit(scenario, data)?).map(|result| serde_json::to_value(result).unwrap())
}

pub fn fit_text(model: &str, known: &str, prior: &str, text: &str) -> Value {
    fit_data(model, known, prior, Data::Text(text)).unwrap()
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
