//! The oracles of the target `spirv`: LLVM's back end or MLIR's dialect, and the validator.

mod back_end;
#[cfg(feature = "mlir")]
mod dialect;
mod isolate;
mod validator;
mod words;

use std::cell::RefCell;
use std::rc::Rc;

use bitparity_cases::spirv::{Answer, LOWER, LOWER_AFRESH, Spirv, TARGET, VALIDATE};
use bitparity_protocol::Service;
use isolate::{Isolated, Remains, Work};
use validator::Validator;

pub(crate) fn with_back_end(service: Service) -> Service {
    match back_end::is_there() {
        true => answering(service, back_end::prepare, back_end::work, back_end::answer),
        false => lacking(service, "that needs a linked LLVM 22 with its SPIR-V back end".into()),
    }
}

#[cfg(feature = "mlir")]
pub(crate) fn with_dialect(service: Service) -> Service {
    answering(service, dialect::prepare, dialect::work, dialect::answer)
}

/// `work` runs in a copy of the process, and `answer` makes sense of what that leaves.
fn answering(
    service: Service,
    prepare: fn(),
    work: Work,
    answer: fn(&Spirv, Remains) -> Result<Answer, String>,
) -> Service {
    let validator = match Validator::find() {
        Ok(validator) => validator,
        Err(why) => {
            return lacking(
                service,
                format!("{why}. To install one: `scripts/install-llvm spirv-tools`"),
            );
        }
    };
    let isolated = Rc::new(RefCell::new(Isolated::new(prepare, work)));
    let lower = |afresh| {
        let isolated = Rc::clone(&isolated);
        move |case: &Spirv| answer(case, isolated.borrow_mut().ask(case, afresh)?)
    };
    service
        .on(LOWER, lower(false))
        .on(LOWER_AFRESH, lower(true))
        .on(VALIDATE, move |input| Ok(validator.complaint(input)))
}

fn lacking(mut service: Service, why: String) -> Service {
    service.description.lacks.insert(TARGET.name.into(), why);
    service
}
