//! The tabs, the Examples menu, Undo and full screen.

use super::action::Command;
use super::context::ViewContext;
use super::controls::create_checkbox;
use super::node::{NodeBuilder, NodeKind, create_group, create_node};
use crate::state::{Action, Choice, Mode, Tab, examples};

#[derive(Clone, Copy)]
pub struct HistoryStatus {
    pub can_undo: bool,
    pub can_redo: bool,
}

/// Both are always there, so that neither moves under the pointer.
pub fn build_history_buttons(history: HistoryStatus) -> NodeBuilder {
    let undo = create_node(NodeKind::Icon, "undo", "Undo", "").with_disabled(!history.can_undo);
    let redo = create_node(NodeKind::Icon, "redo", "Redo", "").with_disabled(!history.can_redo);
    create_group("history").with_child(undo.on_press(|_| Command::Undo)).with_child(redo.on_press(|_| Command::Redo))
}

/// Without this room, Guess first is among the settings.
pub fn has_room_for_guess_first(context: &ViewContext) -> bool {
    context.width >= 900.0
}

pub fn build_guess_first(context: &ViewContext) -> NodeBuilder {
    create_checkbox("guess-first", "Guess first", context.scenario.mode != Mode::Explore)
        .on_toggle(|_, is_on| Action::SetGuessFirst(is_on))
}

fn build_examples_menu(context: &ViewContext) -> NodeBuilder {
    // The menu holds the open example, so that an arrow key goes on to the next.
    let current = context.scenario.find_example().unwrap_or_default();
    let mut menu = create_node(NodeKind::Menu, "example", "Examples", current);
    menu.add_option("", "Choose an example");
    for example in examples::list_examples() {
        let option = create_node(NodeKind::Option, "", example.title, example.name);
        menu.add_child(option.with_note(example.group).with_active(example.name == current));
    }
    menu.on_text(|_, name| (!name.is_empty()).then(|| Action::OpenExample(name.into())))
}

pub fn build_tab_row(context: &ViewContext, history: HistoryStatus) -> NodeBuilder {
    let presentation = context.presentation;
    let first_view = presentation.views.first().and_then(|name| context.scenario.view_settings.find_view(name).ok());
    let open_tab = first_view.map_or(presentation.get_open_tab(), |view| view.tab);
    let create_tab = |tab: Option<Tab>| {
        create_node(NodeKind::Tab, "tab", tab.map_or("Explore", Tab::get_title), tab.map_or("", Tab::get_name))
            .with_active(open_tab == tab)
            .on_press(move |_| Action::OpenView { tab, view: None })
    };
    let mut tabs = create_group("tab-list").with_child(create_tab(None));
    presentation
        .offered_tabs
        .iter()
        .filter(|&&tab| tab != Tab::Share)
        .for_each(|&tab| tabs.add_child(create_tab(Some(tab))));
    let mut tools = create_group("tools");
    if has_room_for_guess_first(context) {
        tools.add_child(build_guess_first(context));
    }
    // A page that picks the tabs has a lesson in mind, which other examples would replace.
    if presentation.offered_tabs.len() + 1 >= Tab::ALL.len() {
        tools.add_child(build_examples_menu(context));
    }
    if presentation.offered_tabs.contains(&Tab::Share) {
        tools.add_child(create_tab(Some(Tab::Share)));
    }
    create_group("tabs")
        .with_child(create_group("tab-scroller").with_child(tabs).with_child(tools))
        .with_child(build_history_buttons(history))
        .with_child(create_node(NodeKind::Fullscreen, "", "Full screen", ""))
}
