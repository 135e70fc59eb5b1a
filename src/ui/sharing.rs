//! What the user chose to share, and the outcome of their last export.

use super::Explorer;
use super::plots::{build_data_plot, build_likelihood_plot};
use super::views::EXPORT;
use crate::export::program::format_program;
use crate::export::{
    Addresses, ExportError, encode_shared_state, format_csv, format_embed_code, format_iframe, format_link,
};
use crate::plot::{DisplayList, layout_side_by_side};
use crate::state::{Part, Presentation, Scenario, Symbols, Tab, ViewName};

pub enum SharingChange {
    OfferTab(Tab, bool),
    SetOpeningView(ViewName),
    /// A view ticked or unticked. With any ticked, students get exactly those.
    ShowView(&'static str, bool),
    ShowPart(Part, bool),
    SetSymbols(Symbols),
    SetPrompt(String),
}

#[derive(Default)]
pub struct Sharing {
    withheld_tabs: Vec<Tab>,
    /// What was on screen before Share opened.
    previous: Presentation,
    /// Each is None until the user chooses.
    opening_view: Option<ViewName>,
    views: Option<Vec<&'static str>>,
    hidden_parts: Option<Vec<Part>>,
    symbols: Option<Symbols>,
    /// The prompt that was edited, and its replacement.
    prompt: Option<(String, String)>,
    pub last_export: Option<Export>,
}

pub struct Export {
    /// What it was made from.
    scenario: Scenario,
    /// The text for the clipboard, which is empty for a download.
    pub outcome: Result<String, ExportError>,
    /// A file that the markup expects beside the page.
    pub local_file: Option<String>,
    /// None until the clipboard has answered.
    pub is_copied: Option<bool>,
}

fn set_membership<T: PartialEq>(items: &mut Vec<T>, item: T, is_member: bool) {
    items.retain(|other| *other != item);
    items.extend(is_member.then_some(item));
}

impl Sharing {
    /// The presentation that students get.
    pub fn create_presentation(&self, scenario: &Scenario) -> Presentation {
        let mut presentation = scenario.presentation.clone();
        let source = if presentation.tab == Some(Tab::Share) { &self.previous } else { &scenario.presentation };
        let (tab, view) =
            self.opening_view.map_or((source.tab, source.view), |view| (view.tab, view.tab.and(Some(view.name))));
        presentation.offered_tabs.retain(|tab| !self.withheld_tabs.contains(tab));
        let tab = tab.filter(|tab| *tab != Tab::Share && presentation.offered_tabs.contains(tab));
        presentation.open_view(tab, tab.and(view));
        presentation.views.extend(self.views.as_ref().unwrap_or(&source.views).iter().filter(|&&name| name != EXPORT));
        presentation.hidden_parts = self.hidden_parts.clone().unwrap_or(presentation.hidden_parts);
        presentation.symbols = self.symbols.clone().unwrap_or(presentation.symbols);
        if let Some((_, prompt)) = self.prompt.as_ref().filter(|(original, _)| *original == presentation.prompt) {
            presentation.prompt.clone_from(prompt);
        }
        presentation
    }

    pub(super) fn remember_presentation(&mut self, presentation: &Presentation) {
        (self.previous, self.opening_view) = (presentation.clone(), None);
    }

    pub(super) fn apply_change(&mut self, change: SharingChange, scenario: &Scenario) {
        let Presentation { views, hidden_parts, .. } = self.create_presentation(scenario);
        match change {
            SharingChange::OfferTab(tab, is_offered) => set_membership(&mut self.withheld_tabs, tab, !is_offered),
            SharingChange::SetOpeningView(view) => self.opening_view = Some(view),
            SharingChange::ShowView(name, is_shown) => set_membership(self.views.insert(views), name, is_shown),
            SharingChange::ShowPart(part, is_shown) => {
                set_membership(self.hidden_parts.insert(hidden_parts), part, !is_shown)
            }
            SharingChange::SetSymbols(symbols) => self.symbols = Some(symbols),
            SharingChange::SetPrompt(prompt) => self.prompt = Some((scenario.presentation.prompt.clone(), prompt)),
        }
        self.last_export = None;
    }

    pub(super) fn discard_stale_export(&mut self, present: &Scenario) {
        self.last_export.take_if(|export| !export.scenario.has_same_view(present));
    }
}

impl Explorer {
    /// The plots keep earlier data while the text cannot be read, and no export may pass those off as the text.
    fn check_exportable(&self) -> Result<(), ExportError> {
        if self.session.parse_failure.is_some() { Err(ExportError::UnreadableText) } else { Ok(()) }
    }

    fn format_export(&self, name: &str, addresses: Addresses) -> Result<String, ExportError> {
        self.check_exportable()?;
        let (session, presentation) = (&self.session, self.sharing.create_presentation(&self.session.scenario));
        match name {
            "link" => format_link(session, presentation, addresses),
            "embed" => format_embed_code(session, presentation, addresses),
            "iframe" => format_iframe(session, presentation, addresses),
            "html" => encode_shared_state(session, presentation, usize::MAX),
            "csv" => Ok(format_csv(&session.sample, session.scenario.model.has_predictors())),
            _ => {
                let revealed = session.get_visible_results().revealed.ok_or(ExportError::HiddenAnswer)?;
                format_program(revealed, name == "python").map_err(ExportError::NoProgram)
            }
        }
    }

    fn record_export(&mut self, outcome: Result<String, ExportError>, local_file: Option<&str>) {
        let (scenario, local_file) = (self.session.scenario.clone(), local_file.map(String::from));
        self.sharing.last_export = Some(Export { scenario, outcome, local_file, is_copied: None });
    }

    /// None if it is refused. Text for the clipboard is also shown, in case the page may not write there.
    pub fn export_text(&mut self, name: &str, addresses: Addresses) -> Option<String> {
        self.finish_tasks();
        let outcome = self.format_export(name, addresses);
        let address = match name {
            "embed" => Some(addresses.script),
            "iframe" => addresses.iframe.split('#').next(),
            _ => None,
        };
        let shown =
            outcome.as_ref().map(|text| if matches!(name, "html" | "csv") { String::new() } else { text.clone() });
        self.record_export(shown.map_err(ExportError::clone), address.filter(|address| !address.contains("://")));
        outcome.ok()
    }

    /// The plots on screen, or else the likelihood and the data. None if it is refused.
    pub fn export_picture(&mut self) -> Option<DisplayList> {
        if self.session.has_running_task() || self.session.get_parse_progress().is_some() {
            self.finish_tasks();
            self.update_plot_cache();
            self.build_view();
        }
        self.record_export(self.check_exportable().map(|()| String::new()), None);
        self.check_exportable().ok()?;
        Some(match self.screen.list_figures().split_first() {
            Some((first, others)) => layout_side_by_side(first, others),
            None => {
                let context = self.create_context();
                layout_side_by_side(&build_likelihood_plot(&context), &[&build_data_plot(&context)])
            }
        })
    }
}
