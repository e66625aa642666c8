//! Functions of one block, their calls, and the types of their values.

use std::collections::HashSet;

use bitparity_ir::{Type, TypeId};
use spirv::{Decoration, FunctionParameterAttribute, Op, StorageClass};

use super::function::{Function, Passing, Role};
use super::{Linkage, Registry, TYPED_POINTER};
use crate::error::{Result, ensure};
use crate::module::{Body, Note};
use crate::{Id, Instruction, Operand, Rule};

impl Registry {
    /// Declares a function. It can be called and pointed to at once, and is defined by
    /// [`finish`](Self::finish).
    pub fn function(&mut self, function: &Function) -> Result<Id> {
        self.check_symbol(&function.name, Rule::Function)?;
        let (place, signature) = self
            .attempt(|registry| registry.declare(function))
            .map_err(|error| error.at(|| format!("the function {:?}", function.name)))?;
        let Body { function: id, parameters, .. } = self.module.body(place).clone();
        self.record(id, signature, &function.name);
        self.functions.places.insert(id, place);
        self.functions.by_name.insert(function.name.clone(), id);
        let mut parts = self.types[signature].parts();
        let result = parts.next().expect("a function has a result");
        match &self.types[result] {
            Type::Struct { .. } | Type::Array { .. } => {
                self.tables.replaced_returns.insert(id, result)
            }
            Type::Target { name, .. } if name == TYPED_POINTER => {
                self.tables.return_types.insert(id, result)
            }
            _ => None,
        };
        for (parameter, ty) in parameters.into_iter().zip(parts) {
            self.functions
                .assigned
                .extend(self.module[parameter].ty.map(|ty| ((id, parameter), ty)));
            if let Type::Target { name, types, .. } = &self.types[ty]
                && name == TYPED_POINTER
            {
                self.tables.element_types.insert(parameter, types[0]);
            }
        }
        Ok(id)
    }

    fn declare(&mut self, function: &Function) -> Result<(usize, TypeId)> {
        let signature = self.signature(function)?;
        let ty = self.lower(signature)?;
        let parts: Vec<_> = self.module[ty].uses().collect();
        let is_entry_point = function.role == Role::EntryPoint;
        let is_defined =
            function.role != Role::Import && function.linkage != Linkage::AvailableExternally;
        let returns_nothing = self.module[parts[0]].op == Op::TypeVoid;
        let is_plain =
            returns_nothing && is_defined && (self.module.is_kernel() || parts.len() == 1);
        ensure!(
            !is_entry_point || is_plain,
            Function,
            "an entry point has no result, and a shader's no parameter"
        );
        ensure!(
            is_defined || function.linkage != Linkage::Internal,
            Function,
            "an import cannot be internal"
        );
        let is_logical = !self.module.is_kernel() && self.module[parts[0]].op == Op::TypePointer;
        ensure!(!is_logical, Function, "a shader's function cannot return a pointer");
        let linkage =
            self.linkage(&function.name, function.linkage, is_defined).filter(|_| !is_entry_point);
        // An entry point's name must fit its instruction, where it follows two more words.
        let fits =
            function.name.len() / 4 + 4 < crate::limits::WORDS && !function.name.contains('\0');
        ensure!(fits, Limit, "its name is too long, or has a zero byte");
        let head =
            Instruction::typed(Op::Function, parts[0], [Operand::Literal(0), Operand::Id(ty)]);
        let id = self.module.number(head, linkage.into_iter().collect())?;
        let mut parameters = Vec::new();
        for (at, &ty) in parts[1..].iter().enumerate() {
            let is_copy = matches!(function.passing.get(&at), Some(Passing::ByValue(_)))
                && self.module.is_kernel();
            let by_value = Note::new(
                Decoration::FuncParamAttr,
                Some(FunctionParameterAttribute::ByVal as u32),
            );
            let parameter = Instruction::typed(Op::FunctionParameter, ty, []);
            parameters.push(
                self.module.number(parameter, is_copy.then_some(by_value).into_iter().collect())?,
            );
        }
        let label = is_defined
            .then(|| self.module.number(Instruction::new(Op::Label, []), Vec::new()))
            .transpose()?;
        let body =
            Body { function: id, parameters, label, calls: Vec::new(), end: None, is_entry_point };
        Ok((self.module.add_function(body)?, signature))
    }

