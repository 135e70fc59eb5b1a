//! An expression as vectorised Python (NumPy and SciPy) or R.

use super::{Expr, Operation, Precedence, parenthesize_if};
use crate::numeric::format::format_round_trip;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Python,
    R,
}

impl Language {
    pub fn select_text<'a>(self, python: &'a str, r: &'a str) -> &'a str {
        if self == Language::Python { python } else { r }
    }
}

/// `#0` and `#1` stand for the operands.
fn get_template(operation: Operation, language: Language) -> &'static str {
    let (python, r) = match operation {
        Operation::Add => return "#0 + #1",
        Operation::Subtract => return "#0 - #1",
        Operation::Multiply => return "#0 * #1",
        Operation::Divide => return "#0 / #1",
        Operation::Negate => return "-#0",
        Operation::Abs => return "abs(#0)",
        Operation::Power => ("#0**#1", "#0^#1"),
        Operation::Factorial => ("special.factorial(#0)", "factorial(#0)"),
        Operation::Pi => ("np.pi", "pi"),
        Operation::E => ("np.e", "exp(1)"),
        Operation::Exp => ("np.exp(#0)", "exp(#0)"),
        Operation::Log => ("np.log(#0)", "log(#0)"),
        Operation::Sqrt => ("np.sqrt(#0)", "sqrt(#0)"),
        Operation::Sin => ("np.sin(#0)", "sin(#0)"),
        Operation::Cos => ("np.cos(#0)", "cos(#0)"),
        Operation::Min => ("np.minimum(#0, #1)", "pmin(#0, #1)"),
        Operation::Max => ("np.maximum(#0, #1)", "pmax(#0, #1)"),
        Operation::Choose => ("special.binom(#0, #1)", "choose(#0, #1)"),
        Operation::Logistic => ("special.expit(#0)", "plogis(#0)"),
        Operation::Gamma => ("special.gamma(#0)", "gamma(#0)"),
        Operation::Beta => ("special.beta(#0, #1)", "beta(#0, #1)"),
        Operation::NormalCdf => ("special.ndtr(#0)", "pnorm(#0)"),
        Operation::XLogY => ("special.xlogy(#0, #1)", "xlogy(#0, #1)"),
        Operation::LogGamma => ("special.gammaln(#0)", "lgamma(#0)"),
        Operation::LogLogistic => ("special.log_expit(#0)", "plogis(#0, log.p = TRUE)"),
        Operation::Polygamma => ("special.polygamma(#0, #1)", "psigamma(#1, #0)"),
        Operation::Sign => ("np.sign(#0)", "sign(#0)"),
    };
    language.select_text(python, r)
}

/// The least precedence that the operand at `position` can have without parentheses.
fn get_operand_precedence(operation: Operation, position: usize) -> Precedence {
    match (operation, position) {
        (Operation::Add | Operation::Subtract, 1) | (Operation::Negate, _) => Precedence::Product,
        (Operation::Multiply | Operation::Divide, 0) => Precedence::Negation,
        (Operation::Multiply | Operation::Divide, _) => Precedence::Power,
        (Operation::Power, _) => Precedence::Atom,
        _ => Precedence::Sum,
    }
}

impl Language {
    /// Defines the functions that `code` calls and the language lacks.
    pub fn format_definitions(self, code: &str) -> String {
        let mut definitions = String::new();
        if self == Language::R && code.contains("xlogy(") {
            definitions += "xlogy <- function(a, b) a * log(b + (a == 0))  # a log b, and 0 if a is 0\n";
        }
        if self == Language::R && code.contains("xlog1py(") {
            definitions += "xlog1py <- function(a, b) a * log1p(b + (a == 0))  # a log(1 + b), and 0 if a is 0\n";
        }
        definitions
    }
}

impl Expr {
    /// `names` holds the identifier of each variable. Python code needs `numpy` as `np`, and `scipy.special`.
    pub fn format_code(&self, language: Language, names: &[String]) -> String {
        let (operation, mut operands) = match self {
            Expr::Number(value) => return format_round_trip(*value),
            Expr::Variable(index) => return names[*index].clone(),
            Expr::Apply(operation, operands) => (*operation, operands.to_vec()),
        };
        let mut code = get_template(operation, language).to_string();
        if matches!(operation, Operation::Log | Operation::XLogY)
            && let Some(argument) = operands.last_mut()
            && let Some(excess) = argument.find_excess_over_one()
        {
            (*argument, code) = (excess, code.replace("log", "log1p"));
        }
        for (position, (operand, placeholder)) in operands.iter().zip(["#0", "#1"]).enumerate() {
            let needs_parentheses = operand.get_precedence() < get_operand_precedence(operation, position);
            code = code.replace(placeholder, &parenthesize_if(needs_parentheses, operand.format_code(language, names)));
        }
        code
    }
}
