//! The named metadata that LLVM gives a meaning: module flags, and the names of producers.

use foldhash::HashMap;

use super::context::{Context, ensure};
use crate::Error;
use crate::module::{MetadataId, NamedMetadata};
use crate::spelling::{Named, Quoted, clipped};

const FLAG: &str = "module-flag";

/// A flag's behaviour says how a linker joins it with another.
const REQUIRE: u64 = 3;
const APPEND: [u64; 2] = [5, 6];
const GREATEST: u64 = 7;
const LEAST: u64 = 8;

/// The flags whose values are integers.
const OF_INTEGERS: [&[u8]; 3] = [b"wchar_size", b"SemanticInterposition", b"Debug Info Version"];

impl<'m> Context<'m> {
    pub(super) fn named(&self, named: &NamedMetadata) -> impl Iterator<Item = Error> {
        let (mut keys, name) = (HashMap::default(), clipped(Named(&named.name)));
        named.operands.iter().filter_map(move |&id| {
            let checked = match &*named.name {
                _ if self.kind(Some(id)).is_none() => {
                    let message =
                        format!("it lists {}, and must list nodes", self.metadata(Some(id)));
                    return Some(
                        Error::new("metadata-operand", message)
                            .at(named.origin.place())
                            .about(format_args!("!{name}")),
                    );
                }
                b"llvm.module.flags" => self.flag(id, &mut keys),
                b"llvm.ident" | b"llvm.commandline" => self.producer(id),
                _ => return None,
            };
            let error = self.at_node(checked.err()?, id, None).about(format_args!("!{name}"));
            Some(error.beside(named.origin.place(), "this lists the node"))
        })
    }

    fn producer(&self, id: MetadataId) -> Result<(), Error> {
        let operands: Vec<_> = self.module.metadata.operands(id).take(2).collect();
        let is_string = matches!(operands[..], [only] if self.string(only).is_some());
        ensure!(is_string, "metadata-operand", "each of its nodes must hold one string");
        Ok(())
    }

    fn flag(&self, id: MetadataId, keys: &mut HashMap<&'m [u8], MetadataId>) -> Result<(), Error> {
        let operands: Vec<_> = self.module.metadata.operands(id).take(4).collect();
        let [behaviour, key, value] = operands[..] else {
            return Err(Error::new(
                FLAG,
                "a flag must have three operands: a behaviour, a key and a value",
            ));
        };
        let Some((_, behaviour @ 1..=8)) = self.number(behaviour) else {
            let message = format!(
                "a flag's behaviour is {}, and must be from 1 to 8",
                self.metadata(behaviour)
            );
            // Another node in place of a flag has no number there.
            return Err(self.beside_metadata(
                Error::new(FLAG, message),
                behaviour.filter(|_| self.number(behaviour).is_some()),
            ));
        };
        let Some(key) = self.string(key) else {
            return Err(Error::new(
                FLAG,
                format!("a flag's key is {}, and must be a string", self.metadata(key)),
            ));
        };
        let name = clipped(Quoted(key));
        let (fits, needs) = match behaviour {
            _ if OF_INTEGERS.contains(&key) && self.number(value).is_none() => {
                (false, "an integer")
            }
            REQUIRE => {
                let pair: Vec<_> = value
                    .iter()
                    .flat_map(|&id| self.module.metadata.operands(id))
                    .take(3)
                    .collect();
                (matches!(pair[..], [key, _] if self.string(key).is_some()), "a key and a value")
            }
            _ if APPEND.contains(&behaviour) => (self.kind(value).is_some(), "a node"),
            LEAST => (
                self.number(value).is_some_and(|(bits, low)| bits > 64 || low >> (bits - 1) == 0),
                "an integer that is not negative",
            ),
            GREATEST => (self.number(value).is_some(), "an integer"),
            _ => (true, ""),
        };
        if !fits {
            let message =
                format!("the flag {name} is {}, and must be {needs}", self.metadata(value));
            return Err(self.beside_metadata(Error::new(FLAG, message), value));
        }
        match (behaviour != REQUIRE).then(|| keys.insert(key, id)).flatten() {
            Some(first) => Err(self.beside_metadata(
                Error::new(FLAG, format!("it has the flag {name} twice")),
                Some(first),
            )),
            None => Ok(()),
        }
    }
}
