//! Windows against whole tables, and their proofs against the theorem of Guy and Smith.

use fastrand::Rng;

use super::*;
use crate::heaps::code::Code;
use crate::heaps::kernel::Kernel;

fn code(text: &str) -> Code {
    let digits = |text: &str| text.chars().filter_map(|it| Some(it.to_digit(8)? as u8)).collect();
    let (finite, cycle) = text.split_once('[').unwrap_or((text, ""));
    Code::new(digits(finite), digits(cycle))
}

fn table(takes: &Takes, len: usize) -> Store {
    let mut values = Store::default();
    let mut kernel = Kernel::with_instructions(takes.clone(), Instructions::Auto);
    kernel.extend(&mut values, len, &Budget::unlimited()).unwrap();
    values
}

/// Runs to `len` heaps, in a window whenever one serves, and now and then through a saved copy.
/// It also gives how often a window failed.
fn run(takes: &Takes, first: usize, len: u64, rng: &mut Rng) -> (Option<LongRun>, usize) {
    let (budget, game) = (Budget::unlimited(), (takes, Instructions::Auto));
    let (mut values, mut least, mut failures) = (table(takes, first), 0, 0);
    while (values.len() as u64) < len {
        if let Some(mut run) =
            LongRun::begin(&mut values, game, (least, Sizes::SMALL), &budget).unwrap()
        {
            while run.advance(len.min(run.len() + rng.u64(1..3000)), &budget).unwrap() {
                if run.len() == len && !run.is_concluding() {
                    return (Some(run), failures);
                } else if rng.u8(..16) == 0 {
                    let bytes = postcard::to_allocvec(&run.to_saved()).unwrap();
                    let saved = postcard::from_bytes(&bytes).unwrap();
                    run = LongRun::resume(saved, game, Sizes::SMALL, &budget).unwrap().unwrap();
                }
            }
            // No width that failed is kept.
            assert_eq!(run.snapshots().last().unwrap().width, run.width());
            (values, least, failures) = (run.unfold(&budget).unwrap(), run.width(), failures + 1);
        }
        let longer = values.len() * 9 / 8;
        Kernel::with_instructions(takes.clone(), Instructions::Auto)
            .extend(&mut values, longer, &budget)
            .unwrap();
    }
    (None, failures)
}

#[test]
fn a_window_gives_the_values_of_the_table_wherever_it_is_read() {
    const LEN: usize = 60_000;
    let (mut rng, budget) = (Rng::with_seed(1), Budget::unlimited());
    let grundy = Takes { split: vec![0], unequal: true, ..Takes::default() };
    let codes = [
        "0.6", "0.104", "0.106", "0.354", "0.454", "0.16", "0.56", "0.376", "0.6[1]", "0.77",
        "0.156",
    ];
    let (mut windows, mut failures, mut widened) = (0, 0, 0);
    for takes in codes.iter().filter_map(|text| code(text).takes()).chain([grundy]) {
        let whole = table(&takes, LEN);
        let (found, failed) = run(&takes, rng.usize(1200..3000), LEN as u64, &mut rng);
        failures += failed;
        let Some(run) = found else { continue };
        windows += 1;
        widened += usize::from(run.width() > run.snapshots()[0].width);
        let mut tally = Tally::default();
        with_cells!(whole.cells(), cells => tally.add(cells));
        assert_eq!(*run.tally(), tally, "{takes:?}");
        let count = |value| (0..LEN).filter(|&heap| whole.get(heap) == value).count() as u64;
        assert!(
            (0..)
                .zip(run.counts_of(LEN as u64, &budget).unwrap())
                .all(|(value, found)| found == count(value))
        );
        assert_eq!(run.space(), sparse_space(&whole, &takes));
        let mut reader = Reader::default();
        for (from, len) in
            (0..20).map(|_| (rng.usize(..LEN - 4000), rng.usize(..4000))).chain([(0, LEN)])
        {
            let mut values = vec![0; len];
            reader.read(&run, from as u64, &mut values, &budget).unwrap();
            assert!(
                (from..).zip(values).all(|(heap, value)| whole.get(heap) == value.into()),
                "{takes:?}"
            );
        }
    }
    assert!(windows >= 8 && failures > 0 && widened > 0, "{windows} {failures} {widened}");
}

#[test]
fn a_window_that_recurs_proves_what_the_theorem_does() {
    let (mut rng, budget, mut compared) = (Rng::with_seed(2), Budget::unlimited(), 0);
    for number in 0..2 * 512 {
        let code = code(&format!("{}.{:03o}", number / 512 * 4, number % 512));
        let mut whole = code.table(Instructions::Auto);
        let takes = code.takes().unwrap();
        whole
            .grow(
                Some(if [0o16, 0o156, 0o165, 0o356, 0o644, 0o55].contains(&number) {
                    30_000
                } else {
                    1500
                }),
                &budget,
            )
            .unwrap();
        let Some(law) = whole.period().filter(|_| !takes.split.is_empty()) else { continue };
        let len = 2 * law.last_read + 12_000;
        let Some(run) = run(&takes, 1200, len, &mut rng)
            .0
            .filter(|run| 2 * run.snapshots().last().unwrap().width < 3000)
        else {
            continue;
        };
        let found = run.period().unwrap_or_else(|| panic!("{code}"));
        assert_eq!((found.length, found.start), (law.length, law.start), "{code}");
        let (far, mut values) = (rng.u64(1 << 40..1 << 60), [0; 100]);
        Reader::default().read(&run, far, &mut values, &budget).unwrap();
        assert!(
            (far..).zip(values).all(|(heap, value)| whole.get(&heap.into()) == u64::from(value)),
            "{code}"
        );
        compared += 1;
    }
    assert!(compared > 30, "{compared}");
}

#[test]
fn a_window_goes_on_when_the_values_gain_a_bit() {
    let (takes, budget) = (code("0.4316").takes().unwrap(), Budget::unlimited());
    let whole = table(&takes, 36_000);
    let first = (0..whole.len()).find(|&heap| whole.get(heap) == 64).unwrap();
    let (mut values, game) = (table(&takes, first - 10), (&takes, Instructions::Auto));
    let mut run = LongRun::begin(&mut values, game, (0, Sizes::SMALL), &budget).unwrap().unwrap();
    while run.len() < whole.len() as u64 {
        assert!(run.advance(whole.len() as u64, &budget).unwrap(), "heap {}", run.len());
    }
    assert_eq!(run.space(), sparse_space(&whole, &takes));
}
