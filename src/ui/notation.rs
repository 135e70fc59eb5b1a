//! The symbols on screen: the model's own, or those that the `symbols` attribute puts in their place.

use super::context::ViewContext;
use crate::expr::mathml::{typeset_symbol, typeset_template};

impl ViewContext<'_> {
    pub fn get_symbol(&self, index: usize) -> String {
        let parameter = &self.scenario.model.get_parameters()[index];
        self.presentation.symbols.format_symbol(&parameter.name).unwrap_or_else(|| parameter.symbol.clone())
    }

    /// "mean μ".
    pub fn format_parameter_label(&self, index: usize) -> String {
        format!("{} {}", self.scenario.model.get_parameters()[index].meaning, self.get_symbol(index))
    }

    pub fn typeset_parameter(&self, index: usize) -> String {
        typeset_symbol(&self.get_symbol(index))
    }

    /// Replaces the model's symbols where they stand alone in `text`, which must not be the user's.
    pub fn translate_symbols(&self, text: &str) -> String {
        let is_word_part = |character: char| character.is_alphabetic() || "’-₀₁₂₃₄₅₆₇₈₉".contains(character);
        let mut translated = String::new();
        for piece in text.split_inclusive(|character| !is_word_part(character)) {
            let word = piece.trim_end_matches(|character| !is_word_part(character));
            // The intercept's symbol is also an article.
            match self
                .scenario
                .model
                .get_parameters()
                .iter()
                .position(|parameter| parameter.symbol == word && word != "a")
            {
                Some(index) => translated += &(self.get_symbol(index) + &piece[word.len()..]),
                None => translated += piece,
            }
        }
        translated
    }

    /// As `typeset_template`, in the symbols on screen.
    pub fn typeset_text(&self, template: &str, fragments: &[&str]) -> String {
        typeset_template(&self.translate_symbols(template), fragments)
    }

    pub fn typeset_model(&self) -> String {
        let formula = self.scenario.model.get_formula();
        let symbols: Vec<String> =
            (0..self.scenario.params.len()).map(|index| self.get_symbol(index)).chain(["x".into()]).collect();
        let expression = formula.expression.as_ref().map(|expression| expression.format_mathml(&symbols));
        self.typeset_text(&formula.template, &[&expression.unwrap_or_default()])
    }
}
