//! Parsing, evaluating, differentiating and printing expressions.

use crate::support::{Widget, assert_close};
use mle_explorer::expr::{Expr, Language, SyntaxError, SyntaxErrorKind, parse_expression};
use mle_explorer::model::Rng;
use mle_explorer::ui::node::NodeKind;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use std::f64::consts::{E, PI};

fn list_names() -> Vec<String> {
    ["x", "p", "theta"].map(String::from).into()
}

fn parse_text(text: &str) -> Expr {
    parse_expression(text, &mut list_names()).unwrap()
}

#[test]
fn expressions_have_their_textbook_values() {
    for (text, expected) in [
        ("2x + 1", 7.0),
        ("p(1 - p)", 0.1875),
        ("-x^2", -9.0),
        ("2^x^2", 512.0),
        ("x^-1 x", 1.0),
        ("x^2θ", 18.0),
        ("1/2x", 1.5),
        ("x - 1 - 1", 1.0),
        ("x × −theta", -6.0),
        ("2^x!", 64.0),
        ("2e-1 + .5E1", 5.2),
        ("2e^x", 2.0 * E.powi(3)),
        ("ln(e) + log(exp(2)) + sqrt(4) + abs(-1)", 6.0),
        ("sin(π/2) - cos(pi)", 2.0),
        ("min(x, p) + max(x, p)", 3.25),
        ("choose(5, 2) + Gamma(5) + B(2, 3)", 34.0 + 1.0 / 12.0),
        ("Γ(1/2)^2", PI),
        ("logistic(log(x))", 0.75),
        ("Phi(1.959963984540054)", 0.975),
    ] {
        assert_close(parse_text(text).evaluate_at(&[3.0, 0.25, 2.0]), expected, 1e-12);
    }
}

#[test]
fn names_are_whole_words_and_new_ones_are_appended() {
    let mut names = list_names();
    let expression = parse_expression("ab + λ x + lambda + b_1", &mut names).unwrap();
    assert_eq!(names[3..], ["ab", "lambda", "b_1"]);
    assert_eq!(expression.evaluate_at(&[2.0, 0.0, 0.0, 100.0, 10.0, 1.0]), 131.0);
}

#[test]
fn a_syntax_error_has_the_index_of_its_character() {
    use SyntaxErrorKind::*;
    for (text, kind, position) in [
        ("", ExpectedOperand, 0),
        ("θ + * 2", ExpectedOperand, 4),
        ("(x + 1", ExpectedCharacter(')'), 6),
        ("x)", UnexpectedCharacter, 1),
        ("log x", ExpectedCharacter('('), 4),
        ("min(x)", ExpectedCharacter(','), 5),
        ("x + 1.2.3", InvalidNumber, 4),
        ("1e999", InvalidNumber, 0),
        (&"(".repeat(60), TooDeep, 51),
        (&"2^".repeat(60), TooDeep, 102),
        (&"x ".repeat(1001), TooLong, 2000),
    ] {
        assert_eq!(parse_expression(text, &mut list_names()), Err(SyntaxError { kind, position }), "{text}");
    }
}

/// A random formula that is positive wherever its variables are.
fn generate_formula(rng: &mut Rng, depth: usize) -> String {
    let templates = [
        "(# + @)",
        "(# @)",
        "(#/@)",
        "(#^logistic(@))",
        "((# - @)^2 + 1)",
        "exp(-#)",
        "log(1 + #)",
        "sqrt(#)",
        "abs(# - @ - 0.01)",
        "(2 + sin(#) cos(@))",
        "min(#, 1.1 @)",
        "max(#, 1.1 @)",
        "choose(# + 2, logistic(@))",
        "Gamma(#)",
        "B(#, @)",
        "Phi(#)",
        "logistic(#)!",
        "(1 - logistic(#))",
    ];
    if depth == 0 {
        return ["x", "p", "x", "p", "0.7", "(pi/e)"].choose(rng).unwrap().to_string();
    }
    let template = templates.choose(rng).unwrap();
    template.replace('#', &generate_formula(rng, depth - 1)).replace('@', &generate_formula(rng, depth - 1))
}

