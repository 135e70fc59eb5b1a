//! `fit` and `repeat`, which need no widget.

use super::{draw_seed, now, to_js};
use crate::session::api::{self, Data};
use crate::session::report::RepeatResult;
use crate::state::Scenario;
use crate::task::Deadline;
use wasm_bindgen::prelude::*;

fn create_error(message: String) -> JsError {
    JsError::new(&message)
}

/// A model with its values.
#[wasm_bindgen]
pub struct Request(Scenario);

#[wasm_bindgen]
impl Request {
    #[wasm_bindgen(constructor)]
    pub fn new(model: &str, params: &str, known: &str) -> Result<Request, JsError> {
        api::create_scenario(model, params, known, draw_seed()).map(Request).map_err(create_error)
    }

    #[wasm_bindgen(js_name = applySetting)]
    pub fn apply_setting(&mut self, name: &str, text: &str) -> Result<(), JsError> {
        api::name_error(name, self.0.apply_setting(name, text)).map_err(create_error)
    }

    /// `numbers` are used if there is no `text`. The job gives a `FitResult`.
    #[wasm_bindgen(js_name = startFit)]
    pub fn start_fit(&self, text: Option<String>, numbers: &[f64], is_paired: bool) -> Result<Job, JsError> {
        let data = text.as_deref().map_or(Data::Numbers { numbers, is_paired }, Data::Text);
        let mut session = api::start_fit(self.0.clone(), data).map_err(create_error)?;
        Ok(Job(Box::new(move |deadline| {
            session.poll_tasks(deadline);
            if session.has_running_task() {
                Ok(JsValue::UNDEFINED)
            } else {
                api::finish_fit(&mut session).map(|result| to_js(&result))
            }
        })))
    }

    /// The job gives a `RepeatResult`.
    #[wasm_bindgen(js_name = startSimulation)]
    pub fn start_simulation(&self, size: &str, replicates: &str) -> Result<Job, JsError> {
        let (mut simulation, target_count) =
            api::create_simulation(self.0.clone(), size, replicates).map_err(create_error)?;
        Ok(Job(Box::new(move |deadline| {
            simulation.run_until(target_count, deadline);
            let is_running = simulation.replicate_count < target_count;
            Ok(if is_running { JsValue::UNDEFINED } else { to_js(&RepeatResult::from_simulation(&simulation)) })
        })))
    }
}

type PollFunction = dyn FnMut(&Deadline) -> Result<JsValue, String>;

#[wasm_bindgen]
pub struct Job(Box<PollFunction>);

#[wasm_bindgen]
impl Job {
    /// Works for about this long. Gives undefined until there is a result.
    #[wasm_bindgen(js_name = pollResult, unchecked_return_type = "unknown")]
    pub fn poll_result(&mut self, milliseconds: f64) -> Result<JsValue, JsError> {
        (self.0)(&Deadline::from_duration(now, milliseconds)).map_err(create_error)
    }
}
