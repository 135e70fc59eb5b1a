//! A frequency table gives what the same observations give when they are written out.

use crate::support::{Widget, assert_close, get_number_at};
use mle_explorer::data::{Dataset, ParseReport, write_dataset};
use mle_explorer::inference::FittedModel;
use mle_explorer::model::{Model, ParameterMask, Precision, Rng, list_models};
use mle_explorer::numeric::solve::Point;
use mle_explorer::plot::{Figure, Kind, Role};
use mle_explorer::session::api;
use rand::{RngExt, SeedableRng};
use std::rc::Rc;

fn draw_table(model: &dyn Model, seed: u64, row_count: usize, max_count: u32) -> Dataset {
    let (mut rng, mut table) = (Rng::seed_from_u64(seed), Dataset::default());
    model.sample_dataset(&model.get_default_params(), &mut rng, &mut table, row_count);
    table.counts = (0..row_count).map(|_| rng.random_range(1..=max_count)).collect();
    table
}

fn expand_table(table: &Dataset) -> Dataset {
    let repeat = |column: &[f64]| {
        column.iter().zip(&table.counts).flat_map(|(&value, &count)| vec![value; count as usize]).collect()
    };
    Dataset { values: repeat(&table.values), predictors: repeat(&table.predictors), counts: Vec::new() }
}

fn create_table(values: &[f64], predictors: &[f64], counts: &[u32]) -> Dataset {
    Dataset { values: values.into(), predictors: predictors.into(), counts: counts.into() }
}

/// Fits in two batches, so that merging is tested too.
fn fit_dataset(model: Rc<dyn Model>, free: ParameterMask, dataset: &Dataset) -> FittedModel {
    let mut fitted_model = FittedModel::new(model.clone(), &model.get_default_params(), free);
    fitted_model.add_observations(dataset.get_prefix(dataset.len() / 3));
    fitted_model.fit_observations(dataset.get_observations(), Precision::Exact);
    fitted_model
}

/// A widget whose own data are `dataset`.
fn open_dataset(model: &str, dataset: Dataset) -> Widget {
    let scenario = api::create_scenario(model, "", "", 1).unwrap();
    let (text, _) = write_dataset(&dataset, &ParseReport::default(), scenario.get_parse_options());
    let widget =
        Widget::new(&[("model", model), ("animate", "off"), ("exclude", "none"), ("missing", "none"), ("data", &text)]);
    assert_eq!(widget.explorer.session.sample, dataset);
    widget
}

/// Compares positions, as fractions of the axes.
fn assert_same_marks(actual: &Figure, expected: &Figure, context: &str) {
    let compute_distance = |first: &Point, second: &Point| (first.0 - second.0).hypot(first.1 - second.1);
    let [points, expected_points] = [actual, expected].map(|figure| {
        let marks = figure.marks.iter().filter(|mark| mark.kind != Kind::Label);
        let normalize =
            |point: &Point| (expected.x.interval.get_fraction(point.0), expected.y.interval.get_fraction(point.1));
        let mut points: Vec<Point> = marks.flat_map(|mark| &mark.points).map(normalize).collect();
        points.retain(|point| point.0.abs() + point.1.abs() < 10.0);
        // Where the estimate falls on a grid point, floating-point error decides whether a curve has both.
        points.dedup_by(|first, second| compute_distance(first, second) < 1e-6);
        points
    });
    assert_eq!(points.len(), expected_points.len(), "{context}");
    for (point, expected_point) in points.iter().zip(&expected_points) {
        assert!(compute_distance(point, expected_point) < 1e-3, "{context}: {point:?}, not {expected_point:?}");
    }
}

