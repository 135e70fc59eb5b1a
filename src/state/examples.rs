//! Worked examples. `examples.txt` holds each as a line of "name | group | title" and then ordinary settings.

use super::{ActionError, Scenario};
use std::sync::LazyLock;

pub struct Example {
    pub name: &'static str,
    pub group: &'static str,
    pub title: &'static str,
    settings: &'static str,
}

static EXAMPLES: LazyLock<Vec<Example>> = LazyLock::new(parse_examples);

pub fn list_examples() -> &'static [Example] {
    &EXAMPLES
}

fn parse_examples() -> Vec<Example> {
    let parse = |block: &'static str| {
        let (heading, settings) = block.split_once('\n')?;
        let mut parts = heading.split(" | ");
        Some(Example { name: parts.next()?, group: parts.next()?, title: parts.next()?, settings })
    };
    include_str!("examples.txt").split("\n\n").filter_map(parse).collect()
}

impl Scenario {
    /// The example whose prompt this scenario has.
    pub fn find_example(&self) -> Option<&'static str> {
        let prompt = Some(&self.presentation.prompt).filter(|prompt| !prompt.is_empty())?;
        let has_prompt = |example: &&Example| {
            example.settings.trim_end().strip_suffix(prompt.as_str()).is_some_and(|rest| rest.ends_with("prompt="))
        };
        list_examples().iter().find(has_prompt).map(|example| example.name)
    }

    pub fn is_example(&self) -> bool {
        self.find_example().is_some()
    }

    /// An example's prompt and source are about its own data. A page's prompt stays.
    pub(super) fn clear_example_prompt(&mut self) {
        if self.is_example() {
            self.presentation.prompt.clear();
        }
    }
}

/// The named example, in a widget that was showing `current`.
pub fn open_example(name: &str, current: &Scenario) -> Result<Scenario, ActionError> {
    let examples = list_examples();
    let example = examples.iter().find(|example| example.name.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
        ActionError::UnknownExample { text: name.into(), names: examples.iter().map(|example| example.name).collect() }
    })?;
    let mut scenario = current.to_blank();
    scenario.apply_lines(example.settings)?;
    Ok(scenario)
}
