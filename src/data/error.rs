//! Why a text cannot be read, in words, and the answers that would settle it.

use super::number::{DecimalMark, NumberError, parse_with_mark};
use super::options::{ALL_COLUMNS, DataOptions, NONE};
use super::{MAX_CELLS, MAX_COLUMNS, MAX_LINES, MAX_TOTAL_COUNT, Support, format_observation_limit};
use crate::numeric::format::{format_integer, format_quantity, format_round_trip, join_strings, quote_text};

#[derive(Clone, Debug, PartialEq)]
pub struct ParseError {
    pub cause: Box<Cause>,
    pub answers: Vec<Answer>,
}

/// Sets one data attribute.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub label: String,
    pub attribute: &'static str,
    pub value: String,
}

/// Each `name` is a column as [`super::schema::Schema::describe_column`] gives it.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    TextTooLarge,
    TooManyLines,
    TooManyCells,
    TooManyColumns,
    TooManyObservations,
    TotalCountTooLarge,
    BinaryFile,
    NamesInCode,
    UnclosedQuote {
        line: usize,
    },
    EmptyHeaderLine {
        line: usize,
    },
    RowWidth {
        line: usize,
        text: String,
        cell_count: usize,
        expected_count: usize,
    },
    InvalidCell {
        line: usize,
        cell: String,
        error: CellError,
    },
    UnknownColumn {
        selector: String,
        names: Vec<String>,
    },
    MissingVariable {
        variable: &'static str,
        model_title: String,
        index_names: Vec<String>,
        text_names: Vec<String>,
    },
    CountsAreVariable {
        name: String,
    },
    RelativeFrequencies {
        name: String,
    },
    Censoring {
        name: String,
    },
    AmbiguousComma {
        line: usize,
        cell: String,
    },
    /// `conflict` is a line and a cell that use the other mark.
    AmbiguousMark {
        line: usize,
        cell: String,
        conflict: Option<(usize, String)>,
    },
    AmbiguousHeader {
        line: usize,
        cell: String,
    },
    AmbiguousColumn {
        variable: &'static str,
        names: Vec<String>,
    },
    AmbiguousCounts {
        name: String,
    },
    SummaryLabel {
        line: usize,
        cell: String,
    },
    SummaryValue {
        line: usize,
        cell: String,
        statistic: &'static str,
    },
    Sentinel {
        line: usize,
        cell: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum CellError {
    Number(NumberError),
    /// Holds the decimal mark of the rest of the column.
    OtherMark(DecimalMark),
    /// Holds the unit of the first row.
    OtherUnit(String),
    InnerSpace,
    AfterDash,
    Continuation,
    HashPrefix,
    Censored,
    Affix,
    ClassInterval,
    InvalidCount,
    ThirdOutcome,
    UnknownOutcome,
    OutsideSupport {
        model_title: String,
        support: Support,
    },
}

impl From<Cause> for ParseError {
    fn from(cause: Cause) -> ParseError {
        ParseError::new(cause, Vec::new())
    }
}

impl ParseError {
    pub fn new(cause: Cause, answers: Vec<Answer>) -> ParseError {
        ParseError { cause: Box::new(cause), answers }
    }

    pub fn format_message(&self) -> String {
        let mut message = self.cause.format_message();
        // A decoder writes U+FFFD for bytes that are not UTF-8.
        if message.contains('\u{fffd}') {
            message += " The file is in another encoding: save it as UTF-8.";
        }
        message
    }

    /// The message, then each answer as an option of `fit`.
    pub fn format_with_options(&self) -> String {
        let format_option = |answer: &Answer| {
            format!("{}: \"{}\" ({})", answer.attribute.replace("-c", "C"), answer.value, answer.label)
        };
        match join_strings(&mut self.answers.iter().map(format_option), "; ").as_str() {
            "" => self.format_message(),
            options => format!("{} Options: {options}.", self.format_message()),
        }
    }
}

impl Cause {
    /// Whether a valid number is impossible under the model.
    pub fn is_outside_support(&self) -> bool {
        matches!(self, Cause::InvalidCell { error: CellError::OutsideSupport { .. }, .. })
    }

    /// Whether the text is valid under several readings, and not at fault.
    pub fn is_question(&self) -> bool {
        use Cause::*;
        matches!(
            self,
            AmbiguousComma { .. }
                | AmbiguousMark { .. }
                | AmbiguousHeader { .. }
                | AmbiguousColumn { .. }
                | AmbiguousCounts { .. }
                | SummaryLabel { .. }
                | SummaryValue { .. }
                | Sentinel { .. }
        )
    }

    pub fn get_line(&self) -> Option<usize> {
        use Cause::*;
        match self {
            UnclosedQuote { line }
            | RowWidth { line, .. }
            | InvalidCell { line, .. }
            | AmbiguousComma { line, .. }
            | AmbiguousMark { line, .. }
            | AmbiguousHeader { line, .. }
            | SummaryLabel { line, .. }
            | SummaryValue { line, .. }
            | Sentinel { line, .. } => Some(*line),
            _ => None,
        }
    }

    fn format_message(&self) -> String {
        use Cause::*;
        let describe_cell =
            |line: &usize, cell: &str, description: &str| format!("Line {line}: {} {description}", quote_text(cell));
        match self {
            TextTooLarge => "The limit is 64 MB of text.".into(),
            TooManyLines => format!("The limit is {} lines.", format_integer(MAX_LINES)),
            TooManyCells => {
                format!("The limit is {} cells. Delete the columns that you do not need.", format_integer(MAX_CELLS))
            }
            TooManyColumns => format!("The limit is {} columns.", format_integer(MAX_COLUMNS)),
            TooManyObservations => format_observation_limit(),
            TotalCountTooLarge => format!("The counts may add up to at most {}.", format_integer(MAX_TOTAL_COUNT)),
            BinaryFile => "This is not plain text. Save it as CSV (UTF-8) first.".into(),
            NamesInCode => "A list in brackets can hold only values: no names or ranges with a colon.".into(),
            UnclosedQuote { line } => format!("Line {line} opens a quotation mark that never closes."),
            EmptyHeaderLine { line } => format!("The header is set to line {line}, which is empty."),
            RowWidth { line, text, cell_count, expected_count } => format!(
                "Line {line} has {} ({}), but the table has {}.",
                format_quantity(*cell_count, "cell"),
                quote_text(text),
                format_quantity(*expected_count, "column")
            ),
            InvalidCell { line, cell, error } => describe_cell(line, cell, &error.format_description()) + ".",
            UnknownColumn { selector, names } => {
                format!("There is no column {}. The data have {}.", quote_text(selector), names.join(", "))
            }
            MissingVariable { variable, model_title, index_names, text_names } => {
                let mut message = format!(
                    "{model_title} needs pairs: an x and a y on each line. There is no column of numbers for {variable}"
                );
                for (names, description) in [(text_names, "text"), (index_names, "row numbers")] {
                    if !names.is_empty() {
                        message += &format!(
                            "; {} {} {description}",
                            names.join(", "),
                            if names.len() == 1 { "holds" } else { "hold" }
                        );
                    }
                }
                message + "."
            }
            CountsAreVariable { name } => format!("The counts and the data cannot both be in {name}."),
            RelativeFrequencies { name } => {
                format!("The column {name} holds proportions. A likelihood needs the counts, as whole numbers.")
            }
            Censoring { name } => format!(
                "The column {name} seems to mark censored values, which the widget cannot fit. \
                 Treating them as observed would bias the estimate."
            ),
            AmbiguousComma { line, cell } => {
                describe_cell(line, cell, "has a comma that could separate values or be part of one number.")
            }
            AmbiguousMark { line, cell, conflict } => {
                let mark = if cell.contains(',') { "comma" } else { "point" };
                let conflict = conflict.as_ref().map(|(line, cell)| format!(" Line {line} has {}.", quote_text(cell)));
                describe_cell(line, cell, &format!("has a {mark} that could mark decimals or thousands."))
                    + &conflict.unwrap_or_default()
            }
            AmbiguousHeader { line, cell } => {
                describe_cell(line, cell, "could be a heading or a value. Is this line a header?")
            }
            AmbiguousColumn { variable, names } => {
                format!("Several columns could hold {variable}: {}. Which one?", names.join(", "))
            }
            AmbiguousCounts { name } => {
                format!("This could be a frequency table. Does {name} say how often each value occurred?")
            }
            SummaryLabel { line, cell } => {
                describe_cell(line, cell, "looks like a summary of other rows. Leave it out?")
            }
            SummaryValue { line, cell, statistic } => {
                describe_cell(line, cell, &format!("is the {statistic} of the other rows. Leave it out?"))
            }
            Sentinel { line, cell } => {
                describe_cell(line, cell, "is far from the other values. Is it a code for a missing value?")
            }
        }
    }
}

impl CellError {
    fn format_description(&self) -> String {
        let description = match self {
            CellError::Number(error) => error.get_description(),
            CellError::OtherMark(DecimalMark::Point) => "has a decimal comma, but its column uses decimal points",
            CellError::OtherMark(DecimalMark::Comma) => "has a decimal point, but its column uses decimal commas",
            CellError::OtherUnit(unit) => return format!("is not the unit of the first row, {}", quote_text(unit)),
            CellError::InnerSpace => "could be one number or several. Add the missing separator, or remove the space",
            CellError::AfterDash => {
                "follows a lone dash. Join a minus sign to its number, and write NA for a missing value"
            }
            CellError::Continuation => "could be part of the number before it. Write plain numbers, as in 1.5e3",
            CellError::HashPrefix => {
                "is unlike the first row: a # could start a comment or a name. Remove each #, or its row"
            }
            CellError::Affix => "is not a plain number. Remove any unit or symbol from the column, or mend the typo",
            CellError::Censored => "is a bound and not a value. The widget cannot fit censored data",
            CellError::ClassInterval => "is a class interval. Give one value for each class, such as its midpoint",
            CellError::InvalidCount => "is not a count. Use a whole number, 0 or more",
            CellError::ThirdOutcome => "is neither of this column’s two outcomes",
            CellError::UnknownOutcome => {
                "is not a known outcome. Use 1 and 0, H and T, yes and no, or name your two labels"
            }
            CellError::OutsideSupport { model_title, support } => {
                return format!("is impossible under {model_title}, which takes {}", support.format_description());
            }
        };
        description.into()
    }
}

impl Answer {
    pub fn new(label: String, attribute: &'static str, value: String) -> Answer {
        Answer { label, attribute, value }
    }

    pub fn choose_header(line: usize) -> Answer {
        Answer::new(format!("Line {line} is the header"), "header", line.to_string())
    }

    pub fn choose_mark(cell: &str, mark: DecimalMark) -> Answer {
        let label = format!(
            "{} means {}",
            quote_text(cell),
            parse_with_mark(cell, mark).map(format_round_trip).unwrap_or_default()
        );
        Answer::new(label, "decimal", if mark == DecimalMark::Point { "point" } else { "comma" }.into())
    }

    pub fn choose_separate_column(number: usize) -> Answer {
        Answer::new(format!("Separate columns: use column {number}"), "column", number.to_string())
    }

    pub fn choose_labels(one: &str, zero: &str) -> Answer {
        Answer::new(format!("Count {} as 1", quote_text(one)), "labels", format!("{one}, {zero}"))
    }

    pub fn choose_counts(name: &str, selector: String) -> Answer {
        Answer::new(format!("Use {name} as counts"), "count-column", selector)
    }

    pub fn decline_counts() -> Answer {
        Answer::new("No column holds counts".into(), "count-column", NONE.into())
    }

    pub fn pool_columns() -> Answer {
        Answer::new("Use all values, as one list".into(), "column", ALL_COLUMNS.into())
    }

    pub fn exclude_lines(options: &DataOptions, lines: &[usize]) -> Answer {
        let label = match lines {
            [line] => format!("Leave out line {line}"),
            [first, second] => format!("Leave out lines {first} and {second}"),
            _ => format!("Leave out {} such lines", format_integer(lines.len())),
        };
        Answer::new(label, "exclude", options.exclude.with_items(lines).format_list())
    }

    pub fn add_missing_code(options: &DataOptions, code: &str) -> Answer {
        let value = options.missing.with_items(&[code.into()]).format_list();
        Answer::new(format!("{} means missing", quote_text(code)), "missing", value)
    }
}
