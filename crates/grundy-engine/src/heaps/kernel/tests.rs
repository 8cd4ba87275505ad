//! Every method, instruction set and number of threads against the definition.
//!
//! Each runs with the released thresholds and with [`Tuning::SMALL`].

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fastrand::Rng;
use grundy_core::ErrorKind;

use super::*;

const SETS: [Instructions; 3] = [Instructions::Avx512, Instructions::Avx2, Instructions::Portable];

/// Continues `values` to `len` by the definition.
fn plain(takes: &Takes, mut values: Vec<u32>, len: usize) -> Vec<u32> {
    let Takes { whole, shrink, split, unequal, cycle, cycle_start } = takes;
    let mut largest = values.iter().copied().max().unwrap_or(0);
    for n in values.len()..len {
        let mut seen = vec![false; 2 * largest as usize + 2];
        seen[0] = whole.contains(&n)
            || !cycle.is_empty() && n >= *cycle_start && cycle[(n - cycle_start) % cycle.len()];
        for k in shrink.iter().filter(|&&k| k < n) {
            seen[values[n - k] as usize] = true;
        }
        for rest in split.iter().filter_map(|&k| n.checked_sub(k)) {
            for a in 1..rest / 2 + 1 {
                if !(*unequal && 2 * a == rest) {
                    seen[(values[a] ^ values[rest - a]) as usize] = true;
                }
            }
        }
        values.push(seen.iter().take_while(|&&flag| flag).count() as u32);
        largest = largest.max(values[n]);
    }
    values
}

fn octal(code: &str) -> Takes {
    if code == "grundy" {
        return Takes { split: vec![0], unequal: true, ..Takes::default() };
    }
    let digits: Vec<u32> = code.chars().filter_map(|digit| digit.to_digit(8)).collect();
    let with = |bit| (0..digits.len()).filter(|&k| digits[k] & bit != 0).collect();
    Takes { whole: with(1), shrink: with(2), split: with(4), ..Takes::default() }
}

fn random_takes(rng: &mut Rng) -> Takes {
    let mut code = String::from(if rng.u8(..5) == 0 { "4." } else { "0." });
    let (digits, gaps) =
        if rng.u8(..4) == 0 { (rng.usize(..200), 50) } else { (rng.usize(2..5), 1) };
    code.extend((0..digits).map(|_| if rng.u8(..gaps) == 0 { rng.digit(8) } else { '0' }));
    let cycle = (0..rng.usize(..12).saturating_sub(8)).map(|_| rng.bool()).collect();
    Takes { unequal: rng.u8(..4) == 0, cycle, cycle_start: digits + 1, ..octal(&code) }
}

fn store_of(values: &[u32]) -> Store {
    let (mut store, budget) = (Store::default(), Budget::unlimited());
    values.iter().for_each(|&value| store.push(value, &budget).unwrap());
    store
}

#[track_caller]
fn assert_prefix(store: &Store, expected: &[u32], context: &str) {
    let wrong = (0..store.len()).find(|&heap| store.get(heap) != expected[heap]);
    assert_eq!(wrong, None, "first wrong heap of {context}");
}

fn tunings() -> [Tuning; 2] {
    [Tuning::SMALL, Tuning::default()]
}

/// Computes `expected` from its first `known` values, under each tuning.
fn check(
    takes: &Takes,
    expected: &[u32],
    known: usize,
    (set, forced): (Instructions, Option<Choice>),
    rng: &mut Rng,
) {
    for tuning in tunings() {
        let kernel = Kernel { forced, ..Kernel::tuned(takes.clone(), set, tuning) };
        check_kernel(kernel, expected, known, rng);
    }
    if set == Instructions::Portable {
        let kernel = Kernel::tuned(takes.clone(), set, Tuning::SMALL);
        check_kernel(
            Kernel { forced, backend: Backend::OtherPortable, ..kernel },
            expected,
            known,
            rng,
        );
    }
}

