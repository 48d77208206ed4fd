//! Binary operators. The checker has converted both sides to types that go together.

use std::cmp::Ordering;

use replab_engine::tools::{MAX_TEXT_BYTES, Value, same_name};

use super::convert::{cut, finite, float, int, text, vector};
use super::{Frame, weight};
use crate::runtime::code::Operator;

impl Frame<'_> {
    pub(super) fn operate(&mut self, operator: Operator, left: &Value, right: &Value) -> Value {
        use Operator::*;
        self.world.fuel.burn(weight(left) + weight(right) - 2);
        if matches!(operator, Divide | Remainder) && float(right) == 0.0 {
            self.warn(&self.code.name, "Divide by zero. The result is 0.");
            return if let Value::Int(_) = left {
                Value::Int(0)
            } else {
                arithmetic(Multiply, left, right)
            };
        }
        match (operator, left) {
            (Equal(wanted), _) => Value::Bool(self.are_equal(left, right) == wanted),
            (Alike(wanted), Value::Text(name)) => {
                Value::Bool(same_name(name, text(right)) == wanted)
            }
            (Alike(wanted), _) => {
                Value::Bool(((float(left) - float(right)).abs() < 1e-4) == wanted)
            }
            (Less(wanted), _) => Value::Bool(compare(left, right).is_lt() == wanted),
            (Greater(wanted), _) => Value::Bool(compare(left, right).is_gt() == wanted),
            (Join, _) => self.join(left, "", right),
            (JoinWithSpace, _) => self.join(left, " ", right),
            _ => arithmetic(operator, left, right),
        }
    }

    fn join(&mut self, left: &Value, between: &str, right: &Value) -> Value {
        self.world.fuel.burn(10);
        self.limited(&[text(left), between, text(right)].concat())
    }

    pub(super) fn limited(&mut self, text: &str) -> Value {
        if text.len() > MAX_TEXT_BYTES {
            let why =
                format!("A string holds at most {MAX_TEXT_BYTES} bytes, so the rest is cut off.");
            self.warn(&self.code.name, &why);
        }
        cut(text)
    }

    fn are_equal(&self, left: &Value, right: &Value) -> bool {
        match (left, right) {
            (Value::Actor(_), _) => self.world.resolve(left) == self.world.resolve(right),
            (Value::List(a), Value::List(b)) => {
                a.iter().zip(&**b).all(|(a, b)| self.are_equal(a, b))
            }
            _ => left == right,
        }
    }
}

fn compare(left: &Value, right: &Value) -> Ordering {
    match left {
        Value::Text(left) => (**left).cmp(text(right)),
        Value::Float(left) => left.partial_cmp(&float(right)).unwrap_or(Ordering::Equal),
        _ => int(left).cmp(&int(right)),
    }
}

fn arithmetic(operator: Operator, left: &Value, right: &Value) -> Value {
    use Operator::*;
    match (left, right) {
        (Value::Vector(a), Value::Vector(b)) => match operator {
            Dot => Value::Float(a.dot(*b) as f32 / 10_000.0),
            Add => Value::Vector(vector((*a + *b).metres())),
            _ => Value::Vector(vector((*a - *b).metres())),
        },
        (Value::Vector(at), factor) | (factor, Value::Vector(at)) => {
            let factor = f64::from(float(factor));
            let factor = if operator == Divide { 1.0 / factor } else { factor };
            Value::Vector(vector(at.metres().map(|axis| axis * factor)))
        }
        (Value::Float(a), _) => Value::Float(finite(match (operator, float(right)) {
            (Add, b) => a + b,
            (Subtract, b) => a - b,
            (Multiply, b) => a * b,
            (Divide, b) => a / b,
            (Remainder, b) => libm::fmodf(*a, b),
            (_, b) => libm::powf(*a, b),
        })),
        _ => Value::Int(i64::from(match (operator, int(left), int(right)) {
            (Add, a, b) => a.wrapping_add(b),
            (Subtract, a, b) => a.wrapping_sub(b),
            (Multiply, a, b) => a.wrapping_mul(b),
            (Divide, a, b) => a.checked_div(b).unwrap_or(a),
            (Remainder, a, b) => a.checked_rem(b).unwrap_or(0),
            (And, a, b) => a & b,
            (Or, a, b) => a | b,
            (ShiftLeft, a, b) => a.wrapping_shl(b as u32),
            (ShiftRight, a, b) => a.wrapping_shr(b as u32),
            (ShiftRightUnsigned, a, b) => (a as u32).wrapping_shr(b as u32) as i32,
            (_, a, b) => a ^ b,
        })),
    }
}
