//! Undo, Refresh and checkpoints: nothing that the user made is lost.

use crate::support::Widget;
use mle_explorer::ui::node::NodeKind;

fn get_text(widget: &mut Widget) -> String {
    widget.explorer.session.scenario.get_text().into()
}

/// Types the last `key_count` characters of `text` one at a time, and then pauses.
fn type_keys(widget: &mut Widget, text: &str, key_count: usize) {
    for length in text.len() + 1 - key_count..=text.len() {
        widget.explorer.dispatch_action(mle_explorer::ui::UiAction::Type("data".into(), text[..length].into()));
        widget.run_until_idle();
    }
    widget.use_control("end-input", "");
}

#[test]
fn undo_and_redo_step_through_every_kind_of_change() {
    let mut widget = Widget::new(&[("model", "normal"), ("tab", "data")]);
    let changes: [&dyn Fn(&mut Widget); 13] = [
        &|widget| _ = widget.use_control("estimate", ""),
        &|widget| _ = widget.use_control("true:mu", "4"),
        &|widget| _ = widget.use_control("paste", "1 2 9"),
        &|widget| type_keys(widget, "1 2 9 14", 3),
        &|widget| type_keys(widget, "1 2 9 14 5x", 3),
        &|widget| _ = widget.use_control("file", "3\n4\n8"),
        &|widget| _ = widget.drag_pointer("data", &[(6.0, 0.1), (6.5, 0.1), (7.0, 0.1)]),
        &|widget| _ = widget.use_control("model", "gamma"),
        &|widget| _ = widget.use_control("scale", "loss"),
        &|widget| _ = widget.set_attribute("data", Some("7 8")),
        &|widget| _ = widget.use_control("example", "three-coins"),
        &|widget| _ = widget.drag_pointer("likelihood", &[(0.3, -2.0), (0.4, -2.5)]),
        &|widget| _ = widget.use_control("refresh", ""),
    ];
    let get_view = |widget: &mut Widget| (widget.get_state(), widget.get_sample());
    let mut views = vec![get_view(&mut widget)];
    for change in changes {
        change(&mut widget);
        views.push(get_view(&mut widget));
    }
    for (index, expected) in views.iter().enumerate().rev().skip(1) {
        assert_eq!(get_view(widget.use_control("undo", "")), *expected, "undo to {index}");
    }
    for (index, expected) in views.iter().enumerate().skip(1) {
        assert_eq!(get_view(widget.use_control("redo", "")), *expected, "redo to {index}");
    }
}

#[test]
fn actions_with_no_effect_leave_no_step_and_keep_redo() {
    let mut widget = Widget::new(&[("model", "normal"), ("tab", "data")]);
    widget.use_control("paste", "1 2").use_control("paste", "1 2 3").use_control("undo", "");
    widget.use_control("adding", "off").use_control("data", "1 2").use_control("tab", "share").use_control("stop", "");
    assert_eq!(widget.use_control("redo", "").get_sample(), [1.0, 2.0, 3.0]);
    assert!(widget.use_control("undo", "").use_control("undo", "").get_sample().is_empty());
}

#[test]
fn undo_first_clears_refused_input() {
    let mut widget = Widget::new(&[]);
    widget.use_control("true:p", "0.6").use_control("true:p", "1.5").list_nodes();
    assert_eq!(widget.use_control("undo", "").get_alerts(), "");
    assert_eq!(widget.explorer.session.scenario.params[0], 0.6);
    assert_eq!(widget.use_control("undo", "").explorer.session.scenario.params[0], 0.3);
}

fn list_undone_texts(widget: &mut Widget) -> Vec<String> {
    let mut texts = Vec::new();
    while widget.list_nodes().iter().any(|item| item.name == "undo" && !item.disabled) {
        texts.push(get_text(widget.use_control("undo", "")));
    }
    texts
}

#[test]
fn each_upload_outlasts_any_number_of_later_edits() {
    let mut widget = Widget::new(&[("model", "normal"), ("tab", "data")]);
    let uploads = ["name,x\nAl,1\nBo,3", "# lab 2\n5\n9"];
    for upload in uploads {
        widget.use_control("file", upload);
        (0..600).for_each(|index| _ = widget.use_control("data", &format!("{upload}\n{index}")));
    }
    let texts = list_undone_texts(&mut widget);
    assert!(texts.len() < 600 && uploads.iter().all(|upload| texts.contains(&upload.to_string())));
}

#[test]
fn large_uploads_are_evicted_and_small_texts_stay() {
    let mut widget = Widget::new(&[("model", "normal")]);
    widget.use_control("paste", "1 2 3");
    // Too many lines is refused outright, so the size comes from one cell, which the reader rejects at once.
    (0..5).for_each(|index| _ = widget.use_control("file", &format!("{index}{}", "x".repeat(40 << 20))));
    let lengths: Vec<usize> = list_undone_texts(&mut widget).iter().map(|text| text.len() >> 20).collect();
    assert_eq!(lengths, [40, 40, 40, 0, 0]);
}

