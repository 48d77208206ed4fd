//! Values that are known before anything runs: literals, constants and defaults.

use std::sync::Arc;

use super::Checker;
use crate::engine::{MAX_TEXT_BYTES, Value, same_name};
use crate::script::compiler::diagnostic::{Checked, Reported};
use crate::script::compiler::syntax::{Expression, Form, Setting};
use crate::script::compiler::unrealscript::lexer::{Kind, Token};
use crate::script::runtime::interpreter::{float, vector};
use crate::script::runtime::types::Ty;

type Typed = (Value, Ty);

impl Checker<'_, '_> {
    /// None if it is not constant.
    pub(super) fn constant(&mut self, expression: &Expression) -> Checked<Option<Typed>> {
        let token = expression.token;
        Ok(match (&expression.form, &expression.operands[..]) {
            (Form::Literal, _) if token.kind == Kind::Number => Some(self.number_literal(token)?),
            (Form::Literal, _) => Some(self.text_literal(token)?),
            (Form::Word, _) if token.is_any("true false") => {
                Some((Value::Bool(token.is("true")), Ty::Bool))
            }
            (Form::Word, _) if token.is("None") => Some((Value::Actor(None), Ty::None)),
            (Form::Word, _) => self.constant_named(token.text),
            (Form::Object(name), _) => Some(self.object(token, *name)),
            (Form::Prefix, [operand]) if token.is_any("+ -") => match self.constant(operand)? {
                Some((Value::Int(number), Ty::Int)) if token.is("-") => {
                    Some((Value::Int((number as i32).wrapping_neg().into()), Ty::Int))
                }
                Some((Value::Float(number), ty)) if token.is("-") => {
                    Some((Value::Float(0.0 - number), ty))
                }
                other => other.filter(|(_, ty)| token.is("+") && ty.is_number()),
            },
            (Form::Call, [x, y, _]) if token.is("vect") => {
                let (x, y) = (self.constant_as(x, &Ty::Float)?, self.constant_as(y, &Ty::Float)?);
                Some((Value::Vector(vector([float(&x).into(), float(&y).into()])), Ty::Vector))
            }
            (Form::Call, [_, _, _]) if token.is("rot") => {
                let parts = expression.operands.iter().map(|part| self.constant_as(part, &Ty::Int));
                Some(Value::List(parts.collect::<Checked<_>>()?)).zip(self.type_named("rotator"))
            }
            _ => None,
        })
    }

    pub(super) fn required_constant(&mut self, expression: &Expression) -> Checked<Typed> {
        let found = self.constant(expression)?;
        found.ok_or_else(|| {
            self.diagnostics.error(expression.token, "this must be a literal or a constant".into())
        })
    }

    fn number_literal(&mut self, token: Token) -> Checked<Typed> {
        let digits = token.key();
        let whole = |number: u32| (Value::Int((number as i32).into()), Ty::Int);
        let number = if let Some(hexadecimal) = digits.strip_prefix("0x") {
            u32::from_str_radix(hexadecimal, 16).ok().map(whole)
        } else if digits.contains(['.', 'e', 'f']) {
            let number = digits.strip_suffix('f').unwrap_or(&digits).parse::<f32>().ok();
            number
                .filter(|number| number.is_finite())
                .map(|number| (Value::Float(number), Ty::Float))
        } else {
            digits.parse().ok().filter(|number| *number <= 1 << 31).map(whole)
        };
        number.ok_or_else(|| {
            self.diagnostics
                .error(token, format!("`{}` is not a number, or is too big", token.text))
        })
    }

