//! Reading and assigning variables, their fields and their items.

use std::sync::Arc;

use replab_arena::actor::{self, Role};
use replab_engine::tools::{TRACED_COST, Value};
use replab_engine::{ActorId, Field};

use super::convert::{float, vector};
use super::{Frame, NONE, PROPERTIES, weight};
use crate::runtime::code::{Holder, Place, Root, Step};
use crate::runtime::types::fit;

impl Frame<'_> {
    fn holder(&mut self, holder: Holder, place: &Place) -> Option<ActorId> {
        let Holder::In(local, class) = holder else {
            return Some(self.me).filter(|me| self.world.holds(*me));
        };
        let found =
            self.world.resolve(&self.locals[local]).filter(|id| self.world.is_a(*id, class));
        if found.is_none() {
            self.accessed_none(&place.name);
        }
        found
    }

    fn index(&self, step: Step) -> usize {
        match step {
            Step::Field(index) => index,
            Step::Item(local) => self.locals[local].int() as usize,
        }
    }

    fn out_of_bounds(&mut self, place: &Place) {
        self.warn(&place.name, &format!("Accessed array {} out of bounds.", place.name));
    }

    pub(super) fn load(&mut self, place: &Place) -> Value {
        match self.try_load(place) {
            Some(reference @ Value::Actor(_)) => Value::Actor(self.world.resolve(&reference)),
            found => found.unwrap_or_else(|| self.pools.types[place.ty].zero()),
        }
    }

    fn try_load(&mut self, place: &Place) -> Option<Value> {
        let mut value = match place.root {
            Root::Local(index) => self.locals[index].clone(),
            Root::Variable(holder, slot) => {
                let id = self.holder(holder, place)?;
                self.world.value(id, slot).clone()
            }
            Root::Property(holder, property) => {
                let id = self.holder(holder, place)?;
                (PROPERTIES[property].get)(self.world, id)
            }
        };
        for step in &place.path {
            let index = self.index(*step);
            value = match &value {
                Value::Vector(at) => Value::Float(*at.metres().get(index).unwrap_or(&0.0) as f32),
                Value::List(items) if index < items.len() => items[index].clone(),
                _ => {
                    self.out_of_bounds(place);
                    return None;
                }
            };
        }
        Some(value)
    }

    pub(super) fn store_popped(&mut self, place: &Place) {
        let value = self.pop();
        match place.root {
            Root::Local(index) => {
                let mut whole = std::mem::replace(&mut self.locals[index], NONE);
                self.put(&mut whole, place, value);
                self.locals[index] = whole;
            }
            Root::Variable(holder, slot) => {
                if let Some(id) = self.holder(holder, place) {
                    let mut whole = self.world.value(id, slot).clone();
                    self.put(&mut whole, place, value);
                    self.assign(id, slot, &whole);
                }
            }
            Root::Property(holder, property) => {
                if let (Some(id), Some(set)) =
                    (self.holder(holder, place), PROPERTIES[property].set)
                {
                    set(self.world, id, &value);
                }
            }
        }
    }

    fn put(&mut self, whole: &mut Value, place: &Place, value: Value) {
        let mut part = whole;
        for step in &place.path {
            let index = self.index(*step);
            match part {
                // The floor is flat, so a Z is dropped.
                Value::Vector(at) => {
                    let mut metres = at.metres();
                    if let Some(axis) = metres.get_mut(index) {
                        *axis = float(&value).into();
                    }
                    return *at = vector(metres);
                }
                Value::List(items) => {
                    if index >= items.len() {
                        return self.out_of_bounds(place);
                    }
                    if Arc::get_mut(items).is_none() {
                        self.world.fuel.burn(items.len() as u32);
                    }
                    part = &mut Arc::make_mut(items)[index];
                }
                _ => return,
            }
        }
        // A damaged program could otherwise put a list inside itself until it fills the stack.
        if !place.path.is_empty() && !value.items().is_empty() {
            self.world.fuel.burn(weight(&value));
            if !has_same_shape(part, &value) {
                return;
            }
        }
        *part = value;
    }

    pub(super) fn assign(&mut self, id: ActorId, slot: usize, value: &Value) {
        self.world.fuel.burn(TRACED_COST + 4 * weight(value));
        let ty = &self.world.class_of(id).variables[slot].ty;
        let mut value = fit(value, ty, self.world.classes());
        // ROLE_AutonomousProxy is how the server knows a player's pawn, so no script gives or takes it.
        if slot == actor::REMOTE_ROLE.slot {
            if self.world.get(id, actor::REMOTE_ROLE) > Role::SimulatedProxy {
                return;
            }
            value = Role::from_value(&value, self.world).min(Role::SimulatedProxy).into_value();
        }
        self.world.assign(id, slot, value);
    }
}

fn has_same_shape(a: &Value, b: &Value) -> bool {
    let (a, b) = (a.items(), b.items());
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| has_same_shape(a, b))
}
