//! Calls: of a class's functions, of the library's, and casts, which look like calls.

use replab_arena::actor;
use replab_engine::ClassId;
use replab_engine::tools::Value;

use super::body::Body;
use super::places::Place;
use super::symbols::{Param, Signature};
use crate::compiler::diagnostic::{Checked, Reported};
use crate::compiler::syntax::{Expression, Form, Name, Receiver, Span};
use crate::runtime::code::{Call, Op};
use crate::runtime::interpreter::NATIVES;
use crate::runtime::types::Ty;

impl Body<'_, '_, '_> {
    /// With nothing before the name.
    pub fn call(&mut self, name: Name, arguments: &[Expression]) -> Checked<Ty> {
        let class = self.checker.class;

        let function = self.checker.function(class, name.text);
        // `Trigger(Other)` is a cast, and `Trigger(Other, Instigator)` a call.
        if let ([operand], Some(ty)) = (arguments, self.checker.type_named(name.text))
            && function.as_ref().is_none_or(|function| function.params.len() != 1)
        {
            return self.cast(name, operand, ty);
        }
        match (&*name.key(), arguments) {
            _ if function.is_some() => {}
            ("nameof", [operand]) => {
                self.push(Value::Text(operand.label.text.into()));
                if operand.is_word() || operand.name().is_some() {
                    return Ok(Ty::Name);
                }
                return Err(self.checker.diagnostics.error(name, "`NameOf` takes a name".into()));
            }
            ("arraycount", [operand]) => {
                let length = self.place(operand)?.ty.zero().items().len();
                self.push(Value::Int(length.max(1) as i64));
                return Ok(Ty::Int);
            }
            ("sleep" | "finishanim" | "finishinterpolation" | "moveto" | "movetoward", _) => {
                return Err(self.checker.diagnostics.lacks(
                    name,
                    "latent functions",
                    "use `SetTimer`",
                ));
            }
            ("gotostate" | "isinstate" | "getstatename" | "pushstate" | "popstate", _) => {
                return Err(self.checker.diagnostics.lacks(
                    name,
                    "states",
                    "keep the state in an enum variable",
                ));
            }
            _ => {}
        }
        self.emit(Op::PushSelf);
        self.call_on(class, name, arguments)
    }

    pub fn is_unknown(&self, name: Name) -> bool {
        !name.is_any("NameOf ArrayCount IsInState")
            && self.checker.type_named(name.text).is_none()
            && self.checker.function(self.checker.class, name.text).is_none()
            && !NATIVES.iter().any(|native| name.is(native.name))
    }

    /// `PlayerController(Owner)`: an unknown name around a reference is a class that Replab lacks.
    pub fn opaque_cast(&mut self, name: Name, operand: &Expression) -> Checked<Ty> {
        let from = self.value(operand)?;
        if !from.is_reference() {
            return Err(self.undeclared(self.checker.class, name));
        }
        self.checker.note_opaque(name);
        self.convert(&from, &Ty::Opaque);
        Ok(Ty::Opaque)
    }

    pub fn method(
        &mut self,
        receiver: &Receiver,
        name: Name,
        arguments: &[Expression],
    ) -> Checked<Ty> {
        let object = match receiver {
            Receiver::Implicit | Receiver::OwnClass => return self.call(name, arguments),
            Receiver::Super(at, class) => return self.call_super(*at, *class, name, arguments),
            Receiver::Static(at) => {
                let fix = "call it on an actor";
                return Err(self.checker.diagnostics.lacks(*at, "static calls on a class", fix));
            }
            Receiver::Object(object) => object,
        };
        if self.is_level(object) {
            return Err(self.lacks_member(object, name));
        }
        match self.value(object)? {
            Ty::Actor(class) => self.call_on(class, name, arguments),
            // It can only be None, so the arguments would never be looked at.
            Ty::Opaque | Ty::Unknown => {
                self.emit(Op::Pop);
                self.emit(Op::AccessNone(name.text.into()));
                Ok(Ty::Unknown)
            }
            other => {
                let message = format!("{} has no functions", self.checker.describe(&other));
                Err(self.checker.diagnostics.error(name, message))
            }
        }
    }

    /// The actor is on the stack already.
    fn call_on(&mut self, class: ClassId, name: Name, arguments: &[Expression]) -> Checked<Ty> {
        if let Some(signature) = self.checker.function(class, name.text) {
            return self.call_function(class, false, &signature, name, arguments);
        }
        match NATIVES.iter().position(|native| name.is(native.name)) {
            Some(native) => self.call_native(native, name, arguments),
            None => Err(self.undeclared(class, name)),
        }
    }

    fn call_super(
        &mut self,
        at: Span,
        class: Option<Name>,
        name: Name,
        arguments: &[Expression],
    ) -> Checked<Ty> {
        let parent = self.checker.parents[self.checker.class.index()];
        let named = class.map(|class| self.checker.class_named(class.text));
        let Some(class) = named.unwrap_or(Some(parent)).filter(|id| self.checker.is_a(parent, *id))
        else {
            return Err(self
                .checker
                .diagnostics
                .error(at, "this is not a class above this one".into()));
        };
        let signature = self.checker.function(class, name.text);
        // Unreal's parents have many functions that ours lack, and a Pawn's own Timer respawns it.
        let is_absent =
            signature.as_ref().is_none_or(|s| s.is_built_in && s.slot == actor::TIMER.slot);
        if is_absent && name.is(&self.code.name) {
            self.push(self.returns.zero());
            return Ok(self.returns.clone());
        }
        self.emit(Op::PushSelf);
        match signature {
            Some(signature) => self.call_function(class, true, &signature, name, arguments),
            None => self.call_on(class, name, arguments),
        }
    }

    fn call_function(
        &mut self,
        class: ClassId,
        is_super: bool,
        signature: &Signature,
        name: Name,
        arguments: &[Expression],
    ) -> Checked<Ty> {
        let Signature { slot, params, returns, .. } = signature;
        // Each version of Unreal gives the events more parameters.
        let is_event = signature.is_built_in && *slot < actor::FUNCTIONS;
        if arguments.len() > params.len() && !is_event {
            return Err(self.wrong_count(name, params.len(), arguments));
        }
        let mut outs = Vec::new();
        for (index, param) in params.iter().enumerate() {
            let place = match (given(arguments, index), &param.default) {
                (Some(argument), _) => self.argument(argument, param)?,
                (None, Some(default)) => {
                    self.push(default.clone());
                    None
                }
                (None, None) => return Err(self.wrong_count(name, params.len(), arguments)),
            };
            outs.extend(param.out.then(|| place.map(|place| self.intern_place(&place))));
        }
        let call = Call {
            name: name.text.into(),
            class,
            slot: *slot,
            is_super,
            arguments: params.len(),
            returns: self.checker.pools.ty(returns),
            outs,
        };
        let call = self.checker.pools.calls.intern(call);
        self.emit(Op::Call(call));
        Ok(returns.clone())
    }

    /// Returns where an `out` parameter goes back to.
    fn argument(&mut self, argument: &Expression, param: &Param) -> Checked<Option<Place>> {
        if param.coerce && param.ty.is_text() {
            self.cast(argument.label, argument, Ty::String)?;
            self.convert(&Ty::String, &param.ty);
            return Ok(None);
        }
        if !param.out {
            return self.value_as(argument, &param.ty).map(|()| None);
        }
        let place = self.assignable(argument)?;
        self.load(&place);
        self.coerce(argument.label, &place.ty, &param.ty)?;
        if place.ty != param.ty && place.ty != Ty::Unknown {
            let message =
                format!("an `out` argument must be of type {}", self.checker.describe(&param.ty));
            return Err(self.checker.diagnostics.error(argument.label, message));
        }
        Ok(Some(place))
    }

    fn call_native(
        &mut self,
        native_index: usize,
        name: Name,
        arguments: &[Expression],
    ) -> Checked<Ty> {
        let native = &NATIVES[native_index];
        if arguments.len() > native.params.len()
            || (0..native.required).any(|i| given(arguments, i).is_none())
        {
            return Err(self.wrong_count(name, native.params.len(), arguments));
        }
        let mut returns = native.returns.clone();
        for (index, ty) in native.params.iter().enumerate() {
            match given(arguments, index).filter(|_| *ty != Ty::Unknown) {
                Some(argument) if *ty == Ty::String => {
                    _ = self.cast(argument.label, argument, Ty::String)?
                }
                Some(argument) => {
                    let found = self.value(argument)?;
                    self.coerce(argument.label, &found, ty)?;
                    // Spawn returns an actor of the class that it is given.
                    match (ty, found) {
                        (Ty::Class(_), Ty::Class(class)) => returns = Ty::Actor(class),
                        (Ty::Class(_), _) => returns = Ty::Opaque,
                        _ => {}
                    }
                }
                None => self.push(Value::Actor(None)),
            }
        }
        self.checker.sets_owner |= name.is("SetOwner");
        self.emit(Op::Native(native_index));
        Ok(returns)
    }

    /// Its second argument is a condition.
    pub fn log(&mut self, name: Name, arguments: &[Expression]) -> Checked<Ty> {
        let skip = given(arguments, 1).map(|condition| self.jump_unless(condition));
        self.emit(Op::PushSelf);
        self.call_on(ClassId::ACTOR, name, arguments.get(..1).unwrap_or(&[]))?;
        self.emit(Op::Pop);
        self.land(skip.as_slice());
        self.push(Ty::Void.zero());
        Ok(Ty::Void)
    }

    fn wrong_count(&mut self, name: Name, wanted: usize, arguments: &[Expression]) -> Reported {
        let given =
            arguments.iter().filter(|argument| !matches!(argument.form, Form::Omitted)).count();
        let plural = if wanted == 1 { "" } else { "s" };
        self.checker.diagnostics.error(
            name,
            format!("`{}` takes {wanted} argument{plural}, and is given {given}", name.text),
        )
    }
}

fn given<'e, 'a>(arguments: &'e [Expression<'a>], index: usize) -> Option<&'e Expression<'a>> {
    arguments.get(index).filter(|argument| !matches!(argument.form, Form::Omitted))
}