#[test]
fn derivatives_match_differences_and_expanded_logarithms_match_values() {
    let mut rng = Rng::seed_from_u64(1);
    for _ in 0..1000 {
        let (text, point) = (generate_formula(&mut rng, 2), [0; 2].map(|_| rng.random_range(0.5..1.5)));
        let (expression, logarithm) = (parse_text(&text), parse_text(&text).expand_log());
        assert_close(logarithm.evaluate_at(&point), expression.evaluate_at(&point).ln(), 1e-10);
        for function in [expression.differentiate_by(1), logarithm.differentiate_by(1), expression, logarithm] {
            let [below, above] = [-1e-6, 1e-6].map(|step| function.evaluate_at(&[point[0] + step, point[1]]));
            let (actual, expected) = (function.differentiate_by(0).evaluate_at(&point), (above - below) / 2e-6);
            assert!((actual - expected).abs() < 1e-5 * (1.0 + expected.abs()), "{text}: {actual}, not {expected}");
        }
    }
}

#[test]
fn code_has_the_parentheses_that_it_needs() {
    for (text, python, r) in [
        ("x - (p - 1) / (2 x)", "x - (p - 1) / (2 * x)", "x - (p - 1) / (2 * x)"),
        ("(-x)^2 - x^-p^2", "(-x)**2 - x**(-p**2)", "(-x)^2 - x^(-p^2)"),
        ("-(x + p) max(x, pi)", "-(x + p) * np.maximum(x, np.pi)", "-(x + p) * pmax(x, pi)"),
        ("log(1 - p) / x!", "np.log1p(-p) / special.factorial(x)", "log1p(-p) / factorial(x)"),
    ] {
        assert_eq!(parse_text(text).format_code(Language::Python, &list_names()), python);
        assert_eq!(parse_text(text).format_code(Language::R, &list_names()), r);
    }
}

/// MathML as one line: `msup(p,x)` for a superscript, and rows run together.
fn flatten_mathml(markup: &str) -> String {
    let mut stack = vec![Vec::<String>::new()];
    for (tag, text) in markup.split('<').filter_map(|part| part.split_once('>')) {
        if let Some(name) = tag.strip_prefix('/') {
            let children = stack.pop().unwrap();
            let is_structure = ["msup", "msub", "mfrac", "msqrt"].contains(&name);
            stack.last_mut().unwrap().push(if is_structure {
                format!("{name}({})", children.join(","))
            } else {
                children.concat()
            });
        } else if !tag.ends_with('/') {
            stack.push(Vec::from_iter((!text.is_empty()).then(|| text.into())));
        }
    }
    stack.concat().concat()
}

#[test]
fn screen_formulas_are_in_textbook_notation() {
    for (name, expected) in [
        ("bernoulli", "P(x)=msup(p,x)msup((1−p),1−x)"),
        ("binomial", "P(x)=(mfrac(m,x))msup(p,x)msup((1−p),m−x)"),
        ("poisson", "P(x)=mfrac(msup(λ,x)msup(e,−λ),x!)"),
        ("geometric", "P(x)=pmsup((1−p),x)"),
        ("exponential", "f(x)=λmsup(e,−λx)"),
        ("uniform", "f(x)=mfrac(1,θ)\u{a0}for\u{a0}0≤x≤θ"),
        ("normal", "f(x)=mfrac(1,σmsqrt(2π))exp(−mfrac(msup((x−μ),2),2msup(σ,2)))"),
        ("laplace", "f(x)=mfrac(1,2s)exp(−mfrac(|x−m|,s))"),
        ("cauchy", "f(x)=mfrac(1,πs(1+msup((mfrac(x−m,s)),2)))"),
        ("gamma", "f(x)=mfrac(msup(λ,k)msup(x,k−1)msup(e,−λx),Γ(k))"),
        ("beta", "f(x)=mfrac(msup(x,α−1)msup((1−x),β−1),B(α,β))"),
        ("weibull", "f(x)=mfrac(k,s)msup((mfrac(x,s)),k−1)exp(−msup((mfrac(x,s)),k))"),
        ("linear", "y∼Normal(a+bx,σ)"),
        ("logistic", "P(y=1)=mfrac(1,1+msup(e,−(a+bx)))"),
        ("polynomial", "y∼Normal(msub(b,0)+msub(b,1)x+⋯+msub(b,d)msup(x,d),σ)"),
    ] {
        let nodes = Widget::new(&[("model", name)]).list_nodes();
        assert_eq!(flatten_mathml(&nodes.iter().find(|node| node.kind == NodeKind::Math).unwrap().value), expected);
    }
}
