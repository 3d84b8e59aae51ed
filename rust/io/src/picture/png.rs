//! A picture as PNG.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use claec_tsp_core::memory;
use tiny_skia::{
    Color, FillRule, LineJoin, Paint, PathBuilder, Pixmap, PixmapPaint, Rect, Stroke, Transform,
};

use super::drawing::Colour;
use super::{Picture, Pixel, Shape};
use crate::error::{Result, invalid};

fn paint([red, green, blue]: Colour, alpha: u8) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

impl Picture {
    pub fn png(&self) -> Result<Vec<u8>> {
        // The page, and the encoder's two copies of it.
        memory::require_room(
            12 * u64::from(self.size[0]) * u64::from(self.size[1]),
            "the picture",
        )?;
        self.page()?.encode_png().map_err(|error| invalid!("cannot encode the picture: {error}"))
    }

    fn page(&self) -> Result<Pixmap> {
        let page = Pixmap::new(self.size[0], self.size[1]);
        let (mut page, place) =
            (page.ok_or_else(|| invalid!("the picture is too large"))?, Transform::identity());
        page.fill(Color::WHITE);
        for shape in &self.shapes {
            match *shape {
                Shape::Lines { ref lines, width, colour } => {
                    let stroke = Stroke { width, line_join: LineJoin::Round, ..Stroke::default() };
                    for line in lines {
                        let mut path = PathBuilder::new();
                        path.move_to(line[0][0], line[0][1]);
                        line[1..].iter().for_each(|&[x, y]| path.line_to(x, y));
                        if let Some(path) = path.finish() {
                            page.stroke_path(&path, &paint(colour, 255), &stroke, place, None);
                        }
                    }
                }
                Shape::Dot { at: [x, y], radius, colour } => {
                    if let Some(dot) = PathBuilder::from_circle(x, y, radius) {
                        page.fill_path(&dot, &paint(colour, 255), FillRule::Winding, place, None);
                    }
                }
                Shape::Text { at, ref text, height } => write(&mut page, at, text, height),
                Shape::Inset { at: [x, y], ref picture } => {
                    let inset = picture.page()?;
                    page.draw_pixmap(
                        x as i32,
                        y as i32,
                        inset.as_ref(),
                        &PixmapPaint::default(),
                        place,
                        None,
                    );
                }
            }
        }
        Ok(page)
    }
}

fn write(page: &mut Pixmap, [mut x, y]: Pixel, text: &str, height: f32) {
    let font =
        FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).expect("the font is sound");
    // This scale is the height of a line, which is a little more than the size of its type.
    let font = font.as_scaled(1.17 * height);
    for letter in text.chars() {
        let glyph = font.glyph_id(letter).with_scale_and_position(font.scale, point(x, y));
        x += font.h_advance(glyph.id);
        let Some(outline) = font.outline_glyph(glyph) else { continue };
        let corner = outline.px_bounds().min;
        outline.draw(|right, down, cover| {
            if let Some(pixel) =
                Rect::from_xywh(corner.x + right as f32, corner.y + down as f32, 1.0, 1.0)
            {
                page.fill_rect(
                    pixel,
                    &paint([0; 3], (255.0 * cover) as u8),
                    Transform::identity(),
                    None,
                );
            }
        });
    }
}
