//! Symbolic differentiation.

use super::Expr::{self, Number};
use super::Operation::*;

impl Expr {
    /// The partial derivative in the variable with this index. At a corner it is the mean of the one-sided ones.
    pub fn differentiate_by(&self, variable: usize) -> Expr {
        match self {
            Number(_) => Number(0.0),
            Expr::Variable(index) => Number(f64::from(*index == variable)),
            // These are positive, and their logarithms expand into simpler functions.
            Expr::Apply(Factorial | Choose | Beta, _) => self.clone() * self.expand_log().differentiate_by(variable),
            Expr::Apply(_, operands) => operands.iter().enumerate().fold(Number(0.0), |sum, (position, operand)| {
                sum + self.apply_chain_rule(position, operand.differentiate_by(variable))
            }),
        }
    }

    /// The derivative of the root operation in the operand at `position`, times that operand's derivative `inner`.
    fn apply_chain_rule(&self, position: usize, inner: Expr) -> Expr {
        let Expr::Apply(operation, operands) = self else { return Number(0.0) };
        let (result, first, last) = (self.clone(), operands[0].clone(), operands[operands.len() - 1].clone());
        match (operation, position) {
            (Add, _) | (Subtract, 0) => inner,
            (Subtract | Negate, _) => -inner,
            (Multiply, 0) => inner * last,
            (Multiply, _) => first * inner,
            (Divide, 0) => inner / last,
            (Divide, _) => -(result * inner / last),
            (Power, 0) => last.clone() * first.raise_to(last - Number(1.0)) * inner,
            (Power, _) => XLogY.apply_to(&[result, first]) * inner,
            (Exp, _) => result * inner,
            (Log, _) => inner / first,
            (Sqrt, _) => inner / (Number(2.0) * result),
            (Abs, _) => first.apply_function(Sign) * inner,
            (Sin, _) => first.apply_function(Cos) * inner,
            (Cos, _) => -(first.apply_function(Sin) * inner),
            (Min | Max, _) => {
                let margin = if (*operation == Max) == (position == 0) { first - last } else { last - first };
                (Number(1.0) + margin.apply_function(Sign)) / Number(2.0) * inner
            }
            (Logistic, _) => result * (-first).apply_function(Logistic) * inner,
            (Gamma, _) => result * Polygamma.apply_to(&[Number(0.0), first]) * inner,
            (NormalCdf, _) => {
                let kernel = (-(first.raise_to(Number(2.0)) / Number(2.0))).apply_function(Exp);
                kernel / (Number(2.0) * Pi.apply_to(&[])).apply_function(Sqrt) * inner
            }
            (XLogY, 0) => inner * last.apply_function(Log),
            (XLogY, _) => first * inner / last,
            (LogGamma, _) => Polygamma.apply_to(&[Number(0.0), first]) * inner,
            (LogLogistic, _) => (-first).apply_function(Logistic) * inner,
            (Polygamma, _) => Polygamma.apply_to(&[first - Number(-1.0), last]) * inner,
            (Sign, _) => Number(0.0),
            (Pi | E | Factorial | Choose | Beta, _) => unreachable!("{operation:?} has no chain rule"),
        }
    }
}
