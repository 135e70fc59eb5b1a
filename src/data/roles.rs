//! Chooses the columns that hold the response, the predictor and the counts, or asks.

use super::Support;
use super::error::{Answer, Cause, ParseError};
use super::lexicon::{
    is_axis_name, is_censoring_name, is_count_like_name, is_derived_frequency_name, is_event_name, is_frequency_name,
    is_identifier_name, is_number_abbreviation, is_one_of, is_row_number_name,
};
use super::options::{NONE, ParseOptions};
use super::profile::ColumnType;
use super::schema::Schema;
use super::values::ValueProfile;

const MAX_LISTED_COLUMNS: usize = 12;
/// The units of work for comparing the name of a column with the lexicon.
const WORK_PER_NAME: usize = 200;

/// Column indexes.
#[derive(Clone, Copy, Default)]
pub struct ColumnRoles {
    pub response: Option<usize>,
    pub predictor: Option<usize>,
    pub count: Option<usize>,
}

impl ColumnRoles {
    pub fn has_role(self, column: usize) -> bool {
        [self.response, self.predictor, self.count].contains(&Some(column))
    }
}

/// What the name and the values of a column suggest.
struct ColumnTraits {
    is_index: bool,
    is_event: bool,
    is_derived_frequency: bool,
}

struct RoleResolver<'a> {
    schema: &'a Schema<'a>,
    options: ParseOptions<'a>,
    traits: Vec<ColumnTraits>,
    roles: &'a mut ColumnRoles,
}

/// Fills `roles` as far as it can, so that they can be shown beside a question.
pub async fn assign_roles(
    schema: &Schema<'_>,
    options: ParseOptions<'_>,
    roles: &mut ColumnRoles,
) -> Result<(), ParseError> {
    let mut resolver = RoleResolver { schema, options, traits: Vec::new(), roles };
    for column in 0..schema.columns.len() {
        resolver.traits.push(ColumnTraits {
            is_index: resolver.is_index_column(column),
            is_event: resolver.is_event_column(column),
            is_derived_frequency: is_derived_frequency_name(resolver.get_name(column)),
        });
        let cell_length: usize = resolver.get_values(column).distinct_cells.iter().map(|cell| cell.len()).sum();
        schema.table.context.yield_if_expired(WORK_PER_NAME + cell_length).await;
    }
    resolver.apply_choices()?;
    resolver.find_frequency_column().await?;
    let outcome = resolver.choose_variables();
    // Censoring makes the choice of a column pointless, so it is reported first.
    resolver.check_censoring()?;
    outcome?;
    resolver.check_unnamed_counts()
}

