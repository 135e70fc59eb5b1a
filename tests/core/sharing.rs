//! Exports hold what is on screen and nothing else.

use crate::support::Widget;
use mle_explorer::export::Addresses;
use mle_explorer::ui::node::NodeKind;

fn open_shared_view(widget: &mut Widget) -> Widget {
    Widget::new(&[("state", &widget.explorer.export_text("html", Addresses::default()).unwrap())])
}

#[test]
fn a_shared_view_holds_only_the_plotted_values_and_their_names() {
    let table = "name,hours,mark,y\nSecret Lee,2,61.5,no\nBo,NA,,no\nCy,5,70,yes\nDi,3,52,yes\nEd,4,66,no";
    let cases: [(&str, &[(&str, &str)]); 10] = [
        (table, &[("model", "normal"), ("column", "mark")]),
        (table, &[("model", "bernoulli")]),
        (table, &[("model", "linear"), ("x-column", "mark"), ("column", "hours")]),
        (table, &[("model", "logistic"), ("x-column", "hours")]),
        ("# Secret was ill\n1\n2\n5\n# Secret again\n9", &[("model", "normal")]),
        ("Class of Secret\n\nmark\n1\n2\n5\n9\n\nNote: Secret left in May", &[("model", "normal")]),
        ("Secret,Bo\n1,2\n5,9", &[("model", "normal"), ("column", "all")]),
        ("x\n1\n2\n777\nSecret\n5\n9", &[("model", "normal"), ("exclude", "4"), ("missing", "Secret")]),
        ("who,x,freq\nSecret,0,2\nBo,1,0\nCy,2,5\nDi,NA,3\nEd,3,1\nFlo,4,1", &[("model", "poisson")]),
        ("x\n1\n2\n5\n-999", &[("model", "normal"), ("missing", "none")]),
    ];
    for (text, attributes) in cases {
        let mut widget = Widget::new(&[attributes, &[("data", text)]].concat());
        let mut copy = open_shared_view(&mut widget);
        let settings = copy.explorer.session.scenario.format_lines();
        assert!(!settings.contains("Secret") && !settings.contains("777") && !settings.contains("name"), "{settings}");
        assert!(copy.get_sample().len() > 3 && copy.get_result() == widget.get_result(), "{settings}");
        assert_eq!(copy.explorer.session.report.names, widget.explorer.session.report.names);
        assert_eq!(
            copy.explorer.session.get_visible_results().get_labels(),
            widget.explorer.session.get_visible_results().get_labels()
        );
        assert_eq!(
            Widget::new(&[("state", &widget.get_state())]).explorer.session.scenario.format_setting("data"),
            text
        );
    }
}

#[test]
fn a_shared_sample_holds_no_trace_of_cleared_data() {
    let mut widget = Widget::new(&[("model", "normal"), ("tab", "data")]);
    widget
        .use_control("paste", "Secret,b\n1,2\n3,5")
        .use_control("column", "Secret")
        .use_control("clear", "")
        .use_control("estimate", "");
    let copy = open_shared_view(&mut widget);
    assert!(
        !copy.explorer.session.scenario.format_lines().contains("Secret") && copy.get_sample() == widget.get_sample()
    );
}

#[test]
fn every_export_is_refused_while_the_text_cannot_be_read() {
    let mut widget = Widget::new(&[("model", "normal"), ("tab", "share"), ("data", "17 18")]);
    widget.use_control("data", "17 18o").list_nodes();
    let addresses = Addresses { iframe: "https://example.org/#", ..Addresses::default() };
    for name in ["link", "embed", "iframe", "html", "csv", "python", "r"] {
        assert_eq!(widget.explorer.export_text(name, addresses), None, "{name}");
    }
    assert!(widget.explorer.export_picture().is_none());
    assert_eq!(widget.use_control("data", "17 180").explorer.export_text("csv", addresses).unwrap(), "y\n17\n180\n");
}

#[test]
fn copied_text_goes_when_the_view_changes() {
    let mut widget = Widget::new(&[("tab", "share"), ("data", "H T")]);
    let has_output =
        |widget: &mut Widget| widget.run_until_idle().list_nodes().iter().any(|item| item.kind == NodeKind::Output);
    for (name, value) in [("guess", "p=0.2"), ("offer:climb", "off"), ("model", "poisson"), ("undo", "")] {
        widget.explorer.export_text("link", Addresses::default());
        assert!(has_output(&mut widget) && !has_output(widget.use_control(name, value)), "{name}");
    }
}
