//! Cases that are a module whose target extension types have their fields.

use bitparity_model::Bytes;
use bitparity_model::module::{Module, TargetInfo};
use bitparity_model::structured::Form;
use bitparity_model::types::{Name, Type, TypeId};
use bitparity_protocol::{Outcome, Role, Stop};
use serde::{Deserialize, Serialize};

use super::calls::{CONSUME, Consumed, PRODUCE, Produced, ToConsume, ToProduce};
use super::compare::{same_bits, wrong};
use super::reached::{FEATURES, Feature};
use super::table;
use crate::layout::doubtful::may_lack_layout;
use crate::layout::{Layout, MEASURE, spell};
use crate::module::shrink::smaller_modules;
use crate::module::{Buildable, Source, ToWrite, compare};
use crate::{Features, Sides, module};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Lifted {
    pub(super) module: Buildable,
    pub(super) form: Form,
}

/// A layout type as LLVM prints it, `canBeGlobal` and `hasZeroInit`.
type Fields = (String, bool, bool);

/// The fields that are stored for one target type, and LLVM's own.
struct Compared {
    stored: Fields,
    own: Fields,
}

impl Compared {
    /// The kind of error, if the two differ.
    fn conflict(&self) -> Option<&'static str> {
        (self.stored != self.own).then_some(if self.stored.0 == self.own.0 {
            "wrong-properties"
        } else {
            "wrong-layout"
        })
    }

    /// A module may say what it likes of a type of which LLVM says nothing.
    fn is_allowed(&self) -> bool {
        self.stored == self.own || self.own == ("void".into(), false, false)
    }
}

/// Asks LLVM about each type that has fields.
fn compare_fields(
    sides: &mut Sides<'_>,
    types: &[Type],
    infos: &[TargetInfo],
) -> Result<Vec<Compared>, Stop> {
    if infos.is_empty() {
        return Ok(Vec::new());
    }
    let mut types = types.to_vec();
    for (index, ty) in types.iter_mut().enumerate() {
        if let Type::Struct { name: Some(name), .. } | Type::Opaque(name) = ty {
            *name = Name::Text(format!("t{index}").into());
        }
    }
    let types = types.try_into().map_err(|why| wrong("the type table is not in order", why))?;
    let answer = sides.ask(Role::Oracle, MEASURE, &Layout { types, ..Layout::default() })?;
    let measured = |id: TypeId| answer.types.get(id.index()).and_then(Outcome::accepted);
    let compared = infos.iter().map(|info| {
        let target = measured(info.of)?.target.as_ref()?;
        let has = |property: &str| target.properties.iter().any(|own| own == property);
        let layout = if info.layout == info.of {
            "void".into()
        } else {
            measured(info.layout)?.text.clone()
        };
        Some(Compared {
            stored: (layout, info.can_be_global, info.has_zero_init),
            own: (target.layout.clone()?, has("CanBeGlobal"), has("HasZeroInit")),
        })
    });
    compared.collect::<Option<_>>().ok_or(Stop::BothRejected)
}

/// What the case itself says of the target type that is spelled so.
fn declared(module: &Module, spelled: &str) -> Option<Fields> {
    let text = |id: TypeId| {
        (id.index() < module.types.len()).then(|| spell::tidy(&spell::used(&module.types, id)))
    };
    let info =
        module.target_infos.iter().find(|info| text(info.of).is_some_and(|of| of == spelled))?;
    Some((text(info.layout)?, info.can_be_global, info.has_zero_init))
}

impl Lifted {
    pub(super) fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<(), Stop> {
        self.check_once(sides, reached).map_err(|mut stop| {
            let repaired = module::faults::without_target(&self.module);
            if let Some(module) = repaired.filter(|_| stop.blames_oracle()) {
                stop = stop.before(Self { module, ..*self }.check(sides, &mut Features::default()));
            }
            stop.reproduced_by(|| module::reproducer(&Source::Module(self.module.clone())))
        })
    }

