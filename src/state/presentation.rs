//! Which views and parts are on screen, and in what notation.

use super::{ActionError, Choice, Scale, Tab, Theme};
use crate::expr::find_greek_letter;
use crate::model::{Model, list_models};
use crate::numeric::format::{format_subscript, join_strings};

const MAX_SYMBOL_LENGTH: usize = 12;

#[derive(Clone)]
pub struct Presentation {
    pub scale: Scale,
    pub offered_tabs: Vec<Tab>,
    /// None is Explore.
    pub tab: Option<Tab>,
    /// The chosen view of the open tab. None is its first.
    pub view: Option<&'static str>,
    /// Unless it is empty, exactly these views are shown.
    pub views: Vec<&'static str>,
    /// `views` came from the Examples menu, so the tabs stay as a way out.
    pub keeps_tab_row: bool,
    pub hidden_parts: Vec<Part>,
    pub symbols: Symbols,
    pub animate: bool,
    pub theme: Theme,
    pub prompt: String,
}

/// What the `hide` attribute can leave out.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Toolbar,
    Model,
    Params,
    SampleSize,
    Buttons,
    Scale,
    Guess,
    Estimate,
    Truth,
    Interval,
    Terms,
    Sentence,
}

impl Default for Presentation {
    fn default() -> Presentation {
        let (tab, view, views, keeps_tab_row, hidden_parts, symbols, prompt) = Default::default();
        let (scale, offered_tabs, theme) = (Scale::Log, Tab::ALL.to_vec(), Theme::Auto);
        Presentation {
            scale,
            offered_tabs,
            tab,
            view,
            views,
            keeps_tab_row,
            hidden_parts,
            symbols,
            animate: true,
            theme,
            prompt,
        }
    }
}

impl Presentation {
    pub fn is_shown(&self, part: Part) -> bool {
        !self.hidden_parts.contains(&part)
    }

    pub fn has_tab_row(&self) -> bool {
        !self.offered_tabs.is_empty() && (self.views.is_empty() || self.keeps_tab_row)
    }

    pub fn get_open_tab(&self) -> Option<Tab> {
        self.tab.filter(|tab| self.offered_tabs.contains(tab) && self.views.is_empty())
    }

    /// Leaves any fixed list of views.
    pub fn open_view(&mut self, tab: Option<Tab>, view: Option<&'static str>) {
        (self.tab, self.view, self.views, self.keeps_tab_row) = (tab, view, Vec::new(), false);
    }
}

/// Names of parameters, each with the name of its symbol as the author wrote it.
#[derive(Clone, Default, PartialEq)]
pub struct Symbols(Vec<(String, String)>);

impl Symbols {
    /// A name may be of any model, since the user can choose another.
    pub fn parse_text(text: &str, model: &dyn Model) -> Result<Symbols, ActionError> {
        let mut symbols = Symbols::default();
        for (name, symbol) in super::values::parse_assignments(text, &|| "p=theta".into())? {
            let find_name =
                |model: &dyn Model| model.find_parameter(&name).map(|index| model.get_parameters()[index].name.clone());
            let name = find_name(model)
                .or_else(|error| list_models().iter().find_map(|other| find_name(&**other).ok()).ok_or(error))?;
            symbols = symbols.with_symbol(&name, &symbol)?;
        }
        Ok(symbols)
    }

    /// A blank `symbol` restores the usual one.
    pub fn with_symbol(mut self, name: &str, symbol: &str) -> Result<Symbols, ActionError> {
        let symbol = symbol.trim();
        let is_valid = symbol.starts_with(char::is_alphabetic)
            && symbol.chars().all(|character| character.is_alphanumeric() || character == '_')
            && symbol.chars().count() <= MAX_SYMBOL_LENGTH;
        self.0.retain(|(other, _)| other != name);
        if is_valid {
            self.0.push((name.into(), symbol.into()));
        }
        if is_valid || symbol.is_empty() { Ok(self) } else { Err(ActionError::InvalidSymbol(symbol.into())) }
    }

    pub fn format_text(&self) -> String {
        join_strings(&mut self.0.iter().map(|(name, symbol)| format!("{name}={symbol}")), " ")
    }

    pub fn find_source(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(other, _)| other == name).map(|(_, symbol)| symbol.as_str())
    }

    /// θ for `theta`, and β₀ for `beta_0` or `beta0`.
    pub fn format_symbol(&self, name: &str) -> Option<String> {
        let source = self.find_source(name)?;
        let base = source.trim_end_matches(|character: char| character.is_ascii_digit());
        let subscript = source[base.len()..].parse().map(format_subscript).unwrap_or_default();
        let base = base.trim_end_matches('_');
        Some(find_greek_letter(base).map_or(base.into(), String::from) + &subscript)
    }
}
