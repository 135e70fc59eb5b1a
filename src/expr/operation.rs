//! The operators, functions and constants of an expression.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Negate,
    Factorial,

    Pi,
    E,
    Exp,
    Log,
    Sqrt,
    Abs,
    Sin,
    Cos,
    Min,
    Max,
    Choose,
    Logistic,
    Gamma,
    Beta,
    NormalCdf,

    // Logarithms and derivatives produce the rest; the formula language has no names for them.
    /// `a · ln b`, and 0 if a is 0.
    XLogY,
    LogGamma,
    LogLogistic,
    /// The operands are the order and the argument. Order 0 is the digamma function.
    Polygamma,
    Sign,
}

impl Operation {
    /// The function or constant with this name in the formula language.
    pub fn from_name(name: &str) -> Option<Operation> {
        Some(match name {
            "pi" => Operation::Pi,
            "e" => Operation::E,
            "exp" => Operation::Exp,
            "log" | "ln" => Operation::Log,
            "sqrt" => Operation::Sqrt,
            "abs" => Operation::Abs,
            "sin" => Operation::Sin,
            "cos" => Operation::Cos,
            "min" => Operation::Min,
            "max" => Operation::Max,
            "choose" => Operation::Choose,
            "logistic" => Operation::Logistic,
            "Gamma" => Operation::Gamma,
            "B" => Operation::Beta,
            "Phi" => Operation::NormalCdf,
            _ => return None,
        })
    }

    pub fn count_operands(self) -> usize {
        use Operation::*;
        match self {
            Pi | E => 0,
            Add | Subtract | Multiply | Divide | Power | Min | Max | Choose | Beta | XLogY | Polygamma => 2,
            _ => 1,
        }
    }
}
