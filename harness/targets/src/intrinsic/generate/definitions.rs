//! Definitions for TableGen: many valid ones to a case, or a few with one flaw.

use arbitrary::Unstructured;
use bitparity_model::intrinsics::{AnyKind, Declared, Definition, Derivation};

use crate::draw::{Draw, stretch};
use crate::intrinsic::spell::DERIVATIONS;
use crate::intrinsic::{Language, spell};

/// The class that shows that a pointer names what it points to.
const TYPED_POINTERS: &str = "LLVMPointerType";

/// Without a `language` there is no TableGen, and the case will be counted as skipped.
pub(super) fn some(u: &mut Unstructured<'_>, language: Option<&Language>) -> Vec<Definition> {
    let Some(language) = language else { return vec![Definition::default()] };
    let flawed = !u.one_in(4);
    // The first definition follows the fuzzer's bytes; the rest would use them up.
    let mut definitions = vec![Writer::new(u, language).definition()];
    let more = if flawed { 2 } else { u.boundary(7, 1) as usize };
    let bytes = stretch(u, 64 + 48 * more);
    let mut u = Unstructured::new(&bytes);
    let mut writer = Writer::new(&mut u, language);
    if flawed {
        definitions.push(writer.flawed());
    }
    for _ in 0..more {
        let earlier = &definitions[writer.u.index(definitions.len())];
        let next = if writer.u.one_in(3) { writer.suffix_of(earlier) } else { None };
        definitions.push(next.unwrap_or_else(|| writer.definition()));
    }
    definitions
}

struct Writer<'w, 'u> {
    u: &'w mut Unstructured<'u>,
    language: &'w Language,
    /// The value types that surely have a code.
    coded: Vec<&'w str>,
}

fn value(name: &str) -> Declared {
    Declared::Value(name.into())
}

impl<'w, 'u> Writer<'w, 'u> {
    fn new(u: &'w mut Unstructured<'u>, language: &'w Language) -> Self {
        let types = language.value_types.iter().filter(|ty| ty.coded.unwrap_or(ty.used));
        let coded = types.map(|ty| &*ty.name).filter(|&name| name != "isVoid").chain(["i32"]);
        Self { u, language, coded: coded.collect() }
    }

    fn has(&self, class: &str) -> bool {
        self.language.classes.iter().any(|known| known == class)
    }

    fn definition(&mut self) -> Definition {
        let results = self.u.pick(&[1, 0, 1, 1, 1, 2, 3, 9]);
        let results = if results > 2 { self.u.range(3, results) } else { results } as usize;
        let most = self.u.pick(&[3, 3, 7, 12]);
        let count = results + self.u.range(0, most) as usize;
        // Short codes alone bring a signature near the limit of a word.
        let short = self.u.one_in(3);
        let is_any: Vec<bool> = (0..count).map(|_| self.u.one_in(5)).collect();
        let anys = is_any.iter().filter(|&&is_any| is_any).count() as u32;
        let ty = |&is_any: &bool| match self.u.range(0, 7) {
            _ if is_any => self.any(),
            0..3 if anys > 0 => self.dependent(anys, short),
            3 => self.pointer(short),
            _ => self.value(short),
        };
        let mut types: Vec<_> = is_any.iter().map(ty).collect();
        let mut parameters = types.split_off(results);
        parameters.extend(self.u.one_in(8).then(|| value("isVoid")));
        Definition { results: types, parameters }
    }

    /// A definition whose codes end those of `longer`, so that the two may share their place.
    fn suffix_of(&mut self, longer: &Definition) -> Option<Definition> {
        let is_plain = |ty: &&Declared| matches!(ty, Declared::Value(_) | Declared::Pointer { .. });
        let plain = longer.parameters.iter().rev().take_while(is_plain).count();
        let start = longer.parameters.len() - self.u.index(plain + 1);
        let (result, parameters) = longer.parameters[start..].split_first()?;
        (*result != value("isVoid"))
            .then(|| Definition { results: vec![result.clone()], parameters: parameters.into() })
    }

