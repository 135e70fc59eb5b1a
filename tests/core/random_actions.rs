//! Random sequences of every action, with hostile values. `SEQUENCES=100000` runs more; `FIRST` picks the first seed.

use crate::support::{PLOT_SIZE, Widget};
use mle_explorer::export::Addresses;
use mle_explorer::model::{Rng, list_models};
use mle_explorer::plot::Shape;
use mle_explorer::state::attributes::ATTRIBUTES;
use mle_explorer::state::{Choice, Part};
use mle_explorer::ui::PointerPhase::{Cancel, Down, Leave, Move, Up};
use mle_explorer::ui::node::{NodeKind, SliderRange, ViewNode};
use mle_explorer::ui::{UiAction, list_views};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const NUMBERS: [&str; 24] = [
    "0",
    "1",
    "-1",
    "2",
    "3",
    "9",
    "0.5",
    "0.25",
    "0.999999999",
    "7.25",
    "40",
    "1e9",
    "1000000000.5",
    "1e-9",
    "1e15",
    "1e300",
    "-1e300",
    "1e-300",
    "1e308",
    "-1e308",
    "5e-324",
    "",
    "nan",
    "<é>",
];

fn choose_number(rng: &mut Rng) -> &'static str {
    let tame = rng.random_bool(0.5);
    NUMBERS[..if tame { 11 } else { NUMBERS.len() }].choose(rng).unwrap()
}

fn generate_text(rng: &mut Rng, is_paired: bool) -> String {
    let pool: Vec<&str> = (0..rng.random_range(1..6)).map(|_| choose_number(rng)).collect();
    let row =
        |rng: &mut Rng| format!("{} {}\n", if is_paired { choose_number(rng) } else { "" }, pool.choose(rng).unwrap());
    (0..*[1, 2, 3, 5, 12].choose(rng).unwrap()).map(|_| row(rng)).collect()
}

fn generate_attribute_value(rng: &mut Rng, widget: &Widget, name: &str) -> String {
    let model = widget.explorer.session.scenario.model.clone();
    let parameter = &model.get_parameters().choose(rng).unwrap().name;
    match name {
        "model" => list_models().choose(rng).unwrap().get_name().into(),
        "data" => generate_text(rng, model.has_predictors()),
        "known" => parameter.into(),
        "params" | "guess" | "candidates" => format!("{parameter}={}", choose_number(rng)),
        "prior" => format!(
            "{parameter} ~ {}({}, {})",
            ["beta", "gamma", "normal", "laplace"].choose(rng).unwrap(),
            choose_number(rng),
            choose_number(rng)
        ),
        "tab" | "views" => join_names(rng, list_views().iter().map(|(_, info)| info.name).collect(), name == "views"),
        "hide" => join_names(rng, Part::NAMES.into(), true),
        "symbols" => format!("{parameter}={}", ["theta", "b_1", "<", "é"].choose(rng).unwrap()),
        _ => choose_number(rng).into(),
    }
}

fn join_names(rng: &mut Rng, names: Vec<&str>, is_list: bool) -> String {
    let count = if is_list { rng.random_range(1..4) } else { 1 };
    (0..count).map(|_| *names.choose(rng).unwrap()).collect::<Vec<_>>().join(" ")
}

pub fn use_control(rng: &mut Rng, widget: &mut Widget) -> String {
    let mut controls: Vec<ViewNode> = Vec::new();
    widget.explorer.build_view().visit_nodes(&mut |item| {
        if !item.name.is_empty()
            && !item.disabled
            && !matches!(item.kind, NodeKind::Group | NodeKind::Pane | NodeKind::Reading)
        {
            controls.push(item.clone());
        }
    });
    if controls.is_empty() {
        return "no control".into();
    }
    // Later controls belong to the open tab, which deserves more than its share.
    let control = &controls[rng.random_range(0..controls.len()).max(rng.random_range(0..controls.len()))];
    let value = match control.kind {
        NodeKind::Plot => {
            for phase in [Move, Down, Move, Move, *[Up, Cancel, Leave].choose(rng).unwrap()] {
                widget.dispatch_pointer(
                    &control.name,
                    phase,
                    (rng.random_range(-50.0..530.0), rng.random_range(-50.0..330.0)),
                );
            }
            widget.explorer.dispatch_action(mle_explorer::ui::UiAction::Nudge(
                control.name.clone(),
                rng.random_range(-1..2).into(),
                rng.random_range(-10..11).into(),
            ));
            return format!("drag {}", control.name);
        }
        NodeKind::Export => {
            return widget
                .explorer
                .export_text(&control.name, Addresses::default())
                .map_or("refused", |_| "export")
                .into();
        }
        NodeKind::Select | NodeKind::Menu | NodeKind::Segments => control.children.choose(rng).unwrap().value.clone(),
        NodeKind::Slider => {
            let SliderRange { min, max, step, .. } = control.range.unwrap();
            (min + step * (rng.random::<f64>() * (max - min) / step).round()).to_string()
        }
        NodeKind::Area | NodeKind::File => generate_attribute_value(rng, widget, "data"),
        NodeKind::Field if control.name == "sample-size" => ["1", "2", "300", "0"].choose(rng).unwrap().to_string(),
        NodeKind::Field => choose_number(rng).into(),
        _ if control.name == "repeat" => ["0", "1", "100"].choose(rng).unwrap().to_string(),
        _ => control.value.clone(),
    };
    let name = control.name.clone();
    widget.explorer.dispatch_action(match control.kind {
        NodeKind::Slider => UiAction::Slide(name, value.parse().unwrap()),
        NodeKind::Checkbox => UiAction::Toggle(name, !control.active),
        NodeKind::File => UiAction::Upload(value.clone()),
        _ => UiAction::Submit(name, value.clone()),
    });
    format!("{}={value:?}", control.name)
}