    fn text_literal(&mut self, token: Token) -> Checked<Typed> {
        let (mut letters, mut text) = (token.text.chars(), String::new());
        letters.next();
        letters.next_back();
        while let Some(letter) = letters.next() {
            text.extend(match letter {
                '\\' => letters.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped }),
                _ => Some(letter),
            });
        }
        if text.len() > MAX_TEXT_BYTES {
            let message = format!("a string or a name has at most {MAX_TEXT_BYTES} bytes");
            return Err(self.diagnostics.error(token, message));
        }
        Ok(match token.kind {
            Kind::Name if same_name(&text, "None") => (Ty::Name.zero(), Ty::Name),
            Kind::Name => (Value::Text(text.into()), Ty::Name),
            _ => (Value::Text(text.into()), Ty::String),
        })
    }

    fn object(&mut self, kind: Token, quoted: Token) -> Typed {
        let name = quoted.text.trim_matches('\'').rsplit('.').next().unwrap_or("");
        if kind.is("class") {
            if let Some(class) = self.class_named(name) {
                return (Value::Int(class.index() as i64), Ty::Class(class));
            }
            if self.type_named(name).is_none() {
                self.note_opaque(Token { text: name, ..quoted });
            }
        }
        (Value::Actor(None), Ty::Opaque)
    }

    /// As `defaultproperties` reads it, where a name needs no quotes.
    pub(super) fn constant_as(&mut self, expression: &Expression, wanted: &Ty) -> Checked<Value> {
        let token = expression.token;
        if matches!(wanted, Ty::Opaque | Ty::Unknown) {
            return Ok(wanted.zero());
        }
        if let Form::Fields(fields) = &expression.form {
            return match wanted {
                Ty::Vector | Ty::Struct(_) => self.with_fields(wanted.zero(), wanted, fields),
                _ => Err(self.must_be(token, wanted)),
            };
        }
        let bare = matches!(expression.form, Form::Word)
            .then(|| (Value::Text(token.text.into()), Ty::Name));
        let Some((value, ty)) = self.constant(expression)?.or(bare) else {
            return self.required_constant(expression).map(|(value, _)| value);
        };
        let converted = match (wanted, &value) {
            _ if ty == *wanted => Some(value),
            (Ty::Actor(_) | Ty::Class(_) | Ty::Name, Value::Actor(_)) => Some(wanted.zero()),
            (Ty::Class(base), _) => {
                matches!(ty, Ty::Class(class) if self.is_a(class, *base)).then_some(value)
            }
            (_, _) if matches!(ty, Ty::Class(_)) => None,
            (Ty::Name, Value::Text(text)) if same_name(text, "None") => Some(wanted.zero()),
            (Ty::Name | Ty::String, Value::Text(_)) | (Ty::Int, Value::Int(_)) => Some(value),
            (Ty::Name, _) if matches!(expression.form, Form::Word) => {
                Some(Value::Text(token.text.into()))
            }
            (Ty::Enum(names), Value::Text(text)) => {
                names.iter().position(|name| same_name(name, text)).map(|i| Value::Int(i as i64))
            }
            (Ty::Enum(names), Value::Int(index)) => {
                ((*index as usize) < names.len()).then_some(value)
            }
            (Ty::Bool, Value::Int(number)) => Some(Value::Bool(*number != 0)),
            (Ty::Byte, Value::Int(number)) => Some(Value::Int(number & 255)),
            (Ty::Int, Value::Float(number)) => Some(Value::Int((*number as i32).into())),
            (Ty::Float, Value::Int(_)) => Some(Value::Float(float(&value))),
            _ => None,
        };
        converted.ok_or_else(|| self.must_be(token, wanted))
    }

    fn must_be(&mut self, at: Token, wanted: &Ty) -> Reported {
        self.diagnostics
            .error(at, format!("this must be a constant of type {}", self.describe(wanted)))
    }

    /// `whole` after one line of `defaultproperties`.
    pub(super) fn with_setting(
        &mut self,
        mut whole: Value,
        ty: &Ty,
        setting: &Setting,
    ) -> Checked<Value> {
        let name = setting.name;
        let Some(value) = &setting.value else {
            if matches!(ty, Ty::Opaque | Ty::Unknown) {
                return Ok(whole);
            }
            let fix = format!("write it as {}=value", name.text);
            return Err(self.diagnostics.error_with_fix(
                name,
                "this default cannot be read".into(),
                &fix,
            ));
        };
        let index = setting.index.map(|token| match self.constant_named(token.text) {
            Some((index, _)) => index.int() as usize,
            None => token.text.parse().unwrap_or(usize::MAX),
        });
        match (ty, &mut whole, index.unwrap_or(0)) {
            (Ty::Array(shape), Value::List(items), index) if index < items.len() => {
                Arc::make_mut(items)[index] = self.constant_as(value, &shape.parts[0].1)?;
                Ok(whole)
            }
            (Ty::Unknown, ..) | (_, _, 0) => self.constant_as(value, ty),
            _ => Err(self.diagnostics.error(name, format!("`{}` has no such item", name.text))),
        }
    }

    pub(super) fn with_fields(
        &mut self,
        mut whole: Value,
        ty: &Ty,
        fields: &[Setting],
    ) -> Checked<Value> {
        for field in fields {
            let (index, ty) = self.field(ty, field.name)?;
            match &mut whole {
                Value::Vector(at) => {
                    let (given, mut metres) =
                        (self.with_setting(ty.zero(), &ty, field)?, at.metres());
                    if let Some(axis) = metres.get_mut(index) {
                        *axis = float(&given).into();
                    }
                    *at = vector(metres);
                }
                Value::List(items) => {
                    Arc::make_mut(items)[index] =
                        self.with_setting(items[index].clone(), &ty, field)?;
                }
                _ => {}
            }
        }
        Ok(whole)
    }

    /// The index and type of a struct's or a vector's field.
    pub(super) fn field(&mut self, of: &Ty, name: Token) -> Checked<(usize, Ty)> {
        let axes = ["X", "Y", "Z"].map(|axis| (axis.into(), Ty::Float));
        let parts = match of {
            Ty::Struct(shape) => &shape.parts[..],
            Ty::Vector => &axes,
            _ => &[],
        };
        let index = parts.iter().position(|(field, _)| name.is(field)).ok_or_else(|| {
            let fix = self.diagnostics.suggest(name, &mut parts.iter().map(|(field, _)| &**field));
            let message = format!("{} has no field `{}`", self.describe(of), name.text);
            self.diagnostics.error_with_fix(name, message, &fix)
        })?;
        Ok((index, parts[index].1.clone()))
    }
}
