//! The page's one canvas, and its frame loop.

use macroquad::miniquad::conf::{Conf, Platform, WebGLVersion};
use macroquad::prelude::*;
use web_sys::Element;

use super::painter::{BATCH_VERTICES, Painter};
use super::palette::Palette;
use crate::browser;
use crate::dom::document;

/// What panes draw on during a frame.
pub struct Stage {
    pub(super) painter: Painter,
    /// Where the canvas lies in the window, in CSS pixels.
    bounds: Rect,
}

/// Starts macroquad, and calls `frame` before each repaint for as long as the page lives.
pub fn open_stage(mut frame: impl FnMut(&mut Stage) + 'static) {
    let platform = Platform { webgl_version: WebGLVersion::WebGL2, ..Default::default() };
    let config = macroquad::conf::Conf {
        miniquad_conf: Conf { platform, icon: None, ..Default::default() },
        draw_call_vertex_capacity: BATCH_VERTICES,
        draw_call_index_capacity: BATCH_VERTICES * 3 / 2,
        ..Default::default()
    };
    macroquad::Window::from_config(config, async move {
        let canvas = document().get_element_by_id("glcanvas").expect("the page has a canvas");
        let root = document().document_element().expect("the page has a root");
        let theme = || root.get_attribute("data-theme");
        let calm = browser::watch_reduced_motion();
        let mut painted_theme = theme();
        let painter = Painter::new(Palette::from_style_sheet());
        let mut stage = Stage { painter, bounds: Rect::default() };
        loop {
            if theme() != painted_theme {
                painted_theme = theme();
                stage.painter.palette = Palette::from_style_sheet();
            }
            stage.painter.calm = calm();
            stage.bounds = bounds_of(&canvas);
            clear_background(BLANK);
            frame(&mut stage);
            next_frame().await;
        }
    });
    // Opening the window put in a hook that logs a panic without its message.
    std::panic::set_hook(Box::new(console_error_panic_hook::hook));
}

impl Stage {
    /// The device pixels over a part of the window, counted from the canvas's bottom left.
    pub(super) fn viewport(&self, area: Rect) -> Rect {
        let density = vec2(screen_width(), screen_height()) / self.bounds.size();
        let corner = vec2(area.x - self.bounds.x, self.bounds.bottom() - area.bottom());
        let start = (corner * density).round();
        let size = ((corner + area.size()) * density).round() - start;
        Rect::new(start.x, start.y, size.x, size.y)
    }
}

pub(super) fn bounds_of(element: &Element) -> Rect {
    let bounds = element.get_bounding_client_rect();
    Rect::new(bounds.x() as f32, bounds.y() as f32, bounds.width() as f32, bounds.height() as f32)
}
