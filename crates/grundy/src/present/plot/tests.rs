use grundy_core::{Budget, Convention};

use super::{Figure, Plot};
use crate::{Game, Sequence};

fn sequence(word: &str) -> Sequence {
    Sequence::new(&word.parse().unwrap()).unwrap()
}

fn wrapped(word: &str) -> String {
    let (mut sequence, budget) = (sequence(word), Budget::unlimited());
    let found = sequence.period(Some(100_000), &budget).unwrap();
    Plot::period(&mut sequence, &found, &budget).unwrap().svg()
}

/// The tiles in the colour of marks, less the one in the key.
fn marks(svg: &str) -> usize {
    svg.matches(r##"fill="#e43028""##).count() - 1
}

#[test]
fn the_exceptions_to_a_period_are_marked() {
    // Guy and Smith list 14 exceptions for Kayles and 7 for Dawson's Chess.
    assert_eq!(marks(&wrapped("kayles")), 14);
    assert_eq!(marks(&wrapped("dawson-chess")), 7);
    assert_eq!(marks(&wrapped("lasker")), 1);
    assert!(wrapped("0.6").contains("No period was found"));
    assert!(wrapped("subtract:1..10^15").contains("period 1,000,000,000,000,001"));
}

#[test]
fn a_map_marks_the_losing_positions() {
    let map = |word: &str, to, convention| {
        Plot::of(&word.parse().unwrap(), 0, to, convention, &Budget::unlimited()).unwrap().svg()
    };
    // (0,0), and (1,2), (3,5), (4,7) and (6,10) each way round.
    assert_eq!(marks(&map("wythoff", 10, Convention::Normal)), 9);
    assert_eq!(marks(&map("subtract:1..3", 39, Convention::Misere)), 10);
}

#[test]
fn many_values_make_a_small_file_with_the_rare_ones_marked() {
    let plot = Plot::values(&mut sequence("0.106"), 0, 1_000_000, &Budget::unlimited()).unwrap();
    assert!(matches!(plot.figure, Figure::Scatter(_)) && plot.subtitle.contains("parity bit"));
    assert!(plot.svg().len() < 500_000 && plot.svg().contains(">rare<"));
}

#[test]
fn the_ends_of_the_range_are_drawn_or_refused() {
    let (mut nim, budget) = (sequence("nim"), Budget::unlimited());
    for (from, to) in [(0, 0), (5, 6), (Sequence::MAX_HEAP - 3, Sequence::MAX_HEAP)] {
        assert!(Plot::values(&mut nim, from, to, &budget).unwrap().svg().ends_with("</svg>\n"));
    }
    assert!(Plot::values(&mut nim, 2, 1, &budget).is_err());
    assert!(Plot::values(&mut nim, 0, 1 << 40, &budget).is_err());
}

#[test]
fn a_name_stays_text() {
    let game = Game::from_fn("<script>&\u{1}", |_| Ok(Vec::new()));
    let plot = Plot::values(&mut Sequence::new(&game).unwrap(), 0, 3, &Budget::unlimited());
    let svg = plot.unwrap().svg();
    assert!(svg.contains("&lt;script&gt;&amp;:") && !svg.contains("<script"));
}

#[test]
fn a_plot_for_a_narrow_screen_keeps_its_labels_and_its_key() {
    for (game, to, key) in [("0.6", 30_000, ">rare<"), ("wythoff", 100, ">value<")] {
        let plot =
            Plot::of(&game.parse().unwrap(), 0, to, Convention::Normal, &Budget::unlimited())
                .unwrap();
        let svg = plot.drawn(false, Some(340.0));
        assert!(svg.contains(r#"width="340""#) && svg.contains(key), "{game}");
        let places = svg
            .split("<text x=\"")
            .skip(1)
            .map(|text| text.split('"').next().unwrap().parse::<f64>().unwrap());
        assert!(places.into_iter().all(|x| x < 330.0), "{game}");
    }
}
