//! Changing the level and the cast. Each change is made to the text, which is then read again.

use replab_arena::actor::{self, EVENT, Role, TAG};
use replab_arena::view::Point;
use replab_arena::{INVENTORY, NETWORK_TRIGGER, PAWN, PROJECTILE, TRACER};
use replab_engine::tools::{Placement, Value, same_name};
use replab_engine::{ActorId, Level, Presence, Text};
use replab_scenario::source::{self, quoted};

use super::{Lab, Link, Machine, Quality, Rule, draft};

/// Each returns why it could not be done, and has then changed nothing.
type Edited<T = ()> = Result<T, String>;

/// A placed actor, as the level has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    pub class: String,
    /// Each variable that is worth setting, its value as a person types it, and the choices if
    /// there are few.
    pub settings: Vec<(String, String, Vec<String>)>,
    /// The actors that hear its Event, each with why it cannot if it never will.
    pub targets: Vec<(String, Option<String>)>,
}

fn pair([x, y]: Point) -> String {
    let tidy = |metres: f32| (metres * 10.0).round() / 10.0 + 0.0;
    format!("[{}, {}]", tidy(x), tidy(y))
}

fn text_of(placed: &Placement, slot: usize) -> Text {
    if let Value::Text(text) = &placed.values[slot] { text.clone() } else { Text::default() }
}

/// What a running actor keeps for itself, and a level has no reason to set.
fn is_bookkeeping(variable: &str) -> bool {
    let kept = ["TriggerCount", "ResetCount", "bNotFirstCall", "Bursts", "bSpawned"];
    kept.contains(&variable.trim_start_matches("Old"))
}

fn fires_on_server(level: &Level, source: &Placement) -> bool {
    let class = &level.classes[source.class];
    !class.is_a(NETWORK_TRIGGER) && class.presence.includes(true)
}

/// Whether the target exists where the source fires its Event.
fn reaches(level: &Level, source: &Placement, target: &Placement) -> bool {
    level.classes[target.class].presence.includes(fires_on_server(level, source))
}

impl Lab {
    /// The classes that a level can place.
    pub fn placeable_classes(&self) -> Vec<String> {
        let classes = self.scenario().level.classes.iter().map(|(_, class)| class);
        let is_spawned = [PAWN, INVENTORY, PROJECTILE, TRACER];
        let placeable = classes.skip(1).filter(|class| {
            !class.is_abstract && !is_spawned.iter().any(|spawned| class.is_a(*spawned))
        });
        placeable.map(|class| class.name.to_string()).collect()
    }

    /// The placed actors' names, in level order.
    pub fn placed_names(&self) -> Vec<String> {
        let slots = 0..self.scenario().level.actors().len();
        let world = &self.run.server().world();
        slots.map(|slot| world.name(ActorId::placed(slot)).to_string()).collect()
    }

    fn placement(&self, name: &str) -> Edited<(usize, &Placement)> {
        let slot = self.placed_names().iter().position(|placed| same_name(placed, name));
        let slot = slot.ok_or(format!("{name} is not placed by the level."))?;
        Ok((slot, &self.scenario().level.actors()[slot]))
    }

    /// Its place in the text's own list.
    fn index_in_text(&self, name: &str) -> Edited<usize> {
        let own = source::list(self.text(), "actor").len();
        let inherited = self.scenario().level.actors().len() - own;
        self.placement(name)?.0.checked_sub(inherited).ok_or(format!(
            "{name} comes with the stock arena. Open the arena from the Scenario tab to change it."
        ))
    }

