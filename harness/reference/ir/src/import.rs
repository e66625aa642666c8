//! Interns a plain table of types, whose entries may come in any order.

use foldhash::HashMap;

use crate::release::Rule;
use crate::types::deeper;
use crate::{Error, Release, Stored, Type, TypeError, TypeId, Types};

impl Types {
    /// Interns each type of `table`, where parts are named by their places. `stored` has the fields of
    /// some of its target extension types.
    pub fn import(
        &mut self,
        table: &[Type],
        stored: impl IntoIterator<Item = (TypeId, Stored)>,
    ) -> Vec<Result<TypeId, Error>> {
        let mut importer = Importer {
            table,
            stored: stored.into_iter().collect(),
            types: self,
            states: vec![State::New; table.len()],
        };
        (0..table.len() as u32).map(|id| importer.import(TypeId(id), 0)).collect()
    }

    /// The same types by the rules of `release`, and the new id of each that is valid there.
    pub fn in_release(&self, release: Release) -> (Self, Vec<Option<TypeId>>) {
        let table: Vec<Type> = self.iter().map(|(_, ty)| ty.clone()).collect();
        let mut types = Self::new(release);
        let ids = types.import(&table, self.declared()).into_iter().map(Result::ok).collect();
        (types, ids)
    }

    /// The target extension types whose fields are a module's and not the release's.
    pub fn declared(&self) -> impl Iterator<Item = (TypeId, Stored)> {
        let ids = self.iter().map(|(id, _)| id).filter(|&id| self.is_declared(id));
        ids.filter_map(|id| Some((id, self.stored(id).ok()?)))
    }
}

#[derive(Clone)]
enum State {
    New,
    Entered,
    Done(Result<TypeId, Error>),
}

struct Importer<'a> {
    table: &'a [Type],
    stored: HashMap<TypeId, Stored>,
    types: &'a mut Types,
    states: Vec<State>,
}

impl Importer<'_> {
    fn import(&mut self, id: TypeId, depth: usize) -> Result<TypeId, Error> {
        let depth = match self.states.get(id.index()).ok_or(TypeError::NoSuchPart(id))? {
            State::Done(done) => return done.clone(),
            State::Entered if self.types.release().has(Rule::RecursiveStructs) => {
                return Err(Error::not_modelled("a type that contains itself"));
            }
            State::Entered => {
                return Err(Error::new("recursive", format!("type {} contains itself", id.0)));
            }
            State::New => deeper(depth)?,
        };
        self.states[id.index()] = State::Entered;
        let done = self.intern(id, depth);
        self.states[id.index()] = State::Done(done.clone());
        done
    }

    fn intern(&mut self, id: TypeId, depth: usize) -> Result<TypeId, Error> {
        let mut ty = self.table[id.index()].clone();
        for part in ty.parts_mut() {
            *part = self.import(*part, depth)?;
        }
        Ok(match self.stored.get(&id).copied() {
            Some(stored) => {
                let layout = self.import(stored.layout, depth)?;
                self.types.declare(ty, Stored { layout, ..stored })?
            }
            None => self.types.intern(ty)?,
        })
    }
}
