//! A line of position words, and then a graph: for tokens, and for Hackenbush. The tabs and the `!`s in that line pick
//! the first line's meaning and the format.
#![no_main]

use grundy::{FirstLine, Notation, Outcome, Vertices};
use grundy_fuzz::{accept, budget, check};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (words, file) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').unwrap_or(0));
    let words = String::from_utf8_lossy(words);
    let settings = [FirstLine::Auto, FirstLine::Counts, FirstLine::Header, FirstLine::Edge];
    let first_line = settings[words.matches('\t').count() % settings.len()];
    let notation =
        Notation::new().with_file("g", file.get(1..).unwrap_or(file)).first_line(first_line);
    let formats = ["edges", "csv", "dot", "adjlist", "counted-adjlist", "dimacs", "graph6"];
    let notation =
        notation.graph_format(formats[words.matches('!').count() % formats.len()].parse().unwrap());
    let words = words.replace('!', "");
    for name in ["graph:g", "hackenbush:g"] {
        let Some(game) = accept(notation.game(name)) else { continue };
        if let Some(vertices) = accept(Vertices::values(&game, &budget())) {
            for vertex in vertices.iter() {
                let size = vertex.value.and_then(|value| value.nimber()?.to_u64());
                assert_eq!(size == Some(0), vertex.outcome == Outcome::P);
            }
        }
        if let Some(position) = accept(game.position([&words])) {
            check(&notation, &position);
        }
    }
});