    pub fn placed(&self, name: &str) -> Option<Placed> {
        let (level, world) = (&self.scenario().level, &self.run.server().world());
        let (_, placed) = self.placement(name).ok()?;
        let class = &level.classes[placed.class];
        let common = [actor::LOCATION.slot, TAG.slot, EVENT.slot, actor::COLOUR.slot];
        let is_sent = class.presence == Presence::Everywhere
            && placed.values[actor::REMOTE_ROLE.slot] != actor::REMOTE_ROLE.is(Role::None).1;
        let relevancy = [actor::ALWAYS_RELEVANT.slot, actor::NET_CULL_DISTANCE.slot];
        let common = common.into_iter().chain(relevancy.into_iter().filter(|_| is_sent));
        let setting = |slot: usize| {
            let variable = &class.variables[slot];
            let value = super::as_typed(&world.show(&variable.ty, &placed.values[slot]));
            (variable.name.to_string(), value, super::choices(&variable.ty, &level.classes))
        };
        let own = (actor::VARIABLES..class.variables.len()).filter(|s| {
            !class.variables[*s].untraced && !is_bookkeeping(&class.variables[*s].name)
        });

        let event = text_of(placed, EVENT.slot);
        let target = |(other, target): (&Placement, String)| {
            let fault = match (fires_on_server(level, placed), self.run.host().is_some()) {
                (true, false) => format!(
                    "{name} fires on the server, and {target} exists on clients only. Put a \
                     NetworkTrigger in between."
                ),
                (true, true) => format!(
                    "{name} fires on the server, so only the host sees {target} go off. Put a \
                     NetworkTrigger in between."
                ),
                (false, false) => {
                    format!("{name} fires on clients, and {target} exists on the server only.")
                }
                (false, true) => "This works only because the server has a host.".into(),
            };
            (target, (!reaches(level, placed, other)).then_some(fault))
        };
        let hears =
            |other: &Placement| !event.is_empty() && same_name(&text_of(other, TAG.slot), &event);
        let others = level.actors().iter().zip(self.placed_names());
        Some(Placed {
            class: class.name.to_string(),
            settings: own.chain(common).map(setting).collect(),
            targets: others.filter(|(other, _)| hears(other)).map(target).collect(),
        })
    }

    fn rewrite(&mut self, edit: impl FnOnce(&mut String)) -> Edited {
        let mut text = self.text().to_owned();
        edit(&mut text);
        self.set_text(&text).map_err(|error| error.message().to_owned())
    }

    /// The first of `stem`, `stem_2`, `stem_3`… that no actor, client, Tag or Event is called.
    fn free_name(&self, stem: &str) -> String {
        let mut taken = self.placed_names();
        taken.extend(self.scenario().clients.iter().map(|client| client.name.to_string()));
        for placed in self.scenario().level.actors().iter() {
            taken.extend([TAG.slot, EVENT.slot].map(|slot| text_of(placed, slot).to_string()));
        }
        let names = std::iter::once(stem.to_owned()).chain((2..).map(|n| format!("{stem}_{n}")));
        names.into_iter().find(|name| !taken.iter().any(|t| same_name(t, name))).unwrap_or_default()
    }

    /// Places an actor on the most open part of the floor, and returns its name.
    pub fn place(&mut self, class: &str) -> Edited<String> {
        let name = self.free_name(if class == "Trigger" { "Plate" } else { class });
        let fields = [
            ("name", quoted(&name)),
            ("class", quoted(class)),
            ("location", pair(self.clearing())),
        ];
        self.rewrite(|text| source::append(text, "actor", &fields))?;
        Ok(name)
    }

    /// A point near the floor's middle that is well clear of everything.
    fn clearing(&self) -> Point {
        const GRID: u8 = 12;
        const AMPLE_METRES: f32 = 3.0;
        let scene = self.run.scene(Machine::Server);
        let plans = self.scenario().clients.iter().filter_map(|client| client.setup.location);
        let starts = plans.map(|at| at.metres().map(|metres| metres as f32));
        let taken: Vec<Point> = scene.things.iter().map(|thing| thing.at).chain(starts).collect();
        let distance = |a: Point, b: Point| libm::hypotf(a[0] - b[0], a[1] - b[1]);
        let merit = |at: &Point| {
            let room = taken.iter().map(|other| distance(*at, *other)).fold(AMPLE_METRES, f32::min);
            room - distance(*at, scene.floor.map(|side| side / 2.0)) / 100.0
        };
        let along = |axis: usize, line: u8| scene.floor[axis] * f32::from(line) / f32::from(GRID);
        let points = (1..GRID).flat_map(|x| (1..GRID).map(move |y| [along(0, x), along(1, y)]));
        points.max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or_default()
    }

    /// Moves a placed actor, or the spot where a client starts.
    pub fn move_to(&mut self, name: &str, to: Point) -> Edited {
        let floor = self.scenario().level.floor.metres();
        let to = [0, 1].map(|axis| to[axis].clamp(0.0, floor[axis] as f32));
        match self.scenario().clients.iter().position(|client| same_name(&client.name, name)) {
            Some(index) => {
                self.rewrite(|text| source::set(text, "client", index, "location", &pair(to)))
            }
            None => self.configure(name, "location", &pair(to)),
        }
    }

    /// Gives a placed actor's variable a TOML value.
    pub fn configure(&mut self, name: &str, variable: &str, value: &str) -> Edited {
        let index = self.index_in_text(name)?;
        self.rewrite(|text| source::set(text, "actor", index, variable, value))
    }

