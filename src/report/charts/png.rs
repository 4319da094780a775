//! A chart's SVG as a PNG. Only the font that is compiled in is used, so it looks the same on every machine.

use std::sync::Arc;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree, fontdb};

/// Dots to a CSS pixel.
const SHARPNESS: f32 = 2.0;

pub(in crate::report) fn png(svg: &str) -> Vec<u8> {
    let mut fonts = fontdb::Database::new();
    fonts.set_sans_serif_family("DejaVu Sans");
    for file in [dejavu::sans::regular(), dejavu::sans::bold()] {
        fonts.load_font_source(fontdb::Source::Binary(Arc::new(file)));
    }
    let resolvers = Resolvers { font: &FontdbResolver::new(|| fonts), ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers).expect("a chart is sound SVG");
    let [width, height] = [tree.size().width(), tree.size().height()].map(|length| (length * SHARPNESS) as u32);
    let mut pixels = Pixmap::new(width, height).expect("a chart has a size");
    resvg::render(&tree, Transform::from_scale(SHARPNESS, SHARPNESS), &mut pixels.as_mut());

    // `Pixmap::encode_png` cannot be told to be quick.
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fastest);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels.data())).expect("the pixels fill it");
    file
}
