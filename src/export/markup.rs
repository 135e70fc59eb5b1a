//! Links and markup that reopen a view.
//!
//! No user's text appears in any of them except inside the base64 state, so none needs escaping.

use super::ExportError;
use crate::data::DataOptions;
use crate::session::Session;
use crate::state::codec::encode_state;
use crate::state::{DataInput, Presentation, Scenario};

/// Longer addresses are cut short by mail programs and learning platforms.
const MAX_LINK_LENGTH: usize = 8000;
const MAX_EMBED_LENGTH: usize = 200_000;
const STATE_PLACEHOLDER: &str = "{state}";

/// Where the page and its files are. In `link` and `iframe`, the last `{state}` stands for the state.
#[derive(Clone, Copy, Default)]
pub struct Addresses<'a> {
    pub link: &'a str,
    /// Relative, if the script has no public address.
    pub script: &'a str,
    /// Empty if no page is known to be published.
    pub iframe: &'a str,
}

fn escape_attribute(address: &str) -> String {
    address.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;")
}

fn insert_state(address: &str, state: &str) -> String {
    let (start, end) = address.rsplit_once(STATE_PLACEHOLDER).unwrap_or((address, ""));
    format!("{start}{state}{end}")
}

/// The state of `session` under `presentation`, with only the data that it plots.
pub fn encode_shared_state(
    session: &Session,
    presentation: Presentation,
    max_length: usize,
) -> Result<String, ExportError> {
    let (scenario, sample) = (&session.scenario, &session.sample);
    let input = if scenario.is_sampled() {
        // Names of columns can be left from a text that was cleared.
        let options = DataOptions { labels: scenario.input.options.labels.clone(), ..DataOptions::default() };
        DataInput { options, ..scenario.input.clone() }
    } else if sample.len() > max_length {
        return Err(ExportError::StateTooLong);
    } else {
        // The original text can hold names, comments and other columns, which the state would publish unseen.
        let (text, options) = session.get_visible_results().write_text(sample);
        DataInput { data: Some(text.into()), options, ..scenario.input.clone() }
    };
    let state = encode_state(&Scenario { input, presentation, ..scenario.clone() });
    if state.len() > max_length { Err(ExportError::StateTooLong) } else { Ok(state) }
}

pub fn format_link(session: &Session, presentation: Presentation, addresses: Addresses) -> Result<String, ExportError> {
    Ok(insert_state(addresses.link, &encode_shared_state(session, presentation, MAX_LINK_LENGTH)?))
}

pub fn format_embed_code(
    session: &Session,
    presentation: Presentation,
    addresses: Addresses,
) -> Result<String, ExportError> {
    let (script, state) =
        (escape_attribute(addresses.script), encode_shared_state(session, presentation, MAX_EMBED_LENGTH)?);
    Ok(format!("<script src=\"{script}\"></script>\n<mle-explorer state=\"{state}\"></mle-explorer>"))
}

pub fn format_iframe(
    session: &Session,
    presentation: Presentation,
    addresses: Addresses,
) -> Result<String, ExportError> {
    if addresses.iframe.is_empty() {
        return Err(ExportError::UnpublishedPage);
    }
    let source = insert_state(
        &escape_attribute(addresses.iframe),
        &encode_shared_state(session, presentation, MAX_LINK_LENGTH)?,
    );
    Ok(format!(
        "<iframe src=\"{source}\" title=\"MLE Explorer\" width=\"100%\" height=\"650\" \
         allow=\"fullscreen; clipboard-write\"></iframe>"
    ))
}
