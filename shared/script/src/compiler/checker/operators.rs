//! Which binary operators go with which types.

use replab_engine::tools::Value;

use super::body::Body;
use super::expressions::can_cast;
use crate::compiler::diagnostic::Checked;
use crate::compiler::syntax::{BinaryOperator, Expression, Name};
use crate::runtime::code::Operator::*;
use crate::runtime::code::{Op, Operator};
use crate::runtime::types::Ty;

impl Body<'_, '_, '_> {
    /// The left operand is on the stack already.
    pub fn binary(
        &mut self,
        written: BinaryOperator,
        label: Name,
        left: &Ty,
        right: &Expression,
    ) -> Checked<Ty> {
        if matches!(written, BinaryOperator::And | BinaryOperator::Or) {
            return self.short_circuit(written == BinaryOperator::Or, label, left, right);
        }
        let conversion = self.reserve();
        let right = self.value(right)?;
        let Some((operator, [to_left, to_right], result)) = self.meaning(written, left, &right)
        else {
            let (left, right) = (self.checker.describe(left), self.checker.describe(&right));
            let fix = if written == BinaryOperator::Add && (left == "string" || right == "string") {
                "join strings with `$` or `@`"
            } else {
                ""
            };
            let message = format!("`{}` does not go with {left} and {right}", label.text);
            return Err(self.checker.diagnostics.error_with_fix(label, message, fix));
        };
        self.convert_at(conversion, left, &to_left);
        self.convert(&right, &to_right);
        self.emit(Op::Binary(operator));
        Ok(result)
    }

    /// If the left operand is `decisive`, so is the result.
    fn short_circuit(
        &mut self,
        decisive: bool,
        label: Name,
        left: &Ty,
        right: &Expression,
    ) -> Checked<Ty> {
        self.coerce(label, left, &Ty::Bool)?;
        let decided = self.emit(Op::JumpIf(decisive, 0));
        self.value_as(right, &Ty::Bool)?;
        let end = self.emit(Op::Jump(0));
        self.land(&[decided]);
        self.push(Value::Bool(decisive));
        self.land(&[end]);
        Ok(Ty::Bool)
    }

    /// The type that both convert to with nothing lost.
    pub fn common_type(&self, a: &Ty, b: &Ty) -> Option<Ty> {
        let either = |ty: Ty| (*a == ty || *b == ty).then_some(ty);
        match (a, b) {
            (Ty::Void, _) | (_, Ty::Void) => None,
            _ if a == b => Some(a.clone()),
            (Ty::Unknown, other) | (other, Ty::Unknown) => Some(other.clone()),
            (Ty::Actor(a), Ty::Actor(b)) | (Ty::Class(a), Ty::Class(b)) if a != b => {
                let shared = self.checker.lineage(*a).find(|id| self.checker.is_a(*b, *id));
                shared.map(if either(Ty::Actor(*a)).is_some() { Ty::Actor } else { Ty::Class })
            }
            _ if a.is_number() && b.is_number() => either(Ty::Float).or(Some(Ty::Int)),
            _ if self.is_assignable(a, &Ty::Name) && self.is_assignable(b, &Ty::Name) => {
                Some(Ty::Name)
            }
            _ if self.is_assignable(a, b) && *b != Ty::Opaque => Some(b.clone()),
            _ => self
                .is_assignable(b, a)
                .then(|| a.clone())
                .or_else(|| either(Ty::Opaque).filter(|_| a.is_reference())),
        }
    }

    /// The operator, the types that it wants, and the type of its result.
    fn meaning(
        &self,
        written: BinaryOperator,
        left: &Ty,
        right: &Ty,
    ) -> Option<(Operator, [Ty; 2], Ty)> {
        let both = |ty: Ty| [ty.clone(), ty];
        let common = self.common_type(left, right);
        let number = common
            .as_ref()
            .filter(|ty| ty.is_number())
            .map(|ty| if *ty == Ty::Float { Ty::Float } else { Ty::Int });
        let text = common.clone().filter(Ty::is_text);
        let operator = instruction(written)?;
        let (operands, result) = match operator {
            Join | JoinWithSpace => {
                let can_join = can_cast(left, &Ty::String) && can_cast(right, &Ty::String);
                (can_join.then_some(Ty::String)?, Ty::String)
            }
            Equal(wanted) if common == Some(Ty::Name) => {
                return Some((Alike(wanted), both(Ty::Name), Ty::Bool));
            }
            Equal(_) if written == BinaryOperator::Xor => {
                (common.filter(|ty| *ty == Ty::Bool)?, Ty::Bool)
            }
            Equal(_) => (common?, Ty::Bool),
            Alike(_) | Less(_) | Greater(_) => (number.or(text)?, Ty::Bool),
            And | Or | Xor | ShiftLeft | ShiftRight | ShiftRightUnsigned => {
                (number.map(|_| Ty::Int)?, Ty::Int)
            }
            Power => (number.map(|_| Ty::Float)?, Ty::Float),
            Dot => (common.filter(|ty| *ty == Ty::Vector)?, Ty::Float),
            Add | Subtract if common == Some(Ty::Vector) => (Ty::Vector, Ty::Vector),
            Multiply | Divide if *left == Ty::Vector && right.is_number() => {
                return Some((operator, [Ty::Vector, Ty::Float], Ty::Vector));
            }
            Multiply if left.is_number() && *right == Ty::Vector => {
                return Some((operator, [Ty::Float, Ty::Vector], Ty::Vector));
            }
            _ => (number.clone()?, number?),
        };
        Some((operator, both(operands), result))
    }
}

/// None for those that become jumps.
fn instruction(written: BinaryOperator) -> Option<Operator> {
    Some(match written {
        BinaryOperator::Add => Add,
        BinaryOperator::Subtract => Subtract,
        BinaryOperator::Multiply => Multiply,
        BinaryOperator::Divide => Divide,
        BinaryOperator::Remainder => Remainder,
        BinaryOperator::Power => Power,
        BinaryOperator::Dot => Dot,
        BinaryOperator::BitAnd => And,
        BinaryOperator::BitOr => Or,
        BinaryOperator::BitXor => Xor,
        BinaryOperator::ShiftLeft => ShiftLeft,
        BinaryOperator::ShiftRight => ShiftRight,
        BinaryOperator::ShiftRightUnsigned => ShiftRightUnsigned,
        BinaryOperator::Join => Join,
        BinaryOperator::JoinWithSpace => JoinWithSpace,
        BinaryOperator::Less => Less(true),
        BinaryOperator::GreaterOrEqual => Less(false),
        BinaryOperator::Greater => Greater(true),
        BinaryOperator::LessOrEqual => Greater(false),
        BinaryOperator::Equal => Equal(true),
        BinaryOperator::NotEqual | BinaryOperator::Xor => Equal(false),
        BinaryOperator::NearlyEqual => Alike(true),
        BinaryOperator::And | BinaryOperator::Or => return None,
    })
}
