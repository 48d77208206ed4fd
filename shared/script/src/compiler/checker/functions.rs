//! Putting a class's functions into its table.

use std::rc::Rc;
use std::sync::Arc;

use replab_arena::actor;
use replab_engine::ClassId;
use replab_engine::tools::Class as Table;

use super::Checker;
use super::symbols::{Param, Signature, Symbol};
use crate::compiler::syntax::{Class, Function, Variable};
use crate::runtime::limits::{MAX_FUNCTIONS, MAX_PARAMS, MAX_REMOTE_BYTES};
use crate::runtime::link::{install, is_remote};
use crate::runtime::types::Ty;

/// A function whose body is still to be checked.
pub(super) struct Declared<'c, 'a> {
    pub class: ClassId,
    pub syntax: &'c Function<'a>,
    pub signature: Rc<Signature>,
}

impl Checker<'_, '_> {
    pub(super) fn declare_functions<'c, 'a>(
        &mut self,
        class: &'c Class<'a>,
        table: &mut Table,
    ) -> Vec<Declared<'c, 'a>> {
        let mut declared = Vec::new();
        for syntax in &class.functions {
            if table.functions.len() >= MAX_FUNCTIONS || syntax.params.len() > MAX_PARAMS {
                let message = format!(
                    "a class has at most {MAX_FUNCTIONS} functions, of {MAX_PARAMS} parameters each"
                );
                self.diagnostics.error(syntax.name, message);
                break;
            }
            let params = syntax.params.iter().map(|param| self.param(param)).collect();
            let returns = syntax.returns.map_or(Ty::Void, |name| self.resolve(name));
            let mut signature =
                Signature { slot: table.functions.len(), params, returns, is_built_in: false };
            signature.slot = self.overridden(syntax, &signature, table).unwrap_or(signature.slot);
            let signature = Rc::new(signature);
            if self.define(syntax.name, Symbol::Function(signature.clone())) {
                let function = Declared { class: self.class, syntax, signature };
                add_to_table(&function, class.is_snippet, table);
                declared.push(function);
            }
        }
        declared
    }

    fn param(&mut self, param: &Variable) -> Param {
        let (ty, modifiers) = (self.type_of(param), param.modifiers);
        let given = param.default.as_ref().and_then(|value| self.constant_as(value, &ty).ok());
        let default = modifiers.optional.then(|| given.unwrap_or_else(|| ty.zero()));
        Param { ty, out: modifiers.out, coerce: modifiers.coerce, default }
    }

    /// The slot that it takes over, if any. A built-in function that it cannot stand in for is
    /// hidden instead, since tutorials know nothing of the arena's classes.
    fn overridden(
        &mut self,
        syntax: &Function,
        own: &Signature,
        table: &mut Table,
    ) -> Option<usize> {
        let (name, parent) = (syntax.name, self.parents[self.class.index()]);
        let inherited = self.function(parent, name.text)?;
        let is_alike = |a: &Ty, b: &Ty| a == b || a.is_text() && b.is_text();
        let is_same = is_alike(&own.returns, &inherited.returns)
            && own.params.len() == inherited.params.len()
            && own
                .params
                .iter()
                .zip(&inherited.params)
                .all(|(a, b)| is_alike(&a.ty, &b.ty) && a.out == b.out);
        if !inherited.is_built_in && !is_same {
            let message = format!(
                "`{}` differs in its parameters or result from the one that it overrides",
                name.text
            );
            self.diagnostics.error(name, message);
            return None;
        }
        // A built-in class that has a Timer goes on needing it.
        let is_taken = inherited.slot == actor::TIMER.slot
            && self.built_in_ancestor(parent).overrides(inherited.slot, &self.classes);
        if !is_taken && (is_same || inherited.slot < actor::FUNCTIONS) {
            return Some(inherited.slot);
        }
        table.functions[inherited.slot].name = self.hidden_name(name.text);
        None
    }

    pub(super) fn check_remote_functions(&mut self, declared: &[Declared], table: &Table) {
        for Declared { syntax, signature, .. } in declared {
            let (name, function) = (syntax.name, &table.functions[signature.slot]);
            if !is_remote(function.route) {
                continue;
            }
            let of_actor = self.classes[ClassId::ACTOR].functions.get(signature.slot);
            if of_actor.is_some_and(|event| event.params != function.params) {
                let message =
                    format!("the engine calls `{}`, so it cannot be a remote function", name.text);
                self.diagnostics.error_with_fix(name, message, "call a remote function from it");
            }
            if signature.params.iter().map(|param| param.ty.bytes()).sum::<usize>()
                > MAX_REMOTE_BYTES
            {
                self.diagnostics.error(
                    name,
                    format!("a remote function's parameters have at most {MAX_REMOTE_BYTES} bytes"),
                );
            }
            if signature.returns != Ty::Void || signature.params.iter().any(|param| param.out) {
                let message = format!(
                    "nothing comes back from `{}` when it runs on another machine",
                    name.text
                );
                self.diagnostics.warn(name, message, "answer with another call, or a variable");
            }
        }
    }
}

fn add_to_table(function: &Declared, is_snippet: bool, table: &mut Table) {
    let Declared { syntax, signature, .. } = function;
    let is_event = signature.slot < actor::FUNCTIONS;
    let default = |param: &Param| param.default.clone().or(is_event.then(|| param.ty.zero()));
    let mut optional: Vec<_> = signature.params.iter().rev().map_while(default).collect();
    optional.reverse();
    let mut entry = replab_engine::Function {
        name: syntax.name.text.into(),
        params: signature.params.iter().map(|param| param.ty.stored()).collect(),
        optional,
        returns: (signature.returns != Ty::Void).then(|| signature.returns.stored()),
        route: syntax.route,
        reliable: syntax.reliable,
        command: false,
        effect: false,
        untraced: false,
        line: Some(syntax.name.span.line),
        // The checker's tables never run.
        body: Arc::new(|_, _, _| Vec::new()),
    };
    // As in Unreal, an override stays remote. But a snippet's author has not seen its parent.
    if let Some(inherited) = table.functions.get(signature.slot)
        && is_remote(inherited.route)
        && !is_remote(entry.route)
        && !is_snippet
    {
        (entry.route, entry.reliable) = (inherited.route, inherited.reliable);
    }
    install(table, signature.slot, entry);
}
