//! Variables, functions, aliases, ifuncs and comdats.

use bitparity_model::module::{DllStorage, Linkage, TlsModel, UnnamedAddr, Visibility};

use super::arena::{AttributesId, ComdatId, ConstantId};
use super::body::{Align, Body};
use super::metadata::Attachment;
use super::origin::Origin;
use crate::spelling::{Named, clipped};
use crate::{Error, Text, TypeId};

/// The kinds of global, in the order in which a file has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GlobalKind {
    /// `global` or `constant`.
    Variable,
    /// `define` or `declare`.
    Function,
    /// `alias`.
    Alias,
    /// `ifunc`.
    IFunc,
}

/// Something that has a symbol. A field that its kind does not have is neither written nor printed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Global {
    /// What it is.
    pub kind: GlobalKind,
    /// Empty for one that is only numbered.
    pub name: Text,
    /// The type of a variable's value, or of a function.
    pub ty: TypeId,
    /// The constant that stands for it. Its type has the address space.
    pub address: ConstantId,
    /// Its linkage.
    pub linkage: Linkage,
    /// Its visibility.
    pub visibility: Visibility,
    /// Its DLL storage class.
    pub dll_storage: DllStorage,
    /// Whether its address matters.
    pub unnamed_addr: UnnamedAddr,
    /// Whether `dso_local` is said. See [`is_dso_local`](Self::is_dso_local).
    pub dso_local: bool,
    /// `thread_local`, and its model.
    pub thread_local: Option<TlsModel>,
    /// `align`.
    pub alignment: Option<Align>,
    /// A function's `prefalign`.
    pub preferred_alignment: Option<Align>,
    /// Empty for none.
    pub section: Text,
    /// Empty for none.
    pub partition: Text,
    /// Its comdat.
    pub comdat: Option<ComdatId>,
    /// Its attributes. Those of a variable stand where a function has its own.
    pub attributes: Option<AttributesId>,
    /// A variable's initializer, an alias's aliasee, or an ifunc's resolver.
    pub value: Option<ConstantId>,
    /// `constant`, as opposed to `global`.
    pub constant: bool,
    /// `externally_initialized`.
    pub externally_initialized: bool,
    /// From the lowest bit: `no_sanitize_address`, `no_sanitize_hwaddress`, `sanitize_memtag` and
    /// `sanitize_address_dyninit`.
    pub sanitizers: u8,
    /// From 1: `tiny`, `small`, `kernel`, `medium` and `large`.
    pub code_model: u8,
    /// LLVM's number for a function's calling convention.
    pub convention: u16,
    /// A function's `gc`. Empty for none.
    pub collector: Text,
    /// A function's `personality`.
    pub personality: Option<ConstantId>,
    /// A function's `prefix`.
    pub prefix: Option<ConstantId>,
    /// A function's `prologue`.
    pub prologue: Option<ConstantId>,
    /// Its metadata, by ascending kind.
    pub attachments: Vec<Attachment>,
    /// None for a function that is only declared.
    pub body: Option<Box<Body>>,
    /// Whether it has a body that the reader was told to leave out.
    pub has_unread_body: bool,
    /// Where it was read.
    pub origin: Origin,
}

impl Global {
    pub(super) fn new(kind: GlobalKind, name: Text, ty: TypeId, address: ConstantId) -> Self {
        Self {
            kind,
            name,
            ty,
            address,
            linkage: Linkage::External,
            visibility: Visibility::Default,
            dll_storage: DllStorage::Default,
            unnamed_addr: UnnamedAddr::None,
            dso_local: false,
            thread_local: None,
            alignment: None,
            preferred_alignment: None,
            section: Text::default(),
            partition: Text::default(),
            comdat: None,
            attributes: None,
            value: None,
            constant: false,
            externally_initialized: false,
            sanitizers: 0,
            code_model: 0,
            convention: 0,
            collector: Text::default(),
            personality: None,
            prefix: None,
            prologue: None,
            attachments: Vec::new(),
            body: None,
            has_unread_body: false,
            origin: Origin::default(),
        }
    }

    /// Whether it has neither a value nor a body.
    pub fn is_declaration(&self) -> bool {
        matches!(self.kind, GlobalKind::Variable | GlobalKind::Function)
            && self.value.is_none()
            && self.body.is_none()
            && !self.has_unread_body
    }

    /// Whether a linker must find its definition elsewhere.
    pub(crate) fn is_undefined(&self) -> bool {
        self.is_declaration() || self.linkage == Linkage::AvailableExternally
    }

    /// Whether its linkage is `internal` or `private`.
    pub fn is_local(&self) -> bool {
        matches!(self.linkage, Linkage::Internal | Linkage::Private)
    }

    /// Whether a linker may put another definition in its place.
    pub(crate) fn may_be_replaced(&self) -> bool {
        use Linkage::{Common, ExternWeak, LinkOnce, Weak};
        matches!(self.linkage, Weak | LinkOnce | Common | ExternWeak)
    }

    /// Whether it is said to be `dso_local`, or its linkage or visibility implies that.
    pub fn is_dso_local(&self) -> bool {
        self.dso_local || self.implies_dso_local()
    }

    pub(crate) fn implies_dso_local(&self) -> bool {
        self.is_local()
            || (self.visibility != Visibility::Default && self.linkage != Linkage::ExternWeak)
    }

    /// Whether LLVM keeps its name for its own use.
    pub fn is_reserved(&self) -> bool {
        self.name.starts_with(b"llvm.")
    }

    /// Whether it is one of the intrinsics whose place debug records have taken.
    pub(crate) fn is_debug_intrinsic(&self) -> bool {
        let rest = self.name.strip_prefix(b"llvm.dbg.");
        matches!(rest, Some(b"value" | b"declare" | b"assign" | b"label" | b"addr"))
    }

    /// Says that an error is this global's, and where that is.
    pub fn blame(&self, error: Error) -> Error {
        let error = error.near(|| self.origin.place());
        match self.name.is_empty() {
            true => error.about("a symbol with no name"),
            false => error.about(format_args!("@{}", clipped(Named(&self.name)))),
        }
    }
}

/// A group of symbols that a linker keeps or drops together.
#[derive(Clone, Debug)]
pub struct Comdat {
    /// Its name.
    pub name: Text,
    /// From 1: `any`, `exactmatch`, `largest`, `nodeduplicate` and `samesize`.
    pub selection: u8,
}
