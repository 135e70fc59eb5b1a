//! A recursive-descent parser for the expressions of the formula language.
//!
//! ```text
//! sum     = term {("+" | "-") term}
//! term    = {"+" | "-"} power {("*" | "/") signed | power}
//! signed  = {"+" | "-"} power
//! power   = primary ["!"] ["^" signed]
//! primary = number | name | function "(" sum {"," sum} ")" | "(" sum ")"
//! ```

use super::{Expr, Operation};
use crate::numeric::format::parse_float;

const MAX_LENGTH: usize = 2000;
const MAX_DEPTH: usize = 50;

const GREEK_LETTERS: &str = "αβγδεζηθικλμνξπρστυφχψωΓΦ";
const GREEK_NAMES: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau \
                           upsilon phi chi psi omega Gamma Phi";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SyntaxError {
    pub kind: SyntaxErrorKind,
    /// The index of the character, not of the byte.
    pub position: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SyntaxErrorKind {
    ExpectedOperand,
    ExpectedCharacter(char),
    UnexpectedCharacter,
    InvalidNumber,
    TooLong,
    TooDeep,
}

struct Parser<'a> {
    characters: Vec<char>,
    position: usize,
    depth: usize,
    variable_names: &'a mut Vec<String>,
}

type ParseResult = Result<Expr, SyntaxError>;

/// Variables are indices into `variable_names`, to which new names are appended.
pub fn parse_expression(text: &str, variable_names: &mut Vec<String>) -> Result<Expr, SyntaxError> {
    let normalize_character = |character| match character {
        '−' => '-',
        '×' | '·' => '*',
        _ => character,
    };
    let characters: Vec<char> = text.chars().take(MAX_LENGTH + 1).map(normalize_character).collect();
    if characters.len() > MAX_LENGTH {
        return Err(SyntaxError { kind: SyntaxErrorKind::TooLong, position: MAX_LENGTH });
    }
    let mut parser = Parser { characters, position: 0, depth: 0, variable_names };
    let expression = parser.parse_sum()?;
    match parser.peek_token() {
        None => Ok(expression),
        Some(_) => Err(parser.create_error(SyntaxErrorKind::UnexpectedCharacter)),
    }
}

fn find_greek_name(letter: char) -> Option<&'static str> {
    GREEK_NAMES.split(' ').nth(GREEK_LETTERS.chars().position(|other| other == letter)?)
}

pub fn find_greek_letter(name: &str) -> Option<char> {
    GREEK_LETTERS.chars().nth(GREEK_NAMES.split(' ').position(|other| other == name)?)
}

fn is_letter(character: char) -> bool {
    character.is_ascii_alphabetic() || find_greek_name(character).is_some()
}

