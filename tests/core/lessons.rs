//! What the tabs and the formula teach, read off the screen.

use crate::support::{Widget, assert_close, fit_data, get_number_at};
use mle_explorer::numeric::Interval;
use mle_explorer::numeric::format::format_log_value;
use mle_explorer::session::api::Data;
use mle_explorer::ui::list_views;

#[test]
fn the_formula_multiplies_groups_and_blames() {
    let mut widget = Widget::new(&[("example", "marbles"), ("tab", "")]);
    widget.assert_shows_text("L=p4(1−p) =").assert_shows_text("= 0.03125").assert_shows_text("≈ 2.6 times");
    widget.use_control("guess:p", "1").assert_shows_text("x₄ = B is impossible");
    assert!(
        widget
            .list_nodes()
            .iter()
            .any(|item| item.kind == mle_explorer::ui::node::NodeKind::Chip && item.active && item.value == "3")
    );
    // 2⁻¹⁰⁰⁰⁰ is 5.012e-3011.
    let mut widget = Widget::new(&[("data", &"HT".repeat(5000)), ("scale", "likelihood")]);
    widget.assert_shows_text("(0.5)⁵⁰⁰⁰").assert_shows_text("≈ 5.012×10⁻³⁰¹¹");
    assert_eq!(widget.explorer.screen.get_figure("likelihood").unwrap().y.title, "likelihood (×10⁻³⁰¹¹)");
}

#[test]
fn the_loss_view_adds_up_the_squares() {
    // R gives 11353.5 for cars, and the squares of the distances themselves add up to 124903.
    Widget::from_example("cars")
        .use_control("scale", "loss")
        .use_control("guess", "intercept=0 slope=0")
        .assert_shows_text("≈ 11,354 for the MLE, against ≈ 124,903");
}

#[test]
fn the_area_changes_with_a_multiplier_and_can_be_infinite() {
    Widget::from_example("marbles")
        .assert_shows_text("is 1/30")
        .use_control("multiplier", "50")
        .assert_shows_text("is ≈ 1.67")
        .use_control("multiplier-power", "9")
        .assert_shows_text("3.33×10⁷");
    Widget::new(&[("model", "uniform"), ("data", "2"), ("tab", "area")])
        .assert_shows_text("area is infinite")
        .use_control("data", "1 2 0.5")
        .assert_shows_text("is 1/8");
}

#[test]
fn a_row_of_the_grid_sums_to_one_and_a_column_does_not() {
    // Σ 5p⁴(1 − p) over p = 0.1 … 0.9 is 1.625.
    Widget::new(&[("example", "marbles"), ("tab", "slices")])
        .assert_shows_text("(top) sum to 1.")
        .assert_shows_text("(right) sum to ≈ 1.6");
}

#[test]
fn a_fair_coin_underflows_at_1075() {
    Widget::from_example("underflow")
        .use_control("factors", "1075")
        .assert_shows_text("exactly 0 at n = 1,075")
        .assert_shows_text("product is 0,")
        .use_control("factors", "1074")
        .assert_shows_text("4.94×10⁻³²⁴");
}

#[test]
fn a_product_of_large_factors_sticks_short_of_zero() {
    // 0.55 of the smallest number rounds back up to it, and 0.55ⁿ is e⁻⁷ of that from n = 1,257.
    Widget::new(&[("data", "H"), ("guess", "p=0.55"), ("tab", "underflow")])
        .assert_shows_text("sticks near 4.94×10⁻³²⁴: by n = 1,257");
}

#[test]
fn the_grid_reaches_large_counts() {
    // Σ P(40 ≤ x ≤ 49 | λ) over λ = 5, 10 … 45 is 1.2547, from λˣ e^−λ / x! in Python.
    Widget::new(&[("model", "poisson"), ("data", "42 40 39"), ("tab", "slices")])
        .assert_shows_text("Hold the outcome at 40–49")
        .assert_shows_text("(top) sum to 1.")
        .assert_shows_text("(right) sum to ≈ 1.25");
}

#[test]
fn close_numbers_get_the_digits_to_tell_them_apart() {
    let data: String =
        (0..500).map(|step| format!("{} {} ", -1.0 - f64::from(step), 1.001 + f64::from(step))).collect();
    Widget::new(&[("model", "laplace"), ("data", &format!("{data} 0.50001 0.50002"))])
        .assert_shows_text("flat from 0.50001 to 0.50002");
    let data = "1 ".repeat(99_999) + "4.9999966";
    Widget::new(&[("model", "uniform"), ("data", &data)])
        .assert_shows_text("θˆ = 4.9999966 from 100,000 observations; 95%: 4.9999966 to");
}

