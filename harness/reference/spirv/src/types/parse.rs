//! From MLIR's syntax to types.

use std::fmt::Debug;

use spirv::{CooperativeMatrixUse, Dim, Scope, StorageClass};

use super::image::{DEPTHS, SAMPLER_USES};
use super::print::{ARRAYED, MULTISAMPLED, dim_name};
use super::scan::Scanner;
use super::{Decorated, Image, Member, Signedness, Type, TypeId, Types};
use crate::error::{Result, ensure};
use crate::limits;

impl Types {
    /// Reads one type, such as `!spirv.ptr<!spirv.array<4 x f32, stride=4>, Uniform>`.
    pub fn parse(&mut self, text: &str) -> Result<TypeId> {
        let mut parser =
            Parser { types: self, text: Scanner::new(text), enclosing: Vec::new(), depth: 0 };
        let id = parser.ty()?;
        if parser.text.is_at_end() { Ok(id) } else { Err(parser.text.expected("the end")) }
    }
}

struct Parser<'a> {
    types: &'a mut Types,
    text: Scanner<'a>,
    /// The names of the structs whose bodies are being read.
    enclosing: Vec<&'a str>,
    depth: usize,
}

fn scalar(word: &str) -> Option<Type> {
    let digits = word.trim_start_matches(|c: char| c.is_ascii_lowercase());
    let bits = digits.parse().ok()?;
    Some(match &word[..word.len() - digits.len()] {
        "i" => Type::Integer(bits, Signedness::Signless),
        "si" => Type::Integer(bits, Signedness::Signed),
        "ui" => Type::Integer(bits, Signedness::Unsigned),
        "f" if !digits.starts_with('0') => Type::Float(bits),
        "bf" if digits == "16" => Type::Bfloat,
        _ => return None,
    })
}

/// The one of `values` that has this name in Rust as in MLIR.
fn named<T: Debug>(values: impl IntoIterator<Item = T>, word: &str) -> Option<T> {
    values.into_iter().find(|value| format!("{value:?}") == word)
}

impl<'a> Parser<'a> {
    fn ty(&mut self) -> Result<TypeId> {
        let (at, outer) = (self.text.here(), self.depth);
        let id = self.nested().map_err(|error| self.text.locate(at, error));
        self.depth = outer;
        id
    }

