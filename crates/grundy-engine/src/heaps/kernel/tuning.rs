//! The kernel's thresholds. They change its speed, and never its values.

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// The direct method uses threads from this heap on.
    pub(super) direct_threads_from: usize,
    /// The splits of a remainder that the direct method flags before the sieve takes over.
    pub(super) unsieved: usize,
    /// The dense method uses threads from this heap on.
    pub(super) dense_threads_from: usize,
    /// The most bytes of bitmaps, unless the values are so many that each would be too short to use.
    pub(super) bitmap_bytes: usize,
    /// The most small parts that the sparse method searches for a witness without the store.
    pub(super) early_parts: usize,
    /// The sparse method uses threads once this many cycles have passed without a miss.
    pub(super) quiet_cycles: usize,
    /// Moves that go back this far read the store instead of a window.
    pub(super) distant: usize,
}

impl Tuning {
    /// Lets a few thousand heaps reach the distant moves, the threads and the gap in the bitmaps.
    #[cfg(test)]
    pub(super) const SMALL: Self = Self {
        direct_threads_from: 1 << 8,
        unsieved: 128,
        dense_threads_from: 1 << 10,
        bitmap_bytes: 1 << 14,
        early_parts: 1 << 9,
        quiet_cycles: 1 << 13,
        distant: 1 << 12,
    };
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            direct_threads_from: 1 << 12,
            unsieved: 1536,
            dense_threads_from: 1 << 13,
            bitmap_bytes: 64 << 20,
            early_parts: 1 << 16,
            quiet_cycles: 1 << 19,
            distant: 1 << 20,
        }
    }
}
