//! Resolving names and types. Declarations become class tables, and bodies become instructions.

mod body;
mod calls;
mod constants;
mod expressions;
mod functions;
mod hierarchy;
mod lints;
mod operators;
mod places;
mod replication;
mod statements;
mod symbols;
mod variables;

use std::collections::BTreeMap;

use symbols::Symbol;

use super::Diagnostic;
use super::diagnostic::Diagnostics;
use super::syntax;
use crate::engine::{ClassId, Classes, Text};

struct Checker<'s, 'd> {
    diagnostics: &'d mut Diagnostics<'s>,
    /// Grows by one class at a time, parents first.
    classes: Classes,
    /// Every class's name and parent, known before its table is.
    names: Vec<Text>,
    parents: Vec<ClassId>,
    /// By name in lower case, each with the class that declares it.
    symbols: BTreeMap<String, Vec<(ClassId, Symbol)>>,
    /// The class being checked.
    class: ClassId,
    /// Some script changes an actor's Owner.
    sets_owner: bool,
}

/// Returns the tables, and the lints for classes that are placed with no owner.
pub(super) fn check(
    declarations: &[syntax::Class],
    built_in: &Classes,
    diagnostics: &mut Diagnostics,
) -> (Classes, Vec<(ClassId, Diagnostic)>) {
    let mut checker = Checker {
        diagnostics,
        classes: built_in.clone(),
        names: Vec::new(),
        parents: Vec::new(),
        symbols: BTreeMap::new(),
        class: ClassId::ACTOR,
        sets_owner: false,
    };
    let Ok(ordered) = checker.number_classes(declarations) else { return Default::default() };
    checker.define_engine_types();
    // A struct may use a constant or an enum of any class.
    for structs in [false, true] {
        for (id, class) in &ordered {
            checker.class = *id;
            checker.define_types(class, structs);
        }
    }
    let mut bodies = Vec::new();
    for (id, class) in &ordered {
        checker.class = *id;
        let mut table = checker.classes.derive(class.name.text, checker.parents[id.index()]);
        (table.is_scripted, table.is_abstract) = (true, class.is_abstract);
        checker.declare_variables(class, &mut table);
        let functions = checker.declare_functions(class, &mut table);
        checker.apply_replication(class, &mut table);
        checker.check_remote_functions(&functions, &table);
        checker.lint(class, &table);
        checker.apply_defaults(class, &mut table);
        checker.classes.push(table);
        bodies.extend(functions);
    }
    for function in &bodies {
        checker.class = function.class;
        body::compile(&mut checker, function);
    }
    let if_unowned = checker.ownership_lints(&bodies);
    (checker.classes, if_unowned)
}
