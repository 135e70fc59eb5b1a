//! Expressions and short templates as MathML. Every result is one element, and holds no unescaped text.

use super::{Expr, Operation, Precedence};
use crate::numeric::format::format_significant;

const THIN_SPACE: &str = r#"<mspace width="0.17em"/>"#;
/// These would be too small to read in a superscript.
const TALL_OPERATIONS: [Operation; 3] = [Operation::Power, Operation::Exp, Operation::Divide];

fn wrap_children(tag: &str, children: &str) -> String {
    format!("<{tag}>{children}</{tag}>")
}

fn create_token(tag: &str, text: &str) -> String {
    wrap_children(tag, &text.replace('&', "&amp;").replace('<', "&lt;"))
}

fn create_row(children: &[&str]) -> String {
    wrap_children("mrow", &children.concat())
}

fn is_subscript_digit(character: char) -> bool {
    ('₀'..='₉').contains(&character)
}

/// One letter is italic and a word is upright. Trailing subscript digits are lowered.
pub fn typeset_symbol(symbol: &str) -> String {
    let base = symbol.trim_end_matches(is_subscript_digit);
    let digits: String =
        symbol[base.len()..].chars().map(|digit| char::from((digit as u32 - '₀' as u32) as u8 + b'0')).collect();
    let identifier = create_token("mi", base);
    if digits.is_empty() { identifier } else { wrap_children("msub", &(identifier + &create_token("mn", &digits))) }
}

/// `symbol` with a hat.
pub fn typeset_estimate(symbol: &str) -> String {
    typeset_symbol(symbol).replacen("<mi>", r#"<mover accent="true"><mi>"#, 1).replacen(
        "</mi>",
        "</mi><mo>ˆ</mo></mover>",
        1,
    )
}

