//! The program as its users meet it, against the linked LLVM.

#![cfg(feature = "linked")]

mod architecture;
#[path = "../common/mod.rs"]
mod common;
mod detection;
mod files;
mod layout_command;
mod layout_target;
mod module_commands;
mod module_target;
mod oracles;
mod real_streams;
mod replay;
mod reports;
mod run;
mod sandbox;
mod workers;
