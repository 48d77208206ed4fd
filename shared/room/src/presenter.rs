//! Carrying out a presenter's orders. Whoever calls has checked that they are the presenter's.

use std::collections::BTreeSet;

use replab_arena::triggers::round;
use replab_arena::{Bot, Server, Settings};
use replab_engine::{ClassId, ConnectionId, Text};
use replab_scenario::Scenario;

use super::inspection::Inspection;
use super::member::Presence;
use super::poll::Poll;
use super::{Ending, Lag, MAX_LAG_MS, MAX_MESSAGE_BYTES, Order, Room, SocketId, StudentId};

/// Each costs the server a whole client.
pub const MAX_BOTS: usize = 16;
/// It leaves room for JSON's escapes.
pub const MAX_LEVEL_BYTES: usize = MAX_MESSAGE_BYTES * 3 / 4;

/// What a room has once it is a class of students.
#[derive(Default)]
pub(super) struct Classroom {
    pub presenter: Option<SocketId>,
    pub presenter_left: u32,
    /// The scenario that the level came from, unless it is the server's usual one.
    level: Option<String>,
    /// The class of the players' pawns, if that scenario has its own.
    pub pawn: Option<ClassId>,
    pub is_frozen: bool,
    /// While the door is locked: who was in then, and so may come back.
    pub keys_inside: Option<BTreeSet<Text>>,
    /// What a newcomer gets.
    pub lag: Lag,
    pub poll: Option<Poll>,
    pub inspection: Inspection,
    pub refusal: Option<String>,
    /// Every page should be told at once how things stand.
    pub has_news: bool,
}

impl Classroom {
    pub fn admits(&self, key: Option<&Text>) -> bool {
        self.keys_inside.as_ref().is_none_or(|inside| key.is_some_and(|key| inside.contains(key)))
    }
}

impl Room {
    /// The socket that gave the latest order is the presenter's. An earlier one is ended.
    pub fn order(&mut self, from: SocketId, order: Order) {
        // It is about to be closed, and will never `leave`, so it must not take the class back.
        if self.endings.iter().any(|(ended, _)| *ended == from) {
            return;
        }
        if self.classroom.is_none() {
            *self.settings() = Settings { damage: false, restarts: false };
        }
        let classroom = self.classroom();
        let replaced = classroom.presenter.replace(from).filter(|old| *old != from);
        classroom.has_news = true;
        self.endings.extend(replaced.map(|old| (old, Ending::Replaced)));
        if let Err(why) = self.carry_out(order) {
            self.classroom().refusal = Some(why);
        }
    }

    /// Whether it runs a level that a presenter brought, which nobody has vetted.
    pub fn has_own_level(&self) -> bool {
        self.classroom.as_ref().is_some_and(|classroom| classroom.level.is_some())
    }

    fn classroom(&mut self) -> &mut Classroom {
        self.classroom.get_or_insert_default()
    }

    fn settings(&mut self) -> &mut Settings {
        self.server.world_mut().resource_mut()
    }

    fn carry_out(&mut self, order: Order) -> Result<(), String> {
        match order {
            Order::Open { level } => self.open(level)?,
            Order::Lag { student, lag } => self.set_lag(student, lag)?,
            Order::Freeze(is_frozen) => self.classroom().is_frozen = is_frozen,
            Order::Lock(is_locked) => {
                let keys = self.members.values().filter_map(|member| member.key.clone());
                self.classroom().keys_inside = is_locked.then(|| keys.collect());
            }
            Order::Damage(has_damage) => self.settings().damage = has_damage,
            Order::RestartPlate(works) => self.settings().restarts = works,
            Order::Restart => {
                round::restart(self.server.world_mut());
                // Or nobody would hear of it.
                self.classroom().is_frozen = false;
            }
            Order::Bots(count) => self.set_bots(count)?,
            Order::Remove(student) => self.remove(student),
            Order::Watch(watching) => self.classroom().inspection = Inspection::of(watching),
            Order::Ask(question) => self.classroom().poll = Some(Poll::new(self.clock, question)?),
            Order::Reveal => {
                if let Some(poll) = &mut self.classroom().poll {
                    poll.is_revealed = true;
                }
            }
            Order::ClosePoll => self.classroom().poll = None,
        }
        Ok(())
    }

    /// Another level takes another server, which everybody must join.
    fn open(&mut self, level: Option<String>) -> Result<(), String> {
        if level == self.classroom().level {
            return Ok(());
        }
        if level.as_ref().is_some_and(|text| text.len() > MAX_LEVEL_BYTES) {
            return Err(format!("A class’s level may have {} KiB.", MAX_LEVEL_BYTES >> 10));
        }
        let scenario = level.as_deref().map(Scenario::parse).transpose();
        let scenario = scenario.map_err(|error| format!("The level has a fault on {error}."))?;
        for id in self.members.keys().copied().collect::<Vec<_>>() {
            self.dismiss(id, Ending::NewLevel);
        }
        let (seed, settings) = (self.seed(), *self.settings());
        self.server = Server::new(scenario.as_ref().map_or(&self.usual_level, |s| &s.level), seed);
        *self.settings() = settings;
        let classroom = self.classroom();
        classroom.pawn = scenario.and_then(|scenario| scenario.clients.first()?.setup.class);
        (classroom.level, classroom.is_frozen, classroom.inspection) =
            (level, false, Inspection::default());
        Ok(())
    }

    fn set_lag(&mut self, student: Option<StudentId>, lag: Lag) -> Result<(), String> {
        if lag.ms > MAX_LAG_MS || lag.loss_percent > 100 {
            return Err(format!("Lag goes up to {MAX_LAG_MS} ms, and loss to 100%."));
        }
        if student.is_none() {
            self.classroom().lag = lag;
        }
        let is_meant = |id: &ConnectionId| student.is_none_or(|student| student.0 == id.number());
        for (_, member) in self.members.iter_mut().filter(|(id, _)| is_meant(id)) {
            member.given_lag = lag;
        }
        Ok(())
    }

    fn set_bots(&mut self, count: usize) -> Result<(), String> {
        if count > MAX_BOTS {
            return Err(format!("A class may have {MAX_BOTS} bots."));
        }
        let bots = self.members.iter().filter(|(_, member)| member.is_bot());
        let bots: Vec<_> = bots.map(|(id, _)| *id).collect();
        bots.iter().skip(count).for_each(|id| self.dismiss(*id, Ending::Removed));
        for _ in bots.len()..count {
            let id = self.add_member(None).map_err(|full| full.to_string())?;
            let client = replab_script::client("Bot");
            let bot = Presence::Bot { bot: Bot::new(self.seed()), client: client.into() };
            self.reconnect(id, bot, Ending::Replaced);
        }
        Ok(())
    }

    /// They lose their vote, and cannot come back through a locked door.
    fn remove(&mut self, student: StudentId) {
        let Some(id) = self.student(student) else { return };
        if let Some(key) = self.members.get(&id).and_then(|member| member.key.clone()) {
            let classroom = self.classroom();
            if let Some(inside) = &mut classroom.keys_inside {
                inside.remove(&key);
            }
            if let Some(poll) = &mut classroom.poll {
                poll.strike_out(&key);
            }
        }
        self.dismiss(id, Ending::Removed);
    }
}