#[test]
fn repeats_of_too_low_a_degree_stay_in_view() {
    // The best line through 2x − 3x³ on [−1, 1] has slope 2 − 9/5.
    let attributes = [("model", "polynomial"), ("params", "degree=1"), ("sample-size", "400"), ("tab", "repeat")];
    let mut widget = Widget::new(&attributes);
    widget.use_control("repeat", "100").assert_shows_text("degree is too low").assert_shows_text("bias ≈ −1.8");
    assert!(
        widget.explorer.screen.get_figure("estimates").unwrap().x.interval.contains_interval(Interval::new(0.05, 2.0))
    );
}

#[test]
fn sentences_fit_the_case_on_screen() {
    let says = |attributes: &[(&str, &str)], action: &str, words: &str| {
        Widget::new(attributes).use_control(action, "").assert_shows_text(words);
    };
    says(
        &[("model", "uniform"), ("data", "1 4.33507212")],
        "stop",
        "θˆ ≈ 4.33508 from 2 observations; 95%: 4.33508 to",
    );
    says(&[("model", "linear"), ("data", "1 2; 2 5; 3 5; 4 9")], "stop", "aˆ = 0 ");
    // The quadratic contrast of 2, 3, 7, 7, 12, 20, 22 is 35/84.
    let data = "1,2; 2,3; 3,7; 4,7; 5,12; 6,20; 7,22";
    says(&[("model", "polynomial"), ("params", "degree=2"), ("data", data)], "stop", "also has b₂ ≈ 0.42.");
    says(
        &[("model", "normal"), ("known", "mu"), ("data", "1 2 6"), ("scale", "loss")],
        "stop",
        "minimise negative log-likelihood",
    );
    says(&[("data", "HHHHHHTTTT"), ("tab", "history")], "stop", "These data are sorted");
    let candidates = ("candidates", "mu=3 sigma=2; mu=0");
    says(
        &[("model", "normal"), ("known", "sigma"), ("data", "1 2 6"), candidates, ("tab", "compare")],
        "stop",
        "only by changing",
    );
    Widget::from_example("separation")
        .use_control("tab", "climb")
        .use_control("method", "grid")
        .use_control("play", "")
        .assert_shows_text("no MLE for it");
    let mut widget = Widget::new(&[("model", "uniform"), ("data", "1 2 4"), ("guess", "theta=6"), ("tab", "climb")]);
    widget.use_control("method", "newton").use_control("play", "").assert_shows_text("far away");
}

#[test]
fn climbs_really_run() {
    let mut widget = Widget::from_example("fifteen-of-twenty");
    widget.assert_shows_text("slope is ≈ 20,").assert_shows_text("15/0.5 = 30").assert_shows_text("5/0.5 = 10");
    widget.use_control("play", "").assert_shows_text("reached the MLE");
    widget.use_control("pace-power", "1").use_control("play", "").assert_shows_text("would overshoot");
    // From 0.5 the slope is 20 and the curvature 80.
    widget.use_control("method", "newton").use_control("step", "").assert_shows_text("After 1 step: p ≈ 0.75");
    Widget::from_example("six-flips").use_control("play", "").assert_shows_text("After 99 steps: p ≈ 0.67");
    Widget::from_example("two-peaks").use_control("play", "").assert_shows_text("lesser peak");
    for example in ["cars", "heights", "challenger", "michelson"] {
        Widget::from_example(example)
            .use_control("guess", "")
            .use_control("tab", "climb")
            .use_control("method", "newton")
            .use_control("play", "")
            .assert_shows_text("reached the MLE");
    }
    Widget::from_example("cars")
        .use_control("tab", "climb")
        .use_control("guess", "intercept=-15 slope=3.8")
        .use_control("method", "newton")
        .use_control("play", "")
        .assert_shows_text("reached the MLE");
}

#[test]
fn the_three_tests_match_their_formulas() {
    // For 15 of 20 against ½: 2(15 ln 1.5 + 5 ln 0.5), 0.25²/(0.75 · 0.25/20) and 0.25²/(0.25/20).
    let mut widget = Widget::new(&[("example", "fifteen-of-twenty"), ("tab", "tests"), ("null-value", "0.5")]);
    widget
        .assert_shows_text("height 5.23 0.0222")
        .assert_shows_text("distance 6.67 0.00982")
        .assert_shows_text("slope 5 0.0253");
    widget
        .use_control("data", "HHHH")
        .assert_shows_text("distance – –")
        .use_control("view", "interval")
        .assert_shows_text("because the peak is on a boundary");
}

#[test]
fn a_confidence_set_keeps_its_gaps() {
    // The ends were found on a fine grid with SciPy.
    Widget::new(&[("model", "cauchy"), ("known", "scale"), ("data", "0 0.1 10 10.3"), ("tab", "interval")])
        .assert_shows_text(", and 8.51 to 11.21");
}

