//! Pointing, dragging and the arrow keys on the plots.

use super::Explorer;
use super::action::{Command, PointerPhase};
use super::guess::GuessSurface;
use super::node::ControlValue;
use crate::model::Params;
use crate::numeric::format::round_to_resolution;
use crate::numeric::solve::Point;
use crate::plot::Role;
use crate::state::{Action, Scenario};

/// How near a pointer must come to a dot, in pixels.
const HIT_RADIUS: f64 = 14.0;

#[derive(Default)]
pub struct PointerState {
    pub drag: Option<Drag>,
    pub highlighted_row: Option<usize>,
}

pub struct Drag {
    target: Option<DragTarget>,
    /// Restored if the browser takes the gesture for a scroll.
    start_scenario: Scenario,
    has_moved: bool,
}

#[derive(Clone)]
pub enum DragTarget {
    Guess,
    /// The guess's distribution or regression curve.
    Curve {
        start_point: Point,
        start_params: Params,
    },
    Observation {
        row: usize,
    },
    /// The handler of the plot with this name.
    Handler(String),
}

impl Explorer {
    /// Whether a touch at `pixel` begins a drag, so that the page must not scroll.
    pub fn hit_test(&self, plot: &str, pixel: Point) -> bool {
        let Some((transform, figure)) = self.screen.get_transform(plot).zip(self.screen.get_figure(plot)) else {
            return false;
        };
        // Until there is a guess, dragging the fitted curve makes one.
        let has_draggable_fit =
            plot == "data" && self.session.guess.is_none() && self.create_context().can_move_guess();
        let is_draggable = |role| role == Role::Guess || (role == Role::Estimate && has_draggable_fit);
        let is_near = |point: &Point| {
            let (x, y) = transform.to_pixel(*point);
            (x - pixel.0).hypot(y - pixel.1) < 2.0 * HIT_RADIUS
        };
        (self.create_context().overlay.edit_tool.is_some() && transform.find_target(pixel, 1.5 * HIT_RADIUS).is_some())
            || figure
                .marks
                .iter()
                .any(|mark| is_draggable(mark.role) && mark.opacity == 1.0 && mark.points.iter().any(is_near))
    }

    pub(super) fn handle_pointer(&mut self, plot: &str, phase: PointerPhase, pixel: Point) {
        let Some(transform) = self.screen.get_transform(plot).filter(|_| (pixel.0 + pixel.1).is_finite()) else {
            return;
        };
        let point = transform.to_value(pixel);
        let row = transform.find_target(pixel, HIT_RADIUS).filter(|&row| row < self.session.sample.len());
        // The frames must be those of the present model before anything is measured against them.
        self.update_plot_cache();
        match (phase, &mut self.pointer.drag) {
            (PointerPhase::Down, _) => {
                self.begin_change(None);
                self.pointer.drag =
                    Some(Drag { target: None, start_scenario: self.session.scenario.clone(), has_moved: false });
                let target = self.begin_drag(plot, point, row);
                self.pointer.drag.iter_mut().for_each(|drag| drag.target.clone_from(&target));
            }
            (PointerPhase::Move, Some(drag)) => {
                drag.has_moved = true;
                if let Some(target) = drag.target.clone() {
                    self.continue_drag(&target, point);
                }
            }
            (PointerPhase::Move, None) => self.pointer.highlighted_row = row,
            (PointerPhase::Up | PointerPhase::Cancel, Some(_)) => self.end_drag(phase == PointerPhase::Cancel),
            _ => self.pointer.highlighted_row = None,
        }
    }