fn check_screen(widget: &mut Widget) {
    for item in widget.list_nodes() {
        let written = if item.kind == NodeKind::Alert || item.kind == NodeKind::Area {
            String::new()
        } else {
            format!("{} {}", item.label, item.note)
        };
        let value = if matches!(item.kind, NodeKind::Reading | NodeKind::Slider) { item.value.as_str() } else { "" };
        assert!(
            ![written.as_str(), value].iter().any(|text| text.contains("NaN") || text.contains("undefined")),
            "{written} {value}"
        );
        for (_, opacity, shape) in widget
            .explorer
            .screen
            .layout_plot(&item.name, PLOT_SIZE, true)
            .filter(|_| item.kind == NodeKind::Plot)
            .map_or(Vec::new(), |picture| picture.shapes)
        {
            let points = match shape {
                Shape::Path { points, .. } | Shape::Polygon(points) => points,
                Shape::Circle { center, .. } => vec![center],
                Shape::Text { at, text, .. } => vec![Some(at).filter(|_| !text.contains("undefined")).expect(&text)],
            };
            assert!(
                opacity.is_finite() && points.iter().all(|point| point.0.abs() < 1e3 && point.1.abs() < 1e3),
                "{} {points:?}",
                item.name
            );
        }
    }
}

fn run_sequence(seed: u64, steps: &mut Vec<String>) {
    let mut rng = Rng::seed_from_u64(seed);
    let tab = list_views().choose(&mut rng).unwrap().1.name;
    let model = &*list_models().choose(&mut rng).unwrap().get_name().to_owned();
    let mut widget =
        Widget::new(&[("model", model), ("tab", tab), ("animate", if seed.is_multiple_of(4) { "on" } else { "off" })]);
    steps.push(format!("{model} {tab}"));
    for _ in 0..12 {
        match rng.random_range(0..10) {
            0..2 => {
                steps.push("estimate".into());
                widget.dispatch_control("estimate", "");
            }
            2..5 => {
                let names = if rng.random_bool(0.85) {
                    &["params", "known", "data", "guess", "candidates", "prior", "views", "null-value"][..]
                } else {
                    &ATTRIBUTES
                };
                let name = *names.choose(&mut rng).filter(|name| **name != "sample-size").unwrap_or(&"model");
                let value = Some(generate_attribute_value(&mut rng, &widget, name)).filter(|_| rng.random_bool(0.9));
                steps.push(format!("attribute {name}={value:?}"));
                widget.explorer.set_attribute(name, value);
                widget.explorer.apply_attributes();
            }
            _ => {
                let step = use_control(&mut rng, &mut widget);
                steps.push(step);
            }
        }
        widget.advance_frame();
        check_screen(&mut widget);
    }
    widget.dispatch_pointer("likelihood", mle_explorer::ui::PointerPhase::Up, (0.0, 0.0));
    widget.use_control("stop", "");
    let mut copy = Widget::new(&[("state", &widget.get_state())]);
    assert_eq!((copy.get_sample(), copy.get_result()), (widget.get_sample(), widget.get_result()));
    for (restored, original) in copy
        .explorer
        .session
        .scenario
        .format_lines()
        .lines()
        .zip(widget.explorer.session.scenario.format_lines().lines())
    {
        assert_eq!(restored, original);
    }
}

#[test]
fn nothing_panics_hangs_or_shows_nan_and_the_state_round_trips() {
    let setting = |name: &str, otherwise: u64| std::env::var(name).map_or(otherwise, |value| value.parse().unwrap());
    let (first, mut failures) = (setting("FIRST", 0), 0);
    for seed in first..first + setting("SEQUENCES", 250) {
        let mut steps = Vec::new();
        if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run_sequence(seed, &mut steps))).is_err() {
            println!("seed {seed} failed after: {}", steps.join("; "));
            failures += 1;
        }
    }
    assert_eq!(failures, 0);
}
