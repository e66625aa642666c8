//! Where a library is loaded, and which functions its file names.

#![allow(unsafe_code)]

mod file;
mod loaded;

pub use file::{Binding, Function, Image};
pub use loaded::Loaded;
