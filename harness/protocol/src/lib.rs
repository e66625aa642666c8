//! The three verbs in which every side is asked: `describe`, `produce` and `consume`.
//!
//! A side in another process gets one line of JSON for each question and answers with one. A
//! [`Service`] in this process gets the same values with no JSON in between. This crate knows no
//! target.

#![forbid(unsafe_code)]

mod answer;
mod call;
pub mod compact;
mod crash;
mod description;
mod facts;
pub mod file;
mod key;
mod reproducer;
mod service;
mod text;
mod verdict;
mod wire;

pub use answer::{NoAnswer, Outcome, Rejection};
pub use call::{Call, FACTS, Implementation, Reply};
pub use crash::{CONTEXT, Crash, FRAME, announce};
pub use description::{COMPLETE, Description, VERSION};
pub use facts::{Fact, Facts, ON_REQUEST};
pub use key::{Input, Key, Verb};
pub use reproducer::{Due, Reproducer, Step};
pub use service::{Service, decline, unless_declined};
pub use text::text;
pub use verdict::{Finding, Kind, Role, Stop, Strength};
pub use wire::{describe_request, excerpt, parse_reply, write_request};
