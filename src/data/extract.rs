//! Converts the chosen columns to a dataset, or names the first row or cell that disagrees with the schema.

use super::cell::{Cell, CellKind};
use super::decimal::infer_decimal_mark;
use super::delimiter::Delimiter;
use super::error::{Answer, Cause, CellError, ParseError};
use super::lexicon::{
    continues_number, is_affixed_number, is_censored_value, is_class_interval, is_unit_name, looks_numeric,
};
use super::line::has_hash_prefix;
use super::number::{DecimalMark, parse_finite, parse_with_any_mark};
use super::options::{ParseOptions, parse_labels, parse_missing_codes};
use super::outcome::Vocabularies;
use super::profile::ColumnType;
use super::progress::Stage;
use super::roles::ColumnRoles;
use super::schema::Schema;
use super::sentinel::check_sentinels;
use super::summary::check_summary_rows;
use super::table::Row;
use super::{Dataset, MAX_OBSERVATIONS, MAX_TOTAL_COUNT, Support};

pub struct Extraction {
    pub dataset: Dataset,
    /// Observations left out because a value is missing.
    pub missing_count: usize,
    /// The user's words for 1 and for 0.
    pub labels: Option<[String; 2]>,
}

#[derive(Clone, Copy)]
struct NumericColumn {
    index: usize,
    mark: DecimalMark,
}

/// What a row holds besides its response.
#[derive(Clone, Copy, Default)]
struct Covariates {
    count: Option<usize>,
    predictor: Option<f64>,
    is_predictor_missing: bool,
}

struct Extractor<'a> {
    schema: &'a Schema<'a>,
    roles: ColumnRoles,
    response: NumericColumn,
    predictor: Option<NumericColumn>,
    count: Option<NumericColumn>,
    /// A row with fewer cells lacks a value.
    min_cell_count: usize,
    is_first_row_hashed: bool,
    vocabularies: &'a Vocabularies<'a>,
    options: ParseOptions<'a>,
    /// The user's labels as numbers, if the model is binary and either label is one.
    numeric_labels: Option<[Option<f64>; 2]>,
    /// The first word seen for 1 and for 0.
    seen_labels: [&'a str; 2],
    dataset: Dataset,
    missing_count: usize,
    total_count: usize,
}

pub async fn extract_dataset(
    schema: &Schema<'_>,
    roles: ColumnRoles,
    vocabularies: &Vocabularies<'_>,
    options: ParseOptions<'_>,
) -> Result<Extraction, ParseError> {
    let create_column = |index| NumericColumn { index, mark: DecimalMark::Point };
    let mut response = create_column(roles.response.unwrap_or(0));
    let (mut predictor, mut count) = (roles.predictor.map(create_column), roles.count.map(create_column));
    for column in [Some(&mut response), predictor.as_mut(), count.as_mut()].into_iter().flatten() {
        column.mark = infer_decimal_mark(schema, column.index, roles.count == Some(column.index), options).await?;
    }
    let summed_column = count.unwrap_or(response);
    check_summary_rows(schema, summed_column.index, summed_column.mark, options).await?;
    for column in [response].into_iter().chain(predictor) {
        check_sentinels(schema, column.index, column.mark, options).await?;
    }
    let labels = options.choices.labels.as_ref().filter(|_| options.support == Support::Binary);
    let numeric_labels = labels.map(|labels| labels.each_ref().map(|label| parse_with_any_mark(label)));
    let mut extractor = Extractor {
        schema,
        roles,
        response,
        predictor,
        count,
        min_cell_count: count_required_cells(schema, roles),
        is_first_row_hashed: has_hash_prefix(schema.table.get_cell(schema.records[0], 0).text),
        vocabularies,
        options,
        numeric_labels: numeric_labels.filter(|labels| *labels != [None; 2]),
        seen_labels: [""; 2],
        dataset: allocate_dataset(schema.records.len().min(MAX_OBSERVATIONS), roles),
        missing_count: 0,
        total_count: 0,
    };
    extractor.add_records().await?;
    let labels = extractor.get_labels(response.index);
    Ok(Extraction { dataset: extractor.dataset, missing_count: extractor.missing_count, labels })
}

fn allocate_dataset(row_count: usize, roles: ColumnRoles) -> Dataset {
    Dataset {
        values: Vec::with_capacity(row_count),
        predictors: Vec::with_capacity(roles.predictor.map_or(0, |_| row_count)),
        counts: Vec::with_capacity(roles.count.map_or(0, |_| row_count)),
    }
}

