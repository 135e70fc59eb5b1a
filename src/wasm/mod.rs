//! The boundary with JavaScript, and the only code that knows of the browser.

mod api;
mod canvas;

use crate::export::Addresses;
use crate::plot::{self, Role, Style};
use crate::state::attributes::ATTRIBUTES;
use crate::state::codec;
use crate::ui::{Explorer, UiAction};
use canvas::paint_canvas;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

/// Smaller and quicker than the standard allocator.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;

    #[cfg(debug_assertions)]
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

/// A release build has no panic messages to report.
#[cfg(debug_assertions)]
#[wasm_bindgen(start)]
fn install_panic_hook() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}

fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or(JsValue::NULL)
}

fn draw_seed() -> u64 {
    getrandom::u32().map_or(0, u64::from)
}

#[wasm_bindgen(js_name = listAttributeNames)]
pub fn list_attribute_names() -> String {
    ATTRIBUTES.join(" ")
}

/// The order in which `setStyle` takes colours.
#[wasm_bindgen(js_name = listColorNames)]
pub fn list_color_names() -> String {
    Role::NAMES.join(" ")
}

/// The reason that a text of this many bytes is refused, if it is.
#[wasm_bindgen(js_name = checkTextSize)]
pub fn check_text_size(bytes: f64) -> Option<String> {
    crate::data::check_text_size(bytes).err().map(|error| error.format_message())
}

/// One widget.
#[wasm_bindgen]
pub struct Core {
    explorer: Explorer,
    style: Style,
}

impl Default for Core {
    fn default() -> Core {
        Core::new()
    }
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Core {
        Core { explorer: Explorer::new(draw_seed(), now), style: Style { colors: Vec::new(), font: String::new() } }
    }

    #[wasm_bindgen(js_name = setAttribute)]
    pub fn set_attribute(&mut self, name: &str, value: Option<String>) {
        self.explorer.set_attribute(name, value);
    }

    #[wasm_bindgen(js_name = applyAttributes)]
    pub fn apply_attributes(&mut self) {
        self.explorer.apply_attributes();
    }

    #[wasm_bindgen(js_name = openLink)]
    pub fn open_link(&mut self, link: &str) {
        self.explorer.open_link(link);
    }

    #[wasm_bindgen(js_name = restoreState)]
    pub fn restore_state(&mut self, state: &str, is_modified: bool) {
        self.explorer.restore_state(state, is_modified);
    }

    #[wasm_bindgen(js_name = takeCheckpoint, unchecked_return_type = "Checkpoint | null")]
    pub fn take_checkpoint(&mut self) -> JsValue {
        to_js(&self.explorer.take_checkpoint())
    }

    #[wasm_bindgen(js_name = setStyle)]
    pub fn set_style(&mut self, colors: Vec<u32>, font: String) {
        self.style = Style { colors, font };
    }

    #[wasm_bindgen(js_name = dispatchAction)]
    pub fn dispatch_action(&mut self, #[wasm_bindgen(unchecked_param_type = "UiAction")] action: JsValue) {
        // The page is type-checked against `UiAction`, so this fails only if a number is out of range.
        if let Ok(action) = serde_wasm_bindgen::from_value::<UiAction>(action) {
            self.explorer.dispatch_action(action);
        }
    }

    /// Gives the sample size at which the new batch is complete.
    #[wasm_bindgen(js_name = startEstimate)]
    pub fn start_estimate(&mut self) -> usize {
        self.explorer.start_estimate()
    }

    #[wasm_bindgen(js_name = isBatchComplete)]
    pub fn is_batch_complete(&self, size: usize) -> bool {
        self.explorer.is_batch_complete(size)
    }

    #[wasm_bindgen(js_name = hitTest)]
    pub fn hit_test(&self, plot: &str, x: f64, y: f64) -> bool {
        self.explorer.hit_test(plot, (x, y))
    }

    #[wasm_bindgen(js_name = advanceFrame)]
    pub fn advance_frame(&mut self) -> bool {
        self.explorer.advance_frame(now())
    }

    #[wasm_bindgen(js_name = buildViewDiff, unchecked_return_type = "ViewNode")]
    pub fn build_view_diff(&mut self) -> JsValue {
        to_js(&self.explorer.build_view_diff())
    }

    /// Draws a plot of this size over the whole canvas, if it has changed or `is_forced` says so.
    #[wasm_bindgen(js_name = drawPlot)]
    pub fn draw_plot(&mut self, plot: &str, canvas: HtmlCanvasElement, width: f64, height: f64, is_forced: bool) {
        if let Some(display_list) = self.explorer.screen.layout_plot(plot, (width, height), is_forced) {
            paint_canvas(&display_list, &self.style, canvas);
        }
    }

    #[wasm_bindgen(js_name = hasChange)]
    pub fn has_change(&self) -> bool {
        self.explorer.has_change()
    }

    #[wasm_bindgen(js_name = takeChange)]
    pub fn take_change(&mut self) -> bool {
        self.explorer.take_change()
    }

    #[wasm_bindgen(js_name = computeResult, unchecked_return_type = "FitResult")]
    pub fn compute_result(&mut self) -> JsValue {
        to_js(&self.explorer.compute_result())
    }

    /// One number per observation, or x and y by turns. Undefined if a frequency table has too many to list.
    #[wasm_bindgen(js_name = listObservations)]
    pub fn list_observations(&mut self) -> Option<Vec<f64>> {
        self.explorer.finish_tasks();
        self.explorer.session.sample.expand_rows()
    }

    #[wasm_bindgen(js_name = hasPredictors)]
    pub fn has_predictors(&self) -> bool {
        self.explorer.session.scenario.model.has_predictors()
    }

    #[wasm_bindgen(js_name = encodeState)]
    pub fn encode_state(&self) -> String {
        codec::encode_state(&self.explorer.session.scenario)
    }

    /// Sizes the canvas for the main plots at double resolution, and draws them. False if the export is refused.
    #[wasm_bindgen(js_name = exportImage)]
    pub fn export_image(&mut self, canvas: HtmlCanvasElement) -> bool {
        let Some(display_list) = self.explorer.export_picture() else { return false };
        canvas.set_width(2 * display_list.size.0 as u32);
        canvas.set_height(2 * display_list.size.1 as u32);
        paint_canvas(&display_list, &self.style, canvas).is_some()
    }

    #[wasm_bindgen(js_name = exportText)]
    pub fn export_text(&mut self, name: &str, link: &str, script: &str, iframe: &str) -> Option<String> {
        match name {
            "svg" => Some(plot::format_svg(&self.explorer.export_picture()?, &self.style)),
            _ => self.explorer.export_text(name, Addresses { link, script, iframe }),
        }
    }
}
