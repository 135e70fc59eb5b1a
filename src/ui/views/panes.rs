//! Chooses the views on screen, and lays each out as a pane above one shared strip.

use super::explore::{DATA, LIKELIHOOD, build_guess_fields};
use super::{EDITOR, Entry, ViewInfo, Views, candidates, list_offered_views};
use crate::plot::Figure;
use crate::state::{Action, Part};
use crate::ui::context::ViewContext;
use crate::ui::controls::create_segments;
use crate::ui::node::{NodeBuilder, NodeKind, create_group, create_heading, create_node, create_plot, create_text};
use crate::ui::{sentence, terms};

/// What a view fills in.
pub struct Pane<'a> {
    pub name: &'static str,
    /// Of every view on screen.
    pub shown_names: &'a [&'static str],
    /// Left empty, it is the tab's switch or the view's title.
    pub header: Vec<NodeBuilder>,
    pub figures: Vec<NodeBuilder>,
    /// Tables and rows of controls.
    pub details: Vec<NodeBuilder>,
    /// These two go in the strip below the panes.
    pub sentence: String,
    pub footer: Vec<NodeBuilder>,
}

impl Pane<'_> {
    /// `name` must be unique on screen.
    pub fn add_plot(&mut self, name: &str, figure: Figure) {
        self.figures.push(create_plot(name, "", figure));
    }

    pub fn add_controls(&mut self, controls: Vec<NodeBuilder>) {
        self.details.push(create_group("controls").with_children(controls));
    }
}

fn is_explore_view(name: &str) -> bool {
    [LIKELIHOOD.name, DATA.name].contains(&name)
}

fn format_empty_reason(context: &ViewContext) -> String {
    match context.fit_error {
        _ if context.revealed.is_none() => {
            "This view would give the answer away. Make a guess, then press Reveal.".into()
        }
        _ if context.free.is_empty() => "Every parameter is marked known, so there is nothing to estimate.".into(),
        _ if context.sample_size == 0 => "This view needs data. Draw a sample, or enter your own.".into(),
        Some(reason) => format!("This view needs an MLE, and these data have none. {reason}"),
        None => "This view is waiting for the sample to be complete.".into(),
    }
}

/// The views of the open tab that suit the model.
fn list_tab_views(context: &ViewContext) -> Vec<&'static ViewInfo> {
    let views = list_offered_views(context).into_iter();
    views.filter(|(tab, _)| *tab == context.presentation.get_open_tab()).map(|(_, info)| info).collect()
}

impl Views {
    fn find_entry(&self, name: &str) -> Option<(&Entry, &'static ViewInfo)> {
        self.entries.iter().find_map(|entry| Some((entry, entry.infos.iter().find(|info| info.name == name)?)))
    }

