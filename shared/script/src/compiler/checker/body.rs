//! Checking one function's body, and writing its instructions.

use replab_engine::tools::Value;

use super::Checker;
use super::functions::Declared;
use super::places::Place;
use crate::compiler::syntax::Name;
use crate::runtime::code::{self, Code, Offset, Op, Root};
use crate::runtime::limits::{MAX_BYTES, MAX_LOCALS};
use crate::runtime::program::PlaceIndex;
use crate::runtime::types::Ty;

pub(super) struct Body<'b, 's, 'd> {
    pub checker: &'b mut Checker<'s, 'd>,
    pub code: Code,
    pub returns: Ty,
    /// The parameters and locals.
    pub locals: Vec<(Name<'b>, Ty)>,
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

pub(super) fn compile(checker: &mut Checker, function: &Declared) -> Code {
    let Declared { syntax, signature, .. } = function;
    let (mut locals, mut bytes) = (Vec::<(Name, Ty)>::new(), 0);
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
            return Code::default();
        }
        if locals.iter().any(|(other, _)| other.is(name.text)) {
            checker.diagnostics.error(name, format!("`{}` is defined twice", name.text));
        }
        locals.push((name, ty));
    }
    let mut types = locals.iter().map(|(_, ty)| checker.pools.ty(ty));
    let code = Code {
        name: syntax.name.text.into(),
        line: syntax.name.span.line,
        params: types.by_ref().take(signature.params.len()).collect(),
        locals: types.collect(),
        temporaries: 0,
        outs: (0..signature.params.len()).filter(|index| signature.params[*index].out).collect(),
        ops: Vec::new(),
    };
    let (returns, next_temporary) = (signature.returns.clone(), locals.len());
    let mut body = Body { checker, code, returns, locals, next_temporary, exits: Vec::new() };
    body.block(&syntax.body);
    body.push(body.returns.zero());
    body.emit(Op::Return);
    body.code
}

impl Body<'_, '_, '_> {
    /// Returns the instruction's index.
    pub fn emit(&mut self, op: Op) -> usize {
        self.code.ops.push(op);
        self.code.ops.len() - 1
    }

    pub fn push(&mut self, value: Value) {
        let constant = self.checker.pools.constant(&value);
        self.emit(Op::Push(constant));
    }

    pub fn start_line(&mut self, line: u32) {
        self.emit(Op::Line(line.saturating_sub(self.code.line)));
    }

    /// Keeps room for a conversion that may turn out to be needed.
    pub fn reserve(&mut self) -> usize {
        self.emit(Op::Jump(0))
    }

    /// Points a jump at the instruction with index `target`.
    pub fn point(&mut self, jump: usize, target: usize) {
        if let Op::Jump(offset) | Op::JumpIf(_, offset) | Op::NextActor(_, offset) =
            &mut self.code.ops[jump]
        {
            *offset = target as Offset - (jump + 1) as Offset;
        }
    }

    /// Points these jumps at the next instruction.
    pub fn land(&mut self, jumps: &[usize]) {
        for jump in jumps {
            self.point(*jump, self.code.ops.len());
        }
    }

    pub fn intern_place(&mut self, place: &Place) -> PlaceIndex {
        let Place { root, path, ty, name, .. } = place.clone();
        let ty = self.checker.pools.ty(&ty);
        self.checker.pools.places.intern(code::Place { root, path, ty, name })
    }

    pub fn load(&mut self, place: &Place) {
        let place = self.intern_place(place);
        self.emit(Op::Load(place));
    }

    pub fn store(&mut self, place: &Place) {
        let place = self.intern_place(place);
        self.emit(Op::Store(place));
    }

    /// Pops the top of the stack into a local that lasts to the end of the statement.
    pub fn keep(&mut self, ty: Ty) -> (usize, Place) {
        let index = self.next_temporary;
        self.next_temporary += 1;
        self.code.temporaries = self.code.temporaries.max(self.next_temporary - self.locals.len());
        let name = self.code.name.clone();
        let place = Place { root: Root::Local(index), path: Vec::new(), ty, name, is_const: true };
        self.store(&place);
        (index, place)
    }
}
