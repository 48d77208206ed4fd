//! Running a function's instructions, on fuel.

mod actors;
mod calls;
mod convert;
mod library;
mod operators;
mod places;
mod state;

pub(crate) use convert::{convert, float, vector};
pub(crate) use library::{NATIVES, Native, PROPERTIES};

use std::sync::Arc;

use replab_engine::tools::{TRACED_COST, Value};
use replab_engine::{ActorId, TICKS_PER_SECOND, World};

use super::code::{Call, Code, Op, Place};
use super::types::{Ty, fit};

const NONE: Value = Value::Actor(None);

/// What a program's instructions name by index. The linker has checked every such index.
pub(super) struct Pools {
    pub constants: Vec<Value>,
    pub types: Vec<Ty>,
    pub places: Vec<Place>,
    pub calls: Vec<Call>,
}

/// A linked function.
pub(super) struct Routine {
    pub code: Code,
    /// The starting values of the parameters, the locals and the temporaries.
    pub locals: Vec<Value>,
    pub pools: Arc<Pools>,
}

/// One running function.
pub(super) struct Frame<'a> {
    world: &'a mut World,
    me: ActorId,
    code: &'a Code,
    pools: &'a Pools,
    locals: Vec<Value>,
    stack: Vec<Value>,
}

impl Routine {
    /// Returns the result and then the `out` parameters, or nothing if it was stopped.
    pub fn run(&self, world: &mut World, me: ActorId, args: &[Value]) -> Vec<Value> {
        let Self { code, locals, pools } = self;
        let outer_line = world.trace.line;
        if !world.fuel.is_running() {
            world.resource_mut::<state::LastServerCall>().0 = None;
        }
        let results = world.with_fuel(|world| {
            let mut frame =
                Frame { world, me, code, pools, locals: locals.clone(), stack: Vec::new() };
            frame.enter(args);
            let result = frame.run()?;
            let outs = code.outs.iter().map(|index| frame.locals[*index].clone());
            Some([result].into_iter().chain(outs).collect())
        });
        world.trace.line = outer_line;
        results.unwrap_or_default()
    }
}

/// The engine's tick of a class that has a `Tick` function.
pub(super) fn tick(world: &mut World, me: ActorId) {
    if let Some(tick) = world.built_in_class_of(me).tick {
        tick(world, me);
    }
    let class = world.class_of(me);
    let Some(slot) = class.function("Tick") else { return };
    let function = &class.functions[slot];
    let delta_time = Value::Float(1.0 / TICKS_PER_SECOND as f32);
    let args = function.params.iter().map(|ty| fit(&delta_time, ty, world.classes())).collect();
    // Saying thirty times a second that it is not simulated would drown the trace.
    let is_skipped =
        function.route == replab_engine::Route::Plain && !world.runs_plain_functions(me);
    if !is_skipped && world.has_fuel_to_start() {
        world.dispatch(me, slot, args);
    }
}

/// What copying or comparing a value costs.
fn weight(value: &Value) -> u32 {
    match value {
        Value::Text(text) => 1 + text.len() as u32 / 16,
        _ => 1 + value.items().iter().map(weight).sum::<u32>(),
    }
}

