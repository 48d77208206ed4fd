//! Writing down how a checked class differs from its parent, which is all that a program holds.

use replab_engine::{ClassId, Condition};

use super::Checker;
use super::functions::Declared;
use crate::runtime::code::Code;
use crate::runtime::program::{Change, ClassDef, FunctionDef, VariableDef};
use crate::runtime::types::Ty;

impl Checker<'_, '_> {
    /// `types` are those of the variables that the class adds.
    pub(super) fn class_definition(
        &mut self,
        types: &[Ty],
        functions: Vec<(&Declared, Code)>,
    ) -> ClassDef {
        let parent = self.parents[self.class.index()];
        let mut changes = self.variable_changes(parent, types);
        changes.extend(self.function_changes(parent, &functions));
        let functions = functions
            .into_iter()
            .map(|(declared, code)| self.function_definition(parent, declared, code))
            .collect();
        let table = &self.classes[self.class];
        let added = table.variables[self.classes[parent].variables.len()..].iter().zip(types);
        let variables = added
            .map(|(variable, ty)| VariableDef {
                name: variable.name.clone(),
                ty: self.pools.ty(ty),
                repnotify: variable.repnotify,
            })
            .collect();
        let (name, is_abstract) = (table.name.clone(), table.is_abstract);
        ClassDef { name, parent, is_abstract, variables, functions, changes }
    }

    fn variable_changes(&mut self, parent: ClassId, types: &[Ty]) -> Vec<Change> {
        let inherited = &self.classes[parent].variables;
        let before = (inherited.iter().map(|old| (old.default.clone(), old.condition)))
            .chain(types.iter().map(|ty| (ty.zero(), Condition::NEVER)));
        let variables = self.classes[self.class].variables.iter().zip(before);
        let mut changes = Vec::new();
        for (slot, (variable, (default, condition))) in variables.enumerate() {
            if variable.default != default {
                changes.push(Change::Default(slot, self.pools.constant(&variable.default)));
            }
            if variable.condition != condition {
                changes.push(Change::Condition(slot, variable.condition));
            }
            if inherited.get(slot).is_some_and(|old| old.name != variable.name) {
                changes.push(Change::RenameVariable(slot, variable.name.clone()));
            }
        }
        changes
    }

    fn function_changes(&self, parent: ClassId, own: &[(&Declared, Code)]) -> Vec<Change> {
        let pairs = self.classes[self.class].functions.iter().zip(&self.classes[parent].functions);
        let mut changes = Vec::new();
        for (slot, (function, old)) in pairs.enumerate() {
            if function.name != old.name {
                changes.push(Change::RenameFunction(slot, function.name.clone()));
            }
            if (function.route, function.reliable) != (old.route, old.reliable)
                && !own.iter().any(|(declared, _)| declared.signature.slot == slot)
            {
                changes.push(Change::Route(slot, function.route, function.reliable));
            }
        }
        changes
    }

    fn function_definition(
        &mut self,
        parent: ClassId,
        Declared { signature, .. }: &Declared,
        code: Code,
    ) -> FunctionDef {
        let (slot, params) = (signature.slot, &signature.params);
        let function = &self.classes[self.class].functions[slot];
        let last_params = &params[params.len().saturating_sub(function.optional.len())..];
        let optional = function.optional.iter().zip(last_params);
        FunctionDef {
            overrides: (slot < self.classes[parent].functions.len()).then_some(slot),
            route: function.route,
            reliable: function.reliable,
            optional: optional
                .map(|(value, param)| self.pools.unless_zero(value, &param.ty))
                .collect(),
            returns: self.pools.ty(&signature.returns),
            code,
        }
    }
}
