//! Finds lists that are written as code, and rewrites them as rows.

use super::lexicon::{is_one_of, looks_numeric};
use super::line::read_first_line;
use super::scan::{trim_end, trim_ends, trim_start, visit_chunks};
use crate::task::TaskContext;

/// `{…}`, `c(…)`, `x = np.array([…])` and the like.
pub struct CodeList<'a> {
    leading_whitespace: &'a str,
    /// From the first opening bracket to the last closing one.
    brackets: &'a str,
}

fn is_opening_bracket(symbol: char) -> bool {
    matches!(symbol, '(' | '[' | '{')
}

fn is_closing_bracket(symbol: char) -> bool {
    matches!(symbol, ')' | ']' | '}')
}

pub async fn find_code_list<'a>(context: &TaskContext, text: &'a str) -> Option<CodeList<'a>> {
    let body = trim_end(context, text, char::is_whitespace).await;
    let body = trim_end(context, body, |symbol| matches!(symbol, ';' | ',')).await;
    if !body.ends_with(is_closing_bracket) {
        return None;
    }
    let statement = trim_start(context, body, char::is_whitespace).await;
    let brackets =
        trim_start(context, statement, |symbol| symbol.is_alphanumeric() || "._ =<-:".contains(symbol)).await;
    let prefix = &statement[..statement.len() - brackets.len()];
    if !brackets.starts_with(is_opening_bracket) || looks_numeric(prefix) {
        return None;
    }
    // `rnorm(10, 0, 1)` is not a list of three values, and `mass (kg)` is a heading.
    let function = prefix.rsplit(|symbol: char| !symbol.is_alphanumeric()).next()?;
    let is_constructor = function.is_empty() || is_one_of(function, "c array asarray list tuple series tensor");
    let is_heading = prefix.ends_with(' ')
        && prefix.trim_end().ends_with(char::is_alphanumeric)
        && read_first_line(context, body).await.text.len() < body.len();
    let is_call = brackets.starts_with('(') && !is_constructor;
    (!is_heading && !is_call).then(|| CodeList { leading_whitespace: &body[..body.len() - statement.len()], brackets })
}

impl CodeList<'_> {
    /// Writes a row for each inner list, and returns their count.
    pub async fn write_rows(&self, context: &TaskContext, rows: &mut String) -> usize {
        // Messages give the line numbers of the original text.
        visit_chunks(context, self.leading_whitespace, &mut |chunk| {
            chunk.matches('\n').for_each(|line_end| rows.push_str(line_end));
        })
        .await;
        let (mut is_closed, mut list_count) = (false, 1);
        let mut write_symbol = |symbol: char| match symbol {
            _ if is_closing_bracket(symbol) => is_closed = true,
            ',' | ';' | ' ' if is_closed => {}
            '\n' if is_closed => rows.push('\n'),
            _ => {
                if std::mem::take(&mut is_closed) {
                    list_count += 1;
                    rows.extend((!rows.ends_with('\n')).then_some('\n'));
                }
                rows.push(if is_opening_bracket(symbol) || matches!(symbol, '\'' | '"') { ' ' } else { symbol });
            }
        };
        visit_chunks(context, self.brackets, &mut |chunk| chunk.chars().for_each(&mut write_symbol)).await;
        list_count
    }
}

/// The name before the first `<-`, or else before the first `=`; and the expression after it.
async fn split_assignment<'a>(context: &TaskContext, line: &'a str) -> Option<(&'a str, &'a str)> {
    let mut rest = line;
    while !rest.is_empty() && !rest.starts_with("<-") {
        rest = trim_start(context, rest.strip_prefix('<').unwrap_or(rest), |symbol| symbol != '<').await;
        context.yield_if_expired(1).await;
    }
    if rest.is_empty() {
        rest = trim_start(context, line, |symbol| symbol != '=').await;
    }
    Some((line[..line.len() - rest.len()].trim(), rest.strip_prefix("<-").or(rest.strip_prefix('='))?))
}

/// `x = [1, 2]` above `y = [3, 4]`, as two rows that start with their names.
pub async fn unwrap_vector_pair(context: &TaskContext, text: &str) -> Option<String> {
    let text = trim_ends(context, text, char::is_whitespace).await;
    let first_line = read_first_line(context, text).await.text;
    let second_line = text.get(first_line.len() + 1..)?;
    if read_first_line(context, second_line).await.text.len() < second_line.len() {
        return None;
    }
    let mut rows = String::with_capacity(text.len());
    for line in [first_line, second_line] {
        let (name, expression) = split_assignment(context, line).await?;
        let list = find_code_list(context, expression).await?;
        rows += name;
        rows.push(',');
        list.write_rows(context, &mut rows).await;
        rows.push('\n');
    }
    rows.pop();
    Some(rows)
}
