//! Expressions, each of which leaves one value on the stack, and conversions.

use super::body::Body;
use crate::engine::Value;
use crate::script::compiler::diagnostic::Checked;
use crate::script::runtime::code::{Op, Operator};

use crate::script::compiler::syntax::{Expression, Form, TypeName};
use crate::script::compiler::unrealscript::lexer::Token;
use crate::script::runtime::types::Ty;

impl Body<'_, '_, '_> {
    pub fn value(&mut self, expression: &Expression) -> Checked<Ty> {
        let token = expression.token;
        match (&expression.form, &expression.operands[..]) {
            (Form::Word, _) if token.is("Self") => {
                self.emit(Op::PushSelf);
                Ok(Ty::Actor(self.checker.class))
            }
            (Form::Word | Form::Member | Form::Index, _) => {
                let place = self.place(expression)?;
                self.load(&place);
                Ok(place.ty)
            }
            (Form::Call, [operand]) if self.is_unknown(token) => self.opaque_cast(token, operand),
            (Form::Call, arguments) if !token.is("rot") => self.call(token, arguments),
            (Form::Method, [object, arguments @ ..]) => self.method(object, token, arguments),
            (Form::ClassCast, [operand]) => {
                let ty = self.checker.resolve(TypeName {
                    name: Token { text: "class", ..token },
                    base: Some(token),
                });
                self.cast(token, operand, ty)
            }
            (Form::Prefix | Form::Postfix, [operand]) if token.is_any("++ --") => {
                self.increment(token, operand, matches!(expression.form, Form::Postfix))
            }
            (Form::Prefix, [operand]) => self.prefix(token, operand),
            (Form::Binary, [left, right]) => {
                let left = self.value(left)?;
                self.binary(token, &left, right)
            }
            (Form::Choice, [condition, if_true, if_false]) => {
                self.choice(condition, if_true, if_false)
            }
            _ => {
                let (value, ty) = self.checker.required_constant(expression)?;
                self.push(value);
                Ok(ty)
            }
        }
    }

    pub fn value_as(&mut self, expression: &Expression, wanted: &Ty) -> Checked<()> {
        let found = self.value(expression)?;
        self.coerce(expression.token, &found, wanted)
    }

    /// Whether a value converts with no cast.
    pub fn is_assignable(&self, from: &Ty, to: &Ty) -> bool {
        match (from, to) {
            (Ty::Void, _) | (_, Ty::Void) => false,
            (Ty::Unknown, _) | (_, Ty::Unknown) | (Ty::None, Ty::Name) => true,
            (Ty::Actor(a), Ty::Actor(b)) | (Ty::Class(a), Ty::Class(b)) => {
                self.checker.is_a(*a, *b)
            }
            (Ty::None | Ty::Opaque, other) | (other, Ty::Opaque) => other.is_reference(),
            (Ty::Enum(_), Ty::Enum(_)) => from == to,
            // The arena's own enums have no constants, so their values are spelt as names.
            (Ty::Name | Ty::String, Ty::Enum(_)) | (Ty::Enum(_), Ty::Name) => true,
            _ => from == to || from.is_number() && to.is_number() || from.is_text() && to.is_text(),
        }
    }

    pub fn coerce(&mut self, at: Token, from: &Ty, to: &Ty) -> Checked<()> {
        if self.is_assignable(from, to) {
            self.convert(from, to);
            return Ok(());
        }
        let (found, wanted) = (self.checker.describe(from), self.checker.describe(to));
        let fix = match to {
            Ty::Bool if from.is_reference() => "compare it with None".to_owned(),
            _ if can_cast(from, to) => format!("convert it with `{wanted}(…)`"),
            _ => String::new(),
        };
        Err(self.checker.diagnostics.error_with_fix(
            at,
            format!("expected {wanted} here, but this is {found}"),
            &fix,
        ))
    }

    pub fn convert(&mut self, from: &Ty, to: &Ty) {
        if from != to {
            let reserved = self.reserve();
            self.convert_at(reserved, from, to);
        }
    }

    pub fn cast(&mut self, at: Token, operand: &Expression, to: Ty) -> Checked<Ty> {
        let from = self.value(operand)?;
        if can_cast(&from, &to) {
            self.convert(&from, &to);
        } else {
            self.coerce(at, &from, &to)?;
        }
        Ok(to)
    }

    fn increment(
        &mut self,
        operator: Token,
        operand: &Expression,
        is_postfix: bool,
    ) -> Checked<Ty> {
        let place = self.assignable(operand)?;
        let counted = if place.ty == Ty::Float { Ty::Float } else { Ty::Int };
        if is_postfix {
            self.load(&place);
        }
        self.load(&place);
        self.coerce(operand.token, &place.ty, &counted)?;
        self.push(Value::Int(1));
        self.emit(Op::Binary(if operator.is("++") { Operator::Add } else { Operator::Subtract }));
        self.convert(&counted, &place.ty);
        self.store(&place);
        if !is_postfix {
            self.load(&place);
        }
        Ok(place.ty)
    }

    /// Each is a binary operator with a constant on its right.
    fn prefix(&mut self, operator: Token, operand: &Expression) -> Checked<Ty> {
        let found = self.value(operand)?;
        let signed = if matches!(found, Ty::Float | Ty::Vector) { found.clone() } else { Ty::Int };
        let (ty, binary, right) = match operator.text {
            "!" => (Ty::Bool, Operator::Equal(true), Value::Bool(false)),
            "~" => (Ty::Int, Operator::Xor, Value::Int(-1)),
            "-" => (signed, Operator::Multiply, Value::Int(-1)),
            _ => (signed, Operator::Multiply, Value::Int(1)),
        };
        self.coerce(operand.token, &found, &ty)?;
        self.push(right);
        self.emit(Op::Binary(binary));
        Ok(ty)
    }

    fn choice(
        &mut self,
        condition: &Expression,
        if_true: &Expression,
        if_false: &Expression,
    ) -> Checked<Ty> {
        let skip = self.jump_unless(condition);
        let first = self.value(if_true)?;
        let (conversion, end) = (self.reserve(), self.emit(Op::Jump(0)));
        self.land(&[skip]);
        let second = self.value(if_false)?;
        let ty = self.common_type(&first, &second).unwrap_or(first.clone());
        self.convert_at(conversion, &first, &ty);
        self.coerce(if_false.token, &second, &ty)?;
        self.land(&[end]);
        Ok(ty)
    }

    pub fn convert_at(&mut self, reserved: usize, from: &Ty, to: &Ty) {
        if from != to {
            let pools = &mut self.checker.pools;
            self.code.ops[reserved] = Op::Convert(pools.ty(from), pools.ty(to));
        }
    }
}

pub(super) fn can_cast(from: &Ty, to: &Ty) -> bool {
    let is_scalar = |ty: &Ty| ty.is_number() || ty.is_text() || *ty == Ty::Bool;
    match (from, to) {
        (Ty::Actor(_), Ty::Actor(_)) | (Ty::Class(_), Ty::Class(_)) => true,
        (_, Ty::String | Ty::Bool) if from.is_reference() || *from == Ty::Vector => true,
        _ => is_scalar(from) && is_scalar(to),
    }
}
