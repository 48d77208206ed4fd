//! Calls from a script. They go through the world's routing like any other.

use replab_engine::tools::{MAX_CALL_DEPTH, TRACED_COST, Value};
use replab_engine::{ActorId, ClassId, Route};

use super::library::Invocation;
use super::state::LastServerCall;
use super::{Frame, NONE, Native, weight};
use crate::runtime::code::Call;
use crate::runtime::types::fit;

impl Frame<'_> {
    /// Pops the arguments and the actor. The actor is None if the call cannot be made.
    fn operands(
        &mut self,
        count: usize,
        class: ClassId,
        name: &str,
    ) -> (Option<ActorId>, Vec<Value>) {
        let mut args = self.stack.split_off(self.stack.len().saturating_sub(count));
        // As with `pop`, what a damaged program has not pushed is None.
        args.resize(count, NONE);
        let reference = self.pop();
        let target = self.world.resolve(&reference).filter(|id| self.world.is_a(*id, class));
        // An actor that has destroyed itself goes on to the end of its function.
        if target.is_none() && reference != Value::Actor(Some(self.me)) {
            self.accessed_none(name);
        }
        (target, args)
    }

    pub(super) fn call(&mut self, call: &Call) {
        let (target, args) = self.operands(call.arguments, call.class, &call.name);
        let results = match target {
            Some(id) if self.has_room_for(call) => self.dispatch(id, call, &args),
            _ => Vec::new(),
        };
        let mut results = results.into_iter();
        let result = results.next().unwrap_or_else(|| self.pools.types[call.returns].zero());
        for (place, value) in call.outs.iter().zip(results) {
            if let Some(place) = place {
                self.stack.push(value);
                self.store_popped(&self.pools.places[*place]);
            }
        }
        self.stack.push(result);
    }

    fn dispatch(&mut self, id: ActorId, call: &Call, args: &[Value]) -> Vec<Value> {
        let world = &mut *self.world;
        let classes = world.level.classes.clone();
        let class = if call.is_super { call.class } else { world.class_id(id) };
        let function = &classes[class].functions[call.slot];
        let params = function.params.iter().enumerate();
        let args: Vec<_> = params
            .map(|(i, ty)| args.get(i).map_or_else(|| ty.zero(), |arg| fit(arg, ty, &classes)))
            .collect();
        // Running it is paid for where it runs. This is for a call that is skipped or sent.
        world.fuel.burn(TRACED_COST / 2 + 4 * args.iter().map(weight).sum::<u32>());
        if function.route == Route::Server && world.is_server() {
            let depth = world.context.depth;
            world.resource_mut::<LastServerCall>().0 = Some((call.name.clone(), depth));
        }
        if !call.is_super {
            return world.dispatch(id, call.slot, args);
        }
        // Part of a call that has been routed and traced already.
        let is_skipped = function.route == Route::Plain && !world.runs_plain_functions(id);
        world.context.depth += 1;
        let results = if is_skipped { Vec::new() } else { (function.body)(world, id, &args) };
        world.context.depth -= 1;
        results
    }

    #[inline(never)]
    fn has_room_for(&mut self, call: &Call) -> bool {
        if self.world.context.depth < MAX_CALL_DEPTH {
            return true;
        }
        let server_call = self.world.resource::<LastServerCall>().and_then(|last| last.0.as_ref());
        let cause = match server_call.filter(|(_, depth)| *depth > MAX_CALL_DEPTH * 3 / 4) {
            Some((name, _)) => format!(
                "On the server, the server function {name} is not sent anywhere but runs at once, \
                 and it leads back to itself. Call it only if Role < ROLE_Authority."
            ),
            None => format!("{} keeps leading back to itself.", call.name),
        };
        self.stop(&format!("This recursion is endless, with calls {MAX_CALL_DEPTH} deep. {cause}"));
        false
    }

    #[inline(never)]
    pub(super) fn call_native(&mut self, native: &Native) {
        let (target, args) = self.operands(native.params.len(), ClassId::ACTOR, native.name);
        self.world.fuel.burn(native.cost);
        let target = target.or_else(|| Some(self.me).filter(|me| !self.world.holds(*me)));
        let result = match target {
            Some(target) => (native.run)(&mut Invocation { frame: self, target, args }),
            None => native.returns.zero(),
        };
        self.stack.push(result);
    }
}