    fn any(&mut self) -> Declared {
        use AnyKind::{Float, Integer, Pointer, Type, Vector};
        Declared::Any(self.u.pick(&[Type, Integer, Float, Vector, Pointer]))
    }

    fn value(&mut self, short: bool) -> Declared {
        match self.u.range(0, 3) {
            _ if short => value(self.u.pick(&["i32", "i1", "i64", "f32", "f64", "v4i32", "v8i16"])),
            0 => value(self.u.pick(&["token", "token", "MetadataVT", "OtherVT", "i2", "i4", "i8"])),
            _ => value(self.u.pick(&self.coded)),
        }
    }

    fn pointer(&mut self, short: bool) -> Declared {
        let space = if short { 0 } else { self.u.pick(&[0, 1, 15, 16, 255]) };
        self.pointer_into(space, short)
    }

    fn pointer_into(&mut self, space: u32, short: bool) -> Declared {
        let pointee = self.has(TYPED_POINTERS).then(|| match self.u.one_in(6) {
            true => self.pointer(short),
            false => self.value(short),
        });
        Declared::Pointer { space, pointee: pointee.map(Box::new) }
    }

    fn dependent(&mut self, anys: u32, short: bool) -> Declared {
        let (of, how) = (self.u.range(0, anys - 1), self.u.pick(&DERIVATIONS));
        let exists = [0, u32::MAX].iter().any(|&major| self.has(spell::class(how, major)));
        match self.u.range(0, 7) {
            0 if !short => {
                let element = match self.u.range(0, if self.has(TYPED_POINTERS) { 0 } else { 3 }) {
                    2 => self.pointer(false),
                    3 => Declared::Derived {
                        of: self.u.range(0, anys - 1),
                        how: Derivation::Element,
                    },
                    _ => value(self.u.pick(&["i1", "i32", "f16", "bf16", "i128"])),
                };
                Declared::SameWidth { of, element: element.into() }
            }
            1 if !short => Declared::PointerVector { of },
            2 if !short && self.has("LLVMAnyPointerToElt") => Declared::ElementPointer { of },
            _ if !short && exists => Declared::Derived { of, how },
            _ => Declared::Derived { of, how: Derivation::Same },
        }
    }

    /// A definition at, or just past, one edge of what can be encoded.
    fn flawed(&mut self) -> Definition {
        let (mut results, mut parameters) = (vec![], vec![self.any()]);
        match self.u.range(0, 11) {
            0 => results.push(value("isVoid")),
            1 => parameters.insert(0, value("isVoid")),
            2 => results.push(Declared::Derived { of: self.u.range(1, 2), how: Derivation::Same }),
            3 => parameters = (0..self.u.range(31, 34)).map(|_| self.any()).collect(),
            4 => results = vec![value("i32"); self.u.pick(&[9, 10, 258, 257, 258, 259, 300])],
            5 => {
                let space = self.u.pick(&[255, 256, 257]);
                parameters.push(self.pointer_into(space, true));
            }
            6 => {
                let element = if self.u.one_in(2) { self.pointer(true) } else { value("v4i32") };
                results.push(Declared::SameWidth { of: 0, element: element.into() });
            }
            7 => results.push(Declared::Derived { of: 0, how: self.u.pick(&DERIVATIONS) }),
            8 => results.push(Declared::Derived { of: 0, how: Derivation::PointerTo }),
            _ => {
                // Overloaded value types and `iPTR` belong to other classes than `LLVMType`.
                let is_plain = |name: &&str| !name.contains("Any") && !name.ends_with("PTR");
                let names = self.language.value_types.iter().map(|ty| &*ty.name).filter(is_plain);
                let others: Vec<_> = names.filter(|name| !self.coded.contains(name)).collect();
                parameters.extend(others.get(self.u.index(others.len().max(1))).map(|n| value(n)));
            }
        }
        Definition { results, parameters }
    }
}