    /// The function's type, with the pointees that its attributes give.
    fn signature(&mut self, function: &Function) -> Result<TypeId> {
        let mut signature = self.types[function.signature].clone();
        let Type::Function { parameters, .. } = &mut signature else {
            return Err(Rule::Function.error("its type is no function type"));
        };
        let mut passing: Vec<_> = function.passing.iter().collect();
        passing.sort_by_key(|&(at, _)| at);
        for (&at, &(Passing::ByReference(pointee) | Passing::ByValue(pointee))) in passing {
            let Some(&Type::Pointer(space)) = parameters.get(at).map(|&ty| &self.types[ty]) else {
                return Err(Rule::Function.error(format!("parameter {at} is no `ptr`")));
            };
            parameters[at] = self.typed_pointer(pointee, space)?;
        }
        self.intern(signature)
    }

    /// The function with this name.
    pub fn function_named(&self, name: &str) -> Option<Id> {
        self.functions.by_name.get(name).copied()
    }

    /// The `OpFunctionParameter`s of a function.
    pub fn parameters(&self, function: Id) -> &[Id] {
        self.functions
            .places
            .get(&function)
            .map_or(&[], |&place| &self.module.body(place).parameters)
    }

    /// The function that a constant function pointer stands for.
    pub fn function_of_pointer(&self, pointer: Id) -> Option<Id> {
        self.module[pointer]
            .id(0)
            .filter(|_| self.module[pointer].op == Op::ConstantFunctionPointerINTEL)
    }

    /// Adds a call to the end of `caller`, and gives its result.
    pub fn call(&mut self, caller: Id, callee: Id, arguments: &[Id]) -> Result<Id> {
        let (place, called) = (self.open(caller)?, self.module.body(self.place(callee)?));
        ensure!(!called.is_entry_point, Function, "an entry point cannot be called");
        let is_forward = called.label.is_some() && called.end.is_none();
        let fits = called.parameters.len() == arguments.len()
            && called
                .parameters
                .iter()
                .zip(arguments)
                .all(|(&p, &a)| self.is_value(caller, a, self.module[p].ty));
        ensure!(fits, Function, "the arguments do not fit the parameters of {callee}");
        let can_pass = |&argument: &Id| {
            use StorageClass::{Function, Private, UniformConstant, Workgroup};
            let class = self.module[argument].ty.and_then(|ty| self.module.storage_class(ty));
            let is_object =
                matches!(self.module[argument].op, Op::Variable | Op::FunctionParameter);
            class.is_none_or(|class| {
                is_object && matches!(class, Function | Private | UniformConstant | Workgroup)
            })
        };
        ensure!(
            self.module.is_kernel() || arguments.iter().all(can_pass),
            Function,
            "a shader cannot pass this pointer"
        );
        let closes_cycle = self.module.is_vulkan() && self.check_recursion(caller, callee)?;
        let result = self.module[callee].ty.expect("a function has a result type");
        let operands: Vec<_> =
            [&callee].into_iter().chain(arguments).copied().map(Operand::Id).collect();
        let call = self
            .module
            .number(Instruction::typed(Op::FunctionCall, result, operands), Vec::new())?;
        self.module.body_mut(place).calls.push(call);
        self.functions.assigned.insert((caller, call), result);
        self.functions.recursive.extend(closes_cycle.then_some(caller));
        if is_forward {
            self.functions.forward_calls.entry(callee).or_default().push(call);
        }
        Ok(call)
    }

