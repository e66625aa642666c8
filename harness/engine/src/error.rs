use std::fmt::Display;
use std::path::Path;

use crate::text::shown;

/// Why a job could not run. What goes wrong with a case is a verdict, not this.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

/// The result of a job.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// For `map_err`: an error about this file.
    pub fn at<E: Display>(path: &Path) -> impl FnOnce(E) -> Self {
        move |cause| Self(format!("{}: {cause}", shown(path)))
    }
}