#[test]
fn every_model_fits_a_table_as_it_fits_the_expanded_data() {
    // The larger tables span several blocks, are sketched, and are summed by Gauss rules.
    let shapes = [(1, 4), (2, 3), (3, 9), (6, 2), (12, 40), (30, 5), (600, 6), (7000, 3)];
    for (model, (seed, (row_count, max_count))) in
        list_models().into_iter().flat_map(|model| (0..).zip(shapes).map(move |shape| (model.clone(), shape)))
    {
        let (table, all) =
            (draw_table(&*model, seed, row_count, max_count), model.get_estimable_mask(&model.get_default_params()));
        let expanded_table = expand_table(&table);
        for free in [all, all.without_index(0), all.without_index(1)] {
            let [actual, expected] = [&table, &expanded_table].map(|dataset| fit_dataset(model.clone(), free, dataset));
            let context = format!("{} with {row_count} rows and {free:?}", model.get_name());
            assert_eq!((actual.sample_size, actual.row_count), (expanded_table.len(), row_count), "{context}");
            assert_eq!(actual.fit.as_ref().err(), expected.fit.as_ref().err(), "{context}");
            let (Some(estimate), Some(expected_estimate)) = (actual.get_estimate(), expected.get_estimate()) else {
                continue;
            };
            let compare = |actual: f64, expected: f64, tolerance: f64| {
                assert!((actual - expected).abs() <= tolerance, "{context}: {actual}, not {expected}");
            };
            compare(estimate.log_likelihood, expected_estimate.log_likelihood, 1e-9 * actual.sample_size as f64);
            for index in free {
                let intervals = [&actual, &expected].map(|fitted_model| fitted_model.compute_interval(index, 0.95));
                // A generic fit finds no interval that has an end at infinity.
                if intervals == [None; 2] && actual.get_objective().likelihood.has_local_search() {
                    continue;
                }
                let [interval, expected_interval] = intervals.map(|interval| interval.expect(&context));
                let tolerance = 1e-6 * expected_interval.get_width();
                compare(estimate.params[index], expected_estimate.params[index], tolerance);
                compare(interval.low, expected_interval.low, tolerance);
                compare(interval.high, expected_interval.high, tolerance);
                let [error, expected_error] =
                    [&actual, &expected].map(|fitted_model| fitted_model.get_standard_error(index).unwrap_or(0.0));
                compare(error, expected_error, 1e-6 * expected_error);
            }
        }
    }
}

#[test]
fn scaling_the_counts_to_a_billion_keeps_the_estimate_and_scales_the_errors() {
    for (model, row_count) in list_models().into_iter().flat_map(|model| [(model.clone(), 41), (model, 401)]) {
        let (table, free) =
            (draw_table(&*model, 9, row_count, 1), model.get_estimable_mask(&model.get_default_params()));
        let factor = 1_000_000_000 / row_count as u32;
        let scaled_table = Dataset { counts: vec![factor; row_count], ..table.clone() };
        let [plain, scaled] = [&table, &scaled_table].map(|dataset| fit_dataset(model.clone(), free, dataset));
        assert_close(
            scaled.get_estimate().unwrap().log_likelihood
                / plain.get_estimate().unwrap().log_likelihood
                / f64::from(factor),
            1.0,
            1e-9,
        );
        for index in free {
            assert_close(
                scaled.get_reference_params()[index],
                plain.get_reference_params()[index],
                1e-6 * plain.get_resolution_scale(index),
            );
            let Some(error) = plain.get_standard_error(index).map(|error| error / f64::from(factor).sqrt()) else {
                continue;
            };
            assert_close(scaled.get_standard_error(index).unwrap() / error, 1.0, 1e-5);
            assert_close(scaled.compute_interval(index, 0.95).unwrap().get_width() / error, 2.0 * 1.959_964, 1e-3);
        }
    }
}

#[test]
fn the_horse_kick_table_gives_the_published_rate() {
    let mut widget = open_dataset("poisson", create_table(&[0.0, 1.0, 2.0, 3.0, 4.0], &[], &[109, 65, 22, 3, 1]));
    let result = widget.get_result();
    assert_eq!((get_number_at(&result, "/n"), get_number_at(&result, "/estimate/lambda")), (200.0, 0.61));
    widget
        .assert_shows_text("200 observations")
        .assert_shows_text("109 × −0.61")
        .use_control("tab", "ranking")
        .assert_shows_text("Poisson 1 414.21");
}

