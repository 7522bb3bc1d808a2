//! Processes many files in parallel, and keeps the results in order.

use rayon::prelude::*;

/// How many items a thread takes at a time. For fewer items, starting threads would cost more than
/// it saves.
const GROUP: usize = 32;

pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    if items.len() <= GROUP {
        return items.iter().map(work).collect();
    }
    items.par_iter().with_min_len(GROUP).map(work).collect()
}
