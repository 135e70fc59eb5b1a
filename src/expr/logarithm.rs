//! The logarithm of a density, as a sum that does not underflow.

use super::Expr::{self, Number};
use super::Operation::*;

impl Expr {
    /// The natural logarithm, expanded over products, quotients and powers. Every factor must be non-negative.
    pub fn expand_log(&self) -> Expr {
        let log_factorial = |count: Expr| (count + Number(1.0)).apply_function(LogGamma);
        let Expr::Apply(operation, operands) = self else {
            return if self.is_number(1.0) { Number(0.0) } else { self.apply_function(Log) };
        };
        match (operation, &operands[..]) {
            (Multiply, [left, right]) => left.expand_log() + right.expand_log(),
            (Divide, [left, right]) => left.expand_log() - right.expand_log(),
            // The base of an even power may be negative.
            (Power, [_, Number(exponent)]) if (exponent / 2.0).fract() == 0.0 => self.apply_function(Log),
            (Power, [base, exponent]) => match base.expand_log() {
                log @ Expr::Apply(LogLogistic, _) => exponent.clone() * log,
                // A quotient stays whole, because a large exponent would magnify the cancellation of two logarithms.
                _ => XLogY.apply_to(&[exponent.clone(), base.clone()]),
            },
            (Exp, [exponent]) => exponent.clone(),
            (Sqrt, [square]) => square.apply_function(Log) / Number(2.0),
            (Factorial, [count]) => log_factorial(count.clone()),
            (Gamma, [argument]) => argument.apply_function(LogGamma),
            (Choose, [total, chosen]) => {
                log_factorial(total.clone())
                    - log_factorial(chosen.clone())
                    - log_factorial(total.clone() - chosen.clone())
            }
            (Beta, [first, second]) => {
                first.apply_function(LogGamma) + second.apply_function(LogGamma)
                    - (first.clone() + second.clone()).apply_function(LogGamma)
            }
            (Logistic, [argument]) => argument.apply_function(LogLogistic),
            (Subtract, [Number(1.0), Expr::Apply(Logistic, argument)]) => {
                (-argument[0].clone()).apply_function(LogLogistic)
            }
            _ => self.apply_function(Log),
        }
    }
}
