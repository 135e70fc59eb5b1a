//! SVG snapshots of the two main plots, which double as a gallery. Review changes by opening the files.

use crate::support::{PLOT_SIZE, Widget, assert_close};
use mle_explorer::model::list_models;
use mle_explorer::numeric::Interval;
use mle_explorer::plot::{Figure, Kind, Role, Style, format_svg, layout_figure};

#[test]
fn the_main_plots_look_as_they_did() {
    let colors = [
        0xffffff, 0x1d2130, 0x565d70, 0xe6e8ee, 0x2f6fb0, 0xab5400, 0x2b2f3c, 0x0a7566, 0xd4a638, 0x75560c, 0x6b5f8f,
        0xa02d84, 0x6a46c4, 0xbd2a35,
    ];
    let style = Style { colors: colors.into(), font: "sans-serif".into() };
    let cases: [(&str, &[(&str, &str)]); 7] = [
        ("empty", &[]),
        ("all-heads", &[("data", "HHHHH")]),
        (
            "normal-guess",
            &[("model", "normal"), ("data", "-1.1 -0.1 0.55 0.8 1.9"), ("known", "sigma"), ("guess", "mu=-0.6")],
        ),
        ("no-spread", &[("model", "normal"), ("data", "4.2")]),
        ("uniform-cliff", &[("model", "uniform"), ("data", "1 2.5 4"), ("scale", "likelihood")]),
        ("two-peaks", &[("example", "two-peaks"), ("tab", "")]),
        ("three-lines", &[("example", "three-lines"), ("scale", "loss"), ("tab", "")]),
    ];
    for (name, attributes) in cases {
        let mut widget = Widget::new(attributes);
        widget.list_nodes();
        insta::assert_binary_snapshot!(
            &*format!("{name}.svg"),
            format_svg(&widget.explorer.export_picture().unwrap(), &style).into_bytes()
        );
    }
}

#[test]
fn no_plot_is_blank_for_any_model_at_any_size() {
    let in_view = |figure: &Figure, role: Role| {
        let points = figure.marks.iter().filter(|mark| mark.role == role).flat_map(|mark| &mark.points);
        let (all, span) =
            (points.clone().count(), [figure.x.interval.with_padding(0.01), figure.y.interval.with_padding(0.01)]);
        2 * points.filter(|point| span[0].contains(point.0) && span[1].contains(point.1)).count() > all
    };
    for (model, known) in
        list_models().iter().flat_map(|model| [(model.get_name(), None), (model.get_name(), Some(""))])
    {
        let mut widget = Widget::new(&[("model", model), ("animate", "off")]);
        widget.set_attribute("known", known);
        for batch in ["1", "1", "1", "1000", "1"] {
            widget.list_nodes();
            let (n, explorer) = (widget.get_sample().len(), &widget.explorer);
            let (data, likelihood) =
                (explorer.screen.get_figure("data").unwrap(), explorer.screen.get_figure("likelihood").unwrap());
            assert!(in_view(data, Role::Truth), "{model} at n = {n} has no true distribution");
            let is_drawn = likelihood.marks.iter().any(|mark| mark.role == Role::Likelihood && mark.points.len() > 3);
            assert!(is_drawn, "{model} at n = {n}");
            widget.use_control("sample-size", batch).use_control("estimate", "");
        }
    }
}

#[test]
fn labels_from_users_stay_text_in_svg() {
    let mut widget = Widget::new(&[("model", "normal"), ("data", "<script>&\n1\n2"), ("candidates", "<b>: mu=1")]);
    widget.list_nodes();
    let document = format_svg(
        &widget.explorer.export_picture().unwrap(),
        &Style { colors: Vec::new(), font: "\"A\" <font>".into() },
    );
    assert!(
        document.contains("&lt;script&gt;&amp;")
            && document.contains("&lt;b&gt;")
            && !document.contains("<script")
            && !document.contains("<font")
    );
}

#[test]
fn control_characters_do_not_reach_the_svg() {
    let mut figure = Figure::new(Interval::UNIT, "a\0b\u{1b}c\u{ffff}", Interval::UNIT, "");
    figure.add_label(Role::Text, &[(0.5, 0.5)], "d\u{8}e");
    let document =
        format_svg(&layout_figure(&figure, PLOT_SIZE), &Style { colors: Vec::new(), font: "f\u{c}g".into() });
    for expected in ["a\u{fffd}b\u{fffd}c\u{fffd}", "d\u{fffd}e", "f\u{fffd}g"] {
        assert!(document.contains(expected), "{expected}");
    }
}

#[test]
fn a_confidence_contour_stays_on_its_level_where_the_region_leaves_the_frame() {
    for (data, is_clipped) in [("1 2", true), ("1 2 4 5 5 6 7 7 8 9 9 10 12 13 13 15 16 18 20 21", false)] {
        let mut widget = Widget::new(&[("model", "normal"), ("data", data)]);
        widget.list_nodes();
        let values = widget.get_sample();
        let compute_log_likelihood = |(mu, sigma): (f64, f64)| -> f64 {
            values.iter().map(|x| -sigma.ln() - ((x - mu) / sigma).powi(2) / 2.0).sum()
        };
        let maximum = compute_log_likelihood((widget.get_number("/estimate/mu"), widget.get_number("/estimate/sigma")));
        let marks = widget.explorer.screen.get_figure("likelihood").unwrap().marks.iter();
        let contours: Vec<_> = marks
            .filter(|mark| mark.role == Role::Estimate && mark.kind != Kind::Label && mark.points.len() > 2)
            .collect();
        assert_eq!(contours[0].points.first() != contours[0].points.last() || contours.len() > 1, is_clipped);
        for &point in contours.iter().flat_map(|contour| &contour.points) {
            // Half of the χ² quantile with 2 degrees of freedom is −ln 0.05.
            assert_close(maximum - compute_log_likelihood(point), -0.05_f64.ln(), 0.02);
        }
    }
}