    /// The calls of a function that were made before it was finished.
    pub fn forward_calls(&self, function: Id) -> &[Id] {
        self.functions.forward_calls.get(&function).map_or(&[], Vec::as_slice)
    }

    /// Ends a function with a return. One that is never finished ends in `OpUnreachable`.
    pub fn finish(&mut self, function: Id, value: Option<Id>) -> Result<()> {
        let (place, result) = (self.open(function)?, self.module[function].ty);
        let is_void = result.is_some_and(|ty| self.module[ty].op == Op::TypeVoid);
        let fits =
            value.map_or(is_void, |value| !is_void && self.is_value(function, value, result));
        ensure!(fits, Function, "the value does not fit the result of {function}");
        let op = if is_void { Op::Return } else { Op::ReturnValue };
        self.module.body_mut(place).end =
            Some(Instruction::new(op, Vec::from_iter(value.map(Operand::Id))));
        Ok(())
    }

    /// An id for a value whose instruction the caller writes itself.
    pub fn new_value(&mut self) -> Result<Id> {
        self.module.number(Instruction::new(Op::Nop, []), Vec::new())
    }

    /// Lowers `ty`, and makes it the type of `value` within `function`.
    pub fn assign_type(&mut self, function: Id, value: Id, ty: TypeId) -> Result<Id> {
        self.place(function)?;
        let lowered = self.lower(ty)?;
        let fits = self.module[value].op == Op::Nop
            || self.assigned_type(function, value) == Some(lowered);
        ensure!(fits, Function, "{value} has a type of its own, or is another function's");
        self.functions.assigned.insert((function, value), lowered);
        Ok(lowered)
    }

    /// The type of `value` within `function`. Constants and variables have theirs in every one.
    pub fn assigned_type(&self, function: Id, value: Id) -> Option<Id> {
        let is_local = matches!(
            self.module[value].op,
            Op::FunctionParameter | Op::FunctionCall | Op::Function
        );
        let own = self.module[value].ty.filter(|_| !is_local);
        self.functions.assigned.get(&(function, value)).copied().or(own)
    }

    fn is_value(&self, function: Id, value: Id, ty: Option<Id>) -> bool {
        self.module[value].op != Op::Nop && self.assigned_type(function, value) == ty
    }

    fn place(&self, function: Id) -> Result<usize> {
        let place = self.functions.places.get(&function).copied();
        place.ok_or_else(|| Rule::Function.error(format!("{function} is no function")))
    }

    fn open(&self, function: Id) -> Result<usize> {
        let place = self.place(function)?;
        let body = self.module.body(place);
        ensure!(
            body.label.is_some() && body.end.is_none(),
            Function,
            "{function} has no open body"
        );
        Ok(place)
    }

    /// Whether a call would close a cycle. Vulkan forbids only those that an entry point leads to.
    fn check_recursion(&self, caller: Id, callee: Id) -> Result<bool> {
        let reached = self.reached_from(vec![callee]);
        let closes_cycle = reached.contains(&caller);
        if closes_cycle || !reached.is_disjoint(&self.functions.recursive) {
            let bodies = self.functions.places.values().map(|&place| self.module.body(place));
            let entry_points = bodies.filter(|body| body.is_entry_point).map(|body| body.function);
            let is_live = self.reached_from(entry_points.collect()).contains(&caller);
            ensure!(!is_live, Function, "in Vulkan an entry point cannot lead to recursion");
        }
        Ok(closes_cycle)
    }

    /// These functions, and all that they call at any depth.
    fn reached_from(&self, mut next: Vec<Id>) -> HashSet<Id> {
        let mut seen: HashSet<_> = next.iter().copied().collect();
        while let Some(function) = next.pop() {
            let calls = &self.module.body(self.functions.places[&function]).calls;
            let callees = calls.iter().filter_map(|&call| self.module[call].id(0));
            next.extend(callees.filter(|&id| seen.insert(id)));
        }
        seen
    }
}
