//! The `state` string: a version, a dot, and base64url of the settings followed by their Adler-32 checksum.

use super::{ActionError, Scenario};
use crate::data::check_text_size;
use base64ct::{Base64UrlUnpadded, Encoding};

const VERSION: u32 = 1;

/// The settings of the first release, which every state holds. Any other is written only while it differs from its
/// default, so that a script that predates it can open the state.
const ORIGINAL_SETTINGS: &str = "model params known seed round drawn sample-size column x-column labels data draft \
    guess candidates prior scale mode visited panels tab animate theme keep-sampling prompt focus level earlier \
    multiplier slice-row slice-column factors method pace steps replicates";

impl Scenario {
    /// The settings as `name=value` lines.
    pub fn format_lines(&self) -> String {
        let defaults = self.to_defaults(0);
        let mut lines = Vec::new();
        for name in self.iter_setting_names() {
            let value = self.format_setting(name);
            if ORIGINAL_SETTINGS.split(' ').any(|original| original == name) || value != defaults.format_setting(name) {
                lines.push(format!("{name}={}", value.replace('\\', "\\b").replace('\n', "\\n")));
            }
        }
        lines.join("\n")
    }

    pub fn apply_lines(&mut self, lines: &str) -> Result<(), ActionError> {
        for line in lines.split('\n').filter(|line| !line.is_empty()) {
            let (name, text) = line.split_once('=').unwrap_or((line, ""));
            self.apply_setting(name, &text.replace("\\n", "\n").replace("\\b", "\\"))?;
        }
        Ok(())
    }
}

pub fn encode_state(scenario: &Scenario) -> String {
    let mut bytes = scenario.format_lines().into_bytes();
    bytes.extend(adler2::adler32_slice(&bytes).to_be_bytes());
    format!("{VERSION}.{}", Base64UrlUnpadded::encode_string(&bytes))
}

/// `template` declares the view settings that `state` may hold.
pub fn decode_state(state: &str, template: &Scenario) -> Result<Scenario, ActionError> {
    // Room for the data and a draft, each with escaped line ends, in base64.
    check_text_size(state.len() as f64 / 6.0)?;
    let (version, body) = state.trim().split_once('.').ok_or(ActionError::DamagedState)?;
    match version.parse::<u32>() {
        Ok(VERSION) => {}
        Ok(2..) => return Err(ActionError::NewerState),
        _ => return Err(ActionError::DamagedState),
    }
    let bytes = Base64UrlUnpadded::decode_vec(body).map_err(|_| ActionError::DamagedState)?;
    let verified =
        bytes.split_last_chunk().filter(|(lines, checksum)| adler2::adler32_slice(lines).to_be_bytes() == **checksum);
    let lines = verified.and_then(|(lines, _)| str::from_utf8(lines).ok()).ok_or(ActionError::DamagedState)?;
    let mut scenario = template.to_defaults(0);
    match scenario.apply_lines(lines) {
        Err(ActionError::UnknownSetting(_)) => Err(ActionError::NewerState),
        outcome => outcome.map(|()| scenario),
    }
}
