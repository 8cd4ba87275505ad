//! Plots as files. A PNG is the SVG rendered with a font that is built in.

use std::fmt;
use std::path::{Path, PathBuf};

use grundy::{Error, ErrorKind, Plot, Result};
use resvg::{tiny_skia, usvg};

use crate::files::Destination;

/// A file that a plot will go to.
pub struct Picture {
    path: PathBuf,
    destination: Destination,
    is_png: bool,
}

impl Picture {
    pub fn new(path: &Path) -> Result<Self> {
        let has = |ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
        if !has("svg") && !has("png") {
            return Err(Error::input(format!("{} must end in .svg or .png", path.display())));
        }
        Ok(Self { path: path.to_owned(), destination: Destination::new(path)?, is_png: has("png") })
    }

    pub fn write(&self, plot: &Plot) -> Result<()> {
        let svg = plot.svg();
        let failed = || Error::new(ErrorKind::Io, format!("{self} could not be rendered"));
        if self.is_png {
            self.destination.write(&render(&svg).ok_or_else(failed)?)
        } else {
            self.destination.write(svg.as_bytes())
        }
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.display().fmt(f)
    }
}

fn render(svg: &str) -> Option<Vec<u8>> {
    let mut fonts = usvg::fontdb::Database::new();
    fonts.load_font_data(dejavu::sans::regular().to_vec());
    let font = &usvg::FontdbResolver::new(|| fonts);
    let resolvers = usvg::Resolvers { font, ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers).ok()?;
    let size = tree.size().to_int_size();
    let mut pixels = tiny_skia::Pixmap::new(size.width(), size.height())?;
    resvg::render(&tree, tiny_skia::Transform::default(), &mut pixels.as_mut());
    pixels.encode_png().ok()
}
