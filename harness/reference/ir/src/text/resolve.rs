//! From a tree to interned types.

use super::error::{Located, ParseErrorKind, at};
use super::parse::{Declaration, Node, Tree};
use crate::module::target_info;
use crate::release::Rule;
use crate::spelling::Sigil;
use crate::structured::Value;
use crate::types::deeper_node;
use crate::{Name, Position, Type, TypeError, TypeId, Types};

/// Interns every root. Gives the type of each node that is in one, and that of the last root.
pub(super) fn resolve(
    tree: &Tree,
    types: &mut Types,
) -> Result<(Vec<TypeId>, Option<TypeId>), Located> {
    let states = vec![State::Waiting; tree.nodes.len()];
    let mut resolver = Resolver { tree, types, states, pointees: Vec::new() };
    let mut last = None;
    for &root in &tree.roots {
        last = Some(resolver.node(root, 1)?);
    }
    while let Some(node) = resolver.pointees.pop() {
        let pointee = resolver.node(node, 1)?;
        let start = tree.nodes[node.index()].0;
        resolver.types.check(pointee, Position::Pointee).map_err(|error| at(start, error))?;
    }
    let id = |state: &State| if let State::Done(id) = state { *id } else { TypeId::default() };
    Ok((resolver.states.iter().map(id).collect(), last))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Waiting,
    Started,
    Done(TypeId),
}

struct Resolver<'a> {
    tree: &'a Tree,
    types: &'a mut Types,
    states: Vec<State>,
    /// What typed pointers point to. They wait until the end, since a struct may point to itself.
    pointees: Vec<TypeId>,
}

impl Resolver<'_> {
    fn node(&mut self, node: TypeId, depth: usize) -> Result<TypeId, Located> {
        if let State::Done(id) = self.states[node.index()] {
            return Ok(id);
        }
        let (start, what) = &self.tree.nodes[node.index()];
        let depth = deeper_node(depth).map_err(|error| at(*start, error))?;
        self.states[node.index()] = State::Started;
        let id = match what {
            Node::Named(name) => self.named(name, node, depth)?,
            Node::PointerTo(pointee, space) => {
                self.pointees.push(*pointee);
                self.intern(Type::Pointer(*space), *start)?
            }
            Node::Type(ty) => {
                if let Type::Function { parameters, .. } = ty {
                    parameters.iter().try_for_each(|&parameter| self.has_body_yet(parameter))?;
                }
                let ty = self.with_parts(ty, depth)?;
                self.intern(ty, *start)?
            }
            Node::Declared(Declaration { ty, fields }) => {
                let (ty, mut fields) = (self.with_parts(ty, depth)?, fields.clone());
                for field in &mut fields {
                    if let Value::Type(id) = &mut field.value {
                        *id = self.node(*id, depth)?;
                    }
                }
                let stored = target_info::stored(&fields, self.intern(Type::Void, *start)?);
                let stored = stored.map_err(|error| at(*start, ParseErrorKind::Module(error)))?;
                self.types.declare(ty, stored).map_err(|error| at(*start, error))?
            }
        };
        self.states[node.index()] = State::Done(id);
        Ok(id)
    }

    fn with_parts(&mut self, ty: &Type, depth: usize) -> Result<Type, Located> {
        let mut ty = ty.clone();
        for part in ty.parts_mut() {
            *part = self.node(*part, depth)?;
        }
        Ok(ty)
    }

    /// A struct is opaque until the end of its definition, and later releases refuse an opaque
    /// parameter.
    fn has_body_yet(&self, parameter: TypeId) -> Result<(), Located> {
        match &self.tree.nodes[parameter.index()] {
            (start, Node::Named(name))
                if !self.types.release().has(Rule::OpaqueParameters)
                    && self.tree.definitions.get(name).is_some_and(|&end| end > parameter) =>
            {
                let part = Sigil('%', name).to_string();
                Err(at(*start, TypeError::Part { part, position: Position::Parameter }))
            }
            _ => Ok(()),
        }
    }

    fn intern(&mut self, ty: Type, start: usize) -> Result<TypeId, Located> {
        self.types.intern(ty).map_err(|error| at(start, error))
    }

    fn named(&mut self, name: &Name, usage: TypeId, depth: usize) -> Result<TypeId, Located> {
        let error = |kind: fn(String) -> ParseErrorKind| {
            at(self.tree.nodes[usage.index()].0, kind(Sigil('%', name).to_string()))
        };
        let Some(&definition) = self.tree.definitions.get(name) else {
            return self.types.named(name).ok_or_else(|| error(ParseErrorKind::Undefined));
        };
        if !self.tree.is_struct(definition) && definition >= usage {
            return Err(error(ParseErrorKind::UsedEarly));
        }
        if self.states[definition.index()] == State::Started {
            return Err(error(match self.types.release().has(Rule::RecursiveStructs) {
                true => |_| ParseErrorKind::NotModelled("a struct that contains itself"),
                false => ParseErrorKind::Recursive,
            }));
        }
        self.node(definition, depth)
    }
}
