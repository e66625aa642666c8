//! The few types that show the differences between data layouts, or between releases.

use std::collections::BTreeSet;

use crate::bounds::MAX_WIDTH;
use crate::data_layout::Subject;
use crate::{DataLayout, target_types};

/// Small types, as text, smallest first within each kind: those at each edge of each specifier of
/// these data layouts, and one for each rule of layout that differs between releases. Every other
/// type's layout follows from the same specifiers and rules.
pub fn landmarks(data_layouts: &[&DataLayout]) -> Vec<String> {
    let [mut integers, mut vectors, mut spaces] = [(); 3].map(|()| BTreeSet::new());
    for specifier in data_layouts.iter().flat_map(|layout| layout.specifiers()) {
        match specifier.subject {
            // An integer takes the next wider specifier, so each starts one range and ends one.
            Subject::Integer(bits) => integers.extend([1, bits, bits + 1]),
            Subject::Vector(bits) => vectors.extend([bits]),
            Subject::Pointer { space, .. } => spaces.extend([space]),
            Subject::Float(_) | Subject::Aggregate => {}
        }
    }
    // `ve` shows in a vector that no specifier covers.
    vectors.extend((2..).map(|bytes| bytes * 8).find(|bits| !vectors.contains(bits)));

    let integers = integers.into_iter().filter(|bits| (1..=MAX_WIDTH).contains(bits));
    let floats = ["half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128"];
    let pointers = spaces.into_iter().map(|space| match space {
        0 => "ptr".into(),
        _ => format!("ptr addrspace({space})"),
    });
    let by_element = data_layouts.iter().any(|layout| layout.element_aligned_vectors());
    let vectors = vectors.into_iter().filter(|&bits| bits > 0).flat_map(|bits| {
        let narrow = if bits % 8 == 0 { 8 } else { 1 };
        // Under `ve`, vectors of one size differ by their elements.
        let wide = (by_element && bits > narrow && bits <= MAX_WIDTH).then_some(bits);
        [narrow].into_iter().chain(wide).map(move |width| format!("<{} x i{width}>", bits / width))
    });
    let others = ["{ i8 }", "b8", "x86_mmx", "{ <vscale x 1 x i8> }", "[1 x <vscale x 1 x i8>]"];
    (integers.map(|bits| format!("i{bits}")))
        .chain(floats.map(String::from))
        .chain(pointers)
        .chain(vectors)
        .chain(others.map(String::from))
        .chain(target_types::examples())
        .collect()
}