#[test]
fn a_binary_or_empty_file_leaves_the_text() {
    let mut widget = Widget::new(&[("model", "normal"), ("tab", "data")]);
    widget.use_control("paste", "1 2 3");
    for file_text in ["PK\u{3}\u{4}\0\0", "%PDF-1.7", " \n"] {
        assert!(
            widget
                .use_control("file", file_text)
                .list_nodes()
                .iter()
                .any(|item| item.kind == NodeKind::File && !item.error.is_empty())
        );
        assert_eq!(get_text(&mut widget), "1 2 3");
    }
}

#[test]
fn large_text_is_shown_as_a_read_only_excerpt() {
    let mut widget = Widget::new(&[("model", "normal"), ("tab", "data")]);
    let items = widget.use_control("paste", &"1.5\n2.5\n".repeat(50_000)).list_nodes();
    let area = items.iter().find(|item| item.kind == NodeKind::Area).unwrap();
    assert!(area.disabled && area.value.starts_with("1.5\n2.5") && area.value.len() < 400);
    assert!(widget.use_control("clear", "").get_sample().is_empty());
    assert_eq!(widget.use_control("undo", "").get_sample().len(), 100_000);
}

#[test]
fn refresh_restores_the_view_that_the_author_gave() {
    let linked_state = Widget::new(&[("data", "H T T"), ("guess", "p=0.2")]).get_state();
    let mut linked = Widget::new(&[]);
    linked.explorer.open_link(&linked_state);
    let mut updated = Widget::new(&[("data", "H")]);
    updated.set_attribute("data", Some("T T H"));
    let authored = [("model", "normal"), ("data", "a,b\n1,2\n3,5"), ("column", "b"), ("guess", "mu=1")];
    let from_state = Widget::new(&[("state", &linked_state)]);
    for mut widget in [
        Widget::new(&authored),
        Widget::from_example("five-flips"),
        Widget::from_example("ridge"),
        from_state,
        linked,
        updated,
    ] {
        let expected = (widget.run_until_idle().get_state(), widget.get_sample());
        widget
            .use_control("model", "poisson")
            .use_control("paste", "4 5 6")
            .use_control("mode", "explore")
            .use_control("refresh", "");
        assert_eq!((widget.get_state(), widget.get_sample()), expected);
        assert_eq!(widget.use_control("undo", "").get_sample(), [4.0, 5.0, 6.0]);
    }
}

#[test]
fn refresh_gives_new_draws_in_an_example_that_starts_empty() {
    let mut widget = Widget::from_example("falls-short");
    let first = widget.use_control("estimate", "").get_sample();
    let second = widget.use_control("refresh", "").use_control("estimate", "").get_sample();
    let third = widget.use_control("refresh", "").use_control("refresh", "").use_control("estimate", "").get_sample();
    assert!(first != second && second != third && first != third);
}

#[test]
fn a_click_on_the_plot_does_not_fix_sigma_for_pasted_data() {
    let mut widget = Widget::new(&[("model", "normal"), ("tab", "data")]);
    assert!(widget.drag_pointer("data", &[(0.5, 0.1)]).get_result()["estimate"]["sigma"].is_null());
    for mut widget in [Widget::new(&[("state", &widget.get_state())]), widget] {
        assert_eq!(widget.use_control("paste", "170 180").get_number("/estimate/sigma"), 5.0);
    }
    let mut authored = Widget::new(&[("model", "normal"), ("known", "sigma"), ("tab", "data")]);
    assert!(
        authored.drag_pointer("data", &[(0.5, 0.1)]).use_control("paste", "170 180").get_result()["estimate"]["sigma"]
            .is_null()
    );
}

#[test]
fn a_checkpoint_is_due_only_after_the_users_changes() {
    let mut widget = Widget::new(&[("data", "H T")]);
    assert!(widget.set_attribute("scale", Some("loss")).explorer.take_checkpoint().is_none());
    let guessed = widget.use_control("guess:p", "0.2").explorer.take_checkpoint().unwrap();
    assert_eq!((guessed.needs_storage, guessed.has_own_text), (true, false));
    assert!(widget.explorer.take_checkpoint().is_none());
    let typed = widget.use_control("data", "H T X").explorer.take_checkpoint().unwrap();
    assert_eq!((typed.text.as_deref(), typed.has_own_text), (Some("H T X"), true));
    let mut reloaded = Widget::new(&[("data", "H T"), ("scale", "loss")]);
    reloaded.explorer.restore_state(&typed.state, true);
    assert_eq!(reloaded.run_until_idle().get_state(), widget.get_state());
    assert!(!reloaded.use_control("refresh", "").explorer.take_checkpoint().unwrap().needs_storage);
}
