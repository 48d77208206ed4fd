//! Expressions, each of which leaves one value on the stack, and conversions.

use replab_engine::tools::Value;

use super::body::Body;
use crate::compiler::diagnostic::Checked;
use crate::compiler::syntax::{
    Expression, Form, Increment, Literal, Name, Receiver, UnaryOperator,
};
use crate::runtime::code::{Op, Operator};
use crate::runtime::types::Ty;

impl Body<'_, '_, '_> {
    pub fn value(&mut self, expression: &Expression) -> Checked<Ty> {
        let label = expression.label;
        match &expression.form {
            Form::SelfActor => {
                self.emit(Op::PushSelf);
                Ok(Ty::Actor(self.checker.class))
            }
            Form::Name(_)
            | Form::Member(..)
            | Form::Default(..)
            | Form::Index(..)
            | Form::Literal(Literal::None | Literal::Bool(_)) => {
                let place = self.place(expression)?;
                self.load(&place);
                Ok(place.ty)
            }
            Form::Call(Receiver::Implicit, name, arguments) => match &arguments[..] {
                [operand] if self.is_unknown(*name) => self.opaque_cast(*name, operand),
                _ if name.is("rot") => self.push_constant(expression),
                _ => self.call(*name, arguments),
            },
            Form::Call(receiver, name, arguments) => self.method(receiver, *name, arguments),
            Form::Log(name, arguments) => self.log(*name, arguments),
            Form::Cast(ty, operand) => {
                let ty = self.checker.resolve(*ty);
                self.cast(label, operand, ty)
            }
            Form::Increment(increment, operand) => self.increment(*increment, operand),
            Form::Unary(operator, operand) => self.unary(*operator, operand),
            Form::Binary(operator, left, right) => {
                let left = self.value(left)?;
                self.binary(*operator, label, &left, right)
            }
            Form::Conditional(condition, if_true, if_false) => {
                self.conditional(condition, if_true, if_false)
            }
            Form::Literal(_) | Form::Omitted | Form::Fields(_) => self.push_constant(expression),
        }
    }

    pub fn push_constant(&mut self, expression: &Expression) -> Checked<Ty> {
        let (value, ty) = self.checker.required_constant(expression)?;
        self.push(value);
        Ok(ty)
    }

    pub fn value_as(&mut self, expression: &Expression, wanted: &Ty) -> Checked<()> {
        let found = self.value(expression)?;
        self.coerce(expression.label, &found, wanted)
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

    pub fn coerce(&mut self, at: Name, from: &Ty, to: &Ty) -> Checked<()> {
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

    pub fn cast(&mut self, at: Name, operand: &Expression, to: Ty) -> Checked<Ty> {
        let from = self.value(operand)?;
        if can_cast(&from, &to) {
            self.convert(&from, &to);
        } else {
            self.coerce(at, &from, &to)?;
        }
        Ok(to)
    }

    fn increment(&mut self, increment: Increment, operand: &Expression) -> Checked<Ty> {
        let Increment { is_decrement, is_postfix } = increment;
        let place = self.assignable(operand)?;
        let counted = if place.ty == Ty::Float { Ty::Float } else { Ty::Int };
        if is_postfix {
            self.load(&place);
        }
        self.load(&place);
        self.coerce(operand.label, &place.ty, &counted)?;
        self.push(Value::Int(1));
        self.emit(Op::Binary(if is_decrement { Operator::Subtract } else { Operator::Add }));
        self.convert(&counted, &place.ty);
        self.store(&place);
        if !is_postfix {
            self.load(&place);
        }
        Ok(place.ty)
    }

    /// Each is a binary operator with a constant on its right.
    fn unary(&mut self, operator: UnaryOperator, operand: &Expression) -> Checked<Ty> {
        let found = self.value(operand)?;
        let signed = if matches!(found, Ty::Float | Ty::Vector) { found.clone() } else { Ty::Int };
        let (ty, binary, right) = match operator {
            UnaryOperator::Not => (Ty::Bool, Operator::Equal(true), Value::Bool(false)),
            UnaryOperator::BitNot => (Ty::Int, Operator::Xor, Value::Int(-1)),
            UnaryOperator::Negate => (signed, Operator::Multiply, Value::Int(-1)),
            UnaryOperator::Plus => (signed, Operator::Multiply, Value::Int(1)),
        };
        self.coerce(operand.label, &found, &ty)?;
        self.push(right);
        self.emit(Op::Binary(binary));
        Ok(ty)
    }

    fn conditional(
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
        self.coerce(if_false.label, &second, &ty)?;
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
