//! Asks LLVM about one type.

use bitparity_cases::layout::{Measured, Size, Sizes, TargetType};
use bitparity_model::types::{Type, TypeId};
use bitparity_protocol::Outcome;

use crate::abi::Ref;
use crate::api::{Api, ShimSizes};
use crate::context::{Context, TypeRef};

/// `TargetExtType::Property`, by bit. A release answers no for a bit that it does not have.
const PROPERTIES: [&str; 5] =
    ["HasZeroInit", "CanBeGlobal", "CanBeLocal", "CanBeVectorElement", "IsTokenLike"];

/// # Safety
///
/// `data_layout` is alive, and `raw` was built from `ty`.
pub(super) unsafe fn measure(
    context: &Context,
    data_layout: Ref,
    ty: &Type,
    raw: TypeRef<'_>,
    earlier: &[Outcome<Measured>],
) -> Measured {
    let api = context.api;
    let part_is_scalable = |part: TypeId| {
        let size = earlier[part.index()].accepted().map(|measured| &measured.size);
        matches!(size, Some(Size::Sized(Sizes { scalable: true, .. })))
    };
    // SAFETY: the caller's promise. Only a target type is asked for its layout type, and only a
    // sized type for its size.
    unsafe {
        let layout_type =
            matches!(ty, Type::Target { .. }).then(|| context.own((api.layout_type)(raw.0)));
        let target = layout_type.map(|layout_type| TargetType {
            layout: Some(context.print(layout_type)),
            properties: (PROPERTIES.iter().zip(0..))
                .filter(|&(_, bit)| (api.has_property)(raw.0, 1 << bit))
                .map(|(&name, _)| name.into())
                .collect(),
        });
        let size = match (api.is_sized)(raw.0) {
            0 => Size::Unsized,
            _ => {
                // LLVM 16 has no such query, and that of 17 does not look into arrays.
                let scalable = api.is_scalable.is_some_and(|is_scalable| is_scalable(raw.0))
                    || matches!(ty, Type::Vector { scalable: true, .. })
                    || (layout_type.is_none() && ty.parts().any(part_is_scalable));
                let in_memory = layout_type.unwrap_or(raw).0;
                Size::Sized(sizes(api, data_layout, ty, [raw.0, in_memory], scalable))
            }
        };
        Measured { text: context.print(raw), size, target }
    }
}

/// # Safety
///
/// As for [`measure`]; `raw` is sized, and `in_memory` is its layout type or itself.
unsafe fn sizes(
    api: &Api,
    layout: Ref,
    ty: &Type,
    [raw, in_memory]: [Ref; 2],
    scalable: bool,
) -> Sizes {
    // LLVM's logarithm of an alignment of 0 is 255.
    let bytes = |log: u8| 1_u64.checked_shl(log.into()).unwrap_or(0);
    let fields = matches!(ty, Type::Struct { .. }).then(|| ty.parts().count());
    // SAFETY: the caller's promise. The shim writes one offset for each field, and the C API's
    // sizes, which abort on a scalable type, are not asked of one.
    unsafe {
        let mut sizes = Sizes {
            scalable,
            abi_align: bytes((api.abi_align)(layout, raw)),
            pref_align: bytes((api.preferred_align)(layout, raw)),
            index_bits: matches!(ty, Type::Pointer(_)).then(|| (api.index_bits)(layout, raw)),
            ..Sizes::default()
        };
        if let Some(fill) = api.shim_sizes {
            let (mut exact, mut offsets) = (ShimSizes::default(), vec![0; fields.unwrap_or(0)]);
            fill(layout, raw, &mut exact, offsets.as_mut_ptr());
            let flag = |flag: i8| (flag >= 0).then_some(flag == 1);
            sizes.bits = Some(exact.bits);
            sizes.store_bytes = Some(exact.store_bytes);
            sizes.alloc_bytes = Some(exact.alloc_bytes);
            sizes.offsets = fields.and(Some(offsets));
            sizes.unstable = flag(exact.unstable);
            sizes.external_state = flag(exact.external_state);
        } else if sizes.scalable {
            // The primitive size is 0 for whatever needs a data layout to be sized.
            sizes.bits = Some((api.primitive_bits)(in_memory).least).filter(|&bits| bits != 0);
            sizes.alloc_bytes = api.any_alloc_size.map(|size| size(layout, raw).least);
        } else {
            sizes.bits = Some((api.size_in_bits)(layout, raw));
            sizes.store_bytes = Some((api.store_size)(layout, raw));
            sizes.alloc_bytes = Some((api.alloc_size)(layout, raw));
            sizes.offsets = fields.map(|count| {
                (0..count as u32).map(|field| (api.field_offset)(layout, raw, field)).collect()
            });
        }
        sizes
    }
}
