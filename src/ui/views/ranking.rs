//! The models that can describe this sample, ranked by AIC.

use super::{Activity, Frame, Pane, View, ViewInfo};
use crate::inference::FittedModel;
use crate::model::{Model, Precision, list_models};
use crate::numeric::format::{format_integer, format_log_value};
use crate::session::SampleVersion;
use crate::state::Action;
use crate::task::{AsyncTask, Deadline, Memo, Task};
use crate::ui::context::ViewContext;
use crate::ui::node::{create_table, create_text_row, wrap_in_scroller};
use std::rc::Rc;
use std::task::Poll;

pub const INFO: ViewInfo = ViewInfo { name: "ranking", label: "Other models", title: "Models ranked by AIC" };

/// Up to this many rows, the ranking is finished in one frame, even during sampling.
const MAX_IMMEDIATE_ROWS: usize = 2000;

struct Entry {
    model: Rc<dyn Model>,
    parameter_count: usize,
    aic: f64,
}

struct Ranking {
    /// The models still to be fitted, the next one last.
    pending: Vec<FittedModel>,
    fit_task: Option<AsyncTask<'static, FittedModel>>,
    /// The best first.
    entries: Vec<Entry>,
}

#[derive(Default)]
pub struct RankingView {
    ranking: Memo<SampleVersion, Ranking>,
}

/// Starts `model` with all its parameters free, if its likelihood is comparable with the present model's.
fn start_comparable_fit(context: &ViewContext, model: Rc<dyn Model>) -> Option<FittedModel> {
    let (scenario, options) = (context.scenario, context.scenario.get_parse_options());
    let is_current = model.is_same_model(&*scenario.model);
    let params = if is_current { scenario.params.clone() } else { model.get_default_params() };
    let support = model.get_support(&params);
    // A probability and a density are in different units, and another model's trials or degree would be a guess.
    let is_comparable = support.is_discrete() == options.support.is_discrete()
        && model.has_predictors() == options.has_predictors
        && (is_current || model.find_integer_parameter().is_none())
        && support.get_interval().contains_interval(context.extents.values);
    is_comparable.then(|| FittedModel::new(model.clone(), &params, model.get_estimable_mask(&params)))
}

impl View for RankingView {
    fn is_applicable(&self, context: &ViewContext) -> bool {
        context.revealed.is_some()
            && context.sample_size > 0
            && (context.precision == Precision::Exact || context.sample.len() <= MAX_IMMEDIATE_ROWS)
    }

    fn poll_tasks(&mut self, context: &ViewContext, frame: &Frame, _: &mut Vec<Action>) -> Activity {
        let Ranking { pending, fit_task, entries } = self.ranking.get_or_compute(context.version, || Ranking {
            pending: list_models().into_iter().rev().filter_map(|model| start_comparable_fit(context, model)).collect(),
            fit_task: None,
            entries: Vec::new(),
        });
        let deadline = if context.sample.len() > MAX_IMMEDIATE_ROWS { &frame.deadline } else { &Deadline::NEVER };
        loop {
            if let Some(task) = fit_task {
                let Poll::Ready(fitted_model) = task.poll_until(deadline) else { return Activity::Background };
                if let Some(aic) = fitted_model.compute_aic() {
                    let entry = Entry { parameter_count: fitted_model.free.len(), model: fitted_model.model, aic };
                    entries.insert(entries.partition_point(|better| better.aic <= aic), entry);
                }
                *fit_task = None;
            }
            let Some(fitted_model) = pending.last_mut() else { return Activity::Idle };
            if fitted_model.poll_observations(context.sample, context.sample.len(), deadline).is_pending() {
                return Activity::Background;
            }
            *fit_task = pending.pop().map(FittedModel::into_refit_task);
        }
    }

    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()> {
        let Ranking { pending, fit_task, entries } = self.ranking.get_value()?;
        let (best_aic, mut table) = (
            entries.first().map_or(f64::NAN, |entry| entry.aic),
            create_table("Models ranked by AIC", &["Model", "Parameters", "AIC", "Behind by"]),
        );
        for Entry { model, parameter_count, aic } in entries {
            let difference = if *aic == best_aic { "best".into() } else { format_log_value(aic - best_aic) };
            let row = create_text_row(&[
                model.get_title(),
                &format_integer(*parameter_count),
                &format_log_value(*aic),
                &difference,
            ]);
            table.add_child(row.with_active(model.is_same_model(&*context.scenario.model)));
        }
        if !pending.is_empty() || fit_task.is_some() {
            table.add_text_row(&["Fitting more…"]);
        } else if entries.is_empty() {
            table.add_text_row(&["No model has an MLE for these data."]);
        }
        pane.sentence =
            "Lower AIC is better: it is −2 log L, plus 2 for each parameter. Every parameter is free here.".into();
        pane.details.push(wrap_in_scroller(table));
        Some(())
    }
}