impl Frame<'_> {
    fn enter(&mut self, args: &[Value]) {
        self.reach(self.code.line);
        self.world.fuel.burn(self.locals.len() as u32);
        // The engine calls an event with its own parameters, and a client can send any actor.
        for ((local, ty), arg) in self.locals.iter_mut().zip(&self.code.params).zip(args) {
            let ty = &self.pools.types[*ty];
            let arg = arg.keeping_references(&|id| self.world.holds(id));
            *local = fit(&arg, &ty.stored(), self.world.classes());
            if matches!(ty, Ty::Actor(_) | Ty::Opaque) {
                *local = convert(local, &Ty::Opaque, ty, self.world);
            }
        }
    }

    fn reach(&mut self, line: u32) {
        self.world.trace.reach_line(line);
    }

    fn run(&mut self) -> Option<Value> {
        let mut next: usize = 0;
        loop {
            if self.world.fuel.must_stop() {
                self.stop(
                    "It ran out of fuel. Is there a loop that never ends, or a function that \
                     keeps calling itself?",
                );
                return None;
            }
            self.world.fuel.burn(1);
            let op = self.code.ops.get(next)?;
            next += 1;
            match op {
                Op::Jump(offset) => next = next.wrapping_add_signed(*offset),
                Op::JumpIf(wanted, offset) => {
                    if (self.pop() == Value::Bool(true)) == *wanted {
                        next = next.wrapping_add_signed(*offset);
                    }
                }
                Op::NextActor(list, end) => match self.next_actor(*list) {
                    Some(actor) => self.stack.push(Value::Actor(Some(actor))),
                    None => next = next.wrapping_add_signed(*end),
                },
                Op::Return => return Some(self.pop()),
                Op::Call(call) => self.call(&self.pools.calls[*call]),
                Op::Native(native) => self.call_native(&NATIVES[*native]),
                _ => self.step(op),
            }
        }
    }

    /// Kept out of `run`, so that what it needs is not on the stack during a call.
    #[inline(never)]
    fn step(&mut self, op: &Op) {
        let Pools { constants, types, places, .. } = self.pools;
        let result = match op {
            Op::Line(below) => return self.reach(self.code.line + below),
            Op::Store(place) => return self.store_popped(&places[*place]),
            Op::Push(constant) => constants[*constant].clone(),
            Op::PushSelf => Value::Actor(Some(self.me)),
            Op::Load(place) => self.load(&places[*place]),
            Op::Default(slot, ty) => {
                let index = self.pop().int() as usize;
                let class = self.world.classes().id(index).map(|id| &self.world.classes()[id]);
                let default = class.and_then(|class| class.defaults.get(*slot));
                default.cloned().unwrap_or_else(|| types[*ty].zero())
            }
            Op::Convert(from, to) => {
                let (from, to) = (&types[*from], &types[*to]);
                self.world.fuel.burn(if from.is_text() || to.is_text() { 20 } else { 0 });
                convert(&self.pop(), from, to, self.world)
            }
            Op::Binary(operator) => {
                let (right, left) = (self.pop(), self.pop());
                self.operate(*operator, &left, &right)
            }
            Op::AccessNone(name) => {
                self.accessed_none(name);
                NONE
            }
            _ => return drop(self.pop()),
        };
        self.stack.push(result);
    }

    fn pop(&mut self) -> Value {
        self.stack.pop().unwrap_or(NONE)
    }

    fn next_actor(&mut self, list: usize) -> Option<ActorId> {
        let (actors, done) = (self.locals[list].items(), self.locals[list + 1].int() as usize);
        let mut remaining = actors.iter().enumerate().skip(done);
        let (index, actor) =
            remaining.find_map(|(i, actor)| Some((i, self.world.resolve(actor)?)))?;
        self.locals[list + 1] = Value::Int(index as i64 + 1);
        Some(actor)
    }

    /// Stops this function and every script function that is waiting for it.
    #[cold]
    fn stop(&mut self, why: &str) {
        if self.world.fuel.stop() {
            let name = &self.code.name;
            self.world.skip(Some(self.me), name, |_| format!("{name} was stopped. {why}"));
        }
    }

    /// Traces what Unreal would write in its log, and goes on.
    #[cold]
    fn warn(&mut self, name: &str, why: &str) {
        self.world.fuel.burn(TRACED_COST);
        self.world.skip(Some(self.me), name, |_| why.to_owned());
    }

    fn accessed_none(&mut self, name: &str) {
        let function = &self.code.name;
        let why = format!(
            "Accessed None in {function}: the reference before {name} is None on this machine."
        );
        self.warn(name, &why);
    }
}
