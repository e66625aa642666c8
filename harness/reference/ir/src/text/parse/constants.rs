//! Constants, other than expressions.

use num_bigint::BigInt;

use super::state::Parser;
use crate::module::{ConstantId, ConstantKind as Kind, Id, Opcode, Value};
use crate::release::Rule;
use crate::spelling::Sigil;
use crate::text::error::{Located, ParseErrorKind, Parsed, at, broken, placed};
use crate::text::floats;
use crate::text::lex::Token;
use crate::text::numbers::Number;
use crate::types::{is_float, scalar_bits};
use crate::{Name, Type, TypeId};

impl Parser<'_> {
    pub(super) fn typed_constant(&mut self) -> Parsed<ConstantId> {
        self.ty().and_then(|ty| self.constant(ty))
    }

    pub(super) fn misfit(&self, start: usize, what: &str, ty: TypeId) -> Located {
        placed(start)(self.module.misfit(what, ty))
    }

    pub(super) fn constant(&mut self, ty: TypeId) -> Parsed<ConstantId> {
        let (start, outer) = (self.start(), self.syntax.descend()?);
        let id = self.constant_of(ty, start)?;
        self.syntax.depth = outer;
        match self.module.constants[id].ty {
            own if own == ty => Ok(id),
            own => Err(self.misfit(start, &format!("a `{}`", self.module.types.brief(own)), ty)),
        }
    }

    fn constant_of(&mut self, ty: TypeId, start: usize) -> Parsed<ConstantId> {
        let (word, own) = (self.syntax.lexer.word(), &self.module.types[ty]);
        // LLVM builds a constant as it reads it, and so needs a struct's body by then.
        let has_values = match own {
            Type::Opaque(_) => self.release().has(Rule::OpaqueParameters),
            _ => !matches!(own, Type::Void | Type::Label | Type::Function { .. }),
        };
        let (fits, made) = match (word, &self.syntax.lexer.token) {
            ("[" | "{" | "<", _) => return self.list(ty),
            ("blockaddress" | "dso_local_equivalent" | "no_cfi", _) => return self.of_global(ty),
            ("splat" | "ptrauth", _) => return self.enclosed(ty),
            (_, Token::Global(name)) => {
                let id = self.global_named(&name.clone(), ty, start)?;
                (true, Ok(self.module.globals[id].address))
            }
            (_, Token::Bytes(bytes)) => (
                self.module.is_string(ty),
                self.module.data(ty, bytes.iter().map(|&byte| byte.into())),
            ),
            ("zeroinitializer", _) => (has_values, self.module.zero(ty)),
            ("undef", _) => (has_values, self.module.constants.add(ty, Kind::Undef)),
            ("poison", _) => (has_values, self.module.constants.add(ty, Kind::Poison)),
            ("null", _) => (matches!(own, Type::Pointer(_)), self.module.zero(ty)),
            ("none", _) => (*own == Type::Token, self.module.zero(ty)),
            ("true" | "false", _) => {
                (ty == self.module.common.bit, self.module.number(ty, &[(word == "true").into()]))
            }
            _ => match Opcode::named(word) {
                Some(opcode) => return self.expression(opcode),
                None => return self.number(ty),
            },
        };
        if !fits {
            return Err(self.misfit(start, if word.is_empty() { "a string" } else { word }, ty));
        }
        self.lexer().advance().and(made.map_err(placed(start)))
    }

    fn literal(&mut self, expected: &'static str) -> Parsed<Number> {
        let (checks_halves, lexer) = (self.release().has(Rule::CheckedHalfLiterals), self.lexer());
        let number = Number::parse(lexer.text_at_hand())
            .transpose()
            .map_err(|why| broken(lexer.start, "limit", why))?;
        if checks_halves && number.as_ref().is_some_and(Number::is_too_wide) {
            return Err(lexer.unexpected("a float of at most 16 bits"));
        }
        lexer.require(number, expected)
    }

    pub(super) fn integer(&mut self) -> Parsed<BigInt> {
        let unexpected = |start| broken(start, "syntax", "expected an integer, found a float");
        let start = self.start();
        if let Number::Integer(value) = self.literal("an integer")? {
            Ok(value)
        } else {
            Err(unexpected(start))
        }
    }

    fn number(&mut self, ty: TypeId) -> Parsed<ConstantId> {
        let (start, word, own) = (self.start(), self.lexer().word(), self.module.types[ty].clone());
        let words = if self.release().has(Rule::FloatWords)
            && is_float(&own)
            && floats::is_in_words(word)
        {
            self.lexer().advance()?;
            let payload = (word.ends_with("nan") && !word.ends_with("qnan"))
                .then(|| self.payload())
                .transpose()?;
            floats::parse(&own, word, payload)
                .map(|bits| vec![bits as u64, (bits >> 64) as u64])
                .ok_or("this float")
        } else {
            match self.literal("a constant")? {
                // Its letter then gives only a width.
                Number::Exact(format, bits)
                    if self.release().has(Rule::FloatWords)
                        && is_float(&own)
                        && scalar_bits(&own) == scalar_bits(&format) =>
                {
                    Number::Exact(own.clone(), bits).bits(&own)
                }
                number => number.bits(&own),
            }
        };
        let words = words.map_err(|what| self.misfit(start, what, ty))?;
        self.spend(start, size_of_val(&words[..]))?;
        self.module.number(ty, &words).map_err(placed(start))
    }

    /// That of a NaN, between round brackets.
    fn payload(&mut self) -> Parsed<u128> {
        let lexer = self.lexer();
        lexer.expect("`(`")?;
        let digits = lexer
            .word()
            .strip_prefix("0x")
            .and_then(|digits| u128::from_str_radix(digits, 16).ok());
        let payload = lexer.require(digits, "a hexadecimal number")?;
        lexer.expect("`)`").map(|()| payload)
    }

    fn parts(&mut self, close: &'static str) -> Parsed<Vec<ConstantId>> {
        let mut parts = Vec::new();
        while self.lexer().has_item(parts.is_empty(), close)? {
            parts.push(self.typed_constant()?);
        }
        Ok(parts)
    }

    fn list(&mut self, ty: TypeId) -> Parsed<ConstantId> {
        let (start, open) = (self.start(), self.lexer().word());
        self.lexer().advance()?;
        let is_packed = open == "<" && self.lexer().eat("{")?;
        let parts = self.parts(if open == "[" {
            "`]`"
        } else if open == "{" || is_packed {
            "`}`"
        } else {
            "`>`"
        })?;
        if is_packed {
            self.lexer().expect("`>`")?;
        }
        let (types, release) = (&self.module.types, self.release());
        let is_opaque =
            |part: &ConstantId| matches!(types[self.module.constants[*part].ty], Type::Opaque(_));
        match (open, &types[ty]) {
            ("[", _) if !release.has(Rule::OpaqueParameters) && parts.iter().any(is_opaque) => {
                return Err(broken(
                    start,
                    "array-element",
                    "a struct must be defined before an array of its values",
                ));
            }
            // It has no element to take a type from.
            ("[", Type::Array { count: 0, .. }) if parts.is_empty() => {
                let kind =
                    if release.has(Rule::EmptyArrayIsPoison) { Kind::Poison } else { Kind::Undef };
                self.module.constants.add(ty, kind)
            }
            // It has no fields as yet, and so all of them are zero.
            ("{", Type::Opaque(_)) if parts.is_empty() => self.module.constants.add(ty, Kind::Zero),
            ("[", Type::Array { .. }) => self.module.aggregate(ty, parts),
            ("<", Type::Vector { .. }) if !is_packed => self.module.aggregate(ty, parts),
            ("{" | "<", &Type::Struct { packed, .. })
                if packed == is_packed && (open == "{" || is_packed) =>
            {
                self.module.aggregate(ty, parts)
            }
            _ => return Err(self.misfit(start, &format!("a list in `{open}`"), ty)),
        }
        .map_err(placed(start))
    }

    /// `splat (...)` or `ptrauth (...)`.
    fn enclosed(&mut self, ty: TypeId) -> Parsed<ConstantId> {
        let (start, word, release, common) =
            (self.start(), self.lexer().word(), self.release(), self.module.common);
        if !release.has(if word == "splat" { Rule::SplatsParsed } else { Rule::SignedPointers }) {
            return Err(self.foreign(start, format_args!("`{word}`")));
        }
        self.lexer().advance()?;
        self.lexer().expect("`(`")?;
        let mut parts = self.parts("`)`")?;
        let count = if release.has(Rule::DeactivationSymbols) { 5 } else { 4 };
        if let ("splat", &[element]) = (word, &parts[..]) {
            self.spend(start, self.module.sequence(ty).map_or(0, |(count, _)| count as usize))?;
            return self.module.splat(ty, element).map_err(placed(start));
        } else if word == "splat" || !(2..=count).contains(&parts.len()) {
            return Err(broken(
                start,
                "operand-count",
                format!("`{word}` cannot have {} operands", parts.len()),
            ));
        }
        let defaults =
            [self.module.constants.leaf(common.long, Kind::Zero), common.null, common.null];
        parts.extend(&defaults[parts.len() - 2..count - 2]);
        let is_number = |at: usize, ty| {
            let own = &self.module.constants[parts[at]];
            own.ty == ty && own.kind.low().is_some()
        };
        if !(is_number(1, common.word) && is_number(2, common.long)) {
            return Err(broken(
                start,
                "operand-type",
                "`ptrauth` needs an i32 as its key, and an i64 after that",
            ));
        }
        self.module
            .constants
            .add(self.module.constants[parts[0]].ty, Kind::PtrAuth(parts.into()))
            .map_err(placed(start))
    }

    /// `blockaddress(@f, %block)`, `dso_local_equivalent @f` or `no_cfi @f`.
    fn of_global(&mut self, ty: TypeId) -> Parsed<ConstantId> {
        let (start, word) = (self.start(), self.lexer().word());
        self.lexer().advance()?;
        if word == "blockaddress" {
            self.lexer().expect("`(`")?;
        }
        let name =
            if let Token::Global(name) = &self.lexer().token { Some(name.clone()) } else { None };
        let name = self.lexer().require(name, "the name of a function")?;
        let function = self.global_named(&name, ty, start)?;
        let address = self.module.globals[function].address;
        if word != "blockaddress" {
            let kind =
                if word == "no_cfi" { Kind::NoCfi(address) } else { Kind::Equivalent(address) };
            return self.module.constants.add(ty, kind).map_err(placed(start));
        }
        self.lexer().expect("`,`")?;
        let name =
            if let Token::Name(name) = &self.lexer().token { Some(name.clone()) } else { None };
        let name: Name = self.lexer().require(name, "the name of a block")?;
        self.lexer().expect("`)`")?;
        let undefined = || at(start, ParseErrorKind::Undefined(Sigil('%', &name).to_string()));
        let block = match (&mut self.locals, self.names.blocks.get(&function)) {
            (Some(locals), _) if locals.function == function => {
                let value =
                    locals.value(self.module, name.clone(), self.module.common.label, start)?;
                if let Value::Block(block) = value { block } else { return Err(undefined()) }
            }
            (_, Some(blocks)) => *blocks.get(&name).ok_or_else(undefined)?,
            _ => {
                let promised = self.names.promised.entry(function).or_default().entry(name);
                let index = promised.index();
                promised.or_insert(start);
                Id::new(index)
            }
        };
        self.module.constants.add(ty, Kind::BlockAddress(address, block)).map_err(placed(start))
    }
}
