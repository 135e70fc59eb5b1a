//! The values of expressions, by a list of instructions in which each distinct subexpression appears once.

use super::{Expr, Operation};
use crate::numeric::special::{compute_normal_cdf, compute_polygamma, log_sigmoid, sigmoid};
use libm::{lgamma, tgamma};
use std::f64::consts::{E, PI};

/// Operands are indices of earlier instructions.
#[derive(Clone, Copy, PartialEq)]
enum Instruction {
    Number(f64),
    Variable(usize),
    Apply {
        operation: Operation,
        operands: [usize; 2],
        /// For the logarithm of `1 + u`, the operand u.
        excess: Option<usize>,
    },
}

/// Several expressions, compiled to be evaluated at many values of one variable.
pub struct Program {
    instructions: Vec<Instruction>,
    varying_variable: usize,
    /// The instructions that depend on `varying_variable`, in order.
    varying_indices: Vec<usize>,
    output_indices: Vec<usize>,
}

/// A [`Program`] with the value of each instruction.
pub struct Evaluation<'a> {
    program: &'a Program,
    values: Vec<f64>,
}

impl Expr {
    /// `variables` holds the value of each variable, by index.
    pub fn evaluate_at(&self, variables: &[f64]) -> f64 {
        Program::compile_expressions(std::slice::from_ref(self), usize::MAX).evaluate_at(variables).get_output(0)
    }
}

impl Program {
    pub fn compile_expressions(outputs: &[Expr], varying_variable: usize) -> Program {
        let mut program = Program {
            instructions: Vec::new(),
            varying_variable,
            varying_indices: Vec::new(),
            output_indices: Vec::new(),
        };
        program.output_indices = outputs.iter().map(|output| program.add_expression(output)).collect();
        program
    }

    /// Gives the index of the instruction that computes `expression`.
    fn add_expression(&mut self, expression: &Expr) -> usize {
        let (instruction, is_varying) = match expression {
            Expr::Number(value) => (Instruction::Number(*value), false),
            Expr::Variable(index) => (Instruction::Variable(*index), *index == self.varying_variable),
            Expr::Apply(operation, children) => {
                let indices: Vec<usize> = children.iter().map(|child| self.add_expression(child)).collect();
                let logarithm_operand =
                    children.last().filter(|_| matches!(operation, Operation::Log | Operation::XLogY));
                let excess =
                    logarithm_operand.and_then(Expr::find_excess_over_one).map(|excess| self.add_expression(&excess));
                let operands = [indices.first(), indices.last()].map(|index| index.copied().unwrap_or(0));
                let is_varying = indices.iter().any(|index| self.varying_indices.contains(index));
                (Instruction::Apply { operation: *operation, operands, excess }, is_varying)
            }
        };
        self.instructions.iter().position(|other| *other == instruction).unwrap_or_else(|| {
            self.varying_indices.extend(is_varying.then_some(self.instructions.len()));
            self.instructions.push(instruction);
            self.instructions.len() - 1
        })
    }

    /// `variables` holds the value of each variable, by index. The varying one may be left out.
    pub fn evaluate_at(&self, variables: &[f64]) -> Evaluation<'_> {
        let mut evaluation = Evaluation { program: self, values: vec![0.0; self.instructions.len()] };
        for index in 0..self.instructions.len() {
            evaluation.run_instruction(index, &|variable| variables.get(variable).copied().unwrap_or(f64::NAN));
        }
        evaluation
    }
}

impl Evaluation<'_> {
    /// Recomputes only what depends on the varying variable.
    pub fn set_varying_value(&mut self, value: f64) {
        for &index in &self.program.varying_indices {
            self.run_instruction(index, &|_| value);
        }
    }

    pub fn get_output(&self, index: usize) -> f64 {
        self.values[self.program.output_indices[index]]
    }

    #[inline(always)]
    fn run_instruction(&mut self, index: usize, get_variable: &dyn Fn(usize) -> f64) {
        self.values[index] = match self.program.instructions[index] {
            Instruction::Number(value) => value,
            Instruction::Variable(variable) => get_variable(variable),
            Instruction::Apply { operation, operands: [first, second], excess } => {
                operation.compute_value(self.values[first], self.values[second], excess.map(|index| self.values[index]))
            }
        };
    }
}

impl Operation {
    /// `second` is the last operand, and `excess` is that less 1, where a logarithm needs it to be accurate.
    fn compute_value(self, first: f64, second: f64, excess: Option<f64>) -> f64 {
        let compute_log = || excess.filter(|excess| excess.abs() < 0.01).map_or_else(|| second.ln(), f64::ln_1p);
        match self {
            Operation::Add => first + second,
            Operation::Subtract => first - second,
            Operation::Multiply => first * second,
            Operation::Divide => first / second,
            Operation::Power => first.powf(second),
            Operation::Negate => -first,
            Operation::Factorial => tgamma(first + 1.0),
            Operation::Pi => PI,
            Operation::E => E,
            Operation::Exp => first.exp(),
            Operation::Log => compute_log(),
            Operation::Sqrt => first.sqrt(),
            Operation::Abs => first.abs(),
            Operation::Sin => first.sin(),
            Operation::Cos => first.cos(),
            Operation::Min => first.min(second),
            Operation::Max => first.max(second),
            Operation::Choose => (lgamma(first + 1.0) - lgamma(second + 1.0) - lgamma(first - second + 1.0)).exp(),
            Operation::Logistic => sigmoid(first),
            Operation::Gamma => tgamma(first),
            Operation::Beta => (lgamma(first) + lgamma(second) - lgamma(first + second)).exp(),
            Operation::NormalCdf => compute_normal_cdf(first),
            Operation::XLogY if first == 0.0 => 0.0,
            Operation::XLogY => first * compute_log(),
            Operation::LogGamma => lgamma(first),
            Operation::LogLogistic => log_sigmoid(first),
            Operation::Polygamma => compute_polygamma(first as i32, second),
            Operation::Sign => f64::from(first > 0.0) - f64::from(first < 0.0),
        }
    }
}