impl RoleResolver<'_> {
    fn get_name(&self, column: usize) -> &str {
        &self.schema.columns[column].name
    }

    fn list_unassigned(&self, test: &dyn Fn(usize, ColumnType) -> bool) -> Vec<usize> {
        let is_listed =
            |&index: &usize| !self.roles.has_role(index) && test(index, self.schema.columns[index].column_type);
        (0..self.schema.columns.len()).filter(is_listed).collect()
    }

    fn get_values(&self, column: usize) -> &ValueProfile<'_> {
        &self.schema.columns[column].values
    }

    fn is_whole(&self, column: usize) -> bool {
        self.schema.columns[column].column_type == ColumnType::Number && self.get_values(column).is_whole
    }

    /// Whether the column only identifies the rows.
    fn is_index_column(&self, column: usize) -> bool {
        let name = self.get_name(column);
        let is_identifier = is_identifier_name(name) || (name.is_empty() && column == 0 && self.schema.has_names);
        // "No." also heads the values of a frequency table, which start at 0.
        let is_tally = is_number_abbreviation(name) && self.get_values(column).starts_at_zero;
        (is_identifier || (is_row_number_name(name) && !is_tally && self.get_values(column).is_increasing))
            && self.is_whole(column)
    }

    fn is_event_column(&self, column: usize) -> bool {
        let name = self.get_name(column);
        let values = self.get_values(column);
        let has_event_name = is_censoring_name(name)
            || is_one_of(name, "event")
            || (is_event_name(name) && self.options.support == Support::NonNegative);
        self.options.support != Support::Binary
            && values.is_indicator()
            && (has_event_name || values.distinct_cells.iter().any(|&cell| is_censoring_name(cell)))
    }

    /// Unassigned columns that could hold a variable.
    fn list_candidates(&self) -> Vec<usize> {
        let is_binary_model = self.options.support == Support::Binary;
        self.list_unassigned(&|index, column_type| match column_type {
            _ if self.roles.count.is_some() && self.traits[index].is_derived_frequency => false,
            ColumnType::Number => !self.traits[index].is_index && !self.traits[index].is_event,
            ColumnType::Outcome(_) => is_binary_model,
            ColumnType::Empty | ColumnType::Text => false,
        })
    }

    fn list_column_answers(&self, columns: &[usize], option: &'static str) -> Vec<Answer> {
        let suffix = match option {
            "x-column" => " as x",
            "column" if self.options.has_predictors => " as y",
            _ => "",
        };
        let create_answer = |&index: &usize| {
            Answer::new(
                format!("Use {}{suffix}", self.schema.describe_column(index)),
                option,
                self.schema.get_selector(index),
            )
        };
        columns.iter().take(MAX_LISTED_COLUMNS).map(create_answer).collect()
    }

    fn describe_columns(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().take(MAX_LISTED_COLUMNS).map(|&index| self.schema.describe_column(index)).collect()
    }

    fn create_count_answer(&self, column: usize) -> Answer {
        Answer::choose_counts(&self.schema.describe_column(column), self.schema.get_selector(column))
    }

    fn resolve_choice(&self, selector: &str, option: &'static str) -> Result<Option<usize>, ParseError> {
        let is_keyword = if option == "column" { self.options.choices.is_pooled() } else { is_one_of(selector, NONE) };
        if selector.is_empty() || is_keyword {
            return Ok(None);
        }
        self.schema.find_column(selector).map(Some).ok_or_else(|| {
            let columns = self.list_unassigned(&|_, column_type| column_type != ColumnType::Empty);
            let cause = Cause::UnknownColumn { selector: selector.into(), names: self.describe_columns(&columns) };
            ParseError::new(cause, vec![Answer::new("Detect the column".into(), option, String::new())])
        })
    }

    fn report_counts_as_variable(&self, column: usize) -> ParseError {
        let cause = Cause::CountsAreVariable { name: self.schema.describe_column(column) };
        ParseError::new(cause, vec![Answer::decline_counts()])
    }

    fn apply_choices(&mut self) -> Result<(), ParseError> {
        let choices = self.options.choices;
        self.roles.response = self.resolve_choice(&choices.column, "column")?;
        if self.options.has_predictors {
            self.roles.predictor = self.resolve_choice(&choices.x_column, "x-column")?;
        }
        let count = self.resolve_choice(&choices.count_column, "count-column")?;
        if let Some(column) = count.filter(|&column| self.roles.has_role(column)) {
            return Err(self.report_counts_as_variable(column));
        }
        self.roles.count = count;
        Ok(())
    }

    async fn find_frequency_column(&mut self) -> Result<(), ParseError> {
        let filled_count = self.schema.columns.iter().filter(|column| column.column_type != ColumnType::Empty).count();
        if !self.options.choices.count_column.is_empty() || filled_count <= 1 + usize::from(self.options.has_predictors)
        {
            return Ok(());
        }
        let named = self.list_unassigned(&|index, column_type| {
            column_type == ColumnType::Number && is_frequency_name(self.get_name(index))
        });
        let Some(&column) = named.first() else { return Ok(()) };
        let (mut value_count, mut whole_count, mut total, mut has_thousands) = (0, 0, 0.0_f64, false);
        self.schema
            .visit_column(column, &mut |_, cell| {
                let Some(value) = cell.estimate_value() else { return };
                value_count += 1;
                whole_count += usize::from(value.fract() == 0.0);
                total += value;
                has_thousands |= value >= 1.0 && matches!(cell.text.as_bytes(), [_, .., b'.', _, _, _]);
            })
            .await;
        // A few other cells are typos, which extraction names.
        if 2 * whole_count > value_count || (has_thousands && whole_count > 0) {
            self.roles.count = Some(column);
        } else if (total - 1.0).abs() < 0.02 || (total - 100.0).abs() < 2.0 {
            let cause = Cause::RelativeFrequencies { name: self.schema.describe_column(column) };
            return Err(ParseError::new(cause, vec![Answer::decline_counts()]));
        }
        Ok(())
    }

    fn choose_variables(&mut self) -> Result<(), ParseError> {
        let has_predictors = self.options.has_predictors;
        let find_named = |axis| {
            let mut named = self.list_candidates();
            named.retain(|&index| is_axis_name(self.get_name(index), axis));
            let exact = named.iter().copied().find(|&index| is_one_of(self.get_name(index), axis));
            exact.or(named.first().copied().filter(|_| named.len() == 1))
        };
        if has_predictors {
            (self.roles.response, self.roles.predictor) =
                (self.roles.response.or_else(|| find_named("y")), self.roles.predictor.or_else(|| find_named("x")));
        }
        if self.roles.response.is_none() {
            let is_one_list = self.schema.records.len() == 1 && self.schema.columns.len() > 2 && !self.schema.has_names;
            let others = self.list_unassigned(&|index, column_type| {
                column_type != ColumnType::Empty && !self.traits[index].is_index
            });
            if has_predictors && is_one_list {
                return Err(self.report_missing_variable("x-column", &[]));
            } else if self.roles.predictor.is_some() && others.is_empty() {
                return Err(self.report_missing_variable("column", &self.list_usable_columns()));
            }
            self.roles.response = Some(self.choose_response()?);
        }
        if has_predictors && self.roles.predictor.is_none() {
            self.roles.predictor = Some(match self.list_candidates()[..] {
                [] => return Err(self.report_missing_variable("x-column", &self.list_usable_columns())),
                [only] => only,
                ref several => return Err(self.ask_for_column(several, "x-column")),
            });
        }
        Ok(())
    }

    fn choose_response(&self) -> Result<usize, ParseError> {
        let candidates = self.list_candidates();
        if self.options.support == Support::Binary
            && let [only] =
                candidates.iter().copied().filter(|&index| self.get_values(index).is_binary).collect::<Vec<_>>()[..]
        {
            return Ok(only);
        }
        let needs_predictor = self.options.has_predictors && self.roles.predictor.is_none();
        match candidates[..] {
            [] => self.choose_fallback_response(),
            [only] => {
                // Beside words for outcomes, the one column of numbers is x or a count.
                let text_columns = self.list_unassigned(&|_, column_type| column_type == ColumnType::Text);
                let is_label_column = |&&index: &&usize| {
                    self.options.support == Support::Binary && self.get_values(index).distinct_cells.len() == 2
                };
                Ok(*text_columns.iter().rfind(is_label_column).unwrap_or(&only))
            }
            [_, second] if needs_predictor => Ok(second),
            _ => Err(self.ask_for_column(&candidates, "column")),
        }
    }

    /// With no obvious candidate, takes the column whose first bad cell explains the most.
    fn choose_fallback_response(&self) -> Result<usize, ParseError> {
        let filled = self.list_unassigned(&|_, column_type| column_type != ColumnType::Empty);
        let numeric = self.list_unassigned(&|_, column_type| column_type == ColumnType::Number);
        let others = self.list_word_columns();
        let outcomes = self.list_unassigned(&|_, column_type| matches!(column_type, ColumnType::Outcome(_)));
        match (&numeric[..], self.roles.count.filter(|_| self.options.choices.count_column.is_empty())) {
            // The only other column numbers the rows.
            (&[_], Some(count)) if others.is_empty() => {
                let mut answers = vec![self.create_count_answer(count)];
                answers.extend(self.list_column_answers(&[count], "column"));
                Err(ParseError::new(Cause::AmbiguousCounts { name: self.schema.describe_column(count) }, answers))
            }
            _ if outcomes.len() > 1 => Err(self.ask_for_column(&outcomes, "column")),
            _ => {
                let unindexed = numeric.iter().find(|&&index| !self.traits[index].is_index);
                let column = outcomes.first().or(unindexed).or(others.last()).or(filled.last());
                match (column, self.roles.count) {
                    (None, Some(count)) => Err(self.report_counts_as_variable(count)),
                    _ => Ok(*column.unwrap_or(&0)),
                }
            }
        }
    }

    fn ask_for_column(&self, candidates: &[usize], option: &'static str) -> ParseError {
        let mut answers = self.list_column_answers(candidates, option);
        if !self.options.has_predictors && self.roles.count.is_none() {
            if let &[values, counts] = candidates
                && self.schema.records.len() > 1
                && self.get_values(values).is_increasing
                && self.is_whole(counts)
            {
                let is_probable = is_count_like_name(self.get_name(counts)) || self.get_values(values).starts_at_zero;
                answers.insert(if is_probable { 0 } else { 2 }, self.create_count_answer(counts));
            }
            if self.list_unassigned(&|_, column_type| column_type != ColumnType::Empty) == candidates {
                answers.push(Answer::pool_columns());
            }
        }
        let variable = match option {
            "x-column" => "x",
            _ if self.options.has_predictors => "y",
            _ => "the data",
        };
        ParseError::new(Cause::AmbiguousColumn { variable, names: self.describe_columns(candidates) }, answers)
    }

    fn list_word_columns(&self) -> Vec<usize> {
        self.list_unassigned(&|_, column_type| matches!(column_type, ColumnType::Text | ColumnType::Outcome(_)))
    }

    fn list_usable_columns(&self) -> Vec<usize> {
        self.list_unassigned(&|_, column_type| matches!(column_type, ColumnType::Number | ColumnType::Outcome(_)))
    }

    /// `option` names the variable of a regression that no column clearly holds.
    fn report_missing_variable(&self, option: &'static str, usable: &[usize]) -> ParseError {
        let indexes = self.list_unassigned(&|index, _| self.traits[index].is_index);
        let text = self.list_word_columns();
        let cause = Cause::MissingVariable {
            variable: if option == "column" { "y" } else { "x" },
            model_title: self.options.model_title.into(),
            index_names: self.describe_columns(&indexes),
            text_names: self.describe_columns(&text),
        };
        let mut answers = self.list_column_answers(usable, option);
        answers.extend(self.roles.count.map(|_| Answer::decline_counts()));
        ParseError::new(cause, answers)
    }

    fn check_censoring(&self) -> Result<(), ParseError> {
        let selector = &self.options.choices.event_column;
        let detected = self.list_unassigned(&|index, column_type| {
            column_type != ColumnType::Empty && selector.is_empty() && self.traits[index].is_event
        });
        let Some(column) = self.resolve_choice(selector, "event-column")?.or(detected.first().copied()) else {
            return Ok(());
        };
        let name = self.schema.describe_column(column);
        let answer = Answer::new(format!("Ignore {name}: no value is censored"), "event-column", NONE.into());
        Err(ParseError::new(Cause::Censoring { name }, vec![answer]))
    }

    /// Asks if the table has the form of a frequency table, under a heading other than `frequency`.
    fn check_unnamed_counts(&mut self) -> Result<(), ParseError> {
        let (Some(response), None, "") = (self.roles.response, self.roles.count, &*self.options.choices.count_column)
        else {
            return Ok(());
        };
        let numeric = self
            .list_unassigned(&|index, column_type| column_type == ColumnType::Number && !self.traits[index].is_index);
        let Some(column) = numeric.first().copied().filter(|&column| numeric.len() == 1 && self.is_whole(column))
        else {
            return Ok(());
        };
        let (row_count, has_count_name) = (self.schema.records.len(), is_count_like_name(self.get_name(column)));
        let is_plausible = if self.options.support == Support::Binary {
            let is_tally =
                row_count == 2 && self.get_values(response).distinct_cells.len() > 1 && !self.options.has_predictors;
            if is_tally && has_count_name {
                self.roles.count = Some(column);
                return Ok(());
            }
            is_tally || has_count_name
        } else {
            let enumerates_values =
                self.options.support.is_discrete() && row_count > 2 && self.get_values(response).is_enumeration;
            let is_sorted = row_count > 1 && self.get_values(response).is_increasing;
            !self.options.has_predictors && ((has_count_name && is_sorted) || enumerates_values)
        };
        if !is_plausible {
            return Ok(());
        }
        let cause = Cause::AmbiguousCounts { name: self.schema.describe_column(column) };
        Err(ParseError::new(cause, vec![self.create_count_answer(column), Answer::decline_counts()]))
    }
}