/// A row may omit trailing notes; and editors trim trailing tabs.
fn count_required_cells(schema: &Schema, roles: ColumnRoles) -> usize {
    let is_tab_delimited = schema.table.delimiter == Delimiter::Byte(b'\t');
    let is_required = |&column: &usize| {
        roles.has_role(column) || (schema.columns[column].column_type == ColumnType::Number && !is_tab_delimited)
    };
    (0..schema.columns.len()).rfind(is_required).map_or(0, |last| last + 1)
}

/// Whether listing `text` under `missing` would clear `error`.
fn can_be_missing_code(text: &str, error: &CellError) -> bool {
    use CellError::*;
    matches!(error, Number(_) | InvalidCount | ThirdOutcome | UnknownOutcome)
        && (!looks_numeric(text) || text.starts_with('#'))
        && !text.contains('\u{fffd}')
        && parse_missing_codes(text).is_ok_and(|codes| codes.items == [text])
}

impl<'a> Extractor<'a> {
    async fn add_records(&mut self) -> Result<(), ParseError> {
        let Schema { table, records, is_list, .. } = self.schema;
        for (index, &row) in records.iter().enumerate() {
            Stage::Extract.report_progress(&table.context, index, records.len());
            table.context.yield_if_expired(1).await;
            if *is_list {
                self.check_list_neighbours(index)?;
            } else {
                self.check_row_structure(row)?;
            }
            let Some(covariates) = self.parse_covariates(row)? else { continue };
            let cell = table.get_cell(row, self.response.index);
            if !self.is_run(cell) {
                self.add_observation(row, cell, covariates)?;
                continue;
            }
            for offset in 0..cell.text.len() {
                self.add_observation(row, Cell { text: &cell.text[offset..=offset], ..cell }, covariates)?;
                table.context.yield_if_expired(1).await;
            }
        }
        Ok(())
    }

    /// None if the row's count is 0 or missing.
    fn parse_covariates(&mut self, row: Row) -> Result<Option<Covariates>, ParseError> {
        let mut covariates = Covariates::default();
        if let Some(column) = self.count {
            covariates.count = self.parse_count(row, column)?;
            if matches!(covariates.count, None | Some(0)) {
                self.missing_count += usize::from(covariates.count.is_none());
                return Ok(None);
            }
        }
        if let Some(column) = self.predictor {
            let cell = self.schema.table.get_cell(row, column.index);
            let value = (!cell.is_absent()).then(|| self.parse_value(cell, column)).transpose();
            covariates.predictor = value.map_err(|error| self.report_cell(row, column.index, error))?;
            covariates.is_predictor_missing = cell.is_absent();
        }
        Ok(Some(covariates))
    }

    /// A run such as `HHTH` holds one observation per letter.
    fn is_run(&self, cell: Cell) -> bool {
        match (cell.kind, self.schema.columns[self.response.index].column_type) {
            (CellKind::Outcome(mask), ColumnType::Outcome(index)) if self.count.or(self.predictor).is_none() => {
                mask >> index & 1 == 1 && self.vocabularies.parse_word(index, cell.text).is_none()
            }
            _ => false,
        }
    }

    fn add_observation(&mut self, row: Row, cell: Cell<'a>, covariates: Covariates) -> Result<(), ParseError> {
        let value = (!cell.is_absent()).then(|| self.parse_response(cell, self.response)).transpose();
        let value = value.map_err(|error| self.report_cell(row, self.response.index, error))?;
        let count = covariates.count.unwrap_or(1);
        self.total_count += count;
        match value.filter(|_| !covariates.is_predictor_missing) {
            _ if self.total_count > MAX_TOTAL_COUNT => return Err(Cause::TotalCountTooLarge.into()),
            None => self.missing_count += count,
            _ if self.dataset.len() == MAX_OBSERVATIONS => return Err(Cause::TooManyObservations.into()),
            Some(value) => {
                self.dataset.values.push(value);
                if let Some(predictor) = covariates.predictor {
                    self.dataset.predictors.push(predictor);
                }
                if self.count.is_some() {
                    self.dataset.counts.push(count as u32);
                }
            }
        }
        Ok(())
    }

