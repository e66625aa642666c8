//! Answers the `intrinsic` target: from libLLVM, and from the TableGen of the same version.

mod catalog;
mod descriptors;
mod modules;
mod reasons;
mod small_vector;

use std::cell::LazyCell;
use std::path::Path;
use std::rc::Rc;

use bitparity_cases::facts::INTRINSICS;
use bitparity_cases::intrinsic::{
    CANDIDATES, DEFINITIONS, ENCODE, ENTRY, IDENTIFY, INSTANTIATE, Known, OWN_TABLES, PLACE, SIZES,
    TARGET, VERIFY,
};
use bitparity_protocol::{FACTS, Facts, Service};
use bitparity_tablegen::TableGen;
use catalog::Catalog;

use crate::api::Api;

/// `others` gives the facts for any other target.
pub(crate) fn serve(
    service: Service,
    api: &'static Api,
    others: impl Fn() -> Facts + 'static,
) -> Service {
    let (version, tools) = (service.description.version.clone(), service.description.tools.clone());
    let major = version.split('.').next().and_then(|major| major.parse().ok()).unwrap_or(0);
    // Most workers are never asked about intrinsics.
    let catalog = Rc::new(LazyCell::new(move || Catalog::new(api, major)));
    let tablegen =
        Rc::new(LazyCell::new(move || TableGen::find(&version, tools.as_deref().map(Path::new))));
    let [for_facts, for_definitions, for_own, for_entry, for_sizes] =
        [(); 5].map(|()| Rc::clone(&tablegen));
    let [all, ids, entries] = [(); 3].map(|()| Rc::clone(&catalog));

    service
        .on(FACTS, move |target| {
            if target != TARGET.name {
                return Ok(others());
            }
            let language = for_facts.as_ref().as_ref().ok().map(TableGen::language).transpose()?;
            let known =
                Known::new(all.candidates("")?, api.x86_mmx_type.is_some(), language.cloned());
            let mut facts = Facts::default();
            facts.set(INTRINSICS, &known);
            Ok(facts)
        })
        .on(CANDIDATES, move |name| catalog.candidates(name))
        .on(INSTANTIATE, move |given| modules::instantiate(api, &ids, &given.case))
        .on(IDENTIFY, move |given| modules::identify(api, &given.case))
        .on(VERIFY, move |given| modules::verify(api, &given.case))
        .on(PLACE, move |case| modules::place(api, case))
        .on(DEFINITIONS, move |_| for_definitions.as_ref().as_ref()?.installed())
        .on(OWN_TABLES, move |_| for_own.as_ref().as_ref()?.own_tables())
        .on(ENTRY, move |name| {
            let id = entries.id(name).ok_or("it has no such intrinsic")?;
            Ok((entries.intrinsic(name, id)?, for_entry.as_ref().as_ref()?.entry(id as usize - 1)?))
        })
        .on(SIZES, move |names| for_sizes.as_ref().as_ref()?.sizes(names))
        .on(ENCODE, move |input| tablegen.as_ref().as_ref()?.encode(&input.definitions))
}
