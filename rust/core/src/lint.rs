//! Mistakes that leave a chart able to run.