#[test]
fn every_tab_plots_a_table_as_it_plots_the_expanded_data() {
    let tabs: [(&str, &[&str]); 5] = [
        ("", &["likelihood"]),
        ("compare", &["area", "grid", "underflow"]),
        ("uncertainty", &["interval", "tests", "trail"]),
        ("repeat", &["estimates", "ladder"]),
        ("prior", &["posterior", "degrees"]),
    ];
    for model in list_models() {
        let table = draw_table(&*model, 10, 16, 5);
        let mut widgets = [expand_table(&table), table].map(|dataset| open_dataset(model.get_name(), dataset));
        for (tab, plots) in tabs {
            for widget in &mut widgets {
                widget.use_control("earlier", "23").use_control("replicates", "5").use_control("tab", tab).list_nodes();
            }
            for &plot in plots.iter().chain((!model.has_predictors()).then_some(&"data")) {
                let [expected, actual] = widgets.each_ref().map(|widget| widget.explorer.screen.get_figure(plot));
                assert_eq!(actual.is_some(), expected.is_some(), "{} {plot}", model.get_name());
                let Some((actual, expected)) = actual.zip(expected) else { continue };
                assert_same_marks(actual, expected, &format!("{} {plot}", model.get_name()));
            }
        }
    }
}

#[test]
fn a_table_of_class_midpoints_gets_one_bar_for_each_class() {
    let widget = open_dataset("normal", create_table(&[2.5, 7.5, 12.5, 22.5], &[], &[100, 500, 300, 100]));
    let bars =
        widget.explorer.screen.get_figure("data").unwrap().marks.iter().find(|mark| mark.kind == Kind::Fill).unwrap();
    assert_eq!(bars.points.len(), 4 * 4);
    // Each height is the class's fraction of the sample over its width of 5.
    for (corners, (midpoint, density)) in
        bars.points.chunks(4).zip([(2.5, 0.02), (7.5, 0.1), (12.5, 0.06), (22.5, 0.02)])
    {
        assert_close(corners[1].0.midpoint(corners[2].0), midpoint, 1e-9);
        assert_close(corners[1].1, density, 1e-9);
    }
}

#[test]
fn a_scatter_dot_has_an_area_proportional_to_its_count() {
    let widget = open_dataset("linear", create_table(&[1.0, 3.0, 2.0], &[1.0, 2.0, 3.0], &[100, 400, 900]));
    let marks = widget.explorer.screen.get_figure("data").unwrap().marks.iter().filter(|mark| mark.role == Role::Data);
    let radii: Vec<f64> =
        marks.filter_map(|mark| if let Kind::Dot { radius, .. } = mark.kind { Some(radius) } else { None }).collect();
    assert_close(radii[1] / radii[0], 2.0, 1e-12);
    assert_close(radii[2] / radii[0], 3.0, 1e-12);
}

#[test]
fn every_tab_finishes_with_a_billion_observations() {
    for model in list_models() {
        let table = Dataset { counts: vec![40_000_000; 25], ..draw_table(&*model, 11, 25, 1) };
        let mut widget = open_dataset(model.get_name(), table);
        for tab in ["data", "compare", "uncertainty", "prior", "climb"] {
            let text = widget.use_control("tab", tab).get_text();
            assert!(
                !text.contains("undefined") && !text.contains("did not converge"),
                "{} {tab}: {text}",
                model.get_name()
            );
        }
        if widget.explorer.session.fitted_model.get_standard_error(0).is_some() {
            widget.use_control("method", "newton").use_control("play", "").assert_shows_text("reached the MLE");
        }
        widget
            .use_control("tab", "repeat")
            .use_control("repeat", "1")
            .assert_shows_text("at most 1,000,000 observations");
        assert_eq!(widget.get_number("/n"), 1e9);
    }
}