#[test]
fn guess_mode_hides_every_answer_until_reveal() {
    let mut widget =
        Widget::new(&[("params", "p=0.37"), ("mode", "guess"), ("animate", "off"), ("sample-size", "1000")]);
    widget.use_control("estimate", "").use_control("guess:p", "0.9");
    let estimate = format!("{:.2}", widget.get_number("/estimate/p"));
    for tab in list_views().into_iter().map(|(_, info)| info.name) {
        let values: String = widget.use_control("tab", tab).list_nodes().into_iter().map(|item| item.value).collect();
        assert!(!(widget.get_text() + &values).contains(&estimate[..3]), "{tab}");
    }
    widget.use_control("tab", "").list_nodes();
    let marks = &widget.explorer.screen.get_figure("likelihood").unwrap().marks;
    assert!(
        marks
            .iter()
            .filter(|mark| mark.role.get_name() == "likelihood")
            .flat_map(|mark| &mark.points)
            .all(|point| (point.0 - 0.9).abs() < 0.02)
    );
    widget.use_control("mode", "revealed").assert_shows_text("outside the 95% range");
    assert!(widget.list_nodes().iter().any(|node| node.name == "true:p" && node.value == "0.37"));
}

#[test]
fn the_ranking_of_a_large_sample_agrees_with_fitting_each_model() {
    let mut widget =
        Widget::new(&[("model", "gamma"), ("sample-size", "60000"), ("animate", "off"), ("tab", "ranking")]);
    let numbers = &widget.use_control("estimate", "").get_sample();
    for (model, title) in [("weibull", "Weibull"), ("laplace", "Laplace"), ("cauchy", "Cauchy")] {
        let aic = get_number_at(&fit_data(model, "", "", Data::Numbers { numbers, is_paired: false }).unwrap(), "/aic");
        widget.assert_shows_text(&format!("{title} 2 {}", format_log_value(aic)));
    }
}

#[test]
fn the_ranking_never_mixes_discrete_and_continuous() {
    let text = Widget::from_example("horse-kicks").use_control("tab", "ranking").get_text();
    assert!(
        text.contains("Poisson 1 414.21 best") && text.contains("Geometric 1") && !text.contains("Normal 2"),
        "{text}"
    );
}

#[test]
fn a_uniform_level_has_two_degrees_of_freedom_in_every_view() {
    // P(max ≤ 4 | θ) = (4/θ)³, which is 0.064 at θ = 10 and 0.05 at θ = 4 · 20^⅓.
    let mut widget = Widget::new(&[
        ("model", "uniform"),
        ("data", "1 2.5 4"),
        ("guess", "theta=10"),
        ("null-value", "10"),
        ("tab", "tests"),
    ]);
    assert_close(widget.get_number("/profileInterval/theta/1"), 4.0 * 20_f64.cbrt(), 1e-6);
    widget.assert_shows_text("height 5.5 0.064").use_control("view", "interval").assert_shows_text("Cutting ≈ 3 below");
    widget
        .use_control("tab", "")
        .use_control("mode", "revealed")
        .assert_shows_text("inside the 95%")
        .use_control("guess:theta", "11")
        .assert_shows_text("outside the 95%");
}

#[test]
fn a_curve_through_every_point_is_drawn_and_a_penalty_gives_it_a_score() {
    let mut widget = Widget::new(&[("model", "polynomial"), ("params", "degree=9"), ("tab", "prior")]);
    widget.use_control("estimate", "").assert_shows_text("curves shown: truth, exact fit");
    widget.use_control("family:all", "laplace").assert_shows_text("Degree 9 scores");
}

#[test]
fn the_penalty_slider_is_scaled_to_the_data_and_the_attribute_is_not() {
    let data = Widget::from_example("cars").explorer.session.scenario.format_setting("data");
    let mut widget = Widget::new(&[
        ("model", "polynomial"),
        ("params", "degree=9 sigma=15"),
        ("known", "sigma"),
        ("data", &data),
        ("tab", "prior"),
    ]);
    widget.use_control("family:all", "normal").use_control("strength:all", "0");
    assert_eq!(widget.explorer.session.scenario.format_setting("prior"), "coefficients ~ normal(0, 15) / 25^j");
    // NumPy's ridge solution with λ = 1, on the powers of speed / 25.
    assert_close(widget.get_number("/map/b0"), 12.5393953, 1e-6);
    assert_close(widget.get_number("/map/b9") * 25_f64.powi(9), 2.8821556, 1e-6);
    assert_eq!(Widget::new(&[("state", &widget.get_state())]).get_result(), widget.get_result());
}

#[test]
fn a_climb_explains_a_ridge_a_boundary_and_a_stop() {
    Widget::new(&[("example", "cars"), ("tab", "climb")])
        .use_control("play", "")
        .assert_shows_text("crawls along a ridge");
    Widget::new(&[("data", "HHHH"), ("tab", "climb")]).use_control("play", "").assert_shows_text("on a boundary");
    let mut widget = Widget::from_example("fifteen-of-twenty");
    widget.dispatch_control("play", "");
    widget.advance_frame();
    widget.use_control("stop", "").assert_shows_text("Stopped after 1 step");
}
