//! The records of metadata, of its kinds and of attachments.

use super::links::{Need, Scan, Space, Spelling};
use crate::codes::metadata as code;
use crate::module::NodeKind;
use crate::records::shapes::{Form, Rest};

const PAIR: [Space; 2] = [Space::MetadataKind, Space::Metadata];

pub(super) fn record(code: u32, scan: &mut Scan<'_>) -> Option<Space> {
    match code {
        code::KIND => return Some(Space::MetadataKind),
        code::NAMED_NODE => {
            scan.list(Space::Metadata, Spelling::Plain);
            return None;
        }
        code::GLOBAL_DECL_ATTACHMENT | code::ATTACHMENT => {
            let owner = if code == code::ATTACHMENT { Space::Instruction } else { Space::Value };
            if scan.left() % 2 == 1 {
                scan.name(owner, Spelling::Plain, Need::Owner);
            }
            scan.rest(&PAIR);
            return None;
        }
        code::NODE | code::DISTINCT_NODE => scan.list(Space::Metadata, Spelling::PlusOne),
        code::ARG_LIST => scan.rest(&[Space::Metadata]),
        code::VALUE => scan.rest(&[Space::Type, Space::Value]),
        code::STRING_OLD | code::OLD_NODE | code::OLD_FN_NODE => {}
        _ => _ = node(NodeKind::coded(code)?, scan),
    }
    Some(Space::Metadata)
}

fn node(kind: NodeKind, scan: &mut Scan<'_>) -> Option<()> {
    let (shape, header) = (kind.shape(), scan.skip()?);
    for column in kind.columns_of(scan.operands) {
        match column.form {
            Form::Operand | Form::LastOperand => scan.optional(Space::Metadata),
            Form::Size if kind.has_size_operands(header) => scan.optional(Space::Metadata),
            Form::Scope => _ = scan.plain(Space::Metadata),
            Form::Integer => scan.skip().map(|head| scan.skip_many(head >> 32))?,
            _ => _ = scan.skip(),
        }
    }
    (shape.rest == Rest::Operands).then(|| scan.list(Space::Metadata, Spelling::PlusOne))
}
