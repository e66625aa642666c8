//! A module's entries as things that name each other, so that some can go and the rest be numbered anew.
//!
//! It works on records, and not on a module that has been read, since the file may well not read.

mod build;
mod emit;
mod item;
mod live;

pub(super) use item::{Edit, Graph, Sort};
