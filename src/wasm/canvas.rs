//! Paints a display list on a canvas, through plotters-canvas.

use crate::plot::{DisplayList, OVERSAMPLING, Style, paint_shapes};
use js_sys::Array;
use plotters_backend::text_anchor::HPos;
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontStyle,
};
use plotters_canvas::CanvasBackend;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

type DrawResult = Result<(), DrawingErrorKind<<CanvasBackend as DrawingBackend>::ErrorType>>;

/// `CanvasBackend` sets the font, alignment and colour for every label. This sets each only when it changes.
/// All text must be opaque, of one family, and centred vertically.
struct TextCachingBackend<'a> {
    inner: CanvasBackend,
    context: &'a CanvasRenderingContext2d,
    /// The size, and whether it is bold.
    font: Option<(f64, bool)>,
    alignment: &'static str,
    /// None once a shape has replaced the fill style.
    color: Option<(u8, u8, u8)>,
}

impl DrawingBackend for TextCachingBackend<'_> {
    type ErrorType = <CanvasBackend as DrawingBackend>::ErrorType;

    fn get_size(&self) -> (u32, u32) {
        self.inner.get_size()
    }

    fn ensure_prepared(&mut self) -> DrawResult {
        self.inner.ensure_prepared()
    }

    fn present(&mut self) -> DrawResult {
        self.inner.present()
    }

    fn draw_pixel(&mut self, point: BackendCoord, color: BackendColor) -> DrawResult {
        self.color = None;
        self.inner.draw_pixel(point, color)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> DrawResult {
        self.inner.draw_path(path, style)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        outline: I,
        style: &S,
    ) -> DrawResult {
        self.color = None;
        self.inner.fill_polygon(outline, style)
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        center: BackendCoord,
        radius: u32,
        style: &S,
        is_filled: bool,
    ) -> DrawResult {
        self.color = None;
        self.inner.draw_circle(center, radius, style, is_filled)
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): BackendCoord) -> DrawResult {
        let (font, color @ (red, green, blue)) =
            ((style.size(), matches!(style.style(), FontStyle::Bold)), style.color().rgb);
        if self.font.replace(font) != Some(font) {
            self.context.set_font(&format!(
                "{} {}px {}",
                style.style().as_str(),
                font.0 as u32,
                style.family().as_str()
            ));
        }
        if self.color.replace(color) != Some(color) {
            self.context.set_fill_style_str(&format!("rgb({red},{green},{blue})"));
        }
        let alignment = match style.anchor().h_pos {
            HPos::Left => "left",
            HPos::Center => "center",
            HPos::Right => "right",
        };
        if std::mem::replace(&mut self.alignment, alignment) != alignment {
            self.context.set_text_align(alignment);
        }
        // It fails only for a detached context.
        let _ = self.context.fill_text(text, x.into(), y.into());
        Ok(())
    }
}

pub fn paint_canvas(display_list: &DisplayList, style: &Style, canvas: HtmlCanvasElement) -> Option<()> {
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    let (width, height) = (display_list.size.0 * OVERSAMPLING, display_list.size.1 * OVERSAMPLING);
    context
        .set_transform(f64::from(canvas.width()) / width, 0.0, 0.0, f64::from(canvas.height()) / height, 0.0, 0.0)
        .ok()?;
    context.clear_rect(0.0, 0.0, width, height);
    context.set_line_join("round");
    context.set_text_baseline("middle");
    let set_dashes = |dashes: &[f64]| {
        let lengths: Array = dashes.iter().map(|length| JsValue::from(length * OVERSAMPLING)).collect();
        let _ = context.set_line_dash(&lengths);
    };
    let mut backend = TextCachingBackend {
        inner: CanvasBackend::with_canvas_object(canvas)?,
        context: &context,
        font: None,
        alignment: "",
        color: None,
    };
    paint_shapes(&display_list.shapes, style, &mut backend, 1.0, &set_dashes).ok()
}
