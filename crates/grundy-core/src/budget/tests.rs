//! Budgets, their turns and their memory.

use super::*;

#[test]
fn leases_share_one_pool_and_give_back() {
    let budget = Budget::unlimited().with_memory(100);
    let mut first = Lease::new(&budget, 60).unwrap();
    assert_eq!(Lease::new(&budget.clone(), 50).unwrap_err().kind(), ErrorKind::OutOfMemory);
    first.resize(&budget, 40).unwrap();
    assert!(Lease::new(&budget, 50).is_ok());
    first.resize(&Budget::unlimited(), 500).unwrap();
    assert_eq!(budget.free_memory(), 100);
}

#[test]
fn a_turn_ends_by_its_work_and_counts_against_the_turn_around_it() {
    let outer = Budget::unlimited().with_threads(4).turn(1000);
    let inner = outer.turn(100);
    assert_eq!((0..).take_while(|_| inner.spend(10).is_ok()).count(), 10);
    assert_eq!((outer.steps_taken(), inner.threads()), (100, 1));
    let long = outer.turn(u64::MAX);
    assert_eq!((0..).take_while(|_| long.spend(10).is_ok()).count(), 90);
}

#[test]
fn a_host_can_supply_the_clock() {
    let seconds = Arc::new(AtomicU64::new(100));
    let read = seconds.clone();
    let budget = Budget::unlimited()
        .with_time(Duration::from_secs(5))
        .with_clock(move || Duration::from_secs(read.load(Relaxed)));
    seconds.store(104, Relaxed);
    assert!(budget.check().is_ok());
    seconds.store(105, Relaxed);
    assert_eq!(budget.check().unwrap_err().kind(), ErrorKind::OutOfTime);
}

#[test]
fn a_short_budget_never_outlasts_its_parent() {
    let spent = Budget::unlimited().with_time(Duration::ZERO);
    let error = spent.at_most(Duration::from_secs(60)).check().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutOfTime);
    assert!(Budget::unlimited().at_most(Duration::ZERO).check().is_err());
}

#[test]
fn a_gauge_catches_memory_that_no_lease_holds() {
    let held = Arc::new(AtomicU64::new(90 << 20));
    let read = held.clone();
    let budget = Budget::unlimited().with_memory(100 << 20).with_gauge(move || read.load(Relaxed));
    assert!(budget.check().is_ok());
    held.store(200 << 20, Relaxed);
    assert_eq!(budget.check().unwrap_err().kind(), ErrorKind::OutOfMemory);
}
