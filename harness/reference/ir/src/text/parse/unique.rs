//! Makes equal nodes one, as LLVM's context does.

use foldhash::HashMap;

use crate::Error;
use crate::limits::JOINING_ROUNDS;
use crate::module::{Id, Metadata, MetadataId, MetadataTable, Module, NodeKind, Value};

/// A node that is its own operand becomes distinct. Other cycles stay as they are spelled.
pub(super) fn unique_nodes(module: &mut Module) -> Result<(), Error> {
    let empty = module.metadata.add_tuple(&[], false);
    for _ in 0..JOINING_ROUNDS {
        let (same, is_settled) = twins(&mut module.metadata);
        join(module, &same, empty);
        if is_settled {
            return Ok(());
        }
    }
    let words = format!("equal nodes in cycles are joined for at most {JOINING_ROUNDS} rounds");
    Err(Error::new("limit", words))
}

fn join(module: &mut Module, same: &[MetadataId], empty: MetadataId) {
    let replace = |id: &mut MetadataId| *id = same[id.index()];
    for id in (0..same.len()).map(Id::new) {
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

/// For each piece of metadata, the first that is equal to it once its operands are. That is settled
/// unless a node has a twin, and was used within its own cycle before this was known.
fn twins(table: &mut MetadataTable) -> (Vec<MetadataId>, bool) {
    let mut same: Vec<_> = (0..table.len()).map(MetadataId::new).collect();
    let (mut is_met, mut known) = (vec![false; same.len()], HashMap::default());
    let mut own_operands = HashMap::default();
    let (mut is_open, mut used_early) = (vec![false; same.len()], Vec::new());
    let mut stack: Vec<_> = same.iter().rev().map(|&id| (id, false)).collect();
    while let Some((id, is_leaving)) = stack.pop() {
        let Metadata::Node(mut node) = table[id] else { continue };
        if is_leaving {
            is_open[id.index()] = false;
            let spelled: Vec<_> = table.operands(id).flatten().collect();
            used_early.extend(spelled.iter().copied().filter(|own| is_open[own.index()]));
            let names = |node| spelled.iter().all(|&own| own == node || same[own.index()] != node);
            replace_operands(table, id, &same);
            let key = (node.kind, table.cells[node.cells.range()].to_vec());
            // Until it is defined, such a node is like any other with the same operands.
            same[id.index()] = match own_operands.get(&key) {
                _ if node.distinct => {
                    let first = own_operands.entry(key).or_insert(id);
                    *first = std::cmp::min_by_key(*first, id, |&id| table.origin(id));
                    id
                }
                Some(&later) if table.origin(id) < table.origin(later) && names(later) => later,
                _ => *known.entry(key).or_insert(id),
            };
        } else if !std::mem::replace(&mut is_met[id.index()], true) && !node.distinct {
            node.distinct = table.operands(id).any(|operand| operand == Some(id));
            table.all[id] = Metadata::Node(node);
            is_open[id.index()] = true;
            stack.push((id, true));
            stack.extend(table.operands(id).flatten().map(|operand| (operand, false)));
        }
    }
    let is_settled = used_early.iter().all(|&id| same[id.index()] == id);
    (same, is_settled)
}
