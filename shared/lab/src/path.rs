//! Following a path such as `A.Weapon.Ammo` through one machine's world.

use replab_engine::tools::{Type, Value};
use replab_engine::{ActorId, World};
use serde_json::{Value as Json, json};

/// Where a path ends.
pub(super) enum Place {
    /// A reference on the way reads None.
    Nowhere,
    Actor(ActorId),
    ClassOf(ActorId),
    /// A variable, or the field of it that these indices lead to.
    Variable {
        id: ActorId,
        slot: usize,
        fields: Vec<usize>,
    },
}

/// The error is a sentence for a learner.
pub(super) fn follow(world: &World, path: &str) -> Result<Place, String> {
    let mut parts = path.split('.');
    let root = parts.next().unwrap_or_default();
    let found =
        world.find(root).ok_or_else(|| format!("This machine holds no actor called {root}."));
    parts.try_fold(Place::Actor(found?), |place, part| place.member(world, part))
}

/// None if a reference on the way reads None.
pub(super) fn actor(world: &World, path: &str) -> Result<Option<ActorId>, String> {
    Ok(follow(world, path)?.actor(world))
}

impl Place {
    /// The type and value of a variable or field.
    pub fn content<'a>(&self, world: &'a World) -> Option<(&'a Type, &'a Value)> {
        let Self::Variable { id, slot, fields } = self else { return None };
        let variable = (&world.class_of(*id).variables[*slot].ty, world.value(*id, *slot));
        fields.iter().try_fold(variable, |(ty, value), index| match ty {
            Type::Struct(fields) => Some((&fields[*index].1, value.items().get(*index)?)),
            _ => None,
        })
    }

    fn actor(&self, world: &World) -> Option<ActorId> {
        match self {
            Self::Actor(id) => Some(*id),
            _ => world.resolve(self.content(world)?.1),
        }
    }

    fn member(self, world: &World, name: &str) -> Result<Self, String> {
        if let (Some((Type::Struct(known), _)), Self::Variable { id, slot, fields }) =
            (self.content(world), &self)
        {
            let index = known.iter().position(|(field, _)| field.eq_ignore_ascii_case(name));
            let fields =
                [&fields[..], &[index.ok_or(format!("It has no field {name}."))?]].concat();
            return Ok(Self::Variable { id: *id, slot: *slot, fields });
        }
        let Some(id) = self.actor(world) else { return Ok(Self::Nowhere) };
        if name.eq_ignore_ascii_case("Class") {
            return Ok(Self::ClassOf(id));
        }
        let slot = world.class_of(id).variable(name);
        let slot = slot.ok_or_else(|| format!("{} has no variable {name}.", world.name(id)))?;
        Ok(Self::Variable { id, slot, fields: Vec::new() })
    }

    pub fn show(&self, world: &World) -> Json {
        match self {
            Self::Nowhere => Json::Null,
            Self::Actor(id) => json!(&*world.name(*id)),
            Self::ClassOf(id) => json!(&*world.class_of(*id).name),
            Self::Variable { id, slot, fields } if fields.is_empty() => {
                world.show_variable(*id, *slot)
            }
            Self::Variable { .. } => {
                self.content(world).map_or(Json::Null, |(ty, value)| world.show(ty, value))
            }
        }
    }

    pub fn assign(&self, world: &mut World, value: Value) {
        if let Self::Variable { id, slot, fields } = self {
            world.assign(*id, *slot, with_field(world.value(*id, *slot), fields, value));
        }
    }
}

fn with_field(whole: &Value, fields: &[usize], value: Value) -> Value {
    let [index, deeper @ ..] = fields else { return value };
    let mut items = whole.items().to_vec();
    items[*index] = with_field(&items[*index], deeper, value);
    Value::List(items.into())
}
