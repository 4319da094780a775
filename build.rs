//! Lists how wide each letter of the charts' font is, so that only the program, which paints PNGs, carries the font.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "report")]
    {
        use skrifa::instance::{LocationRef, Size};
        use skrifa::{FontRef, MetadataProvider};

        let widths = [dejavu::sans::regular(), dejavu::sans::bold()].map(|file| {
            let face = FontRef::new(file).expect("it is a font");
            let metrics = face.glyph_metrics(Size::unscaled(), LocationRef::default());
            let width = |(letter, glyph)| Some((letter, metrics.advance_width(glyph)? as u16));
            let mut widths: Vec<(u32, u16)> = face.charmap().mappings().filter_map(width).collect();
            widths.sort_unstable();
            format!("&{widths:?}")
        });
        let folder = std::path::PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo names a folder"));
        std::fs::write(folder.join("widths.rs"), format!("[{}]", widths.join(","))).expect("the folder takes a file");
    }
}
