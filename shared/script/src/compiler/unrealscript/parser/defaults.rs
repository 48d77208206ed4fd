//! `defaultproperties`, which goes by lines and has a grammar of its own.

use super::{MAX_NESTING, Parser, literals, operators};
use crate::compiler::diagnostic::Checked;
use crate::compiler::syntax::{Expression, Form, Setting, Subscript};
use crate::compiler::unrealscript::lexer::Kind;

impl<'a> Parser<'a, '_> {
    pub(super) fn defaults(&mut self) -> Checked<Vec<Setting<'a>>> {
        self.next();
        let (open, mut settings) = (self.peek(), Vec::new());
        self.expect("{")?;
        while !self.peek().is("}") && !self.is_at_end() {
            if self.peek().is("begin") && self.ahead(1).is("object") {
                self.skip_object();
            } else if self.peek().kind == Kind::Word {
                let setting = self.setting(0);
                let is_read = setting.value.is_some();
                settings.push(setting);
                if !is_read {
                    self.skip_line();
                }
            } else if !self.eat("; ,") {
                self.expected("a variable's name");
                self.next();
                self.skip_line();
            }
        }
        self.close(open);
        Ok(settings)
    }

    /// With whatever braces start on it.
    fn skip_line(&mut self) {
        while !self.starts_line() && !self.is_at_end() && !self.peek().is("}") {
            if self.peek().is("{") { self.skip_bracketed("{", "}") } else { _ = self.next() }
        }
    }

    fn skip_object(&mut self) {
        let message = "Replab has no components, so this `Begin Object` block is skipped";
        self.diagnostics.warn(self.peek(), message.into(), "");
        let mut depth = 0;
        while !self.is_at_end() {
            let word = self.next();
            if word.is_any("begin end") && self.eat("object") {
                depth += if word.is("begin") { 1 } else { -1 };
            }
            if depth == 0 {
                return;
            }
        }
    }

    fn setting(&mut self, depth: u32) -> Setting<'a> {
        let (name, mut index) = (self.next().name(), None);
        if self.peek().is_any("( [") && self.ahead(2).is_any(") ]") {
            let item = self.ahead(1);
            index = Some(match item.kind {
                Kind::Word => Subscript::Constant(item.name()),
                // No array has an item with this number.
                _ => Subscript::Number(item.text.parse().unwrap_or(usize::MAX)),
            });
            self.position += 3;
        }
        let start = self.position;
        let value =
            if self.eat("=") && !self.starts_line() { self.default_value(depth) } else { None };
        let is_whole =
            self.starts_line() || self.peek().is_any("; , ) }") || self.peek().kind == Kind::Word;
        if value.is_none() || !is_whole {
            self.position = start;
        }
        Setting { name, index, value: value.filter(|_| is_whole) }
    }

    fn default_value(&mut self, depth: u32) -> Option<Expression<'a>> {
        let token = self.next();
        let form = match token.kind {
            _ if depth > MAX_NESTING => return None,
            Kind::Number | Kind::String | Kind::Name => literals::literal(token),
            Kind::Word if self.peek().kind == Kind::Name => literals::object(token, self.next()),
            Kind::Word => literals::word(token),
            _ if token.is_any("+ -") => {
                Form::Unary(operators::unary(token)?, self.default_value(depth + 1)?.into())
            }
            _ if token.is("{") => return self.default_value(depth + 1).filter(|_| self.eat("}")),
            _ if token.is("(") => Form::Fields(self.fields(depth + 1)?),
            _ => return None,
        };
        Some(Expression::new(token.name(), form))
    }

    fn fields(&mut self, depth: u32) -> Option<Vec<Setting<'a>>> {
        let mut fields = Vec::new();
        while !self.eat(")") {
            let field = (self.peek().kind == Kind::Word).then(|| self.setting(depth))?;
            fields.push(Some(field).filter(|field| field.value.is_some())?);
            self.eat(",");
        }
        Some(fields)
    }
}
