//! The pages that F1 shows.

/// Class XML, one page for each class.
pub(crate) fn pages() -> Vec<String> {
    Vec::new()
}
