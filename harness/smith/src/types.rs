//! What the generator knows of the types that it has spelled.

use std::ops::Index;
use std::rc::Rc;

use foldhash::HashMap;

/// Sets of types, as bits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Class(u32);

const CLASSES: [&str; 27] = [
    "void", "bit", "int", "ints", "float", "floats", "pointer", "pointers", "plain", "code",
    "bytes", "vector", "fixed", "array", "string", "struct", "packed", "filled", "data", "sized",
    "zero", "small", "target", "half", "single", "double", "long",
];

impl Class {
    /// Names with commas between them.
    pub(crate) fn named(names: &str) -> Self {
        let bit = |name| {
            CLASSES
                .iter()
                .position(|&own| own == name)
                .unwrap_or_else(|| panic!("`{name}` is no class"))
        };
        Self(names.split(',').fold(0, |all, name| all | 1 << bit(name)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TypeId(usize);

#[derive(Clone, Default)]
pub(crate) struct Type {
    pub(crate) text: Rc<str>,
    classes: u32,
    /// Of a number, or of each number in a vector.
    pub(crate) bits: u32,
    /// Of an array's or a vector's elements, or a struct's fields.
    pub(crate) count: u64,
    /// The element, or the fields.
    pub(crate) parts: Vec<TypeId>,
    /// How many numbers and pointers a value has.
    leaves: u64,
}

impl Type {
    pub(crate) fn is(&self, class: Class) -> bool {
        self.classes & class.0 != 0
    }

    pub(crate) fn has(&self, class: &str) -> bool {
        self.is(Class::named(class))
    }

    fn add(&mut self, holds: bool, classes: &str) {
        self.classes |= if holds { Class::named(classes).0 } else { 0 };
    }

    /// The type of an element or a field.
    pub(crate) fn part(&self, index: u64) -> TypeId {
        self.parts[(index % self.parts.len() as u64) as usize]
    }
}

/// A constant is spelled part by part only if it has no more than this many.
const SMALL: u64 = 48;
/// LLVM takes minutes to print a number that is much wider, or a vector that is much longer.
const WIDEST: u32 = 4096;

#[derive(Default)]
pub(crate) struct Types {
    all: Vec<Type>,
    ids: HashMap<Rc<str>, TypeId>,
    last_shared: Option<(Rc<str>, TypeId)>,
    /// The type of a function's address.
    pub(crate) code: Rc<str>,
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.all[id.0]
    }
}

/// The parts of a text between the separators that no brackets or quotes enclose.
pub(crate) fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_quoted) = (0, false);
    let is_cut = move |c| {
        is_quoted ^= c == '"';
        if !is_quoted {
            depth += i32::from(matches!(c, '(' | '[' | '{' | '<'))
                - i32::from(matches!(c, ')' | ']' | '}' | '>'));
        }
        c == separator && depth == 0 && !is_quoted
    };
    text.split(is_cut).map(str::trim).filter(|part| !part.is_empty())
}

/// The type that a typed operand starts with.
pub(crate) fn leading(operand: &str) -> &str {
    let mut words = split(operand, ' ').map(str::len);
    let first = words.next().unwrap_or(0);
    let space = words.next().filter(|_| operand.starts_with("ptr addrspace("));
    &operand[..first + space.map_or(0, |length| length + 1)]
}

impl Types {
    pub(crate) fn of(&mut self, text: &str) -> TypeId {
        self.ids.get(text).copied().unwrap_or_else(|| {
            let ty = self.study(text);
            self.insert(text, ty)
        })
    }

    /// Quicker if it is asked of one text again and again, as by the lines of a rule.
    pub(crate) fn of_shared(&mut self, text: &Rc<str>) -> TypeId {
        match &self.last_shared {
            Some((last, id)) if Rc::ptr_eq(last, text) => *id,
            _ => {
                let id = self.of(text);
                self.last_shared.insert((text.clone(), id)).1
            }
        }
    }

    /// Gives a struct a name.
    pub(crate) fn define(&mut self, name: &str, body: &str) {
        self.last_shared = None;
        let body = self.of(body);
        self.insert(name, self[body].clone());
    }

    fn insert(&mut self, text: &str, ty: Type) -> TypeId {
        let (text, id) = (Rc::<str>::from(text), TypeId(self.all.len()));
        self.ids.insert(text.clone(), id);
        self.all.push(Type { text, ..ty });
        id
    }

    fn study(&mut self, text: &str) -> Type {
        let mut ty = Type { leaves: 1, ..Type::default() };
        let inside = |open, close| text.strip_prefix(open)?.strip_suffix(close);
        if let Some(fields) = inside("{", "}").or(inside("<{", "}>")) {
            ty.parts = split(fields, ',').map(|field| self.of(field)).collect();
            ty.count = ty.parts.len() as u64;
            ty.leaves = ty.parts.iter().fold(1, |sum, &part| sum.saturating_add(self[part].leaves));
            ty.add(true, if text.starts_with('<') { "struct,packed" } else { "struct" });
            self.aggregate(&mut ty);
        } else if let Some(elements) = inside("[", "]").or(inside("<", ">")) {
            let (count, element) =
                elements.trim_start_matches("vscale x ").split_once(" x ").expect("it has a count");
            (ty.count, ty.parts) = (count.parse().expect("it is a number"), vec![self.of(element)]);
            ty.leaves = ty.count.max(1).saturating_mul(self[ty.parts[0]].leaves);
            if text.starts_with('[') {
                ty.add(true, if element == "i8" { "array,string" } else { "array" });
                self.aggregate(&mut ty);
            } else if ty.count <= WIDEST.into() {
                let element = &self[ty.parts[0]];
                ty.classes =
                    element.classes & Class::named("ints,floats,pointers,bytes,sized,zero").0;
                ty.bits = element.bits;
                ty.add(
                    true,
                    if text.starts_with("<vscale") { "vector" } else { "vector,fixed,data" },
                );
            }
        } else {
            self.scalar(text, &mut ty);
        }
        ty.add(ty.leaves <= SMALL, "small");
        ty
    }

    fn aggregate(&self, ty: &mut Type) {
        let all = |class| ty.parts.iter().all(|&part| self[part].has(class));
        let (is_data, has_zero) = (all("data") && ty.leaves < 1 << 20, all("zero"));
        ty.add(is_data, "data,sized");
        ty.add(is_data && ty.count > 0, "filled");
        ty.add(has_zero, "zero");
    }

    fn scalar(&self, text: &str, ty: &mut Type) {
        let width = |letter| text.strip_prefix(letter)?.parse::<u32>().ok();
        let (bits, classes) = match (text, width('i'), width('b')) {
            ("void", ..) => (0, "void"),
            ("i1", ..) => (1, "bit,int,ints"),
            (_, Some(bits @ ..=WIDEST), _) => (bits, "int,ints"),
            (_, _, Some(bits)) => (bits, "bytes"),
            ("half" | "bfloat", ..) => (16, "float,floats,half"),
            ("float", ..) => (32, "float,floats,single"),
            ("double", ..) => (64, "float,floats,double"),
            ("x86_fp80", ..) => (80, "float,floats,long"),
            ("fp128" | "ppc_fp128", ..) => (128, "float,floats,long"),
            ("ptr", ..) => (0, "pointer,pointers,plain"),
            _ if text.starts_with("ptr ") => (0, "pointer,pointers"),
            _ if text.starts_with("target(") => (0, "target"),
            _ => return,
        };
        ty.bits = bits;
        ty.add(true, classes);
        ty.add(!ty.has("void,target"), "data,sized,zero");
        ty.add(text == &*self.code, "code");
    }
}