    fn parse_count(
        &self,
        row: Row,
        NumericColumn { index: column, mark }: NumericColumn,
    ) -> Result<Option<usize>, ParseError> {
        let cell = self.schema.table.get_cell(row, column);
        match parse_finite(cell.text, mark) {
            _ if cell.is_absent() => Ok(None),
            Ok(count) if count > MAX_TOTAL_COUNT as f64 => Err(Cause::TotalCountTooLarge.into()),
            Ok(count) if count >= 0.0 && count.fract() == 0.0 => Ok(Some(count as usize)),
            _ => Err(self.report_cell(row, column, CellError::InvalidCount)),
        }
    }

    fn parse_value(&self, cell: Cell, NumericColumn { index: column, mark }: NumericColumn) -> Result<f64, CellError> {
        match self.schema.columns[column].column_type {
            ColumnType::Outcome(index) if !cell.is_number() => {
                self.vocabularies.parse_word(index, cell.text).ok_or(CellError::ThirdOutcome)
            }
            _ => parse_finite(cell.text, mark).map_err(|error| match () {
                _ if cell.is_number() && parse_finite(cell.text, mark.get_opposite()).is_ok() => {
                    CellError::OtherMark(mark)
                }
                _ if is_censored_value(cell.text) => CellError::Censored,
                _ if is_class_interval(cell.text) => CellError::ClassInterval,
                _ if !cell.is_number() && is_affixed_number(cell.text) => CellError::Affix,
                _ => CellError::Number(error),
            }),
        }
    }

    fn parse_response(&mut self, cell: Cell<'a>, column: NumericColumn) -> Result<f64, CellError> {
        let support = self.options.support;
        if let Some(labels) = self.numeric_labels {
            let side = cell.estimate_value().and_then(|value| labels.iter().position(|&label| label == Some(value)));
            let value = side.map(|side| 1.0 - side as f64).or_else(|| self.vocabularies.parse_word(0, cell.text));
            return value.ok_or(CellError::ThirdOutcome);
        }
        let value = self.parse_value(cell, column).map_err(|error| match error {
            CellError::Number(_) | CellError::Affix if support == Support::Binary => CellError::UnknownOutcome,
            error => error,
        })?;
        if !support.contains(value) {
            return Err(CellError::OutsideSupport { model_title: self.options.model_title.into(), support });
        }
        if !cell.is_number() && self.seen_labels[1 - value as usize].is_empty() {
            self.seen_labels[1 - value as usize] = cell.text;
        }
        Ok(value)
    }

    fn get_labels(&self, response: usize) -> Option<[String; 2]> {
        match self.schema.columns[response].column_type {
            _ if self.numeric_labels.is_some() => self.options.choices.labels.clone(),
            ColumnType::Outcome(index) => Some([0, 1].map(|side| match self.seen_labels[side] {
                "" => self.vocabularies.suggest_label(index, side, self.seen_labels[1 - side]),
                label => label.into(),
            })),
            _ => None,
        }
    }

    /// In a list, a space can also fall inside one number: `- 5`, `12 000`.
    fn check_list_neighbours(&self, index: usize) -> Result<(), ParseError> {
        let Schema { table, records, .. } = self.schema;
        if index == 0 || records[index - 1].line != records[index].line || table.delimiter != Delimiter::Whitespace {
            return Ok(());
        }
        let (previous, cell) = (table.get_cell(records[index - 1], 0), table.get_cell(records[index], 0));
        let error = match (previous.text, cell.text.as_bytes()) {
            ("-" | "–", _) if cell.is_number() => CellError::AfterDash,
            (digits, [b'0', b'0'..=b'9', b'0'..=b'9']) if digits.len() < 3 => CellError::Continuation,
            _ => return Ok(()),
        };
        Err(self.report_cell(records[index], 0, error))
    }

    fn check_row_structure(&self, row: Row) -> Result<(), ParseError> {
        let Schema { table, columns, has_names, .. } = self.schema;
        let first_cell = table.get_cell(row, 0);
        let is_all_missing = row.width == 1 && first_cell.is_absent();
        let is_short = !is_all_missing && row.cell_count < self.min_cell_count;
        if is_short || (row.width > columns.len() && !self.has_long_note(row)) {
            Err(self.report_row_width(row))
        } else if has_hash_prefix(first_cell.text) != self.is_first_row_hashed {
            Err(self.report_cell(row, 0, CellError::HashPrefix))
        } else if table.delimiter == Delimiter::Whitespace && !has_names {
            self.check_suffixes(row)
        } else {
            Ok(())
        }
    }

