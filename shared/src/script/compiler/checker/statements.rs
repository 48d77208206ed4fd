//! Statements.

use super::body::{Body, Exits};
use crate::engine::Value;
use crate::script::compiler::diagnostic::Checked;
use crate::script::compiler::syntax::{Block, Expression, Form, Statement};
use crate::script::compiler::unrealscript::lexer::Token;
use crate::script::runtime::code::Op;
use crate::script::runtime::interpreter::NATIVES;
use crate::script::runtime::types::Ty;

impl Body<'_, '_, '_> {
    /// Goes on after a statement with an error.
    pub fn block(&mut self, block: &Block) {
        for (first, statement) in block {
            let (temporaries, open) = (self.next_temporary, self.exits.len());
            self.start_line(first.line);
            _ = self.statement(*first, statement);
            self.next_temporary = temporaries;
            self.exits.truncate(open);
        }
    }

    fn statement(&mut self, first: Token, statement: &Statement) -> Checked<()> {
        match statement {
            Statement::Evaluate(expression) => self.evaluate(expression)?,
            Statement::Assign(target, operator, value) => {
                self.assignment(target, *operator, value)?
            }
            Statement::If(branches, otherwise) => {
                let mut ends = Vec::new();
                for (condition, block) in branches {
                    let skip = self.jump_unless(condition);
                    self.block(block);
                    ends.push(self.emit(Op::Jump(0)));
                    self.land(&[skip]);
                }
                self.block(otherwise);
                self.land(&ends);
            }
            Statement::Loop { as_long_as, body, step, until } => {
                let start = self.code.ops.len();
                let exit = as_long_as.as_ref().map(|condition| self.jump_unless(condition));
                let breaks = self.loop_body(body, exit);
                self.block(step);
                let again = match until {
                    Some(condition) => self.jump_unless(condition),
                    None => self.emit(Op::Jump(0)),
                };
                self.point(again, start);
                self.land(&breaks);
            }
            Statement::ForEach(iterator, body) => self.for_each(iterator, body)?,
            Statement::Switch(subject, cases) => self.switch(subject, cases)?,
            Statement::Break | Statement::Continue => {
                let (jump, is_break) = (self.emit(Op::Jump(0)), first.is("break"));
                let Some(exits) = self.exits.iter_mut().rfind(|exits| is_break || exits.is_loop)
                else {
                    return Err(self
                        .checker
                        .diagnostics
                        .error(first, format!("`{}` is in no loop", first.text)));
                };
                if is_break { &mut exits.breaks } else { &mut exits.continues }.push(jump);
            }
            Statement::Return(value) => {
                match value {
                    Some(value) => self.value_as(value, &self.returns.clone())?,
                    None => self.push(self.returns.zero()),
                }
                self.emit(Op::Return);
            }
        }
        Ok(())
    }

    fn evaluate(&mut self, expression: &Expression) -> Checked<()> {
        let token = expression.token;
        match expression.form {
            Form::Call => self.call(token, &expression.operands)?,
            _ => self.value(expression)?,
        };
        self.emit(Op::Pop);
        if matches!(expression.form, Form::Call | Form::Method) || token.is_any("++ --") {
            return Ok(());
        }
        let fix = if token.is("==") { "assign with `=`" } else { "" };
        Err(self.checker.diagnostics.error_with_fix(
            token,
            "this statement does nothing".into(),
            fix,
        ))
    }

    /// Returns the jump. An error in the condition does not hide those in the block.
    pub fn jump_unless(&mut self, condition: &Expression) -> usize {
        self.start_line(condition.token.line);
        _ = self.value_as(condition, &Ty::Bool);
        self.emit(Op::JumpIf(false, 0))
    }

    /// Returns the jumps that leave the loop.
    fn loop_body(&mut self, body: &Block, exit: Option<usize>) -> Vec<usize> {
        self.exits.push(Exits {
            is_loop: true,
            breaks: exit.into_iter().collect(),
            continues: Vec::new(),
        });
        self.block(body);
        let exits = self.exits.pop().unwrap_or_default();
        self.land(&exits.continues);
        exits.breaks
    }

    fn for_each(&mut self, iterator: &Expression, body: &Block) -> Checked<()> {
        let name = iterator.token;
        if !name.is_any("AllActors DynamicActors") {
            let fix = "use AllActors or DynamicActors";
            return Err(self.checker.diagnostics.lacks(
                name,
                &format!("`foreach {}`", name.text),
                fix,
            ));
        }
        // Every actor's iterators give the same, so what stands before a dot does not matter.
        let skipped = usize::from(matches!(iterator.form, Form::Method));
        let (Some([class, variable, tag @ ..]), Some(all)) = (
            iterator.operands.get(skipped..),
            NATIVES.iter().position(|native| native.name == "all actors"),
        ) else {
            let message = format!("`{}` takes a class, a variable and perhaps a Tag", name.text);
            return Err(self.checker.diagnostics.error(name, message));
        };
        self.emit(Op::PushSelf);
        let found = self.value(class)?;
        self.coerce(class.token, &found, &NATIVES[all].params[0])?;
        match tag.first() {
            Some(tag) => self.value_as(tag, &Ty::Name)?,
            None => self.push(Ty::Name.zero()),
        }
        self.emit(Op::Native(all));
        let (list, _) = self.keep(Ty::Unknown);
        self.push(Value::Int(0));
        self.keep(Ty::Int);

        let place = self.assignable(variable)?;
        let next = self.emit(Op::NextActor(list, 0));
        self.coerce(variable.token, &Ty::Opaque, &place.ty)?;
        self.store(&place);
        let breaks = self.loop_body(body, Some(next));
        let again = self.emit(Op::Jump(0));
        self.point(again, next);
        // A loop that runs to its end leaves None behind, as in Unreal.
        self.land(&breaks[..1]);
        self.push(place.ty.zero());
        self.store(&place);
        self.land(&breaks[1..]);
        Ok(())
    }

    fn switch(
        &mut self,
        subject: &Expression,
        cases: &[(Option<Expression>, Block)],
    ) -> Checked<()> {
        let ty = self.value(subject)?;
        let (_, kept) = self.keep(ty);
        let mut entries = Vec::new();
        for (value, _) in cases {
            entries.push(value.as_ref().map(|value| {
                self.load(&kept);
                _ = self.binary(Token { text: "==", ..value.token }, &kept.ty, value);
                self.emit(Op::JumpIf(true, 0))
            }));
        }
        let mut unmatched = Some(self.emit(Op::Jump(0)));
        self.exits.push(Exits::default());
        for ((_, block), entry) in cases.iter().zip(entries) {
            self.land(entry.or_else(|| unmatched.take()).as_slice());
            self.block(block);
        }
        let exits = self.exits.pop().unwrap_or_default();
        self.land(&exits.breaks);
        self.land(unmatched.as_slice());
        Ok(())
    }

    fn assignment(
        &mut self,
        target: &Expression,
        operator: Token,
        value: &Expression,
    ) -> Checked<()> {
        let place = self.assignable(target)?;
        if operator.is("=") {
            self.value_as(value, &place.ty)?;
        } else {
            self.load(&place);
            let result =
                self.binary(Token { text: &operator.text[..1], ..operator }, &place.ty, value)?;
            self.coerce(operator, &result, &place.ty)?;
        }
        self.store(&place);
        Ok(())
    }
}
