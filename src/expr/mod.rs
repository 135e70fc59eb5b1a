//! One expression tree, from which values, derivatives, MathML and exported code are derived.

mod code;
mod derivative;
mod evaluate;
mod logarithm;
pub mod mathml;
mod operation;
mod parse;

pub use code::Language;
pub use evaluate::Program;
pub use operation::Operation;
pub use parse::{SyntaxError, SyntaxErrorKind, find_greek_letter, parse_expression};

use std::ops;
use std::rc::Rc;

/// Cloning shares the operands.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(f64),
    /// An index into the caller's list of names or values.
    Variable(usize),
    Apply(Operation, Rc<[Expr]>),
}

/// How tightly printed text binds, from least to most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Sum,
    Negation,
    Product,
    Power,
    Atom,
}

impl Operation {
    pub fn apply_to(self, operands: &[Expr]) -> Expr {
        Expr::Apply(self, operands.into())
    }
}

impl Expr {
    /// Applies a function of one operand.
    pub fn apply_function(&self, function: Operation) -> Expr {
        function.apply_to(std::slice::from_ref(self))
    }

    /// The operands, if the root of the tree is `operation`.
    pub fn match_operation(&self, operation: Operation) -> Option<&[Expr]> {
        match self {
            Expr::Apply(root, operands) if *root == operation => Some(operands),
            _ => None,
        }
    }

    pub fn is_number(&self, value: f64) -> bool {
        matches!(self, Expr::Number(number) if *number == value)
    }

    /// Replaces each variable by the expression for its index.
    pub fn substitute_variables(&self, get_replacement: &dyn Fn(usize) -> Expr) -> Expr {
        match self {
            Expr::Number(_) => self.clone(),
            Expr::Variable(index) => get_replacement(*index),
            Expr::Apply(operation, operands) => {
                let operands: Vec<Expr> =
                    operands.iter().map(|operand| operand.substitute_variables(get_replacement)).collect();
                operation.apply_to(&operands)
            }
        }
    }

    pub fn raise_to(self, exponent: Expr) -> Expr {
        match exponent {
            Expr::Number(0.0) => Expr::Number(1.0),
            Expr::Number(1.0) => self,
            _ => Operation::Power.apply_to(&[self, exponent]),
        }
    }

    /// The u of `1 + u`, or the −u of `1 − u`, whose logarithms `log1p` gives accurately.
    fn find_excess_over_one(&self) -> Option<Expr> {
        match self {
            Expr::Apply(Operation::Add, operands) if operands[0].is_number(1.0) => Some(operands[1].clone()),
            Expr::Apply(Operation::Subtract, operands) if operands[0].is_number(1.0) => Some(-operands[1].clone()),
            _ => None,
        }
    }

    fn get_precedence(&self) -> Precedence {
        match self {
            Expr::Apply(Operation::Add | Operation::Subtract, _) => Precedence::Sum,
            Expr::Apply(Operation::Negate, _) | Expr::Number(..0.0) => Precedence::Negation,
            Expr::Apply(Operation::Multiply | Operation::Divide, _) => Precedence::Product,
            Expr::Apply(Operation::Power, _) => Precedence::Power,
            _ => Precedence::Atom,
        }
    }
}

fn parenthesize_if(is_needed: bool, text: String) -> String {
    if is_needed { format!("({text})") } else { text }
}

// The operators drop zeros and ones, which keeps derivatives small.

impl ops::Neg for Expr {
    type Output = Expr;

    fn neg(self) -> Expr {
        match &self {
            Expr::Number(value) => Expr::Number(0.0 - value),
            Expr::Apply(Operation::Negate, operands) => operands[0].clone(),
            _ => self.apply_function(Operation::Negate),
        }
    }
}

impl ops::Add for Expr {
    type Output = Expr;

    fn add(self, other: Expr) -> Expr {
        match (self, other) {
            (Expr::Number(0.0), term) | (term, Expr::Number(0.0)) => term,
            (left, Expr::Apply(Operation::Negate, right)) => Operation::Subtract.apply_to(&[left, right[0].clone()]),
            (left, right) => Operation::Add.apply_to(&[left, right]),
        }
    }
}

impl ops::Sub for Expr {
    type Output = Expr;

    fn sub(self, other: Expr) -> Expr {
        match (self, other) {
            (Expr::Number(left), Expr::Number(right)) => Expr::Number(left - right),
            (left, Expr::Number(0.0)) => left,
            (Expr::Number(0.0), right) => -right,
            (left, right) => Operation::Subtract.apply_to(&[left, right]),
        }
    }
}

impl ops::Mul for Expr {
    type Output = Expr;

    fn mul(self, other: Expr) -> Expr {
        match (self, other) {
            (Expr::Number(0.0), _) | (_, Expr::Number(0.0)) => Expr::Number(0.0),
            (Expr::Number(1.0), factor) | (factor, Expr::Number(1.0)) => factor,
            (left, right) => Operation::Multiply.apply_to(&[left, right]),
        }
    }
}

impl ops::Div for Expr {
    type Output = Expr;

    fn div(self, other: Expr) -> Expr {
        if self.is_number(0.0) || other.is_number(1.0) { self } else { Operation::Divide.apply_to(&[self, other]) }
    }
}
