//! Work on many files, with the results in order.

use rayon::prelude::*;

/// The items that one thread takes at a time. Starting threads costs more than one such group.
const GROUP: usize = 32;

pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    if items.len() <= GROUP {
        return items.iter().map(work).collect();
    }
    items.par_iter().with_min_len(GROUP).map(work).collect()
}