impl Parser<'_> {
    fn create_error(&self, kind: SyntaxErrorKind) -> SyntaxError {
        SyntaxError { kind, position: self.position }
    }

    fn get_character(&self, offset: usize) -> Option<char> {
        self.characters.get(self.position + offset).copied()
    }

    fn skip_while(&mut self, predicate: fn(char) -> bool) {
        while self.get_character(0).is_some_and(predicate) {
            self.position += 1;
        }
    }

    /// The first character of the next token.
    fn peek_token(&mut self) -> Option<char> {
        self.skip_while(char::is_whitespace);
        self.get_character(0)
    }

    fn accept_token(&mut self, token: char) -> bool {
        let is_next = self.peek_token() == Some(token);
        self.position += usize::from(is_next);
        is_next
    }

    fn expect_token(&mut self, token: char) -> Result<(), SyntaxError> {
        if self.accept_token(token) {
            Ok(())
        } else {
            Err(self.create_error(SyntaxErrorKind::ExpectedCharacter(token)))
        }
    }

    fn parse_sum(&mut self) -> ParseResult {
        let mut sum = self.parse_signed(Self::parse_product)?;
        loop {
            let operation = match self.peek_token() {
                Some('+') => Operation::Add,
                Some('-') => Operation::Subtract,
                _ => return Ok(sum),
            };
            self.position += 1;
            sum = operation.apply_to(&[sum, self.parse_signed(Self::parse_product)?]);
        }
    }

    /// Every cycle of the grammar passes through here, so this is where the depth is limited.
    fn parse_signed(&mut self, parse_operand: fn(&mut Self) -> ParseResult) -> ParseResult {
        if self.depth > MAX_DEPTH {
            return Err(self.create_error(SyntaxErrorKind::TooDeep));
        }
        let mut is_negated = false;
        while let Some(sign @ ('+' | '-')) = self.peek_token() {
            is_negated ^= sign == '-';
            self.position += 1;
        }
        self.depth += 1;
        let operand = parse_operand(self)?;
        self.depth -= 1;
        Ok(if is_negated { -operand } else { operand })
    }

    fn parse_product(&mut self) -> ParseResult {
        let mut product = self.parse_power()?;
        loop {
            product = if self.accept_token('*') {
                Operation::Multiply.apply_to(&[product, self.parse_signed(Self::parse_power)?])
            } else if self.accept_token('/') {
                Operation::Divide.apply_to(&[product, self.parse_signed(Self::parse_power)?])
            } else if self.peek_token().is_some_and(|next| next == '(' || next.is_ascii_digit() || is_letter(next)) {
                Operation::Multiply.apply_to(&[product, self.parse_power()?])
            } else {
                return Ok(product);
            };
        }
    }

    fn parse_power(&mut self) -> ParseResult {
        let mut base = self.parse_primary()?;
        if self.accept_token('!') {
            base = base.apply_function(Operation::Factorial);
        }
        if !self.accept_token('^') {
            return Ok(base);
        }
        let exponent = self.parse_signed(Self::parse_power)?;
        Ok(match base {
            Expr::Apply(Operation::E, _) => exponent.apply_function(Operation::Exp),
            _ => Operation::Power.apply_to(&[base, exponent]),
        })
    }

    fn parse_primary(&mut self) -> ParseResult {
        match self.peek_token() {
            Some('(') => {
                self.position += 1;
                let inner = self.parse_sum()?;
                self.expect_token(')').map(|()| inner)
            }
            Some('0'..='9' | '.') => self.parse_number(),
            Some(character) if is_letter(character) => self.parse_name(),
            _ => Err(self.create_error(SyntaxErrorKind::ExpectedOperand)),
        }
    }

    fn parse_number(&mut self) -> ParseResult {
        let start = self.position;
        self.skip_while(|character| character.is_ascii_digit() || character == '.');
        // Without digits after it, `e` is the constant: 2e^x.
        let marker_length = 1 + usize::from(matches!(self.get_character(1), Some('+' | '-')));
        if matches!(self.get_character(0), Some('e' | 'E'))
            && matches!(self.get_character(marker_length), Some('0'..='9'))
        {
            self.position += marker_length;
            self.skip_while(|character| character.is_ascii_digit());
        }
        let text: String = self.characters[start..self.position].iter().collect();
        let value = parse_float(&text).filter(|value| value.is_finite());
        value.map(Expr::Number).ok_or(SyntaxError { kind: SyntaxErrorKind::InvalidNumber, position: start })
    }

    fn parse_name(&mut self) -> ParseResult {
        let start = self.position;
        self.skip_while(|character| is_letter(character) || character.is_ascii_digit() || character == '_');
        let mut name = String::new();
        for &character in &self.characters[start..self.position] {
            name += find_greek_name(character).unwrap_or(character.encode_utf8(&mut [0; 4]));
        }
        let Some(operation) = Operation::from_name(&name) else {
            let index = self.variable_names.iter().position(|known| *known == name).unwrap_or_else(|| {
                self.variable_names.push(name);
                self.variable_names.len() - 1
            });
            return Ok(Expr::Variable(index));
        };
        let mut operands = Vec::new();
        for index in 0..operation.count_operands() {
            self.expect_token(if index == 0 { '(' } else { ',' })?;
            operands.push(self.parse_sum()?);
        }
        if !operands.is_empty() {
            self.expect_token(')')?;
        }
        Ok(operation.apply_to(&operands))
    }
}
