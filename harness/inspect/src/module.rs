//! What sets LLVM IR apart from other bitstreams.

use bitparity_bitstream::{BLOCKINFO, Place, Reader};

const MAGIC: [u8; 4] = *b"BC\xc0\xde";

/// The names of blocks 8 and up, as `llvm-bcanalyzer` gives them.
const BLOCK_NAMES: &[&str] = &[
    "MODULE_BLOCK",
    "PARAMATTR_BLOCK",
    "PARAMATTR_GROUP_BLOCK_ID",
    "CONSTANTS_BLOCK",
    "FUNCTION_BLOCK",
    "IDENTIFICATION_BLOCK_ID",
    "VALUE_SYMTAB",
    "METADATA_BLOCK",
    "METADATA_ATTACHMENT_BLOCK",
    "TYPE_BLOCK_ID",
    "USELIST_BLOCK_ID",
    "MODULE_STRTAB_BLOCK",
    "GLOBALVAL_SUMMARY_BLOCK",
    "OPERAND_BUNDLE_TAGS_BLOCK",
    "METADATA_KIND_BLOCK",
    "STRTAB_BLOCK",
    "FULL_LTO_GLOBALVAL_SUMMARY_BLOCK",
    "SYMTAB_BLOCK",
    "SYNC_SCOPE_NAMES_BLOCK",
];

pub(crate) fn is_module(reader: &Reader<'_>) -> bool {
    reader.magic() == MAGIC
}

/// The bytes at the end of a module file that LLVM's IR reader does not look at: up to eight,
/// too few for a block.
pub(crate) fn ignored_tail(reader: &Reader<'_>) -> Option<u64> {
    let left = reader.bits_left();
    (reader.block().is_none()
        && (1..=64).contains(&left)
        && left.is_multiple_of(8)
        && is_module(reader))
    .then_some(left / 8)
}

/// A block's name, from the file's BLOCKINFO or else from LLVM's own list.
pub(crate) fn block_name(reader: &Reader<'_>, block: u32) -> Option<String> {
    let own =
        reader.block_info().get(&block).map(|info| info.name()).filter(|name| !name.is_empty());
    match own {
        Some(name) => Some(shown(name)),
        None if block == BLOCKINFO => Some("BLOCKINFO".into()),
        None if is_module(reader) => {
            BLOCK_NAMES.get(block.checked_sub(8)? as usize).map(|&name| name.into())
        }
        None => None,
    }
}

/// A name from a file, safe to print and short enough to print on every line.
pub(crate) fn shown(name: &[u8]) -> String {
    name[..name.len().min(80)].escape_ascii().to_string()
}

/// A place, with the name of its innermost block.
pub(crate) fn describe(reader: &Reader<'_>, place: &Place) -> String {
    match place.blocks.last().and_then(|&block| block_name(reader, block)) {
        Some(name) => format!("{place} of {name}"),
        None => place.to_string(),
    }
}