    fn begin_drag(&mut self, plot: &str, point: Point, row: Option<usize>) -> Option<DragTarget> {
        let context = self.create_context();
        let target = match (plot, context.overlay.edit_tool) {
            ("data", Some(tool)) => return self.edit_sample(tool, point, row),
            ("data" | "likelihood", _) if !context.can_move_guess() => {
                return None;
            }
            ("likelihood", _) => DragTarget::Guess,
            ("data", _) => {
                let start_params = context
                    .guess
                    .map(|guess| &guess.params)
                    .or(context.get_estimate().map(|estimate| &estimate.params));
                let start_params = start_params.cloned().unwrap_or_else(|| context.create_curve_at(point));
                DragTarget::Curve { start_point: point, start_params }
            }
            _ => DragTarget::Handler(plot.into()),
        };
        if plot == "likelihood" || row.is_none() {
            self.continue_drag(&target, point);
        }
        self.pointer.highlighted_row = row.or(self.pointer.highlighted_row);
        Some(target)
    }

    fn continue_drag(&mut self, target: &DragTarget, point: Point) {
        let context = self.create_context();
        match target {
            DragTarget::Guess => {
                let mut params = context.scenario.params.clone();
                context
                    .plot_cache
                    .indices
                    .iter()
                    .zip([point.0, point.1])
                    .for_each(|(&index, value)| params[index] = value);
                self.move_guess(&params, GuessSurface::Likelihood);
            }
            DragTarget::Curve { start_point, start_params } => {
                let params = context.drag_curve(start_params, *start_point, point);
                self.move_guess(&params, GuessSurface::Data);
            }
            DragTarget::Observation { row } => self.move_observation(*row, point),
            DragTarget::Handler(plot) => {
                if let Ok(Command::Reduce(action)) = self.resolve_control(plot, ControlValue::Point(point)) {
                    self.commit_valid(*action);
                }
            }
        }
    }

    fn end_drag(&mut self, is_cancelled: bool) {
        // Not when the drag begins, since the plot would then move under the pointer.
        if self.pointer.drag.is_some() {
            self.messages.dismiss_transient();
        }
        if let Some(drag) = self.pointer.drag.take().filter(|_| is_cancelled) {
            self.revert_scenario(drag.start_scenario);
        }
        self.update_precision();
    }

    fn move_guess(&mut self, params: &Params, surface: GuessSurface) {
        let (context, is_swept) =
            (self.create_context(), self.pointer.drag.as_ref().is_some_and(|drag| drag.has_moved));
        let action = context.create_guess_action(context.round_guess(params, surface), is_swept);
        self.messages.clear_errors_matching(|name| name.starts_with("guess:"));
        self.commit_valid(action);
    }

    /// Moves the guess by whole hundredths of the frame.
    pub(super) fn nudge_guess(&mut self, plot: &str, right: f64, mut up: f64) {
        self.update_plot_cache();
        if !self.create_context().can_move_guess() {
            return;
        }
        self.begin_change(Some("nudge"));
        self.messages.dismiss_transient();
        let mut params = self.create_context().get_handle_position().params;
        if plot == "data" && self.create_context().is_last_axis_a_scale() {
            // Up raises the curve and so narrows it, as dragging does.
            up = -up;
        }
        let step_counts = if self.plot_cache.indices.len() == 1 { [right + up, 0.0] } else { [right, up] };
        for ((&index, frame), step_count) in self.plot_cache.indices.iter().zip(self.plot_cache.frames).zip(step_counts)
        {
            params[index] += step_count * round_to_resolution(frame.get_width() / 100.0, frame.get_width() / 100.0);
        }
        self.move_guess(&params, GuessSurface::Likelihood);
    }

    /// Fills each blank in a hidden guess with its default, since its best value would be the answer.
    pub(super) fn complete_hidden_guess(&mut self) {
        let Some(guess) = self.session.scenario.get_free_guess().filter(|_| self.session.scenario.is_hidden()) else {
            return;
        };
        let blanks = self.session.scenario.get_plotted_mask().without_mask(guess.named);
        if !blanks.is_empty() {
            let guess =
                blanks.fold(guess, |guess, index| guess.with_value(index, self.plot_cache.default_guess.params[index]));
            self.commit_valid(Action::MoveGuess { guess: Some(guess), visited: Vec::new() });
            self.update_plot_cache();
        }
    }
}