    fn nested(&mut self) -> Result<TypeId> {
        self.depth = limits::deeper(self.depth)?;
        type Body<'a> = fn(&mut Parser<'a>) -> Result<TypeId>;
        let body: Body<'a> = if self.text.take("!") {
            let bodies: [(&str, Body<'a>); 8] = [
                ("spirv.array", |parser| parser.array(true)),
                ("spirv.rtarray", |parser| parser.array(false)),
                ("spirv.ptr", Self::pointer),
                ("spirv.struct", Self::structure),
                ("spirv.matrix", Self::matrix),
                ("spirv.image", Self::image),
                ("spirv.sampled_image", Self::sampled_image),
                ("spirv.coopmatrix", Self::cooperative_matrix),
            ];
            let meaning = |word| bodies.iter().find(|(name, _)| *name == word).map(|found| found.1);
            self.text.word("a type of the dialect `spirv`", meaning)?
        } else {
            let meaning = |word| if word == "vector" { Some(None) } else { scalar(word).map(Some) };
            match self.text.word("a type", meaning)? {
                Some(scalar) => return self.types.intern(scalar),
                None => Self::vector,
            }
        };
        self.text.expect("<")?;
        let id = body(self)?;
        self.text.expect(">").map(|()| id)
    }

    fn after_comma<T>(&mut self, what: &str, meaning: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        self.text.expect(",")?;
        self.text.word(what, meaning)
    }

    fn vector(&mut self) -> Result<TypeId> {
        let ty = Type::Vector { count: self.text.dimension()?, element: self.ty()? };
        self.types.intern(ty)
    }

    fn matrix(&mut self) -> Result<TypeId> {
        let ty = Type::Matrix { count: self.text.dimension()?, column: self.ty()? };
        self.types.intern(ty)
    }

    fn array(&mut self, has_count: bool) -> Result<TypeId> {
        let count = has_count.then(|| self.text.dimension()).transpose()?;
        let (element, mut stride) = (self.ty()?, None);
        if self.text.take(",") {
            self.text.word("`stride`", |word| (word == "stride").then_some(()))?;
            self.text.expect("=")?;
            stride = Some(self.text.number()?);
        }
        self.types.intern(Type::Array { count, element, stride })
    }

    fn pointer(&mut self) -> Result<TypeId> {
        let pointee = self.ty()?;
        let class =
            self.after_comma("a storage class", |word| word.parse::<StorageClass>().ok())?;
        self.types.intern(Type::Pointer(pointee, class))
    }

    fn image(&mut self) -> Result<TypeId> {
        let sampled = self.ty()?;
        let flag = |names: [&'static str; 2]| {
            move |word: &str| names.iter().position(|&name| name == word).map(|at| at == 1)
        };
        let mut dims = (0..7).filter_map(Dim::from_u32).chain([Dim::DimTileImageDataEXT]);
        let image = Image::new(
            self.after_comma("a dimension", |word| dims.find(|&dim| dim_name(dim) == word))?,
            self.after_comma("a kind of depth", |word| named(DEPTHS, word))?,
            self.after_comma("`Arrayed` or `NonArrayed`", flag(ARRAYED))?,
            self.after_comma("`SingleSampled` or `MultiSampled`", flag(MULTISAMPLED))?,
            self.after_comma("a use of samplers", |word| named(SAMPLER_USES, word))?,
            self.after_comma("an image format", |word| word.parse().ok())?,
        );
        self.types.intern(Type::Image(sampled, image))
    }

    fn sampled_image(&mut self) -> Result<TypeId> {
        let image = self.ty()?;
        self.types.intern(Type::SampledImage(image))
    }

    fn cooperative_matrix(&mut self) -> Result<TypeId> {
        let ty = Type::CooperativeMatrix {
            rows: self.text.dimension()?,
            columns: self.text.dimension()?,
            element: self.ty()?,
            scope: self
                .after_comma("a scope", |word| named((0..7).filter_map(Scope::from_u32), word))?,
            role: self.after_comma("a use of matrices", |word| {
                let at = super::print::ROLES.iter().position(|&name| name == word)?;
                CooperativeMatrixUse::from_u32(at as u32)
            })?,
        };
        self.types.intern(ty)
    }

    fn structure(&mut self) -> Result<TypeId> {
        let mut name = None;
        if !self.text.take("(") {
            let word = self.text.word("`(` or a name", Some)?;
            let is_enclosing = self.enclosing.contains(&word);
            if !self.text.take(",") {
                ensure!(is_enclosing, StructName, "`{word}` is not a struct around this place");
                return Ok(self.types.announce(word));
            }
            ensure!(!is_enclosing, StructName, "`{word}` is defined within itself");
            self.text.expect("(")?;
            name = Some(word);
        }
        self.enclosing.extend(name);
        let members = self.list(")", Self::member)?;
        self.enclosing.truncate(self.enclosing.len() - name.iter().len());
        let mut decorations = Vec::new();
        while !members.is_empty() && self.text.take(",") {
            decorations.push(self.decoration()?);
        }
        self.types.intern(Type::Struct { name: name.map(Into::into), members, decorations })
    }

    fn member(&mut self) -> Result<Member> {
        let mut member = Member { ty: self.ty()?, offset: None, decorations: Vec::new() };
        if !self.text.take("[") {
            return Ok(member);
        }
        if self.text.is_at_number() {
            member.offset = Some(self.text.number()?);
            if !self.text.take(",") {
                return self.text.expect("]").map(|()| member);
            }
            member.decorations.push(self.decoration()?);
            while self.text.take(",") {
                member.decorations.push(self.decoration()?);
            }
            return self.text.expect("]").map(|()| member);
        }
        Ok(Member { decorations: self.list("]", Self::decoration)?, ..member })
    }

    fn decoration(&mut self) -> Result<Decorated> {
        let decoration = self.text.word("a decoration", |word| word.parse().ok())?;
        Ok((decoration, self.text.take("=").then(|| self.text.number()).transpose()?))
    }

    fn list<T>(&mut self, end: &str, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.text.take(end) {
            if !items.is_empty() && !self.text.take(",") {
                return Err(self.text.expected(&format!("`,` or `{end}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }
}
