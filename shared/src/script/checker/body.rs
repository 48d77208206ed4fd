//! Checking one function's body, and writing its instructions.

use super::Checker;
use super::functions::Declared;
use super::variables::MAX_BYTES;
use crate::engine::Value;
use crate::script::code::{Code, Op, Place, Root};
use crate::script::lexer::Token;
use crate::script::types::Ty;

const MAX_LOCALS: usize = 200;

pub(super) struct Body<'b, 's, 'd> {
    pub checker: &'b mut Checker<'s, 'd>,
    pub code: Code,
    pub returns: Ty,
    /// The parameters and locals.
    pub locals: Vec<(Token<'b>, Ty)>,
    /// The first local that holds nothing that is still needed.
    pub next_temporary: usize,
    /// The loops and switches that are open, innermost last.
    pub exits: Vec<Exits>,
}

/// The jumps whose targets are not known yet.
#[derive(Default)]
pub(super) struct Exits {
    pub is_loop: bool,
    pub breaks: Vec<usize>,
    pub continues: Vec<usize>,
}

pub(super) fn compile(checker: &mut Checker, function: &Declared) {
    let Declared { syntax, signature, .. } = function;
    let (mut locals, mut bytes) = (Vec::<(Token, Ty)>::new(), 0);
    for (index, variable) in syntax.params.iter().chain(&syntax.locals).enumerate() {
        let (name, param) = (variable.name, signature.params.get(index));
        let ty = param.map_or_else(|| checker.type_of(variable), |param| param.ty.clone());
        bytes += ty.bytes();
        if index == MAX_LOCALS || bytes > MAX_BYTES {
            let message = format!(
                "a function has at most {MAX_LOCALS} locals, of {} kB in all",
                MAX_BYTES >> 10
            );
            checker.diagnostics.error(name, message);
            return;
        }
        if locals.iter().any(|(other, _)| other.is(name.text)) {
            checker.diagnostics.error(name, format!("`{}` is defined twice", name.text));
        }
        locals.push((name, ty));
    }
    let code = Code {
        name: syntax.name.text.into(),
        line: syntax.name.line,
        locals: locals.iter().map(|(_, ty)| ty.zero()).collect(),
        params: signature.params.iter().map(|param| param.ty.clone()).collect(),
        outs: (0..signature.params.len()).filter(|index| signature.params[*index].out).collect(),
        ops: Vec::new(),
    };
    let (returns, next_temporary) = (signature.returns.clone(), locals.len());
    let mut body = Body { checker, code, returns, locals, next_temporary, exits: Vec::new() };
    body.block(&syntax.body);
    body.emit(Op::Push(body.returns.zero()));
    body.emit(Op::Return);
    function.code.get_or_init(|| body.code);
}

impl Body<'_, '_, '_> {
    /// Returns the instruction's index.
    pub fn emit(&mut self, op: Op) -> usize {
        self.code.ops.push(op);
        self.code.ops.len() - 1
    }

    /// Keeps room for a conversion that may turn out to be needed.
    pub fn reserve(&mut self) -> usize {
        self.emit(Op::Jump(self.code.ops.len() + 1))
    }

    /// Points these jumps at the next instruction.
    pub fn land(&mut self, jumps: &[usize]) {
        let here = self.code.ops.len();
        for jump in jumps {
            if let Op::Jump(to) | Op::JumpIf(_, to) | Op::NextActor(_, to) =
                &mut self.code.ops[*jump]
            {
                *to = here;
            }
        }
    }

    pub fn load(&mut self, place: &Place) {
        self.emit(Op::Load(place.clone().into()));
    }

    pub fn store(&mut self, place: &Place) {
        self.emit(Op::Store(place.clone().into()));
    }

    /// Pops the top of the stack into a local that lasts to the end of the statement.
    pub fn keep(&mut self, ty: Ty) -> (usize, Place) {
        let index = self.next_temporary;
        self.next_temporary += 1;
        if self.code.locals.len() == index {
            self.code.locals.push(Value::Actor(None));
        }
        let name = self.code.name.clone();
        let place = Place { root: Root::Local(index), path: Vec::new(), ty, name, is_const: true };
        self.store(&place);
        (index, place)
    }
}
