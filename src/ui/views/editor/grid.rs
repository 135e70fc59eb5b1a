//! The grid that shows how a text was read, and changes it.

use crate::data::DataOptions;
use crate::data::options::{ALL_COLUMNS, HeaderChoice, NONE, parse_excluded_lines};
use crate::data::preview::{ColumnRole, Preview, PreviewColumn, PreviewRow, RowRole};
use crate::numeric::format::{format_integer, format_quantity};
use crate::state::Action;
use crate::ui::context::ViewContext;
use crate::ui::controls::{create_checkbox, create_select};
use crate::ui::node::{NodeBuilder, NodeKind, create_group, create_node, create_row, create_text, wrap_in_scroller};

/// The values of a role's select, indexed by [`ColumnRole`].
const ROLE_NAMES: [&str; 4] = ["response", "predictor", "count", "unused"];

pub fn build_grid(context: &ViewContext) -> NodeBuilder {
    let preview = &context.get_newest_report().preview;
    if preview.rows.is_empty() {
        create_text("Nothing read yet.").with_class("reason")
    } else {
        build_preview_grid(context, preview)
    }
}

pub fn build_gap_row(hidden_count: usize, noun: &str) -> NodeBuilder {
    create_row().with_class("gap").with_child(create_text(&format!("⋮ {}", format_quantity(hidden_count, noun))))
}

fn build_role_control(context: &ViewContext, column_count: usize, index: usize, column: &PreviewColumn) -> NodeBuilder {
    let options = context.scenario.get_parse_options();
    let (response_label, is_pooled) = (if options.has_predictors { "y" } else { "Data" }, options.choices.is_pooled());
    if column_count == 1 && !is_pooled {
        return create_text(response_label);
    }
    let value = if is_pooled { ALL_COLUMNS } else { ROLE_NAMES[column.role as usize] };
    let class_name = if column.role == ColumnRole::Unused { "unlabelled" } else { "unlabelled used" };
    let mut control = create_select(&format!("role:{index}"), &format!("Role of {}", column.description), value)
        .with_class(class_name);
    if is_pooled {
        control.add_option("", "Separate columns");
    } else {
        control.add_option(ROLE_NAMES[ColumnRole::Response as usize], response_label);
        if options.has_predictors {
            control.add_option(ROLE_NAMES[ColumnRole::Predictor as usize], "x");
        }
        control.add_option(ROLE_NAMES[ColumnRole::Count as usize], "Counts");
        // The model needs its variables, so they are moved by choosing another column.
        if matches!(column.role, ColumnRole::Count | ColumnRole::Unused) {
            control.add_option(ROLE_NAMES[ColumnRole::Unused as usize], "Skip");
        }
    }
    if !options.has_predictors {
        control.add_option(ALL_COLUMNS, "One list");
    }
    control.on_text(move |context, role_name| {
        let mut options = context.scenario.input.options.clone();
        assign_role(&context.get_newest_report().preview, index, role_name, &mut options)
            .map(|()| Action::SetDataOptions(options))
    })
}

fn build_row_controls(row: &PreviewRow) -> NodeBuilder {
    let line = row.line;
    let is_fixed = !matches!(row.role, RowRole::Data | RowRole::Excluded);
    let is_used = row.role == RowRole::Data;
    let mut controls = create_group("line").with_child(
        create_checkbox(&format!("use-line:{line}"), &format_integer(line), is_used)
            .with_note(&format!("Use line {line}"))
            .with_disabled(is_fixed)
            .on_toggle(move |context, is_used| toggle_line(context, line, is_used)),
    );
    if row.can_be_header {
        let is_header = row.role == RowRole::Header;
        let header = Some(if is_header { HeaderChoice::Absent } else { HeaderChoice::Line(line) });
        controls.add_child(
            create_node(NodeKind::Toggle, &format!("header-line:{line}"), "header", "")
                .with_active(is_header)
                .with_note(&format!("Line {line} is the header"))
                .on_press(move |context| {
                    Action::SetDataOptions(DataOptions { header, ..context.scenario.input.options.clone() })
                }),
        );
    } else if !is_used {
        controls.add_child(create_text(if row.role == RowRole::Incomplete { "missing" } else { "left out" }));
    }
    controls
}

fn build_preview_grid(context: &ViewContext, preview: &Preview) -> NodeBuilder {
    let mut headings = create_row().with_child(create_text(if preview.is_transposed { "" } else { "Line" }));
    for (index, column) in preview.columns.iter().enumerate() {
        headings.add_child(build_role_control(context, preview.columns.len(), index, column));
    }
    let mut grid = create_node(NodeKind::Table, "", "What was read", "").with_class("grid").with_child(headings);
    let fault_line = context.parse_failure.and_then(|failure| failure.error.cause.get_line());
    for row in &preview.rows {
        if row.hidden_count > 0 {
            grid.add_child(build_gap_row(row.hidden_count, "more row"));
        }
        let mut node = create_row().with_class(match row.role {
            _ if Some(row.line) == fault_line && !preview.is_transposed => "suspect",
            RowRole::Header => "header",
            RowRole::Data => "",
            RowRole::Incomplete | RowRole::Excluded | RowRole::Annotation => "omitted",
        });
        node.add_child(if preview.is_transposed { create_text("") } else { build_row_controls(row) });
        for (cell, column) in row.cells.iter().zip(&preview.columns) {
            let is_unused = column.role == ColumnRole::Unused && row.cells.len() > 1;
            node.add_child(create_text(cell).with_class(if is_unused { "unused" } else { "" }));
        }
        grid.add_child(node);
    }
    wrap_in_scroller(grid)
}

/// Gives column `index` the role named `role_name`. The column that had that role takes this column's old one, if
/// both are variables.
fn assign_role(preview: &Preview, index: usize, role_name: &str, options: &mut DataOptions) -> Option<()> {
    let column = preview.columns.get(index)?;
    let Some(role) = ROLE_NAMES.iter().position(|&name| name == role_name) else {
        (options.column, options.count_column) = (role_name.into(), String::new());
        return Some(());
    };
    let find_selector =
        |role| preview.columns.iter().find(|column| column.role == role).map(|column| column.selector.clone());
    let [response, predictor] =
        [ColumnRole::Response, ColumnRole::Predictor].map(|role| find_selector(role).unwrap_or_default());
    let mut selectors = [response, predictor, options.count_column.clone(), String::new()];
    let displaced = std::mem::take(&mut selectors[role]);
    selectors[column.role as usize] = match column.role {
        ColumnRole::Count => NONE.into(),
        _ if role < ColumnRole::Count as usize => displaced,
        _ => String::new(),
    };
    selectors[role].clone_from(&column.selector);
    [options.column, options.x_column, options.count_column, _] = selectors;
    Some(())
}

fn toggle_line(context: &ViewContext, line: usize, is_used: bool) -> Result<Action, String> {
    let mut options = context.scenario.input.options.clone();
    if is_used {
        options.exclude.items.retain(|&excluded| excluded != line);
    } else {
        // Parsing applies the limit on excluded lines.
        options.exclude = parse_excluded_lines(&options.exclude.with_items(&[line]).format_list())?;
    }
    Ok(Action::SetDataOptions(options))
}
