//! The few shapes that plots are made of, written as SVG.

use std::fmt::Write;

use base64::Engine;

pub(super) type Colour = [u8; 3];

/// The room for the titles and for the labels of the vertical axis.
pub(super) const TOP: f64 = 84.0;
pub(super) const LEFT: f64 = 104.0;

#[derive(Clone, Copy)]
pub(super) struct Theme {
    pub(super) paper: Colour,
    pub(super) ink: Colour,
    pub(super) faint: Colour,
    pub(super) rule: Colour,
    pub(super) data: Colour,
    pub(super) mark: Colour,
}

impl Theme {
    pub(super) const LIGHT: Self = Self {
        paper: [255, 255, 255],
        ink: [28, 32, 40],
        faint: [92, 100, 114],
        rule: [226, 229, 235],
        data: [29, 78, 168],
        mark: [228, 48, 40],
    };
    pub(super) const DARK: Self = Self {
        paper: [29, 32, 39],
        ink: [234, 236, 240],
        faint: [160, 168, 182],
        rule: [56, 61, 73],
        data: [132, 182, 255],
        mark: [255, 98, 84],
    };
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) width: f64,
    pub(super) height: f64,
}

pub(super) struct Canvas {
    pub(super) theme: Theme,
    /// The width that the picture must fit, if there is one.
    room: Option<f64>,
    body: String,
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Makes any text safe inside an element. XML has no way to write most control characters.
fn escape(text: &str) -> String {
    let is_allowed = |c: &char| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
    let text: String = text.chars().filter(is_allowed).collect();
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// A number with commas between the thousands.
pub(super) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// At most `most` round numbers from `first` to `last`.
pub(super) fn ticks(first: u64, last: u64, most: u64) -> impl Iterator<Item = u64> {
    let steps = (0..19).flat_map(|power| [1, 2, 5].map(|lead| lead * 10u64.pow(power)));
    let step =
        steps.into_iter().find(|step| (last - first) / step < most.max(1)).unwrap_or(u64::MAX);
    (first.div_ceil(step)..=last / step).map(move |count| count * step)
}

pub(super) fn blend(from: Colour, to: Colour, share: f64) -> Colour {
    [0, 1, 2].map(|at| (f64::from(from[at]) * (1.0 - share) + f64::from(to[at]) * share) as u8)
}

impl Canvas {
    pub(super) fn new(theme: Theme, room: Option<f64>) -> Self {
        Self { theme, room, body: String::new() }
    }

    /// Whether the picture must be narrower than `width`.
    pub(super) fn lacks(&self, width: f64) -> bool {
        self.room.is_some_and(|room| room < width)
    }

    /// Fits `area` to the room, beside labels up to `largest` and a `margin` on its right.
    pub(super) fn fit(&self, area: Area, largest: u64, margin: f64) -> Area {
        let Some(room) = self.room.filter(|_| self.lacks(area.x + area.width + margin)) else {
            return area;
        };
        let x = 40.0 + 8.0 * grouped(largest).len() as f64;
        Area { x, width: area.width.min(room - x - 36.0).max(40.0), ..area }
    }

    fn add(&mut self, element: std::fmt::Arguments<'_>) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.body, "{element}");
    }

    pub(super) fn rectangle(&mut self, Area { x, y, width, height }: Area, fill: Colour) {
        self.add(format_args!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{}"/>"#,
            hex(fill)
        ));
    }

    /// Text whose middle is at the height `y`. `anchor` is `start`, `middle` or `end`.
    pub(super) fn text(
        &mut self,
        [x, y]: [f64; 2],
        anchor: &str,
        size: f64,
        fill: Colour,
        text: &str,
    ) {
        self.add(format_args!(
            r#"<text x="{x:.1}" y="{:.1}" text-anchor="{anchor}" font-size="{size:.0}" fill="{}">{}</text>"#,
            y + 0.36 * size,
            hex(fill),
            escape(text)
        ));
    }

    pub(super) fn label(&mut self, at: [f64; 2], anchor: &str, text: &str) {
        self.text(at, anchor, 13.0, self.theme.faint, text);
    }

    /// The names of the axes of `area`.
    pub(super) fn axes(&mut self, area: Area, [across, up]: [&str; 2]) {
        self.label([area.x + area.width / 2.0, area.y + area.height + 42.0], "middle", across);
        self.add(format_args!(r#"<g transform="rotate(-90)">"#));
        self.label([-area.y - area.height / 2.0, 16.0], "middle", up);
        self.add(format_args!("</g>"));
    }

    /// A Bézier curve with a head at its end.
    pub(super) fn arrow(&mut self, [a, b, c, d]: [[f64; 2]; 4], colour: Colour) {
        let point = |[x, y]: [f64; 2]| format!("{x:.1} {y:.1}");
        let back = (c[1] - d[1]).atan2(c[0] - d[0]);
        let [left, right] = [back - 0.35, back + 0.35]
            .map(|it| point([d[0] + 10.0 * it.cos(), d[1] + 10.0 * it.sin()]));
        let [a, b, c, d] = [a, b, c, d].map(point);
        self.add(format_args!(
            r#"<path d="M{a}C{b} {c} {d}M{left}L{d}L{right}" fill="none" stroke="{}"/>"#,
            hex(colour)
        ));
    }

    pub(super) fn dots(
        &mut self,
        centres: impl Iterator<Item = [f64; 2]>,
        size: f64,
        fill: Colour,
    ) {
        let path: String = centres.map(|[x, y]| format!("M{x:.1} {y:.1}h.01")).collect();
        if !path.is_empty() {
            self.add(format_args!(
                r#"<path d="{path}" stroke="{}" stroke-width="{size:.1}" stroke-linecap="round"/>"#,
                hex(fill)
            ));
        }
    }

    /// Fills `area` with rows of `columns` pixels, each an index into `palette`. Index 0 is clear.
    pub(super) fn image(&mut self, area: Area, columns: usize, pixels: &[u8], palette: &[Colour]) {
        let mut file = Vec::new();
        let mut encoder =
            png::Encoder::new(&mut file, columns as u32, (pixels.len() / columns) as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette.as_flattened());
        encoder.set_trns(&[0][..]);
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels));
        written.expect("the pixels fill whole rows, and memory takes any write");
        let Area { x, y, width, height } = area;
        self.add(format_args!(
            r#"<image x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated" href="data:image/png;base64,{}"/>"#,
            base64::engine::general_purpose::STANDARD.encode(file)
        ));
    }

    pub(super) fn finish(
        mut self,
        [width, height]: [f64; 2],
        title: &str,
        subtitle: &str,
    ) -> String {
        let letters = |text: &str, each: f64| 48.0 + each * text.chars().count() as f64;
        let width = width.max(letters(title, 11.0)).max(letters(subtitle, 7.4));
        let width = self.room.map_or(width, |room| width.min(room)).ceil();
        let (figure, mut y) = (std::mem::take(&mut self.body), 2.0);
        let (margin, size) = if width < 600.0 { (8.0, 16.0) } else { (24.0, 19.0) };
        for (text, size, each, fill) in [
            (title, size, size * 11.0 / 19.0, self.theme.ink),
            (subtitle, 14.0, 7.4, self.theme.faint),
        ] {
            y += 6.0;
            for line in textwrap::wrap(text, ((width - 2.0 * margin) / each + 0.01) as usize) {
                y += 20.0;
                self.text([margin, y], "start", size, fill, &line);
            }
        }
        // Lines that wrap push the figure down.
        let lower = y - 54.0;
        self.add(format_args!("<g transform=\"translate(0 {lower})\">\n{figure}</g>"));
        let (height, paper) = ((height + lower).ceil(), hex(self.theme.paper));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"'DejaVu Sans', Verdana, sans-serif\" role=\"img\">\n<title>{}</title>\n\
             <rect width=\"100%\" height=\"100%\" fill=\"{paper}\"/>\n{}</svg>\n",
            escape(title),
            self.body
        )
    }
}
