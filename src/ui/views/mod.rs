//! The views. To add one, write its file and give it a line in [`REGISTRY`].

mod area;
mod candidates;
mod coefficients;
mod editor;
mod explore;
mod export;
mod history;
mod hypothesis;
mod interval;
mod optimizer;
mod panes;
mod posterior;
mod prior_controls;
mod quantiles;
mod ranking;
mod simulation;
mod slices;
mod underflow;
mod validation;

pub use editor::{build_parse_error, build_parse_progress};
pub use hypothesis::NULL_VALUE;

use super::context::{Overlay, ViewContext};
use super::controls::create_select;
use super::node::NodeBuilder;
use crate::state::{Action, Scenario, Tab, ViewName, ViewSetting, ViewSettings};
use crate::task::Deadline;
use panes::Pane;

pub const EDITOR: &str = editor::INFO.name;
pub const EXPORT: &str = export::INFO.name;

/// In the order of each tab's switch. The order of the settings is also their order in a state.
const REGISTRY: &[Registration] = &[
    register_view::<explore::LikelihoodView>(None, &[explore::LIKELIHOOD], &[]),
    register_view::<explore::DataView>(None, &[explore::DATA], &[]),
    register_view::<editor::EditorView>(Some(Tab::Data), &[editor::INFO], &[]),
    register_view::<ranking::RankingView>(Some(Tab::Data), &[ranking::INFO], &[]),
    register_view::<quantiles::QuantilesView>(Some(Tab::Data), &[quantiles::INFO], &[]),
    register_view::<candidates::CandidatesView>(Some(Tab::Compare), &[candidates::INFO], &[]),
    register_view::<area::AreaView>(Some(Tab::Compare), &[area::INFO], &[&area::MULTIPLIER]),
    register_view::<slices::SlicesView>(Some(Tab::Compare), &[slices::INFO], &[&slices::ROW, &slices::COLUMN]),
    register_view::<underflow::UnderflowView>(Some(Tab::Compare), &[underflow::INFO], &[&underflow::FACTOR_COUNT]),
    register_view::<optimizer::OptimizerView>(Some(Tab::Climb), &[optimizer::INFO], optimizer::SETTINGS),
    register_view::<interval::IntervalView>(Some(Tab::Uncertainty), &[interval::INFO], &[]),
    register_view::<hypothesis::HypothesisView>(Some(Tab::Uncertainty), &[hypothesis::INFO], &[&NULL_VALUE]),
    register_view::<history::HistoryView>(Some(Tab::Uncertainty), &[history::INFO], &[]),
    register_view::<simulation::SimulationView>(Some(Tab::Repeat), simulation::INFOS, simulation::SETTINGS),
    register_view::<validation::ValidationView>(Some(Tab::Prior), &[validation::INFO], &[]),
    register_view::<coefficients::CoefficientsView>(Some(Tab::Prior), &[coefficients::INFO], &[]),
    register_view::<posterior::PosteriorView>(Some(Tab::Prior), &[posterior::INFO], &[]),
    register_view::<export::ExportView>(Some(Tab::Share), &[export::INFO], &[]),
];

pub struct ViewInfo {
    /// In attributes and states.
    pub name: &'static str,
    /// On the switch.
    pub label: &'static str,
    pub title: &'static str,
}

/// A view reads only its context, so it cannot show what Guess first hides. It runs only while it is on screen.
/// One type can serve several names that share their results.
trait View {
    /// Whether the view with this name suits the model. Each tab needs one that always does.
    fn is_offered(_context: &ViewContext, _name: &str) -> bool
    where
        Self: Sized,
    {
        true
    }

    /// Whether it has anything to show now. The methods below, except `stop_tasks`, are called only if so.
    fn is_applicable(&self, context: &ViewContext) -> bool {
        context.get_estimate().is_some() && context.get_fitted_session().is_some()
    }

    /// The view that its tab shows beside it.
    fn get_companion(&self, _context: &ViewContext) -> Option<&'static str> {
        Some(explore::DATA.name)
    }

    /// Updates cached results, and yields once the frame's deadline expires. It may push actions to `actions`.
    fn poll_tasks(&mut self, _context: &ViewContext, _frame: &Frame, _actions: &mut Vec<Action>) -> Activity {
        Activity::Idle
    }

    /// None means that a result is still being computed.
    fn build_pane(&self, context: &ViewContext, pane: &mut Pane) -> Option<()>;

    /// Halts what the user started.
    fn stop_tasks(&mut self, _scenario: &Scenario) -> Option<Action> {
        None
    }

    fn extend_overlay<'a>(&'a self, _context: &ViewContext, _overlay: &mut Overlay<'a>) {}
}

