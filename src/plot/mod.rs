//! Figures as plain data, and their way to pixels: first a list of simple shapes, then those shapes on any plotters backend.
//!
//! plotters' own charts are not used. They round to whole pixels, clamp where they should clip, and hang or repeat
//! labels on extreme ranges; a likelihood meets all three.

mod clip;
mod figure;
mod labels;
mod layout;
mod paint;
mod ticks;
mod transform;

pub use figure::*;
pub use layout::{DisplayList, Layer, Shape, layout_figure, layout_side_by_side};
pub use paint::{OVERSAMPLING, Style, format_svg, paint_shapes};
pub use transform::PlotTransform;
