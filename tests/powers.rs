//! Seeded property test: one wrong keystroke, once repaired, never widens what a file may do.

mod common;

use common::powers::Mistyped;
use common::seeded;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, TestRunner};

#[test]
fn a_safe_repair_of_any_small_edit_widens_no_permission() {
    let lookalikes = "\t\n；：，。–•“\u{a0}\u{200b}".chars();
    let characters: Vec<char> = (' '..='~').chain(lookalikes).collect();
    let config = Config { cases: 10 * seeded().cases, ..seeded() };
    let repaired = std::cell::Cell::new(0);
    let outcome = TestRunner::new(config).run(
        &(any::<[u8; 10]>(), select(characters)),
        |(choices, typed)| {
            let is_repaired = Mistyped::new(choices, typed).is_repaired_without_widening();
            repaired.set(repaired.get() + usize::from(is_repaired));
            Ok(())
        },
    );
    outcome.unwrap();
    assert!(repaired.get() > 1000, "only {} files were changed", repaired.get());
}