    fn check_once(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<(), Stop> {
        if self.form == Form::Stock {
            return Err(Stop::Skipped("the stock form has no fields".into()));
        }
        let revision = sides.revision()?;
        let input = ToProduce::Module {
            module: self.module.clone(),
            form: self.form,
            revision: revision.clone(),
        };
        let stock = ToWrite { source: Source::Module(self.module.clone()), revision };
        let types = &self.module.types;
        let no_layout = || Stop::Skipped("LLVM would need a layout that there is not".into());
        match sides.ask(Role::Implementation, PRODUCE, &input)? {
            Outcome::Accepted(produced) => self.check_file(produced, &stock, sides, reached),
            Outcome::Rejected(rejection) => match rejection.kind() {
                // The `layout` and `module` targets have these faults of LLVM.
                "no-layout" if types.iter().any(|ty| may_lack_layout(types, ty)) => {
                    Err(no_layout())
                }
                "no-size" if module::faults::may_lack_size(&stock.source) => Err(no_layout()),
                kind @ ("wrong-layout" | "wrong-properties") => {
                    let compared =
                        compare_fields(sides, &self.module.types, &self.module.target_infos)?;
                    if !compared.iter().any(|one| !one.is_allowed() && one.conflict() == Some(kind))
                    {
                        return Err(wrong(
                            "fields that LLVM has no quarrel with are refused",
                            rejection.message,
                        ));
                    }
                    reached.hit_named(FEATURES, "write", kind);
                    Ok(())
                }
                // Such a refusal says nothing about fields, so it is no evidence here.
                _ => {
                    let theirs = sides.ask(Role::Oracle, module::WRITE, &stock)?;
                    compare::outcomes("write", Outcome::Rejected(rejection), theirs)
                        .and(Err(Stop::BothRejected))
                }
            },
        }
    }

    fn check_file(
        &self,
        produced: Produced,
        stock: &ToWrite,
        sides: &mut Sides<'_>,
        reached: &mut Features,
    ) -> Result<(), Stop> {
        let Produced { bytes, stream } = produced;
        let (types, infos) =
            table::read(&stream, self.form).map_err(|flaw| wrong(flaw, "in the type table"))?;
        if sides.has_streams() {
            same_bits(sides, stream, unwrapped(&bytes))?;
        }

        let compared = compare_fields(sides, &types, &infos)?;
        for (info, one) in infos.iter().zip(&compared) {
            let ty = spell::tidy(&spell::used(&types, info.of));
            let declared = declared(&self.module, &ty);
            if !one.is_allowed() || one.stored != *declared.as_ref().unwrap_or(&one.own) {
                let Compared { stored, own } = one;
                let details = format!(
                    "{ty} is stored with {stored:?}; LLVM has {own:?}, the case {declared:?}"
                );
                return Err(wrong("the stored fields are wrong", details));
            }
            count(&types[info.of.index()], one, reached);
        }
        reached.hit_if(Feature::NoTargets, infos.is_empty());
        reached.hit_if(Feature::SeveralTargets, infos.len() > 1);
        reached.hit(if self.form == Form::Schema { Feature::Schema } else { Feature::Schemaless });

        let lowered = sides.ask(Role::Implementation, CONSUME, &ToConsume::Lower(bytes))?;
        let conflicts: Vec<&str> = compared.iter().filter_map(Compared::conflict).collect();
        match lowered {
            Outcome::Rejected(rejection) if conflicts.contains(&rejection.kind()) => {
                reached.hit_named(FEATURES, "lower", rejection.kind());
                Ok(())
            }
            Outcome::Accepted(Consumed::Lowered(ours)) if conflicts.is_empty() => {
                let theirs = module::written(sides, stock, Some(&ours))?;
                match compare::outcomes("write", Outcome::Accepted(ours), theirs)? {
                    Ok((ours, theirs)) if ours != theirs => {
                        Err(compare::files(sides, ours, theirs))
                    }
                    _ => {
                        reached.hit(Feature::Lowered);
                        Ok(())
                    }
                }
            }
            Outcome::Rejected(rejection) => {
                Err(wrong("lowering is refused for no conflict with LLVM", rejection.message))
            }
            Outcome::Accepted(_) => {
                Err(wrong("fields that differ from LLVM's are lowered", conflicts.join(", ")))
            }
        }
    }

    pub(super) fn smaller(&self) -> impl Iterator<Item = Self> {
        smaller_modules(&self.module).map(|module| Self { module, form: self.form })
    }
}

/// The stream inside Apple's wrapper, whose bytes the lowered file vouches for.
fn unwrapped(file: &Bytes) -> &[u8] {
    match file.as_chunks::<4>().0 {
        [crate::stream::WRAPPER_MAGIC, _, _, size, ..] => {
            file.get(20..20 + u32::from_le_bytes(*size) as usize).unwrap_or(file)
        }
        _ => file,
    }
}

fn count(ty: &Type, one: &Compared, reached: &mut Features) {
    if let Type::Target { types, integers, .. } = ty {
        reached.hit_if(Feature::TypeParameters, !types.is_empty());
        reached.hit_if(Feature::IntegerParameters, !integers.is_empty());
    }
    reached.hit(if one.stored.0 == "void" { Feature::VoidLayout } else { Feature::SizedLayout });
    reached.hit_if(Feature::Global, one.stored.1);
    reached.hit_if(Feature::ZeroInit, one.stored.2);
    reached.hit_if(Feature::Declared, one.conflict().is_some());
}