    /// Makes one actor's Event the other's Tag, and keeps what the first already triggers.
    pub fn wire(&mut self, from: &str, to: &str) -> Edited {
        let event = text_of(self.placement(from)?.1, EVENT.slot);
        let (level, target) = (&self.scenario().level, self.placement(to)?.1);
        let tag = text_of(target, TAG.slot);
        // A Tag that is called in vain is let go, so that a relay can be put in between.
        let is_called_in_vain = level.actors().iter().any(|source| {
            same_name(&text_of(source, EVENT.slot), &tag) && !reaches(level, source, target)
        });
        let name = match (event.is_empty(), tag.is_empty() || is_called_in_vain) {
            (false, _) => event.to_string(),
            (true, false) => tag.to_string(),
            (true, true) => self.free_name(&format!("{}_fired", from.to_lowercase())),
        };
        let mut changes = Vec::new();
        for (actor, key, old) in [(from, EVENT.name, event), (to, TAG.name, tag)] {
            if !same_name(&old, &name) {
                changes.push((self.index_in_text(actor)?, key));
            }
        }
        self.rewrite(|text| {
            changes
                .iter()
                .for_each(|(at, key)| source::set(text, "actor", *at, key, &quoted(&name)));
        })
    }

    pub fn remove(&mut self, name: &str) -> Edited {
        let index = self.index_in_text(name)?;
        self.rewrite(|text| {
            let span = source::list(text, "actor").swap_remove(index).span;
            text.replace_range(span, "");
        })
    }

    pub fn has_steps(&self) -> bool {
        !self.scenario().steps.is_empty()
    }

    /// Leaves the level and the clients, with nothing happening to them.
    pub fn remove_steps(&mut self) -> Edited {
        self.rewrite(draft::remove_steps)
    }

    /// Runs on until the clients that are there from the start can show the level.
    pub fn settle(&mut self) {
        const MOST_TICKS: u32 = 3 * replab_engine::TICKS_PER_SECOND;
        while self.tick() < MOST_TICKS
            && !self.has_ended()
            && self.clients().iter().any(|client| client.join == 0 && !client.is_playing)
        {
            self.advance();
        }
    }

    /// Adds a client that joins now, and returns its name.
    pub fn add_latecomer(&mut self) -> Edited<String> {
        let mut letters = ('A'..='Z').map(String::from);
        let name = letters.find(|letter| self.free_name(letter) == *letter);
        let name = name.unwrap_or_else(|| self.free_name("Late"));
        let fields = [
            ("name", quoted(&name)),
            ("location", pair(self.clearing())),
            ("join", self.tick().to_string()),
            ("link", "{ delay_ms = 100 }".to_owned()),
        ];
        let ticks =
            self.scenario().ticks.max(self.tick() + replab_engine::TICKS_PER_SECOND).to_string();
        self.branch(self.tick(), |draft| {
            source::append(&mut draft.text, "client", &fields);
            source::set_top(&mut draft.text, "ticks", &ticks);
        })?;
        Ok(name)
    }

    /// Makes the server a listen server with this client as its host, or with None a dedicated one.
    pub fn set_host(&mut self, host: Option<usize>) -> Edited {
        let changes = [(self.run.host(), "false"), (host, "true")];
        self.rewrite(|text| {
            for (client, is_host) in changes {
                if let Some(index) = client {
                    source::set(text, "client", index, "host", is_host);
                }
            }
        })
    }

    /// Sets a rule from tick 0.
    pub fn set_rule(&mut self, rule: Rule) -> Edited {
        let changes = self.scenario().rules().with(&[rule]).changes();
        let pairs: Vec<_> = changes.map(|rule| rule.to_string()).collect();
        self.rewrite(|text| {
            *text = source::without_keys(text, &["rules"]);
            source::set_top(text, "rules", &format!("{{ {} }}", pairs.join(", ")));
        })
    }

    /// Replaces a client's link from now on.
    pub fn set_link(&mut self, client: usize, Link { up, down }: Link) -> Edited {
        let table = |Quality { delay_ms, jitter_ms, loss, duplicate }| {
            let faults = [("jitter_ms", jitter_ms), ("loss", loss), ("duplicate", duplicate)];
            let faults = faults.iter().filter(|(_, amount)| *amount > 0.0);
            let faults: String =
                faults.map(|(key, amount)| format!(", {key} = {amount}")).collect();
            format!("{{ delay_ms = {delay_ms}{faults} }}")
        };
        let link = if up == down {
            table(up)
        } else {
            format!("{{ up = {}, down = {} }}", table(up), table(down))
        };
        self.add_step(Machine::Client(client), &[("link", link)])
    }
}
