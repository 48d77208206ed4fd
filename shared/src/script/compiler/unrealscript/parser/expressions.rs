//! Expressions, by precedence climbing.

use super::{MAX_NESTING, Parser};
use crate::script::compiler::diagnostic::Checked;
use crate::script::compiler::syntax::{Expression, Form};
use crate::script::compiler::unrealscript::lexer::{Kind, Token};

/// Unreal's order, loosest first. It is not C's: `$` binds less than `==`, and `%` less than `*`.
const PRECEDENCE: [&str; 11] = [
    "$ @",
    "||",
    "&& ^^",
    "& | ^",
    "!=",
    "== ~= < > <= >=",
    "<< >> >>>",
    "+ -",
    "%",
    "* / dot",
    "**",
];

impl<'a> Parser<'a, '_> {
    pub(super) fn node(
        &mut self,
        token: Token<'a>,
        form: Form<'a>,
        operands: Vec<Expression<'a>>,
    ) -> Checked<Expression<'a>> {
        let height = 1 + operands.iter().map(|operand| operand.height).max().unwrap_or(0);
        if height > MAX_NESTING {
            return Err(self.too_deep(token));
        }
        Ok(Expression { token, form, operands, height })
    }

    pub(super) fn bracketed(&mut self) -> Checked<Expression<'a>> {
        self.expect("(")?;
        let inner = self.expression()?;
        self.expect(")").map(|()| inner)
    }

    pub(super) fn expression(&mut self) -> Checked<Expression<'a>> {
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        self.descend()?;
        let (token, if_true) = (self.previous(), self.expression()?);
        self.expect(":")?;
        let operands = vec![condition, if_true, self.expression()?];
        self.nesting -= 1;
        self.node(token, Form::Choice, operands)
    }

    fn binary(&mut self, loosest: usize) -> Checked<Expression<'a>> {
        self.descend()?;
        let mut left = self.operand()?;
        loop {
            let level = PRECEDENCE.iter().position(|operators| self.peek().is_any(operators));
            let Some(level) = level.filter(|level| *level >= loosest) else { break };
            let (operator, right) = (self.next(), self.binary(level + 1)?);
            left = self.node(operator, Form::Binary, vec![left, right])?;
        }
        self.nesting -= 1;
        Ok(left)
    }

    pub(super) fn operand(&mut self) -> Checked<Expression<'a>> {
        if self.eat("! - + ~ ++ --") {
            let (operator, operand) = (self.previous(), self.binary(PRECEDENCE.len())?);
            return self.node(operator, Form::Prefix, vec![operand]);
        }
        let mut left = self.primary()?;
        loop {
            let (mut token, mut operands) = (self.peek(), vec![left]);
            let form = if self.eat(".") {
                token = self.word("a name")?;
                if self.arguments(&mut operands)? { Form::Method } else { Form::Member }
            } else if self.eat("[") {
                operands.push(self.expression()?);
                self.expect("]")?;
                Form::Index
            } else if !self.starts_line() && self.eat("++ --") {
                Form::Postfix
            } else {
                return Ok(operands.remove(0));
            };
            left = self.node(token, form, operands)?;
        }
    }

    fn primary(&mut self) -> Checked<Expression<'a>> {
        let (mut token, mut operands) = (self.peek(), Vec::new());
        let form = match token.kind {
            _ if token.is("(") => return self.bracketed(),
            _ if token.is("new") => return Err(self.diagnostics.lacks(token, "`new`", "")),
            Kind::Number | Kind::String | Kind::Name => {
                self.next();
                Form::Literal
            }
            Kind::Word if token.is("class") && self.ahead(1).is("<") => {
                token = self.type_name()?.base.unwrap_or(token);
                operands.push(self.bracketed()?);
                Form::ClassCast
            }
            Kind::Word if self.ahead(1).kind == Kind::Name => {
                self.next();
                Form::Object(self.next())
            }
            _ if token.kind == Kind::Word || token.is_any("`log `warn") => {
                self.next();
                if self.arguments(&mut operands)? { Form::Call } else { Form::Word }
            }
            _ => return Err(self.expected("a value")),
        };
        self.node(token, form, operands)
    }

    /// Returns false if no bracket follows.
    fn arguments(&mut self, arguments: &mut Vec<Expression<'a>>) -> Checked<bool> {
        if !self.eat("(") {
            return Ok(false);
        }
        let mut has_more = !self.peek().is(")");
        while has_more {
            arguments.push(match self.peek().is_any(", )") {
                true => self.node(self.peek(), Form::Omitted, Vec::new())?,
                false => self.expression()?,
            });
            has_more = self.eat(",");
        }
        self.expect(")").map(|()| true)
    }
}
