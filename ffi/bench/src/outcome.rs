//! What one pass over a file gives.

pub(crate) type Outcome<T> = Result<T, Box<dyn std::error::Error>>;
