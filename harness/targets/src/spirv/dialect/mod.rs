//! Types of MLIR's SPIR-V dialect: how they print, which are the same, how they are laid out, and
//! what they serialize to.

mod case;
mod doubtful;
mod faults;
mod generate;
mod text;

use bitparity_protocol::{Finding, Kind, Outcome, Role, Stop};
pub use case::{Ask, Dialect};
use faults::MLIR;
pub(super) use generate::generate;
use reached::Feature;

use super::calls::{Answer, LOWER, Printed, Spirv};
use super::verdict::{gist, incomplete};
use super::{reached, reproducer, verdict};
use crate::shrink::{edited, shorter};
use crate::{Features, Sides};

impl Dialect {
    pub(super) fn check(
        &self,
        [ours, theirs]: [&Answer; 2],
        sides: &mut Sides<'_>,
        features: &mut Features,
    ) -> Result<(), Stop> {
        let all_read = match self.compare_types(ours, theirs, features) {
            Err(Stop::Finding(finding)) => return Err(self.misread(sides, theirs, *finding)),
            other => other?,
        };
        if !all_read || self.ask == Ask::Print {
            return Ok(());
        }
        let our_module = verdict::vetted(sides, ours, self.rules())?;
        let (their_module, symptom) = verdict::observed(sides, theirs, self.rules())?;
        let module = match our_module {
            Ok(module) => module,
            Err(rejection) => {
                reached::count_rejection("mlir", rejection, features);
                return MLIR.refused(self, rejection, symptom);
            }
        };
        MLIR.produced(self, &module, their_module, symptom)?;
        if ours.laid_out != theirs.laid_out {
            let [ours, theirs] =
                [ours, theirs].map(|side| side.laid_out.clone().unwrap_or_default());
            let summary = "the modules are the same, but not the texts of the laid-out type".into();
            return Err(Finding::divergence("the laid-out text differs", summary)
                .sides(ours, theirs)
                .into());
        }
        reached::count_module("mlir", &module, features);
        features.hit_if(Feature::LaidOut, self.ask == Ask::LayOut);
        Ok(())
    }

    pub(super) fn repaired(&self, finding: &Finding) -> Option<Self> {
        MLIR.repaired(self, finding).filter(Self::is_well_formed)
    }

    /// A case that asks the same of a type that nothing is wrong with.
    pub(super) fn least(&self) -> Self {
        let ty = match self.ask {
            Ask::Print | Ask::LayOut => "!spirv.struct<(f32)>",
            Ask::Serialize => "!spirv.ptr<f32, Private>",
            Ask::SerializeKernel => "!spirv.ptr<f32, CrossWorkgroup>",
        };
        Self { types: vec![ty.into()], ..*self }
    }

    /// Returns whether both sides accept every type.
    fn compare_types(
        &self,
        ours: &Answer,
        theirs: &Answer,
        features: &mut Features,
    ) -> Result<bool, Stop> {
        let shown = |outcome: &Outcome<Printed>| match outcome {
            Outcome::Accepted(Printed { text, same_as }) => {
                format!("{text}, the same as type {same_as}")
            }
            Outcome::Rejected(rejection) => rejection.message.clone(),
        };
        for at in 0..self.types.len() {
            let our = ours.types.get(at).ok_or_else(|| incomplete(Role::Implementation))?;
            let their = theirs.types.get(at).ok_or_else(|| match &theirs.died {
                Some(death) => Stop::from(verdict::Symptom::Died(death).unexplained())
                    .reproduced_by(|| reproducer::of_types(self, None)),
                None => incomplete(Role::Oracle),
            })?;
            let signature = match (our, their) {
                (Outcome::Accepted(our), Outcome::Accepted(their)) if our == their => {
                    features.hit(Feature::Printed);
                    features.hit_if(Feature::Uniqued, our.same_as < at);
                    features.hit_if(Feature::Recursive, text::refers_to_itself(&our.text));
                    continue;
                }
                (Outcome::Rejected(our), Outcome::Rejected(their)) if our.same_kind(their) => {
                    reached::count_rejection("mlir", our, features);
                    return Ok(false);
                }
                (Outcome::Rejected(_), Outcome::Rejected(_)) => return Err(Stop::BothRejected),
                (Outcome::Accepted(our), Outcome::Accepted(their)) if our.text == their.text => {
                    "the uniquing differs".into()
                }
                (Outcome::Accepted(_), Outcome::Accepted(_)) => "the printed text differs".into(),
                (Outcome::Rejected(our), _) => {
                    format!("only the implementation rejects a text: {}", our.kind())
                }
                (_, Outcome::Rejected(their)) => {
                    format!("only the oracle rejects a text: {}", gist(&their.message))
                }
            };
            let summary = format!("type {at}: {signature}");
            let (refuser, wrong) = match (our, their) {
                (Outcome::Accepted(_), Outcome::Accepted(their)) => (None, Some(&*their.text)),
                (Outcome::Accepted(_), _) => (Some(Role::Oracle), None),
                _ => (Some(Role::Implementation), None),
            };
            let finding = Finding::divergence(signature, summary).sides(shown(our), shown(their));
            return Err(Finding {
                refuser,
                reproducer: reproducer::of_types(self, wrong),
                ..finding
            }
            .into());
        }
        Ok(true)
    }

    /// Names the finding if MLIR has silently read exactly the types of one of its misreadings.
    fn misread(&self, sides: &mut Sides<'_>, theirs: &Answer, finding: Finding) -> Stop {
        for (name, misread) in faults::MISREADINGS {
            let types: Vec<_> = self.types.iter().map(|ty| misread(ty)).collect();
            if types == self.types {
                continue;
            }
            let other = Spirv::Dialect(Self { types, ask: Ask::Print });
            match sides.ask(Role::Implementation, LOWER, &other) {
                Ok(ours) if self.compare_types(&ours, theirs, &mut Features::default()).is_ok() => {
                    let summary = format!("MLIR {name}, with no diagnostic");
                    return MLIR.named(name, Finding { kind: Kind::Invalid, summary, ..finding });
                }
                Ok(_) => {}
                Err(stop) => return stop,
            }
        }
        finding.into()
    }

    pub(super) fn smaller(&self) -> impl Iterator<Item = Self> {
        let printed = (self.ask != Ask::Print).then(|| Self { ask: Ask::Print, ..self.clone() });
        let fewer = shorter(&self.types).map(|types| Self { types, ..*self });
        let simpler = self.types.iter().enumerate().flat_map(move |(at, ty)| {
            text::shorter(ty).into_iter().map(move |ty| edited(self, |case| case.types[at] = ty))
        });
        printed.into_iter().chain(fewer).chain(simpler).filter(Self::is_well_formed)
    }
}
