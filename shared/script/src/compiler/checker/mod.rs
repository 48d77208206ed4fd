//! Resolving names and types. Declarations become class tables, and bodies become instructions.
//!
//! These tables are only for looking names up. The tables that run are made by the linker.

mod body;
mod calls;
mod constants;
mod definitions;
mod expressions;
mod functions;
mod hierarchy;
mod lints;
mod operators;
mod places;
mod pools;
mod replication;
mod statements;
mod symbols;
mod variables;

use std::collections::BTreeMap;

use replab_engine::{ClassId, Classes, Text};

use super::diagnostic::Diagnostics;
use super::{Diagnostic, syntax};
use crate::runtime::program::Program;
use pools::Pools;
use symbols::Symbol;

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
    pools: Pools,
}

/// Returns the program, and the lints for classes that are placed with no owner.
pub(super) fn check(
    declarations: &[syntax::Class],
    built_in: &Classes,
    diagnostics: &mut Diagnostics,
) -> (Program, Vec<(ClassId, Diagnostic)>) {
    let mut checker = Checker {
        diagnostics,
        classes: built_in.clone(),
        names: Vec::new(),
        parents: Vec::new(),
        symbols: BTreeMap::new(),
        class: ClassId::ACTOR,
        sets_owner: false,
        pools: Pools::default(),
    };
    let Ok(ordered) = checker.number_classes(declarations, built_in) else {
        return Default::default();
    };
    checker.define_engine_types();
    // A struct may use a constant or an enum of any class.
    for structs in [false, true] {
        for (id, class) in &ordered {
            checker.class = *id;
            checker.define_types(class, structs);
        }
    }
    let (mut bodies, mut variable_types) = (Vec::new(), Vec::new());
    for (id, class) in &ordered {
        checker.class = *id;
        let mut table = checker.classes.derive(class.name.text, checker.parents[id.index()]);
        (table.is_scripted, table.is_abstract) = (true, class.is_abstract);
        variable_types.push(checker.declare_variables(class, &mut table));
        let functions = checker.declare_functions(class, &mut table);
        checker.apply_replication(class, &mut table);
        checker.check_remote_functions(&functions, &table);
        checker.lint(class, &table);
        checker.apply_defaults(class, &mut table);
        checker.classes.push(table);
        bodies.extend(functions);
    }
    let mut definitions = Vec::new();
    for ((id, _), types) in ordered.iter().zip(&variable_types) {
        checker.class = *id;
        let own = bodies.iter().filter(|function| function.class == *id);
        let functions =
            own.map(|function| (function, body::compile(&mut checker, function))).collect();
        definitions.push(checker.class_definition(types, functions));
    }
    let if_unowned = checker.ownership_lints(&bodies);
    (checker.pools.into_program(definitions), if_unowned)
}
