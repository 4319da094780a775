//! A picture, painted by plotters as SVG or PNG.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
#[cfg(feature = "cli")]
use unicode_bidi::{Level, ParagraphBidiInfo};

use super::font::Font;
use super::picture::{Align, Label, Picture, Spot, Stroke};

const FAMILY: &str = "sans-serif";
/// plotters counts in whole units, so a CSS pixel is made this many.
const SCALE: f64 = 2.0;

/// Whether a backend could draw.
type Painted<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

impl Picture {
    pub fn svg(&self) -> String {
        let (mut svg, (width, height)) = (String::new(), self.size());
        self.paint(SVGBackend::with_string(&mut svg, (width, height)), write).expect("a string takes any drawing");
        let shown = format!("width=\"{}\" height=\"{}\"", self.width, self.height);
        svg.replacen(&format!("width=\"{width}\" height=\"{height}\""), &shown, 1)
    }

    #[cfg(feature = "cli")]
    pub fn png(&self) -> Vec<u8> {
        static FONTS: std::sync::Once = std::sync::Once::new();
        FONTS.call_once(|| {
            for bold in [false, true] {
                assert!(plotters::style::register_font(FAMILY, weight(bold), Font::file(bold)).is_ok());
            }
        });
        let (width, height) = self.size();
        let mut pixels = vec![0; 3 * width as usize * height as usize];
        self.paint(BitMapBackend::with_buffer(&mut pixels, (width, height)), spell)
            .expect("the buffer is of that size");
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_filter(png::FilterType::Up);
        encoder.set_compression(png::Compression::Default);
        encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels)).expect("the pixels fill it");
        png
    }

    fn size(&self) -> (u32, u32) {
        ((self.width * SCALE) as u32, (self.height * SCALE) as u32)
    }

    fn paint<B: DrawingBackend>(
        &self,
        backend: B,
        write: fn(&DrawingArea<B, Shift>, &Label) -> Painted<B>,
    ) -> Painted<B> {
        let area = backend.into_drawing_area();
        area.fill(&WHITE)?;
        for shape in &self.shapes {
            match shape {
                Stroke::Box { corners, colour } => area.draw(&Rectangle::new(corners.map(unit), colour.filled()))?,
                Stroke::Area { spots, colour } => area.draw(&Polygon::new(units(spots), colour.filled()))?,
                Stroke::Line { spots, colour, weight } => {
                    area.draw(&PathElement::new(units(spots), colour.stroke_width((weight * SCALE) as u32)))?;
                }
            }
        }
        self.labels.iter().try_for_each(|label| write(&area, label))?;
        area.present()
    }
}

fn unit((x, y): Spot) -> (i32, i32) {
    ((x * SCALE).round() as i32, (y * SCALE).round() as i32)
}

fn units(spots: &[Spot]) -> Vec<(i32, i32)> {
    let mut units: Vec<_> = spots.iter().copied().map(unit).collect();
    units.dedup();
    units
}

fn weight(bold: bool) -> FontStyle {
    if bold { FontStyle::Bold } else { FontStyle::Normal }
}

fn style(label: &Label, anchor: HPos) -> TextStyle<'static> {
    let font = FontDesc::new(FAMILY.into(), label.font.size * SCALE, weight(label.font.bold));
    let font = if label.align == Align::Foot { font.transform(FontTransform::Rotate270) } else { font };
    font.color(&label.colour).pos(Pos::new(anchor, VPos::Center))
}

fn write<B: DrawingBackend>(area: &DrawingArea<B, Shift>, label: &Label) -> Painted<B> {
    let anchor = match label.align {
        Align::Start | Align::Foot => HPos::Left,
        Align::Middle => HPos::Center,
        Align::End => HPos::Right,
    };
    area.draw_text(&label.text, &style(label, anchor), unit(label.at))
}

/// Letter by letter, because in a bitmap plotters leaves out the gap before each, and words come out uneven.
#[cfg(feature = "cli")]
fn spell<B: DrawingBackend>(area: &DrawingArea<B, Shift>, label: &Label) -> Painted<B> {
    let (Label { font, at: (x, y), .. }, style) = (label, style(label, HPos::Left));
    let mut pen = -label.before();
    for letter in left_to_right(&label.text) {
        let (along, sink) = (pen + font.bearing(letter), 0.19 * font.size);
        let spot = if label.align == Align::Foot { (x + sink, y - along) } else { (x + along, y + sink) };
        area.draw_text(letter.encode_utf8(&mut [0; 4]), &style, unit(spot))?;
        pen += font.advance(letter);
    }
    Ok(())
}

/// The letters in the order that a browser shows them, with Hebrew and Arabic turned round.
#[cfg(feature = "cli")]
fn left_to_right(text: &str) -> Vec<char> {
    let (levels, runs) = match ParagraphBidiInfo::new(text, Some(Level::ltr())) {
        line if line.has_rtl() => line.visual_runs(0..text.len()),
        _ => return text.chars().collect(),
    };
    let mut letters = Vec::new();
    for run in runs {
        match levels[run.start].is_rtl() {
            true => letters.extend(text[run].chars().rev().map(mirrored)),
            false => letters.extend(text[run].chars()),
        }
    }
    letters
}

fn mirrored(letter: char) -> char {
    let mut pairs = "()[]{}<>".chars().zip(")(][}{><".chars());
    pairs.find(|pair| pair.0 == letter).map_or(letter, |pair| pair.1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn hebrew_is_drawn_from_the_right_but_its_numbers_are_not() {
        let drawn = |text| super::left_to_right(text).into_iter().collect::<String>();
        assert_eq!(drawn("a \u{5d0}\u{5d1} 12 (\u{5d2}) b"), "a (\u{5d2}) 12 \u{5d1}\u{5d0} b");
        assert_eq!([drawn("Léon (2)"), drawn("")], ["Léon (2)", ""]);
    }
}
