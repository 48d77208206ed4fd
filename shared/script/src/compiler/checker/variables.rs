//! Constants, enums, structs, a class's variables and their defaults.

use replab_arena::actor;
use replab_engine::Condition;
use replab_engine::tools::{Class as Table, Mask, Value};

use super::Checker;
use super::symbols::{self, Symbol};
use crate::compiler::diagnostic::Checked;
use crate::compiler::syntax::{Class, Definition, Name, Setting, Variable};
use crate::runtime::limits::{MAX_BYTES, MAX_ITEMS, MAX_TYPE_DEPTH};
use crate::runtime::types::{Ty, fit};

impl Checker<'_, '_> {
    pub(super) fn define_types(&mut self, class: &Class, structs: bool) {
        for (name, definition) in &class.definitions {
            let symbol = match (definition, structs) {
                (Definition::Const(value), false) => {
                    let Ok((value, ty)) = self.required_constant(value) else { continue };
                    Symbol::Constant(value, ty)
                }
                (Definition::Enum(values), false) => Symbol::Type(self.enumeration(*name, values)),
                (Definition::Struct(fields, defaults), true) => {
                    Symbol::Type(self.structure(*name, fields, defaults).unwrap_or(Ty::Unknown))
                }
                _ => continue,
            };
            self.define(*name, symbol);
        }
    }

    fn check_count(&mut self, at: Name, count: usize) -> Checked<()> {
        if (1..=MAX_ITEMS).contains(&count) {
            return Ok(());
        }
        Err(self.diagnostics.error(at, format!("`{}` must have 1 to {MAX_ITEMS} items", at.text)))
    }

    fn check_size(&mut self, at: Name, ty: Ty) -> Checked<Ty> {
        if ty.bytes() <= MAX_BYTES && ty.depth() <= MAX_TYPE_DEPTH {
            return Ok(ty);
        }
        let (name, limit) = (at.text, MAX_BYTES >> 10);
        let message =
            format!("`{name}` is past {limit} kB, or nested more than {MAX_TYPE_DEPTH} deep");
        Err(self.diagnostics.error(at, message))
    }

    fn enumeration(&mut self, name: Name, values: &[Name]) -> Ty {
        if self.check_count(name, values.len()).is_err() {
            return Ty::Unknown;
        }
        let ty = Ty::Enum(values.iter().map(|value| value.text.into()).collect());
        for (index, value) in (0..).zip(values) {
            self.define(*value, Symbol::Constant(Value::Int(index), ty.clone()));
        }
        ty
    }

    fn structure(&mut self, name: Name, fields: &[Variable], defaults: &[Setting]) -> Checked<Ty> {
        self.check_count(name, fields.len())?;
        let mut parts = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            if fields[..index].iter().any(|other| other.name.is(field.name.text)) {
                self.diagnostics
                    .error(field.name, format!("`{}` is defined twice", field.name.text));
            }
            parts.push((field.name.text.into(), self.type_of(field)));
        }
        let blank = self.check_size(name, Ty::structure(name.text.into(), parts.clone(), None))?;
        let zero = self.with_fields(blank.zero(), &blank, defaults)?;
        Ok(Ty::structure(name.text.into(), parts, Some(zero)))
    }

    /// After an error it is `Unknown`, which causes no further ones.
    pub(super) fn type_of(&mut self, variable: &Variable) -> Ty {
        let ty = self.resolve(variable.ty);
        let Some(length) = &variable.length else { return ty };
        let array = self.constant_as(length, &Ty::Int).and_then(|length| {
            let length = length.int().clamp(0, i32::MAX.into()) as usize;
            self.check_count(variable.name, length)?;
            let name = format!("{}[{length}]", self.describe(&ty));
            self.check_size(variable.name, Ty::array(name.into(), ty, length))
        });
        array.unwrap_or(Ty::Unknown)
    }

    /// Returns the types of those that it adds.
    pub(super) fn declare_variables(&mut self, class: &Class, table: &mut Table) -> Vec<Ty> {
        let mut types = Vec::new();
        let inherited = table.variables.len();
        let mut bytes: usize = table
            .variables
            .iter()
            .filter_map(|v| Some(self.variable(self.class, &v.name)?.ty?.bytes()))
            .sum();
        for variable @ Variable { name, modifiers, .. } in &class.variables {
            let (ty, slot) = (self.type_of(variable), table.variables.len());
            bytes += ty.bytes();
            if slot == Mask::BITS as usize || bytes > MAX_BYTES {
                let (count, limit) = (Mask::BITS, MAX_BYTES >> 10);
                let message = format!(
                    "a class has at most {count} variables of {limit} kB in all, and this one \
                     inherits {inherited}"
                );
                self.diagnostics.error_with_fix(*name, message, "group some in a struct");
                break;
            }
            if name.is_any("Name Class Role RemoteRole Owner Location") {
                let message = format!("every actor already has a `{}`", name.text);
                self.diagnostics.error_with_fix(*name, message, "remove this one, or rename it");
            }
            let known =
                symbols::Variable { slot, ty: Some(ty.clone()), is_const: modifiers.is_const };
            if !self.define(*name, Symbol::Variable(known)) {
                continue;
            }
            if let Some(hidden) = table.variable(name.text) {
                table.variables[hidden].name = self.hidden_name(name.text);
            }
            table.variables.push(replab_engine::Variable {
                name: name.text.into(),
                ty: ty.stored(),
                default: ty.zero(),
                condition: Condition::NEVER,
                repnotify: modifiers.repnotify,
                predicted: None,
                untraced: false,
            });
            types.push(ty);
        }
        types
    }

    /// What an inherited variable or function is called once this class has another of its name.
    pub(super) fn hidden_name(&self, name: &str) -> replab_engine::Text {
        format!("{}_{name}", self.names[self.parents[self.class.index()].index()]).into()
    }

    pub(super) fn apply_defaults(&mut self, class: &Class, table: &mut Table) {
        for setting in &class.defaults {
            let name = setting.name;
            let found = self.variable(self.class, name.text).filter(|v| v.slot != actor::ROLE.slot);
            let Some(symbols::Variable { slot, ty: Some(ty), .. }) = found else {
                let fix = self.diagnostics.suggest(
                    name,
                    &mut table.variables.iter().map(|v| &*v.name).filter(|known| !name.is(known)),
                );
                let message = format!("Replab has no setting `{}`, so this is skipped", name.text);
                self.diagnostics.warn(name, message, &fix);
                continue;
            };
            let variable = &mut table.variables[slot];
            let Ok(value) = self.with_setting(variable.default.clone(), &ty, setting) else {
                continue;
            };
            variable.default = match (slot, &ty) {
                // Only a player's pawn is more than a simulated proxy, and the server sees to that.
                _ if slot == actor::REMOTE_ROLE.slot => Value::Int(value.int().min(1)),
                // The tables of the classes that it may name are not all there yet.
                (_, Ty::Class(_)) if value != Value::NO_CLASS => value,
                _ if variable.ty == ty.stored() => value,
                _ => fit(&value, &variable.ty, &self.classes),
            };
        }
    }
}