    /// Whether the extra cells of `row` are the words of a note in its last column.
    fn has_long_note(&self, row: Row) -> bool {
        let Schema { table, columns, .. } = self.schema;
        let last_column = columns.len() - 1;
        table.delimiter == Delimiter::Whitespace
            && columns[last_column].column_type == ColumnType::Text
            && !self.roles.has_role(last_column)
            && (last_column..row.width).all(|column| !looks_numeric(table.get_cell(row, column).text))
    }

    fn report_row_width(&self, row: Row) -> ParseError {
        let Schema { table, columns, has_names, .. } = self.schema;
        let expected_count = columns
            .iter()
            .rposition(|column| column.column_type != ColumnType::Empty || !column.name.is_empty())
            .map_or(1, |last| last + 1);
        let mut answers = self.list_row_answers(row);
        if !has_names && !self.options.has_predictors && table.has_only_numbers(row, 0) {
            answers.push(Answer::pool_columns());
        }
        let cause =
            Cause::RowWidth { line: row.line, text: table.format_row(row), cell_count: row.width, expected_count };
        ParseError::new(cause, answers)
    }

    /// Refuses words after the response that change its value: `3 million`, or a unit unlike that of the first row.
    fn check_suffixes(&self, row: Row) -> Result<(), ParseError> {
        let Schema { table, columns, records, .. } = self.schema;
        let suffix_columns = self.response.index + 1..columns.len().min(row.width);
        for column in suffix_columns.filter(|&column| columns[column].column_type != ColumnType::Number) {
            let (text, first_text) = (table.get_cell(row, column).text, table.get_cell(records[0], column).text);
            if continues_number(text) {
                return Err(self.report_cell(row, column, CellError::Continuation));
            } else if text.trim_end_matches('s') != first_text.trim_end_matches('s')
                && text.len().max(first_text.len()) > 1
                && is_unit_name(text)
                && is_unit_name(first_text)
            {
                return Err(self.report_cell(row, column, CellError::OtherUnit(first_text.into())));
            }
        }
        Ok(())
    }

    /// What the user can do about a faulty row without editing the text.
    fn list_row_answers(&self, row: Row) -> Vec<Answer> {
        let Schema { table, records, is_list, .. } = self.schema;
        if *is_list || !table.column_lines.is_empty() || records.len() == 1 {
            return Vec::new();
        }
        let mut answers = vec![Answer::exclude_lines(self.options.choices, &[row.line])];
        let is_text_row = row.width > 1 && table.iter_cells(row).all(|cell| !looks_numeric(cell.text));
        if (row == records[0] || is_text_row) && Some(&row) != records.last() {
            answers.push(Answer::choose_header(row.line));
        }
        answers
    }

    fn report_cell(&self, row: Row, column: usize, mut error: CellError) -> ParseError {
        let (schema, choices) = (self.schema, self.options.choices);
        let cell = schema.table.get_cell(row, column);
        let mut answers = self.list_row_answers(row);
        let is_binary_response = self.options.support == Support::Binary && self.roles.response == Some(column);
        let values = &schema.columns[column].values;
        let distinct = &values.distinct_cells;
        let is_two_valued = distinct.len() == 2 && schema.records.len() > 1 + usize::from(schema.is_list);
        let count_column = self.roles.count.filter(|_| choices.count_column.is_empty());
        if is_binary_response && is_two_valued && parse_labels(&distinct.join(", ")).is_ok() {
            answers = [[0, 1], [1, 0]].map(|[one, zero]| Answer::choose_labels(distinct[one], distinct[zero])).into();
            if error == CellError::ThirdOutcome && choices.labels.is_none() {
                error = CellError::UnknownOutcome;
            }
        } else if schema.columns[column].column_type == ColumnType::Text {
            // No single row is at fault.
            answers.clear();
            let use_counts = |count| {
                Answer::new(
                    format!("Use {} as the data", schema.describe_column(count)),
                    "column",
                    schema.get_selector(count),
                )
            };
            answers.extend(count_column.filter(|_| error != CellError::ClassInterval).map(use_counts));
        } else if matches!(error, CellError::Censored | CellError::ClassInterval) {
            // Leaving these out would bias the estimate.
            answers.retain(|answer| answer.attribute != "exclude");
        } else if error == CellError::Affix && !values.has_early_number {
            answers.clear();
        } else if can_be_missing_code(cell.text, &error) {
            answers.push(Answer::add_missing_code(choices, cell.text));
        }
        let cause = Cause::InvalidCell { line: schema.table.get_line(row, column), cell: cell.text.into(), error };
        ParseError::new(cause, answers)
    }
}
