//! Gives two modules the one spelling of what writers and releases spell in several ways.

use foldhash::HashMap;

use crate::module::{
    Attribute, AttributeKind, AttributeTable, AttributesId, GlobalKind, Id, Metadata, MetadataId,
    Module, NodeKind, Payload,
};
use crate::records::attributes::Class;
use crate::text::payloads::{has_target_memory, newest_memory};
use crate::{Release, facts};

pub(super) fn normalize(modules: &mut [Module; 2]) {
    let keeps_target = modules.iter().all(|module| {
        module.attributes.all().all(|attribute| match attribute {
            Attribute::Known(kind, Payload::Number(number)) if kind.class() == Class::Memory => {
                has_target_memory(*number, module.release())
            }
            _ => true,
        })
    });
    // LLVM's tools name a source that has no name after the file that they read.
    let names_sources = modules.iter().all(|module| !module.source_filename.is_empty());
    for module in modules {
        intrinsics(module);
        attributes(module, keeps_target);
        identified_types(module);
        if !names_sources {
            module.source_filename = Default::default();
        }
    }
}

/// `opt` and the linkers make each type with an identifier distinct, and know it by that.
fn identified_types(module: &mut Module) {
    for id in (0..module.metadata.len()).map(MetadataId::new) {
        let composite =
            module.metadata.node(id).filter(|node| node.kind == NodeKind::CompositeType);
        if composite.is_some_and(|node| node.operand("identifier").is_some())
            && let Metadata::Node(node) = &mut module.metadata.all[id]
        {
            node.distinct = false;
        }
    }
}

/// A reader gives an intrinsic its own attributes, and debug records need no declaration.
fn intrinsics(module: &mut Module) {
    let release = module.release();
    for global in module.globals.values_mut().filter(|global| global.kind == GlobalKind::Function) {
        global.attributes.take_if(|_| facts::intrinsic(&global.name, release).is_some());
    }
    module.order.retain(|&id| !module.globals[id].is_debug_intrinsic());
}

fn attributes(module: &mut Module, keeps_target: bool) {
    let (old, release) = (std::mem::take(&mut module.attributes), module.release());
    let (table, mut known) = (&mut module.attributes, HashMap::default());
    let mut replace = |list: &mut Option<AttributesId>| {
        let normal = |attribute: &Attribute| newest(attribute, release, keeps_target);
        *list = *known.entry(*list).or_insert_with(|| rebuilt(&old, *list, table, normal));
    };
    for global in module.globals.values_mut() {
        replace(&mut global.attributes);
        let calls = global.body.iter_mut().flat_map(|body| body.instructions.values_mut());
        calls
            .filter(|call| call.attributes.is_some())
            .for_each(|call| replace(&mut call.attributes));
    }
}

/// With one set for each slot, in order.
fn rebuilt(
    old: &AttributeTable,
    list: Option<AttributesId>,
    new: &mut AttributeTable,
    normal: impl Fn(&Attribute) -> Attribute,
) -> Option<AttributesId> {
    let sets = old.list(list).chunk_by(|a, b| a.0 == b.0).filter_map(|run| {
        let all =
            run.iter().flat_map(|&(_, set)| old.set(set)).filter(|one| !is_void(one)).map(&normal);
        Some((run[0].0, new.add_set(Attribute::sorted(all.collect()))?))
    });
    let sets = sets.collect();
    new.add_list(sets)
}

/// Zig writes `align 0` for no alignment, and LLVM reads it so.
fn is_void(attribute: &Attribute) -> bool {
    matches!(attribute, Attribute::Known(kind, Payload::Number(0))
        if matches!(kind.class(), Class::Align | Class::StackAlign | Class::Bytes))
}

fn newest(attribute: &Attribute, release: Release, keeps_target: bool) -> Attribute {
    let known = |word, number| {
        let kind = AttributeKind::named(word, Release::MAIN).expect("it is in the table");
        Attribute::Known(kind, Payload::Number(number))
    };
    let Attribute::Known(kind, payload) = attribute else { return attribute.clone() };
    match (kind.word(), payload) {
        ("nocapture", _) => known("captures", 0),
        ("dead_on_return", Payload::None) => known("dead_on_return", u64::MAX),
        ("uwtable", Payload::None) => known("uwtable", 2),
        ("memory", &Payload::Number(number)) => {
            known("memory", newest_memory(number, release, keeps_target))
        }
        _ => attribute.clone(),
    }
}
