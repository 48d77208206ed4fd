//! The replication block. A condition is worked out here for each case, and never while running.

use replab_arena::PAWN;
use replab_arena::actor::{self, Role};
use replab_engine::tools::{Class as Table, Mask, Value};
use replab_engine::{Condition, Route};

use super::Checker;
use crate::compiler::diagnostic::Checked;
use crate::compiler::syntax::{
    BinaryOperator, Class, Expression, Form, Name, Receiver, Replication, UnaryOperator,
};

#[derive(Clone, Copy)]
struct Case {
    on_server: bool,
    initial: bool,
    owner: bool,
    is_pawn: bool,
}

impl Checker<'_, '_> {
    pub(super) fn apply_replication(&mut self, class: &Class, table: &mut Table) {
        let mut listed = vec![false; table.variables.len()];
        for rule in &class.replication {
            let Ok(on_server) = self.condition(rule, true) else { continue };
            let Ok(on_client) = self.condition(rule, false) else { continue };
            for &name in &rule.names {
                let own_function = self.function(self.class, name.text).filter(|f| !f.is_built_in);
                if let Some(variable) = self.variable(self.class, name.text) {
                    if std::mem::replace(&mut listed[variable.slot], true) {
                        self.diagnostics
                            .error(name, format!("`{}` has two replication conditions", name.text));
                    }
                    self.replicate(name, variable.slot, on_server, table);
                } else if let Some(signature) = own_function {
                    // Unreal 1 and 2 send a call if its condition holds where it is made.
                    let function = &mut table.functions[signature.slot];
                    function.reliable = rule.reliable;
                    if on_client != Condition::NEVER {
                        function.route = Route::Server;
                    } else if on_server != Condition::NEVER {
                        function.route = Route::Client;
                    }
                } else if self.diagnostics.has_room() {
                    self.undeclared_in_block(name, class);
                }
            }
        }
    }

    fn replicate(&mut self, name: Name, slot: usize, condition: Condition, table: &mut Table) {
        let variable = &mut table.variables[slot];
        if slot < actor::VARIABLES || variable.predicted.is_some() {
            let message =
                format!("the engine decides how `{}` replicates, so this is skipped", name.text);
            return self.diagnostics.warn(name, message, "");
        }
        variable.condition = condition;
        if condition == Condition::NEVER {
            let message = format!(
                "`{}` never replicates: variables only go from the server to clients, and this \
                 condition is false on the server",
                name.text
            );
            self.diagnostics.warn(name, message, "send it to the server in a server function");
        }
    }

    fn undeclared_in_block(&mut self, name: Name, class: &Class) {
        let variables = class.variables.iter().take(Mask::BITS as usize);
        let names = variables.clone().map(|variable| variable.name.text);
        let mut notifying = variables.filter(|variable| variable.modifiers.repnotify);
        let unlisted = notifying.find(|variable| !class.lists(variable.name));
        let mut fix = self
            .diagnostics
            .suggest(name, &mut names.chain(class.functions.iter().map(|f| f.name.text)));
        if let Some(variable) = unlisted.filter(|_| fix.is_empty()) {
            fix = format!("did you mean the repnotify variable `{}`?", variable.name.text);
        }
        let message = format!("the replication block names `{}`, which is not declared", name.text);
        self.diagnostics.error_with_fix(name, message, &fix);
    }

    fn condition(&mut self, rule: &Replication, on_server: bool) -> Checked<Condition> {
        let is_pawn = self.is_a(self.class, PAWN);
        let mut outcome = Ok(());
        let condition = Condition::from_fn(|initial, owner| {
            let case = Case { on_server, initial, owner, is_pawn };
            outcome.is_ok()
                && self
                    .evaluate(&rule.condition, case)
                    .map_err(|e| outcome = Err(e))
                    .is_ok_and(|value| value != 0)
        });
        outcome.map(|()| condition)
    }

    /// A bool is 0 or 1.
    fn evaluate(&mut self, expression: &Expression, case: Case) -> Checked<i64> {
        let found = match &expression.form {
            Form::Name(name) => case.input(*name),
            Form::Call(Receiver::Implicit, name, arguments)
                if name.is("int") && arguments.len() == 1 =>
            {
                Some(self.evaluate(&arguments[0], case)?)
            }
            Form::Unary(UnaryOperator::Not, operand) => {
                Some((self.evaluate(operand, case)? == 0).into())
            }
            Form::Binary(operator, left, right) => match test(*operator) {
                Some(holds) => {
                    Some(holds(self.evaluate(left, case)?, self.evaluate(right, case)?).into())
                }
                None => None,
            },
            _ => None,
        };
        if let Some(number) = found {
            return Ok(number);
        }
        match self.constant(expression)? {
            Some((Value::Bool(flag), _)) => Ok(flag.into()),
            Some((Value::Int(number), _)) => Ok(number),
            _ => {
                let what = format!("replication conditions that use `{}`", expression.label.text);
                let fix = "use only bNetDirty, bNetInitial, bNetOwner, Role and RemoteRole";
                Err(self.diagnostics.lacks(expression.label, &what, fix))
            }
        }
    }
}

impl Case {
    /// The value of a variable that a condition may read.
    fn input(self, name: Name) -> Option<i64> {
        let proxy = if self.owner && self.is_pawn || !self.on_server {
            Role::AutonomousProxy
        } else {
            Role::SimulatedProxy
        };
        let role = |is_authority| if is_authority { Role::Authority } else { proxy } as i64;
        Some(match &*name.key() {
            "role" => role(self.on_server),
            "remoterole" => role(!self.on_server),
            "bnetdirty" => 1,
            "bnetinitial" => self.initial.into(),
            "bnetowner" => self.owner.into(),
            "bdemorecording" | "bclientdemorecording" | "bclientdemonetfunc" | "bdemoowner" => 0,
            _ => return None,
        })
    }
}

/// What an operator tests, if a condition may use it.
fn test(operator: BinaryOperator) -> Option<fn(i64, i64) -> bool> {
    Some(match operator {
        BinaryOperator::And => |a, b| a != 0 && b != 0,
        BinaryOperator::Or => |a, b| a != 0 || b != 0,
        BinaryOperator::Equal => |a, b| a == b,
        BinaryOperator::NotEqual => |a, b| a != b,
        BinaryOperator::Less => |a, b| a < b,
        BinaryOperator::LessOrEqual => |a, b| a <= b,
        BinaryOperator::Greater => |a, b| a > b,
        BinaryOperator::GreaterOrEqual => |a, b| a >= b,
        _ => return None,
    })
}
