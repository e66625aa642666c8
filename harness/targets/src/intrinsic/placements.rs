//! Checks where a token, or a type that may be like one, can stand.

use bitparity_model::types::Type;
use bitparity_protocol::{Role, Stop};

use super::calls::PLACE;
use super::case::Placement;
use super::compare::{equal, outcomes};
use super::{reached, spell};
use crate::{Features, Sides};

pub(super) fn check(
    case: &Placement,
    sides: &mut Sides<'_>,
    reached: &mut Features,
) -> Result<(), Stop> {
    let place = reached::name_of(&case.place);
    let described = || format!("`{}` at {place}", spell::last(&case.types));
    let mut compare = || {
        let ours = sides.ask(Role::Implementation, PLACE, case)?;
        let theirs = sides.ask(Role::Oracle, PLACE, case)?;
        equal("IsTokenLike", &described, ours.token_like, theirs.token_like)?;
        outcomes(&place, &described, &ours.verdict, &theirs.verdict).map(|_| theirs.token_like)
    };
    let token_like = compare()
        .map_err(|stop| stop.reproduced_by(|| spell::module_reproducer(&spell::placement(case))))?;
    if token_like || case.types.last() == Some(&Type::Token) {
        reached::hit(reached, if token_like { "token-like" } else { "token" }, &place);
    }
    Ok(())
}
