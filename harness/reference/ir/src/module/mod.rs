//! A whole module, as the reader, the parser, the writer, the printer and the verifier all see it.
//!
//! Everything has a typed id into an arena. Names are bytes, and any order that shows in a file is
//! kept. A module need not be valid. A method that takes an id panics on one of another module.

mod arena;
mod attributes;
mod body;
mod constants;
mod globals;
pub(crate) mod graft;
mod infer;
mod integer;
mod locals;
mod metadata;
mod origin;
mod values;
mod whole;

pub use arena::{
    Arena, AttributeSetId, AttributesId, BlockId, ComdatId, ConstantId, ExtrasId, GlobalId, Id,
    InstructionId, List, MetadataId, Value,
};
pub use attributes::{Attribute, AttributeTable, Payload, Slot};
pub use bitparity_model::module::{DllStorage, Linkage, TlsModel, UnnamedAddr, Visibility};
pub use body::{Align, Block, Body, Bundle, DebugRecord, Extras, Instruction};
pub use constants::{Constant, ConstantKind, Constants, Expression, InRange, InlineAssembly};
pub use globals::{Comdat, Global, GlobalKind};
pub(crate) use integer::sign_extended;
pub use integer::{Integer, Words};
pub(crate) use locals::{Local, Locals};
pub use metadata::{Attachment, Metadata, MetadataTable, NamedMetadata, Node, NodeView};
pub use origin::Origin;
pub(crate) use whole::DEBUG_VERSION;
pub use whole::Module;

pub use crate::records::attributes::AttributeKind;
pub use crate::records::instructions::{DebugRecordKind, Flags, Opcode};
pub use crate::records::nodes::NodeKind;
