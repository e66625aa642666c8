//! How a symbol links.

/// Who else sees a variable or a function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Linkage {
    /// It is exported if it is defined, and else imported. LLVM's `weak` and `common` are the same.
    #[default]
    External,
    /// Its definitions in several modules are one. Without the extension, and in a shader, it is
    /// exported.
    LinkOnceOdr,
    /// It is imported, and its definition is dropped.
    AvailableExternally,
    /// No one: LLVM's `internal`, `private` and `hidden`.
    Internal,
}