/// Computes in chunks, and with threads chosen at random.
fn check_kernel(mut kernel: Kernel, expected: &[u32], known: usize, rng: &mut Rng) {
    let mut store = store_of(&expected[..known]);
    let mut threads = rng.usize(1..4);
    while store.len() < expected.len() {
        let most = [3, 100, expected.len() / 2][rng.usize(..3)];
        let len = expected.len().min(store.len() + rng.usize(..=most));
        if rng.u8(..8) == 0 {
            threads = rng.usize(1..6);
        }
        kernel.extend(&mut store, len, &Budget::unlimited().with_threads(threads)).unwrap();
        assert_eq!(store.len(), len);
    }
    let set = kernel.instruction_set();
    let Kernel { takes, forced, tuning, .. } = kernel;
    assert_prefix(&store, expected, &format!("{takes:?} by {forced:?} on {set} with {tuning:?}"));
}

/// The widest set that the processor has. The others are slow without full optimisation.
fn best(forced: Choice) -> (Instructions, Option<Choice>) {
    (Instructions::Auto, Some(forced))
}

#[test]
fn random_games_agree_with_the_definition_by_every_method() {
    let mut rng = Rng::with_seed(1);
    for game in 0..60 {
        let takes = random_takes(&mut rng);
        let expected = plain(&takes, Vec::new(), rng.usize(1600..2400));
        for forced in [None, Some(Choice::Direct), Some(Choice::Sparse), Some(Choice::Dense)] {
            // Forcing the sparse method on a game that is not sparse is slow.
            let len = if forced == Some(Choice::Sparse) { 700 } else { expected.len() };
            let known = rng.usize(..len) * rng.usize(..2);
            check(&takes, &expected[..len], known, (SETS[game % 3], forced), &mut rng);
        }
    }
}

#[test]
fn sparse_games_agree_with_the_definition_on_every_instruction_set() {
    let mut rng = Rng::with_seed(2);
    for code in ["0.106", "0.104", "0.127", "0.354", "0.454", "0.16", "0.56", "0.77", "0.167"] {
        let takes = octal(code);
        let expected = plain(&takes, Vec::new(), 5000);
        for set in SETS {
            check(&takes, &expected, 0, (set, Some(Choice::Sparse)), &mut rng);
        }
    }
}

#[test]
fn guesses_are_rolled_back_when_rare_values_come_late() {
    let mut rng = Rng::with_seed(3);
    for (code, len) in [("0.376", 16_000), ("grundy", 12_000), ("0.6", 12_000), ("0.14", 12_000)] {
        let takes = octal(code);
        let expected = plain(&takes, Vec::new(), len);
        let last_rare = sparse_space(&store_of(&expected), &takes).last_rare;
        assert!(last_rare > Some(len as u64 / 2), "{code}: {last_rare:?}");
        check(&takes, &expected, 0, best(Choice::Sparse), &mut rng);
        check(&takes, &expected, len - 3000, (Instructions::Avx2, None), &mut rng);
    }
}

#[test]
fn dense_games_agree_with_the_definition() {
    let mut rng = Rng::with_seed(4);
    for code in ["0.007", "0.76", "0.163", "grundy"] {
        let takes = octal(code);
        let expected = plain(&takes, Vec::new(), 11_000);
        check(&takes, &expected, 0, best(Choice::Dense), &mut rng);
        check(&takes, &expected, 0, best(Choice::Direct), &mut rng);
        for set in SETS {
            check(&takes, &expected, 10_500, (set, Some(Choice::Dense)), &mut rng);
        }
    }
}

/// No short game has such values, so these start from made-up ones. The recurrence is the same.
#[test]
fn large_values_take_several_groups_and_widen_the_store() {
    let mut rng = Rng::with_seed(5);
    for (bits, len) in [(7, 1600), (8, 2000), (9, 3000), (10, 6000), (12, 2000), (17, 1600)] {
        let takes = octal("0.64");
        let mut start: Vec<u32> = (0..len).map(|_| rng.u32(..1 << bits)).collect();
        // Most are common under the mask 1.
        start.iter_mut().skip(len / 2).for_each(|value| *value |= 1);
        let expected = plain(&takes, start, len + 150);
        for forced in [Choice::Direct, Choice::Sparse, Choice::Dense] {
            check(&takes, &expected, len, best(forced), &mut rng);
            check(&takes, &expected[..len + 20], len, (SETS[1], Some(forced)), &mut rng);
        }
    }
}

