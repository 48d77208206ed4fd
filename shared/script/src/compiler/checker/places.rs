//! Names, members and items: whatever can stand on the left of `=`.

use replab_arena::actor;
use replab_engine::{ClassId, Text};

use super::body::Body;
use crate::compiler::diagnostic::{Checked, Reported};
use crate::compiler::syntax::{Expression, Form, Literal, Name};
use crate::runtime::code::{Holder, Op, Root, Step};
use crate::runtime::interpreter::{NATIVES, PROPERTIES};
use crate::runtime::types::Ty;

/// A `code::Place`, with what the checker knows of it.
#[derive(Clone)]
pub(super) struct Place {
    pub root: Root,
    pub path: Vec<Step>,
    pub ty: Ty,
    pub name: Text,
    pub is_const: bool,
}

impl Body<'_, '_, '_> {
    pub fn assignable(&mut self, expression: &Expression) -> Checked<Place> {
        let (place, label) = (self.place(expression)?, expression.label);
        if matches!(expression.form, Form::Default(..)) {
            return Err(self.checker.diagnostics.lacks(label, "assigning to a default", ""));
        }
        if place.is_const && place.ty != Ty::Unknown {
            return Err(self
                .checker
                .diagnostics
                .error(label, format!("`{}` cannot be assigned", label.text)));
        }
        self.checker.sets_owner |=
            matches!(place.root, Root::Variable(_, slot) if slot == actor::OWNER.slot);
        Ok(place)
    }

    /// Anything else is worked out into a temporary.
    pub fn place(&mut self, expression: &Expression) -> Checked<Place> {
        let label = expression.label;
        match &expression.form {
            Form::Name(name) => self.named(*name),
            // These are read as named constants are, and cost the same fuel.
            Form::Literal(Literal::None | Literal::Bool(_)) => {
                self.push_constant(expression).map(|ty| self.keep(ty).1)
            }
            Form::Member(object, name) => self.member(object, *name),
            Form::Default(of, name) => self.default(of.as_deref(), *name),
            Form::Index(array, index) => {
                let mut place = self.place(array)?;
                self.value_as(index, &Ty::Int)?;
                let (index, _) = self.keep(Ty::Int);
                match place.ty.clone() {
                    Ty::Array(shape) => place.ty = shape.parts[0].1.clone(),
                    Ty::Unknown => return Ok(place),
                    _ => {
                        return Err(self
                            .checker
                            .diagnostics
                            .error(label, "this is not an array".into()));
                    }
                }
                place.path.push(Step::Item(index));
                Ok(place)
            }
            _ => self.value(expression).map(|ty| self.keep(ty).1),
        }
    }

    fn named(&mut self, name: Name) -> Checked<Place> {
        let class = self.checker.class;
        if let Some(index) = self.locals.iter().position(|(local, _)| local.is(name.text)) {
            let (root, ty) = (Root::Local(index), self.locals[index].1.clone());
            return Ok(Place {
                root,
                path: Vec::new(),
                ty,
                name: name.text.into(),
                is_const: false,
            });
        }
        if let Some(place) = self.variable_of(Holder::Me, class, name)? {
            return Ok(place);
        }
        let (value, ty) =
            self.checker.constant_named(name.text).ok_or_else(|| self.undeclared(class, name))?;
        self.push(value);
        Ok(self.keep(ty).1)
    }

    fn variable_of(
        &mut self,
        holder: Holder,
        class: ClassId,
        name: Name,
    ) -> Checked<Option<Place>> {
        let (root, ty, is_const) = if let Some(variable) = self.checker.variable(class, name.text) {
            let ty = variable
                .ty
                .ok_or_else(|| self.checker.diagnostics.lacks(name, "dynamic arrays", ""))?;
            (Root::Variable(holder, variable.slot), ty, variable.is_const)
        } else if let Some(index) = PROPERTIES.iter().position(|property| name.is(property.name)) {
            let property = &PROPERTIES[index];
            let named = name.is("NetMode").then(|| self.checker.type_named("ENetMode")).flatten();
            (
                Root::Property(holder, index),
                named.unwrap_or(property.ty.clone()),
                property.set.is_none(),
            )
        } else {
            return Ok(None);
        };
        Ok(Some(Place { root, path: Vec::new(), ty, name: name.text.into(), is_const }))
    }

    /// Whether it is Unreal's `Level` or `WorldInfo`, and no variable of that name.
    pub fn is_level(&self, object: &Expression) -> bool {
        object.name().is_some_and(|name| {
            name.is_any("Level WorldInfo")
                && self.checker.variable(self.checker.class, name.text).is_none()
                && !self.locals.iter().any(|(local, _)| local.is(name.text))
        })
    }

    pub fn lacks_member(&mut self, object: &Expression, name: Name) -> Reported {
        self.checker.diagnostics.lacks(name, &format!("`{}.{}`", object.label.text, name.text), "")
    }

    fn member(&mut self, object: &Expression, name: Name) -> Checked<Place> {
        if self.is_level(object) {
            let found = self.variable_of(Holder::Me, ClassId::ACTOR, name)?;
            return found
                .filter(|_| name.is_any("NetMode TimeSeconds TimeDilation"))
                .ok_or_else(|| self.lacks_member(object, name));
        }

        if let Form::Name(prefix) = object.form
            && matches!(self.checker.type_named(prefix.text), Some(Ty::Enum(_)))
            && let Some((value, ty)) = self.checker.constant_named(name.text)
        {
            self.push(value);
            return Ok(self.keep(ty).1);
        }
        let mut place = self.place(object)?;
        match place.ty.clone() {
            Ty::Actor(class) => {
                self.load(&place);
                let holder = Holder::In(self.keep(place.ty).0, class);
                self.variable_of(holder, class, name)?.ok_or_else(|| self.undeclared(class, name))
            }
            Ty::Opaque | Ty::Unknown => Ok(self.through_none(name)),
            Ty::Array(_) if name.is("Length") => {
                Err(self.checker.diagnostics.lacks(name, "dynamic arrays", "use `ArrayCount(…)`"))
            }
            ty => {
                let (index, ty) = self.checker.field(&ty, name)?;
                place.path.push(Step::Field(index));
                Ok(Place { ty, ..place })
            }
        }
    }

    fn through_none(&mut self, name: Name) -> Place {
        self.emit(Op::AccessNone(name.text.into()));
        self.keep(Ty::Unknown).1
    }

    /// `default.Health`, or the same after a class or an actor.
    fn default(&mut self, of: Option<&Expression>, name: Name) -> Checked<Place> {
        let mut ty = match of {
            Some(of) => self.value(of)?,
            None => {
                self.emit(Op::PushSelf);
                Ty::Actor(self.checker.class)
            }
        };
        if let Ty::Actor(class) = ty {
            let holder = Holder::In(self.keep(ty).0, class);
            let its_class = self.variable_of(holder, class, Name { text: "Class", ..name })?;
            its_class.iter().for_each(|place| self.load(place));
            ty = Ty::Class(class);
        }
        let Ty::Class(class) = ty else {
            self.emit(Op::Pop);
            return Ok(self.through_none(name));
        };
        let variable = self.checker.variable(class, name.text);
        let (slot, ty) = variable
            .and_then(|v| Some((v.slot, v.ty?)))
            .ok_or_else(|| self.undeclared(class, name))?;
        let type_index = self.checker.pools.ty(&ty);
        self.emit(Op::Default(slot, type_index));
        Ok(self.keep(ty).1)
    }

    pub fn undeclared(&mut self, class: ClassId, name: Name) -> Reported {
        let table = &self.checker.classes[class];
        let mut known = (self.locals.iter().map(|(local, _)| local.text))
            .chain(table.variables.iter().map(|variable| &*variable.name))
            .chain(table.functions.iter().map(|function| &*function.name))
            .chain(NATIVES.iter().map(|native| native.name))
            .chain(["ROLE_Authority", "ROLE_AutonomousProxy", "ROLE_SimulatedProxy", "ROLE_None"])
            .filter(|known| !name.is(known));
        let fix = self.checker.diagnostics.suggest(name, &mut known);
        let lack = if fix.is_empty() { ", and Replab's UnrealScript subset lacks it" } else { "" };
        let message = format!("`{}` is not declared in {}{lack}", name.text, table.name);
        self.checker.diagnostics.error_with_fix(name, message, &fix)
    }
}