struct Registration {
    /// None is Explore.
    tab: Option<Tab>,
    infos: &'static [ViewInfo],
    settings: &'static [&'static ViewSetting],
    is_offered: fn(&ViewContext, &str) -> bool,
    create_view: fn() -> Box<dyn View>,
}

const fn register_view<V: View + Default + 'static>(
    tab: Option<Tab>,
    infos: &'static [ViewInfo],
    settings: &'static [&'static ViewSetting],
) -> Registration {
    Registration { tab, infos, settings, is_offered: V::is_offered, create_view: || Box::new(V::default()) }
}

#[derive(Clone, Copy, Default, Eq, Ord, PartialEq, PartialOrd)]
pub enum Activity {
    #[default]
    Idle,
    /// A figure is being computed, a slice in each frame.
    Background,
    /// A task that the user started, and that Stop halts.
    Stoppable,
}

impl Activity {
    fn from_pending(is_pending: bool) -> Activity {
        if is_pending { Activity::Background } else { Activity::Idle }
    }
}

pub struct Frame {
    /// In milliseconds.
    pub now: f64,
    pub deadline: Deadline,
    pub is_animated: bool,
}

struct Entry {
    infos: &'static [ViewInfo],
    is_offered: fn(&ViewContext, &str) -> bool,
    view: Box<dyn View>,
}

impl Entry {
    fn is_active(&self, context: &ViewContext, shown_names: &[&str]) -> bool {
        self.infos.iter().any(|info| shown_names.contains(&info.name) && (self.is_offered)(context, info.name))
            && self.view.is_applicable(context)
    }
}

pub struct Views {
    /// As of the last frame.
    pub activity: Activity,
    entries: Vec<Entry>,
}

impl Default for Views {
    fn default() -> Views {
        let create_entry =
            |&Registration { infos, is_offered, create_view, .. }| Entry { infos, is_offered, view: create_view() };
        Views { activity: Activity::Idle, entries: REGISTRY.iter().map(create_entry).collect() }
    }
}

/// Every view, with its tab.
pub fn list_views() -> Vec<(Option<Tab>, &'static ViewInfo)> {
    REGISTRY.iter().flat_map(|entry| entry.infos.iter().map(|info| (entry.tab, info))).collect()
}

/// As [`list_views`], for those that suit the model.
fn list_offered_views(context: &ViewContext) -> Vec<(Option<Tab>, &'static ViewInfo)> {
    let mut views = Vec::new();
    for Registration { tab, infos, is_offered, .. } in REGISTRY {
        views.extend(infos.iter().filter(|info| is_offered(context, info.name)).map(|info| (*tab, info)));
    }
    views
}

pub fn create_view_settings() -> ViewSettings {
    let names: Vec<ViewName> = list_views().into_iter().map(|(tab, info)| ViewName { name: info.name, tab }).collect();
    ViewSettings::new(names.into(), &mut REGISTRY.iter().flat_map(|entry| entry.settings).copied())
}

impl Views {
    pub fn poll_tasks(&mut self, context: &ViewContext, frame: &Frame) -> Vec<Action> {
        let (mut actions, mut names) = (Vec::new(), self.list_shown_names(context));
        if names.contains(&EXPORT) {
            let presentation = context.sharing.create_presentation(context.scenario);
            names.extend(self.list_shown_names(&ViewContext { presentation: &presentation, ..*context }));
        }
        self.activity = Activity::Idle;
        for entry in self.entries.iter_mut().filter(|entry| entry.is_active(context, &names)) {
            self.activity = self.activity.max(entry.view.poll_tasks(context, frame, &mut actions));
        }
        actions
    }

    pub fn stop_tasks(&mut self, scenario: &Scenario) -> Vec<Action> {
        self.entries.iter_mut().filter_map(|entry| entry.view.stop_tasks(scenario)).collect()
    }

    pub fn create_overlay(&self, context: &ViewContext) -> Overlay<'_> {
        let (mut overlay, names) = (Overlay::default(), self.list_shown_names(context));
        for entry in self.entries.iter().filter(|entry| entry.is_active(context, &names)) {
            entry.view.extend_overlay(context, &mut overlay);
        }
        overlay
    }
}

/// A select for the parameter to study, if there is a choice.
fn list_focus_controls(context: &ViewContext) -> Vec<NodeBuilder> {
    let parameters = context.scenario.model.get_parameters();
    let Some(focus) = context.scenario.get_focus().filter(|_| context.free.len() > 1) else { return Vec::new() };
    let mut select = create_select("focus", "Parameter", &parameters[focus].name);
    context.free.for_each(|index| select.add_option(&parameters[index].name, &context.get_symbol(index)));
    vec![select.on_text(|context, name| context.scenario.model.find_parameter(name).map(Action::SetFocus))]
}