#[test]
fn a_value_can_outgrow_sixteen_bits() {
    let takes = Takes { shrink: (1..=1 << 16).collect(), split: vec![1], ..Takes::default() };
    let expected = plain(&takes, (0..=1 << 16).map(|heap| heap % (1 << 16)).collect(), 65_540);
    assert_eq!(expected[65_537], 1 << 16);
    check(&takes, &expected, 65_537, (Instructions::Auto, None), &mut Rng::with_seed(6));
}

#[test]
fn an_interrupted_run_leaves_exact_values_and_can_go_on() {
    let games = [("0.376", Choice::Sparse), ("0.007", Choice::Dense)];
    for ((code, forced), tuning) in games.into_iter().flat_map(|game| tunings().map(|t| (game, t)))
    {
        let takes = octal(code);
        let expected = plain(&takes, Vec::new(), 6000);
        let mut kernel =
            Kernel { forced: Some(forced), ..Kernel::tuned(takes, Instructions::Auto, tuning) };
        let (mut store, mut stops) = (Store::default(), 0);
        while store.len() < expected.len() {
            let polls = AtomicUsize::new(0);
            let budget = Budget::unlimited().with_threads(1 + stops % 3);
            let budget = budget.with_cancel(move || polls.fetch_add(1, Relaxed) > stops);
            if let Err(error) = kernel.extend(&mut store, expected.len(), &budget) {
                assert_eq!(error.kind(), ErrorKind::Cancelled);
                stops += 1;
            }
            assert_prefix(&store, &expected, code);
        }
        assert!(stops > 5);
    }
}

#[test]
fn a_memory_limit_stops_the_run_with_exact_values() {
    for tuning in tunings() {
        let (takes, mut store) = (octal("0.16"), Store::default());
        let budget = Budget::unlimited().with_memory(60_000).with_threads(1);
        let error = Kernel::tuned(takes.clone(), Instructions::Auto, tuning)
            .extend(&mut store, 100_000, &budget)
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
        assert_prefix(&store, &plain(&takes, Vec::new(), store.len()), "0.16");
    }
}

#[test]
fn a_kernel_follows_a_store_that_changed_behind_it() {
    let (takes, budget) = (octal("0.354"), Budget::unlimited());
    let expected = plain(&takes, Vec::new(), 4000);
    for tuning in tunings() {
        let mut kernel = Kernel::tuned(takes.clone(), Instructions::Auto, tuning);
        for (known, len) in [(0, 2000), (3300, 4000), (900, 3500)] {
            let mut store = store_of(&expected[..known]);
            kernel.extend(&mut store, len, &budget).unwrap();
            assert_prefix(&store, &expected, "0.354");
        }
    }
}

#[test]
fn the_best_mask_is_found_with_and_without_the_parity_bit() {
    for (code, mask, parity, rare, last) in
        [("0.354", 0x3f, false, 131, 3227), ("0.106", 0xd, true, 15, 1103)]
    {
        for tuning in tunings() {
            let (takes, mut store) = (octal(code), Store::default());
            Kernel::tuned(takes.clone(), Instructions::Auto, tuning)
                .extend(&mut store, 50_000, &Budget::unlimited())
                .unwrap();
            let space = sparse_space(&store, &takes);
            assert_eq!((space.mask, space.parity), (mask, parity));
            assert_eq!((space.rare, space.last_rare), (rare, Some(last)));
        }
    }
}

#[test]
fn instruction_sets_are_named_and_capped() {
    for set in SETS {
        assert_eq!(set.to_string().parse::<Instructions>().unwrap(), set);
        let kernel = Kernel::with_instructions(Takes::default(), set);
        assert_eq!(kernel.instruction_set(), set.resolve().name());
    }
    assert_eq!(Instructions::Portable.resolve(), Instructions::Portable);
    assert_ne!(Instructions::Avx2.resolve(), Instructions::Avx512);
    assert!("sse".parse::<Instructions>().is_err());
}
