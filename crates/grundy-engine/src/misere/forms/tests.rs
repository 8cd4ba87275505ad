//! Forms against plain recursion over sums of trees.

use grundy_core::text::Text;

use super::*;

/// The forms that are born by `day`.
fn born_by(forms: &mut Forms, day: usize) -> Vec<Form> {
    let earlier = if day == 0 { Vec::new() } else { born_by(forms, day - 1) };
    let subset = |set: usize| {
        earlier.iter().enumerate().filter(|(at, _)| set >> at & 1 == 1).map(|it| *it.1).collect()
    };
    let mut all: Vec<Form> = (0..1 << earlier.len())
        .map(|set| forms.with_options(subset(set), &Budget::unlimited()).unwrap())
        .collect();
    all.sort_unstable();
    all.dedup();
    all
}

fn is_lost(forms: &Forms, a: Form, b: Form, known: &mut HashMap<[Form; 2], bool>) -> bool {
    if let Some(&lost) = known.get(&[a, b]) {
        return lost;
    }
    let next: Vec<[Form; 2]> = forms[a]
        .options
        .iter()
        .map(|&x| [x, b])
        .chain(forms[b].options.iter().map(|&y| [a, y]))
        .collect();
    let lost = !next.is_empty() && next.iter().all(|&[x, y]| !is_lost(forms, x, y, known));
    known.insert([a, b], lost);
    lost
}

#[test]
fn the_published_numbers_of_games_are_born_by_each_day() {
    assert_eq!(
        [0, 1, 2, 3, 4].map(|day| born_by(&mut Forms::default(), day).len()),
        [1, 2, 3, 5, 22]
    );
}

#[test]
fn random_forms_add_print_and_differ_as_they_should() {
    let (mut forms, mut rng, budget, mut known) =
        (Forms::default(), fastrand::Rng::with_seed(1), Budget::unlimited(), HashMap::new());
    let mut all = born_by(&mut forms, 4);
    for _ in 0..40 {
        let options = (0..rng.usize(1..4)).map(|_| all[rng.usize(..22)]).collect();
        all.push(forms.with_options(options, &budget).unwrap());
    }
    for _ in 0..150 {
        let (a, b) = (all[rng.usize(..all.len())], all[rng.usize(..all.len())]);
        let (text, mate) = (forms.print(a, &budget).unwrap(), forms.mate(a, &budget).unwrap());
        assert_eq!(forms.read(Text::new(&text), &budget).unwrap(), a, "{text}");
        assert!(is_lost(&forms, a, mate, &mut known), "{text}");
        let sum = forms.sum(a, b, &budget).unwrap();
        assert_eq!(forms[sum].is_lost(), is_lost(&forms, a, b, &mut known));
        assert_eq!(forms.difference(sum, b, &budget).unwrap(), Some(a), "{text}");
        if a != b {
            let (witness, is_first) = forms.distinguish(a, b, &budget).unwrap();
            assert_eq!(
                [a, b].map(|form| is_lost(&forms, form, witness, &mut known)),
                [is_first, !is_first]
            );
        }
    }
}