    /// From left to right.
    pub fn list_shown_names(&self, context: &ViewContext) -> Vec<&'static str> {
        let presentation = context.presentation;
        if !presentation.views.is_empty() {
            return presentation.views.clone();
        }
        let offered_names: Vec<&str> = list_tab_views(context).iter().map(|info| info.name).collect();
        let name = presentation.view.filter(|name| offered_names.contains(name)).unwrap_or(offered_names[0]);
        match self.find_entry(name).filter(|_| !is_explore_view(name)) {
            Some((entry, _)) if entry.view.is_applicable(context) => {
                entry.view.get_companion(context).into_iter().chain([name]).collect()
            }
            // The likelihood view has the buttons that end the wait: Draw and Reveal.
            Some(_) => vec![LIKELIHOOD.name, name],
            None => offered_names,
        }
    }

    /// None unless the open tab has several views to choose from.
    fn build_switch(&self, context: &ViewContext, chosen_name: &str) -> Option<NodeBuilder> {
        let offered = list_tab_views(context);
        context.presentation.get_open_tab().filter(|_| offered.len() > 1)?;
        let mut switch = create_segments("view", "View", chosen_name, &[], &[]).with_class("unlabelled");
        offered.iter().for_each(|info| switch.add_option(info.name, info.label));
        Some(switch.on_text(|context, name| {
            let view = context.scenario.view_settings.find_view(name);
            view.map(|view| Action::OpenView { tab: view.tab, view: Some(view.name) })
        }))
    }

    /// Adds the view's sentence and footer to `strip`.
    fn build_pane(
        &self,
        context: &ViewContext,
        name: &'static str,
        shown_names: &[&'static str],
        strip: &mut Vec<NodeBuilder>,
    ) -> Option<NodeBuilder> {
        let ((entry, info), (header, figures, details, sentence, footer)) =
            (self.find_entry(name)?, Default::default());
        let mut pane = Pane { name, shown_names, header, figures, details, sentence, footer };
        let reason = match () {
            _ if !(entry.is_offered)(context, name) => {
                format!("This view does not apply to {}.", context.scenario.model.get_title())
            }
            _ if !entry.view.is_applicable(context) => format_empty_reason(context),
            _ => entry.view.build_pane(context, &mut pane).map_or("Computing…".into(), |()| String::new()),
        };
        if !reason.is_empty() {
            pane.figures = vec![create_text(&reason).with_class("reason")];
        }
        if pane.header.is_empty() {
            // The switch must not move between views: it is above the right pane, or above both if they are stacked.
            let switch = self.build_switch(context, name).filter(|_| !context.is_narrow());
            let has_companion = shown_names.len() > 1 && context.presentation.get_open_tab().is_some();
            if !(has_companion && (switch.is_some() || context.is_narrow())) {
                pane.header.push(create_heading(info.title));
            }
            pane.header.extend(switch);
        }
        for plot in
            pane.figures.iter_mut().filter(|figure| figure.0.label.is_empty() && figure.0.kind == NodeKind::Plot)
        {
            plot.0.label = format!("{}. {}", info.title, pane.sentence);
        }
        if !pane.sentence.is_empty() && context.is_shown(Part::Sentence) {
            strip.push(create_text(&pane.sentence).with_class("sentence"));
        }
        strip.append(&mut pane.footer);
        let groups = [("title", pane.header), ("figures", pane.figures), ("details", pane.details)];
        let groups = groups.into_iter().map(|(class_name, children)| create_group(class_name).with_children(children));
        Some(create_node(NodeKind::Pane, name, info.title, "").with_children(groups.collect()))
    }

    /// The panes and the strip. `preview` stands before the panes.
    pub fn build_panes(&self, context: &ViewContext, preview: Option<NodeBuilder>) -> NodeBuilder {
        let (names, mut texts) = (self.list_shown_names(context), Vec::new());
        let mut panes = Vec::from_iter(preview);
        panes.extend(names.iter().filter_map(|name| self.build_pane(context, name, &names, &mut texts)));
        let has_explore_view = names.iter().any(|name| is_explore_view(name));
        let is_explore = names.iter().all(|name| is_explore_view(name));
        let mut lead = create_group("lead");
        let needs_guess = is_explore || names.contains(&LIKELIHOOD.name) || names.contains(&candidates::INFO.name);
        if has_explore_view && needs_guess && !names.contains(&EDITOR) && context.can_move_guess() {
            lead.add_child(build_guess_fields(context));
        }
        if is_explore && context.is_shown(Part::Terms) {
            lead.add_child(terms::build_terms(context));
        }
        if (is_explore || (has_explore_view && texts.is_empty())) && context.is_shown(Part::Sentence) {
            texts.push(create_text(&sentence::format_sentence(context)).with_class("sentence"));
        }
        let is_fixed = context.presentation.has_tab_row() || context.presentation.views.is_empty();
        let strip_class = match (lead.0.children.is_empty() && texts.is_empty(), is_explore) {
            (true, _) => "strip blank",
            (_, true) => "strip explore",
            _ => "strip",
        };
        let strip = create_group(strip_class).with_child(lead).with_child(create_group("texts").with_children(texts));
        let panes = create_group(if panes.len() == 1 { "panes single" } else { "panes" }).with_children(panes);
        let switch = self.build_switch(context, names[names.len() - 1]).filter(|_| context.is_narrow());
        let switch_row = create_group("switch-row").with_children(Vec::from_iter(switch));
        create_group(if is_fixed { "body fixed" } else { "body" }).with_children(vec![switch_row, panes, strip])
    }
}
