//! Draws a display list with plotters, on a canvas or as SVG.

use super::{DisplayList, Layer, Shape};
use crate::numeric::format::join_strings;
use crate::numeric::solve::Point;
use plotters::element::{Circle, Drawable, PathElement, Polygon};
use plotters::prelude::{Color, DrawingBackend, FontDesc, FontFamily, FontStyle, RGBColor, ShapeStyle};
use plotters::style::text_anchor::{Pos, VPos};
use plotters_backend::{BackendCoord, DrawingErrorKind};
use plotters_svg::SVGBackend;

/// plotters works in whole pixels, which makes curves wobble; so it is given a surface this many times finer.
pub const OVERSAMPLING: f64 = 8.0;

#[derive(Clone, PartialEq)]
pub struct Style {
    /// 0xRRGGBB for each role.
    pub colors: Vec<u32>,
    pub font: String,
}

fn to_subpixels(length: f64) -> i32 {
    (length * OVERSAMPLING).round() as i32
}

fn to_subpixel_point(point: &Point) -> BackendCoord {
    (to_subpixels(point.0), to_subpixels(point.1))
}

fn get_layer_dashes((role, _, shape): &Layer) -> &'static [f64] {
    if matches!(shape, Shape::Path { dashed: true, .. }) { role.get_dash_pattern() } else { &[] }
}

/// plotters has no dashed stroke that a backend can draw in one call, so `set_dashes` is told before each change.
pub fn paint_shapes<B: DrawingBackend>(
    shapes: &[Layer],
    style: &Style,
    backend: &mut B,
    text_scale: f64,
    set_dashes: &dyn Fn(&[f64]),
) -> Result<(), DrawingErrorKind<B::ErrorType>> {
    let mut pattern: &[f64] = &[];
    for layer @ (role, opacity, shape) in shapes {
        let [_, red, green, blue] = style.colors.get(*role as usize).unwrap_or(&0).to_be_bytes();
        let color = RGBColor(red, green, blue).mix(*opacity);
        let stroke = |width: f64| ShapeStyle { color, filled: width == 0.0, stroke_width: to_subpixels(width) as u32 };
        if std::mem::replace(&mut pattern, get_layer_dashes(layer)) != pattern {
            set_dashes(pattern);
        }
        match shape {
            Shape::Path { points, width, .. } => {
                PathElement::<BackendCoord>::new([], stroke(*width)).draw(
                    points.iter().map(to_subpixel_point),
                    backend,
                    (0, 0),
                )?;
            }
            Shape::Polygon(points) => Polygon::<BackendCoord>::new([], stroke(0.0)).draw(
                points.iter().map(to_subpixel_point),
                backend,
                (0, 0),
            )?,
            Shape::Circle { center, radius, stroke: width } => {
                Circle::new((0, 0), to_subpixels(*radius), stroke(*width)).draw(
                    [to_subpixel_point(center)].into_iter(),
                    backend,
                    (0, 0),
                )?;
            }
            Shape::Text { at, text, anchor, size, bold } => {
                let weight = if *bold { FontStyle::Bold } else { FontStyle::Normal };
                let font = FontDesc::new(FontFamily::Name(&style.font), size * OVERSAMPLING * text_scale, weight);
                backend.draw_text(
                    text,
                    &font.color(&color).pos(Pos::new(*anchor, VPos::Center)),
                    to_subpixel_point(at),
                )?;
            }
        }
    }
    set_dashes(&[]);
    Ok(())
}

/// A complete SVG document.
pub fn format_svg(display_list: &DisplayList, style: &Style) -> String {
    // plotters-svg divides font sizes by this.
    const TEXT_SCALE: f64 = 1.24;
    let (width, height) = to_subpixel_point(&display_list.size);
    let mut document = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" viewBox=\"0 0 {width} {height}\" \
         stroke-linejoin=\"round\">\n",
        display_list.size.0 as usize, display_list.size.1 as usize
    );
    // Each run of one dash pattern is drawn as a document of its own, whose contents become a group.
    for run in display_list.shapes.chunk_by(|first, second| get_layer_dashes(first) == get_layer_dashes(second)) {
        let mut part = String::new();
        // Writing to a string cannot fail.
        let _ = paint_shapes(run, style, &mut SVGBackend::with_string(&mut part, (1, 1)), TEXT_SCALE, &|_| {});
        let pattern = match get_layer_dashes(&run[0]) {
            [] => "none".into(),
            lengths => join_strings(&mut lengths.iter().map(|&length| to_subpixels(length).to_string()), " "),
        };
        let contents = part.split_once('\n').map_or("", |(_, rest)| rest.trim_end().trim_end_matches("</svg>"));
        document += &format!("<g stroke-dasharray=\"{pattern}\">\n{contents}</g>\n");
    }
    (document + "</svg>\n").replace(is_forbidden_in_xml, "\u{fffd}")
}

/// XML 1.0 has no way to write these, even as references.
fn is_forbidden_in_xml(character: char) -> bool {
    matches!(character, '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}')
}
