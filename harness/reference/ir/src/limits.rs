//! The limits that keep the stack small and the cost linear. LLVM has none of them.

/// How deep types may nest, through named structs too; and constants; and the nodes of metadata that a
/// text spells within each other. Real programs stay below 100.
pub const DEPTH: usize = 512;

/// How many bytes of a type [`Types::brief`](crate::Types::brief) shows. Literal types that share
/// their parts can print to a text that is exponentially longer than their table.
pub const BRIEF_BYTES: usize = 200;

/// How many digits a decimal integer may have in a text. Hexadecimal ones have no limit.
pub const DECIMAL_DIGITS: usize = 20_000;

/// How many bytes the integers of a text may take in all, beyond four times its length. The eleven
/// characters `i8388608 -1` stand for a MiB.
pub const INTEGER_BYTES: usize = 16 << 20;

/// How long the key of a structured field may be. Any number of fields may share one.
pub const KEY_BYTES: usize = 1024;

/// How many times over the names of a file's symbols and sections may cover the file, beyond the
/// first MiB. Any number of symbols may name the same bytes; those of real files do not.
pub const NAME_SHARING: usize = 64;

/// How long the mangled name of an intrinsic may be. Like a text, it can be exponentially longer
/// than its table of types.
pub const MANGLED_BYTES: usize = 1 << 16;

/// How many bytes of text a module may print to for each thing that it holds, beyond the first 64 MiB.
/// Types and constants that share their parts print to a text that is exponentially longer.
pub const TEXT_PER_ENTITY: usize = 4096;

/// How often, on average, an operand in a text may be replaced since its node has turned out to equal another.
/// A text that LLVM has printed has no equal nodes.
pub const REPLACEMENTS: usize = 64;

/// How many attributes one group may have in a file that is examined. Real ones have under 100.
pub const GROUP_ATTRIBUTES: usize = 4096;

/// How many errors are reported for one module.
pub const PROBLEMS: usize = 20;

/// How many elements a `splat` may stand for.
pub const SPLAT_ELEMENTS: u32 = 1 << 20;