/// The brackets grow only around a fraction.
fn add_brackets(open: char, content: &str, close: char) -> String {
    let is_tall = content.contains("<mfrac");
    let [open, close] = [open, close].map(|bracket| format!(r#"<mo stretchy="{is_tall}">{bracket}</mo>"#));
    create_row(&[&open, content, &close])
}

/// Typesets words, numbers and operators. `^` and `_` raise and lower the next token, text in double quotes is prose,
/// and each `#` is the next of `fragments`.
pub fn typeset_template(template: &str, fragments: &[&str]) -> String {
    let (mut elements, mut fragments, mut rest) = (Vec::<String>::new(), fragments.iter(), template.trim_start());
    let mut script_tag = None;
    while let Some(first) = rest.chars().next() {
        let measure_run =
            |is_member: fn(char) -> bool| rest.find(|character| !is_member(character)).unwrap_or(rest.len());
        let length = match first {
            '"' => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
            '0'..='9' => measure_run(|character| character.is_ascii_digit()),
            _ if first.is_alphabetic() => {
                measure_run(|character| character.is_alphabetic() || is_subscript_digit(character))
            }
            _ => first.len_utf8(),
        };
        let (token, remainder) = rest.split_at(length);
        rest = remainder.trim_start();
        let element = match first {
            '^' | '_' => {
                script_tag = Some(if first == '^' { "msup" } else { "msub" });
                continue;
            }
            '#' => fragments.next().copied().unwrap_or_default().into(),
            '"' => create_token("mtext", &token.trim_matches('"').replace(' ', "\u{a0}")),
            '0'..='9' => create_token("mn", token),
            '(' | ')' => format!(r#"<mo stretchy="false">{first}</mo>"#),
            _ if token == "log" => create_row(&[THIN_SPACE, &create_token("mi", token), THIN_SPACE]),
            _ if first.is_alphabetic() => typeset_symbol(token),
            _ => create_token("mo", token),
        };
        let scripted = script_tag.take().and_then(|tag| Some(wrap_children(tag, &(elements.pop()? + &element))));
        elements.push(scripted.unwrap_or(element));
    }
    wrap_children("mrow", &elements.concat())
}

struct Typesetter<'a> {
    symbols: &'a [String],
    /// A fraction in a superscript is written with a slash.
    is_in_script: bool,
}

impl Expr {
    /// `symbols` holds the symbol of each variable.
    pub fn format_mathml(&self, symbols: &[String]) -> String {
        Typesetter { symbols, is_in_script: false }.typeset_expression(self)
    }
}

fn contains_operation(expression: &Expr, operations: &[Operation]) -> bool {
    let Expr::Apply(operation, operands) = expression else { return false };
    operations.contains(operation) || operands.iter().any(|operand| contains_operation(operand, operations))
}

impl Typesetter<'_> {
    fn typeset_operand(&self, operand: &Expr, min_precedence: Precedence) -> String {
        let precedence = match operand {
            Expr::Apply(Operation::Exp | Operation::Factorial, _) => Precedence::Power,
            Expr::Apply(Operation::Divide, _) if !self.is_in_script => Precedence::Power,
            Expr::Apply(Operation::XLogY, _) => Precedence::Product,
            _ => operand.get_precedence(),
        };
        let content = self.typeset_expression(operand);
        if precedence < min_precedence { add_brackets('(', &content, ')') } else { content }
    }

    fn typeset_product(&self, left: &Expr, right: &Expr) -> String {
        let is_slashed = self.is_in_script && left.match_operation(Operation::Divide).is_some();
        let left = self.typeset_operand(left, if is_slashed { Precedence::Power } else { Precedence::Negation });
        let right = self.typeset_operand(right, Precedence::Power);
        let starts_with_number = right.trim_start_matches("<msup>").trim_start_matches("<mrow>").starts_with("<mn>");
        create_row(&[&left, if starts_with_number { "<mo>×</mo>" } else { r#"<mspace width="0.08em"/>"# }, &right])
    }

    fn typeset_power(&self, base: &str, exponent: &Expr) -> String {
        let exponent = Typesetter { is_in_script: true, ..*self }.typeset_expression(exponent);
        wrap_children("msup", &[base, &exponent].concat())
    }

    fn typeset_expression(&self, expression: &Expr) -> String {
        let (operation, operands) = match expression {
            Expr::Number(value) => return create_token("mn", &format_significant(*value, 15)),
            Expr::Variable(index) => return typeset_symbol(&self.symbols[*index]),
            Expr::Apply(operation, operands) => (operation, &operands[..]),
        };
        let typeset_at = |position: usize, min_precedence| self.typeset_operand(&operands[position], min_precedence);
        let typeset_infix =
            |left, operator: &str, right| create_row(&[&typeset_at(0, left), operator, &typeset_at(1, right)]);
        let stack_operands = |attributes: &str| {
            format!("<mfrac{attributes}>{}{}</mfrac>", typeset_at(0, Precedence::Sum), typeset_at(1, Precedence::Sum))
        };
        let function_name = match operation {
            Operation::Add => return typeset_infix(Precedence::Sum, "<mo>+</mo>", Precedence::Product),
            Operation::Subtract => return typeset_infix(Precedence::Sum, "<mo>−</mo>", Precedence::Product),
            Operation::Multiply => return self.typeset_product(&operands[0], &operands[1]),
            Operation::Divide if self.is_in_script => {
                return typeset_infix(Precedence::Negation, "<mi>/</mi>", Precedence::Power);
            }
            // A fraction in a numerator would be too tall for a line, so the numerator becomes a factor.
            Operation::Divide if contains_operation(&operands[0], &[Operation::Divide]) => {
                let reciprocal = Operation::Divide.apply_to(&[Expr::Number(1.0), operands[1].clone()]);
                return self.typeset_product(&reciprocal, &operands[0]);
            }
            Operation::Divide => return stack_operands(""),
            Operation::Choose => return add_brackets('(', &stack_operands(r#" linethickness="0""#), ')'),
            Operation::Power => return self.typeset_power(&typeset_at(0, Precedence::Atom), &operands[1]),
            Operation::Negate => return create_row(&["<mo>−</mo>", &typeset_at(0, Precedence::Product)]),
            Operation::Factorial => return create_row(&[&typeset_at(0, Precedence::Atom), "<mo>!</mo>"]),
            Operation::Pi => return typeset_symbol("π"),
            Operation::E => return typeset_symbol("e"),
            Operation::Exp if !self.is_in_script && !contains_operation(&operands[0], &TALL_OPERATIONS) => {
                return self.typeset_power("<mi>e</mi>", &operands[0]);
            }
            Operation::Sqrt => return wrap_children("msqrt", &typeset_at(0, Precedence::Sum)),
            Operation::Abs => return add_brackets('|', &typeset_at(0, Precedence::Sum), '|'),
            Operation::XLogY => return self.typeset_product(&operands[0], &operands[1].apply_function(Operation::Log)),
            Operation::Exp => "exp",
            Operation::Log => "log",
            Operation::Sin => "sin",
            Operation::Cos => "cos",
            Operation::Min => "min",
            Operation::Max => "max",
            Operation::Logistic => "logistic",
            Operation::Gamma => "Γ",
            Operation::Beta => "B",
            Operation::NormalCdf => "Φ",
            Operation::LogGamma => "log\u{a0}Γ",
            Operation::LogLogistic => "log\u{a0}logistic",
            Operation::Polygamma => "ψ",
            Operation::Sign => "sign",
        };
        let arguments = match operands.len() {
            1 => typeset_at(0, Precedence::Sum),
            _ => typeset_infix(Precedence::Sum, "<mo>,</mo>", Precedence::Sum),
        };
        let name = format!(r#"<mi mathvariant="normal">{function_name}</mi>"#);
        create_row(&[r#"<mspace width="0.08em"/>"#, &name, &add_brackets('(', &arguments, ')')])
    }
}
