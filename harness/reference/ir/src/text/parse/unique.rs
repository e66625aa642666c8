//! Makes equal nodes one, as LLVM's context does.

use super::uniquer::{Definition, twins};
use crate::Error;
use crate::module::{Id, MetadataId, MetadataTable, Module, NodeKind, Value};

pub(super) fn unique_nodes(module: &mut Module, definitions: &[Definition]) -> Result<(), Error> {
    let empty = module.metadata.add_tuple(&[], false);
    let same = twins(&mut module.metadata, definitions)?;
    join(module, &same, empty);
    Ok(())
}

fn join(module: &mut Module, same: &[MetadataId], empty: MetadataId) {
    let replace = |id: &mut MetadataId| *id = same[id.index()];
    for id in (0..module.metadata.len()).map(Id::new) {
        replace_operands(&mut module.metadata, id, same);
    }
    module.named_metadata.iter_mut().flat_map(|named| &mut named.operands).for_each(replace);
    for global in module.globals.values_mut() {
        global.attachments.iter_mut().for_each(|attachment| replace(&mut attachment.node));
        let Some(body) = &mut global.body else { continue };
        body.attachments.iter_mut().for_each(|attachment| replace(&mut attachment.node));
        body.instructions
            .values_mut()
            .filter_map(|instruction| instruction.location.as_mut())
            .for_each(replace);
        body.records.iter_mut().flat_map(|record| &mut record.operands).for_each(replace);
        for value in &mut body.values {
            if let Value::Metadata(id) = value {
                *id = as_operand(&module.metadata, *id, empty);
                replace(id);
            }
        }
    }
}

/// As an instruction's operand, a node of one constant is that constant, and one of `null` is empty.
fn as_operand(table: &MetadataTable, id: MetadataId, empty: MetadataId) -> MetadataId {
    use NodeKind::{Enumerator, Generic, Tuple};
    match table.node(id).map(|node| (node.kind, node.operands)) {
        Some((Tuple | Generic | Enumerator, &[only])) => match MetadataTable::operand(only) {
            Some(only) => table.constant(only).map_or(id, |_| only),
            None => empty,
        },
        _ => id,
    }
}

fn replace_operands(table: &mut MetadataTable, id: MetadataId, same: &[MetadataId]) {
    let operands = table.operand_cells(id);
    for cell in &mut table.cells[operands] {
        *cell =
            MetadataTable::cell(MetadataTable::operand(*cell).map(|operand| same[operand.index()]));
    }
}
