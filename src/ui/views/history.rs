//! The estimate and its interval for longer and longer prefixes of the sample.

use super::{Activity, Frame, Pane, View, ViewInfo, list_focus_controls};
use crate::inference::FittedModel;
use crate::inference::expansion::PrefixFit;
use crate::numeric::Interval;
use crate::numeric::format::format_percent;
use crate::numeric::solve::Point;
use crate::plot::{Figure, MEDIUM, Role, THIN, Ticks};
use crate::state::Action;
use crate::task::Memo;
use crate::ui::context::ViewContext;
use crate::ui::number_text::format_parameter;

pub const INFO: ViewInfo = ViewInfo { name: "history", label: "As n grows", title: "As the sample grows" };

#[derive(PartialEq)]
struct HistoryKey {
    generation: u32,
    index: usize,
    level: f64,
}

#[derive(Clone, Copy)]
struct Record {
    sample_size: usize,
    estimate: f64,
    interval: Interval,
}

struct History {
    prefix_fit: PrefixFit,
    records: Vec<Record>,
}

#[derive(Default)]
pub struct HistoryView {
    history: Memo<HistoryKey, History>,
}

fn create_record(fitted_model: &FittedModel, index: usize, level: f64) -> Option<Record> {
    let estimate = fitted_model.get_estimate()?.params[index];
    Some(Record {
        sample_size: fitted_model.sample_size,
        estimate,
        interval: fitted_model.compute_interval(index, level)?,
    })
}

impl View for HistoryView {
    fn poll_tasks(&mut self, context: &ViewContext, frame: &Frame, _: &mut Vec<Action>) -> Activity {
        let (Some(session), Some(index), level) =
            (context.revealed, context.scenario.get_focus(), context.scenario.level)
        else {
            return Activity::Idle;
        };
        let create_history = || History { prefix_fit: PrefixFit::new(&session.fitted_model), records: Vec::new() };
        let History { prefix_fit, records } = self
            .history
            .get_or_compute(HistoryKey { generation: context.version.generation, index, level }, create_history);
        loop {
            let next_size = 1 + prefix_fit.fitted_size + prefix_fit.fitted_size / 7;
            if next_size >= context.sample_size {
                return Activity::Idle;
            }
            if prefix_fit.poll_extension(context.sample, next_size, &frame.deadline).is_pending() {
                return Activity::Background;
            }
            records.extend(create_record(&prefix_fit.fitted_model, index, level));
            if frame.deadline.is_expired() {
                return Activity::Background;
            }
        }
    }

    fn get_companion(&self, _: &ViewContext) -> Option<&'static str> {
        None
    }

    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()> {
        let (index, n, level) = (context.scenario.get_focus()?, context.sample_size, context.scenario.level);
        let mut records = self.history.get_value()?.records.clone();
        records.extend(create_record(&context.revealed?.fitted_model, index, level));
        let (truth, parameter) =
            (context.get_truth().map(|truth| truth[index]), &context.scenario.model.get_parameters()[index]);
        // The first few intervals can be vast, so the frame holds those from about n = 10.
        let framed_records = records.iter().filter(|record| record.sample_size >= (n / 8).min(10));
        let frame = framed_records
            .fold(Interval::EMPTY, |frame, record| frame.union(record.interval))
            .with_value(truth.unwrap_or(f64::NAN));
        let max_power = (n.max(10) as f64).log10();
        let y_frame = frame.with_padding(0.1).clamp_to(parameter.domain.get_closure());
        let mut figure = Figure::new(
            Interval::new(0.0, max_power),
            "sample size n (log scale)",
            y_frame,
            &context.format_parameter_label(index),
        );
        figure.x.ticks = Ticks::from_powers_of_ten(max_power);
        let list_points = |get_height: fn(&Record) -> f64| -> Vec<Point> {
            records.iter().map(|record| ((record.sample_size as f64).log10(), get_height(record))).collect()
        };
        let mut band = list_points(|record| record.interval.low);
        band.extend(list_points(|record| record.interval.high).iter().rev());
        figure.add_fill(Role::Data, 0.22, &band);
        if let Some(truth) = truth {
            figure.add_horizontal_line(Role::Truth, MEDIUM, truth);
            figure.add_label(Role::Truth, &[0.03, 0.3].map(|fraction| (fraction * max_power, truth)), "truth");
        }
        figure.add_line(Role::Estimate, THIN + 0.4, &list_points(|record| record.estimate));
        let last = ((n as f64).log10(), context.get_estimate()?.params[index]);
        if let Some(Record { interval, .. }) = records.last() {
            figure.add_line(Role::Data, 4.0, &[(last.0, interval.low), (last.0, interval.high)]);
        }
        figure.add_dot(Role::Estimate, 4.0, last);
        figure.add_label(Role::Estimate, &[last], &format!("MLE {}", format_parameter(context, index, last.1)));
        pane.sentence = format!(
            "The MLE and its {} interval, using only the first n observations. {}",
            format_percent(level),
            get_order_remark(context)
        );
        pane.add_plot("trail", figure);
        pane.add_controls(list_focus_controls(context));
        Some(())
    }
}

fn get_order_remark(context: &ViewContext) -> &'static str {
    let (values, varies) = (&context.sample.values, context.extents.values.get_width() > 0.0);
    if context.sample.has_counts() && varies {
        "A frequency table lists equal values together, so this curve misleads until its end."
    } else if context.sample_size > 9
        && varies
        && !context.scenario.is_sampled()
        && (values.is_sorted() || values.iter().rev().is_sorted())
    {
        "These data are sorted, so the first few mislead."
    } else {
        "More data narrow the band."
    }
}
