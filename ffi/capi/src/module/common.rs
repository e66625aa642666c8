//! What building and describing a module share.

use bitparity_model::module::Linkage;
use bitparity_protocol::Rejection;

/// `LLVMLinkage`. The C API's other enums count as the model's lists do, but for `unnamed_addr`.
pub(super) const LINKAGES: [(Linkage, u32); 11] = [
    (Linkage::External, 0),
    (Linkage::AvailableExternally, 1),
    (Linkage::LinkOnce, 2),
    (Linkage::LinkOnceOdr, 3),
    (Linkage::Weak, 5),
    (Linkage::WeakOdr, 6),
    (Linkage::Appending, 7),
    (Linkage::Internal, 8),
    (Linkage::Private, 9),
    (Linkage::ExternWeak, 12),
    (Linkage::Common, 14),
];

/// Why there is no module.
pub(super) enum Failure {
    /// LLVM refuses it.
    Rejected(Rejection),
    /// The API cannot be asked for it.
    Declined(&'static str),
}
