//! What a libLLVM says of a type, where the user has named one.

use std::collections::HashMap;

use bitparity_cases::layout::{Answer, Layout, MEASURE, Measured, Size};
use bitparity_engine::Result;
use bitparity_engine::oracles::Oracle;
use bitparity_engine::worker::{Limits, Worker};
use bitparity_ir::{Type, TypeId, Types};
use bitparity_protocol::{Implementation, Outcome};

use super::facts::{Facts, Sizes, Target};

pub(super) struct Library {
    worker: Worker,
    datalayout: String,
}

/// Adds a type to `table` after its parts, and notes its place there.
fn gather(id: TypeId, types: &Types, table: &mut Vec<Type>, places: &mut HashMap<TypeId, TypeId>) {
    let mut stack = vec![id];
    while let Some(&id) = stack.last() {
        let missing: Vec<_> = types[id]
            .parts()
            .filter(|part| !places.contains_key(part) && !stack.contains(part))
            .collect();
        if missing.is_empty() {
            // A struct that holds itself names a place that the table lacks, and is refused below.
            let own =
                types[id].map_parts(|part| places.get(&part).copied().unwrap_or(TypeId(u32::MAX)));
            places.entry(id).or_insert_with(|| {
                table.push(own);
                TypeId(table.len() as u32 - 1)
            });
            stack.pop();
        }
        stack.extend(missing.first());
    }
}

impl Library {
    pub(super) fn new(oracle: &Oracle, datalayout: &str) -> Result<Self> {
        Ok(Self { worker: oracle.start(Limits::default())?, datalayout: datalayout.into() })
    }

    pub(super) fn label(&self) -> String {
        self.worker.description().label()
    }

    fn ask(&mut self, case: Layout) -> std::result::Result<Answer, String> {
        let case = Layout { datalayout: self.datalayout.clone(), ..case };
        MEASURE
            .ask(&mut self.worker, &case)
            .map_err(|why| format!("the library gives no answer: {why}"))
    }

    /// Why it refuses the data layout, if it does.
    pub(super) fn refusal(&mut self) -> Option<String> {
        match self.ask(Layout::default()).map(|answer| answer.datalayout) {
            Ok(Outcome::Accepted(_)) => None,
            Ok(Outcome::Rejected(why)) => Some(why.message),
            Err(why) => Some(why),
        }
    }

    /// The library's facts of a type. If those of the `model` are others, they come with them.
    pub(super) fn facts(&mut self, model: Facts, id: TypeId, types: &Types) -> Facts {
        let mut table = Vec::new();
        gather(id, types, &mut table, &mut HashMap::new());
        let table = table.try_into().map_err(|why| format!("the library cannot be asked: {why}"));
        let answer = table.and_then(|types| self.ask(Layout { types, ..Layout::default() }));
        let own = Facts { text: model.text.clone(), ..Facts::default() };
        let own = match answer.map(|mut answer| answer.types.pop()) {
            Ok(Some(Outcome::Accepted(measured))) => filled(own, measured, &model),
            Ok(Some(Outcome::Rejected(why))) => Facts { error: Some(why.message), ..own },
            Ok(None) => Facts { error: Some("the library refuses the data layout".into()), ..own },
            Err(why) => Facts { error: Some(why), ..own },
        };
        if own.phrases() == model.phrases() {
            model
        } else {
            Facts { model: Some(model.into()), ..own }
        }
    }
}

/// What a library cannot tell, such as the size of a scalable type in some releases, stays the model's.
fn filled(facts: Facts, measured: Measured, model: &Facts) -> Facts {
    let target = measured.target.map(|own| Target {
        layout_type: own.layout.unwrap_or_default(),
        properties: own.properties,
    });
    let Size::Sized(own) = measured.size else {
        return Facts { sized: Some(false), target, ..facts };
    };
    let model = model.sizes.as_ref();
    let or_model = |own: Option<u64>, of: fn(&Sizes) -> u64| own.or(model.map(of)).unwrap_or(0);
    let sizes = Sizes {
        scalable: own.scalable,
        bits: or_model(own.bits, |sizes| sizes.bits),
        store_bytes: or_model(own.store_bytes, |sizes| sizes.store_bytes),
        alloc_bytes: or_model(own.alloc_bytes, |sizes| sizes.alloc_bytes),
        abi_align: own.abi_align,
        pref_align: own.pref_align,
        abi_align_by: "the library".into(),
        pref_align_by: "the library".into(),
        offsets: own.offsets.or(model.and_then(|sizes| sizes.offsets.clone())),
        index_bits: own.index_bits.or(model.and_then(|sizes| sizes.index_bits)),
    };
    Facts { sized: Some(true), sizes: Some(sizes), target, ..facts }
}
