//! The program as its users meet it, against the linked LLVM.

#![cfg(feature = "linked")]

mod architecture;
mod asm_safety;
mod assertions;
mod batches;
mod builds;
mod campaign;
mod check_command;
mod codes;
#[path = "../common/mod.rs"]
mod common;
mod containers;
mod coverage;
mod crashes;
mod destinations;
mod detection;
mod dump_command;
mod endings;
mod export;
mod extents;
mod false_passes;
mod folders;
mod intrinsic_command;
mod intrinsic_target;
mod layout_command;
mod layout_target;
mod manual;
mod meanings;
mod module_commands;
mod module_target;
mod oracles;
mod outputs;
mod outside;
mod planted;
mod program_target;
mod promises;
mod real_streams;
mod reduce_files;
mod replay;
mod reports;
mod rules;
mod run;
mod sandbox;
mod serve_command;
mod shards;
mod spirv_command;
mod spirv_target;
mod terminal;
mod threads;
mod upgrades;
mod upstream_reports;
mod whole_programs;
mod workers;
