//! Numbers and parameter values as users write them: `mu=68 sigma=3`.

use super::ActionError;
use crate::data::parse_number;
use crate::model::{Model, ParameterMask, Params};
use crate::numeric::Interval;
use crate::numeric::format::{format_round_trip, join_strings};

const MAX_CANDIDATE_NAME_LENGTH: usize = 200;

pub fn parse_whole_number(text: &str, min: usize, max: usize) -> Result<usize, ActionError> {
    let value = parse_number_in(text, Interval::new(min as f64, max as f64)).ok().filter(|value| value.fract() == 0.0);
    value.map(|value| value as usize).ok_or(ActionError::NotWholeNumber { min, max })
}

pub(super) fn parse_number_in(text: &str, interval: Interval) -> Result<f64, ActionError> {
    parse_number(text).ok().filter(|&value| interval.contains(value)).ok_or(ActionError::OutsideInterval(interval))
}

/// Values for some of a model's parameters.
#[derive(Clone, Default, PartialEq)]
pub struct PartialParams {
    pub named: ParameterMask,
    pub params: Params,
}

/// Names, equals signs and values, each as a word.
fn split_assignments(text: &str) -> Vec<String> {
    let spaced = text.replace('=', " = ");
    let words: Vec<&str> =
        spaced.split([' ', '\n', '\t', ';']).filter(|word| !word.trim_matches(',').is_empty()).collect();
    let mut tokens = Vec::new();
    for (index, word) in words.iter().enumerate() {
        // In "mu=1,sigma=2" the comma separates; in "mu=1,5" it is a decimal mark.
        let is_between_signs = index > 0 && words[index - 1] == "=" && words.get(index + 1) == Some(&"=");
        match word.rsplit_once(',').filter(|_| is_between_signs) {
            Some((value, name)) => tokens.extend([value.into(), name.into()]),
            None => tokens.push(word.to_string()),
        }
    }
    tokens
}

/// Each name with the text of its value. `format_example` gives a valid assignment, for the error.
pub(super) fn parse_assignments(
    text: &str,
    format_example: &dyn Fn() -> String,
) -> Result<Vec<(String, String)>, ActionError> {
    let mut pairs = Vec::new();
    for assignment in split_assignments(text).chunks(3) {
        match assignment {
            [name, sign, value] if sign == "=" => pairs.push((name.clone(), value.trim_end_matches(',').into())),
            _ => {
                return Err(ActionError::IncompleteAssignment {
                    word: assignment[0].clone(),
                    example: format_example(),
                });
            }
        }
    }
    Ok(pairs)
}

impl PartialParams {
    pub fn from_params(params: &Params, named: ParameterMask) -> PartialParams {
        named.fold(PartialParams::default(), |values, index| values.with_value(index, params[index]))
    }

    pub fn with_value(&self, index: usize, value: f64) -> PartialParams {
        PartialParams { named: self.named.with_index(index), params: self.params.with_value(index, value) }
    }

    /// As `with_value`, for text that must be a number in the parameter's domain.
    pub fn with_parsed_value(&self, model: &dyn Model, index: usize, text: &str) -> Result<PartialParams, ActionError> {
        let parameter = model.get_parameters().get(index).ok_or(ActionError::IndexOutOfRange)?;
        Ok(self.with_value(index, parameter.validate_value(parse_number(text)?)?))
    }

    /// None if no value is left.
    pub fn without_mask(&self, mask: ParameterMask) -> Option<PartialParams> {
        let named = self.named.without_mask(mask);
        (named != ParameterMask::NONE).then(|| PartialParams::from_params(&self.params, named))
    }

    /// `base` with these values in place.
    pub fn apply_to(&self, base: &Params) -> Params {
        (0..base.len()).map(|index| if self.named.contains(index) { self.params[index] } else { base[index] }).collect()
    }

    pub fn parse_text(text: &str, model: &dyn Model) -> Result<PartialParams, ActionError> {
        let mut values = PartialParams::default();
        let format_example = || format!("{}={}", model.get_parameters()[0].name, model.get_parameters()[0].default);
        for (name, value) in parse_assignments(text, &format_example)? {
            let index = model.find_parameter(&name)?;
            if values.named.contains(index) {
                return Err(ActionError::DuplicateParameter(name));
            }
            values = values.with_parsed_value(model, index, &value)?;
        }
        Ok(values)
    }

    /// As `parse_text`, for a guess or a candidate, which cannot choose the trials or the degree.
    pub fn parse_estimable(text: &str, model: &dyn Model) -> Result<PartialParams, ActionError> {
        let values = PartialParams::parse_text(text, model)?;
        match model.find_integer_parameter().filter(|&index| values.named.contains(index)) {
            Some(index) => Err(ActionError::AlwaysKnown(model.get_parameters()[index].name.clone())),
            None => Ok(values),
        }
    }

    pub fn format_text(&self, model: &dyn Model) -> String {
        let format_assignment =
            |index: usize| format!("{}={}", model.get_parameters()[index].name, format_round_trip(self.params[index]));
        join_strings(&mut self.named.map(format_assignment), " ")
    }
}

/// A pinned guess, perhaps with a name: `Movie night: p=0.9`.
#[derive(Clone, PartialEq)]
pub struct Candidate {
    pub name: String,
    pub values: PartialParams,
}

impl Candidate {
    pub const MAX_COUNT: usize = 12;

    pub fn parse_text(text: &str, model: &dyn Model) -> Result<Candidate, ActionError> {
        let (name, values) = text.rsplit_once(':').unwrap_or(("", text));
        let values = PartialParams::parse_estimable(values, model)?;
        if values.named == ParameterMask::NONE {
            return Err(ActionError::EmptyCandidate(text.trim().into()));
        }
        Candidate::new(name, values)
    }

    pub fn new(name: &str, values: PartialParams) -> Result<Candidate, ActionError> {
        if name.contains(';') || name.len() > MAX_CANDIDATE_NAME_LENGTH {
            return Err(ActionError::InvalidCandidateName);
        }
        Ok(Candidate { name: name.trim().into(), values })
    }

    pub fn format_text(&self, model: &dyn Model) -> String {
        format!("{}{}{}", self.name, if self.name.is_empty() { "" } else { ": " }, self.values.format_text(model))
    }
}
