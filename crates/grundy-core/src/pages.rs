//! Huge pages for large tables. All the `unsafe` of this crate is here.

/// Asks the system to back the capacity of `table` with huge pages, which are far cheaper to fault in and to look up.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn prefer_huge<T>(table: &mut Vec<T>) {
    // The advice covers whole pages round the table, so that its mapping stays in one piece and can still grow in place.
    const PAGE: usize = 1 << 12;
    let (start, bytes) =
        (table.as_mut_ptr().cast::<libc::c_void>(), table.capacity() * size_of::<T>());
    if bytes >= 1 << 22 {
        // SAFETY: this advice changes no contents and no access rights, whatever the range. A refusal does no harm.
        unsafe {
            libc::madvise(
                start.map_addr(|at| at / PAGE * PAGE),
                bytes + start.addr() % PAGE,
                libc::MADV_HUGEPAGE,
            )
        };
    }
}

#[cfg(not(target_os = "linux"))]
pub fn prefer_huge<T>(_: &mut Vec<T>) {}
