//! Carrying out a presenter's orders. Whoever calls has checked that they are the presenter's.

use std::collections::BTreeSet;

use super::inspection::Inspection;
use super::member::Presence;
use super::poll::Poll;
use super::{Ending, Lag, MAX_LAG_MS, MAX_MESSAGE_BYTES, Order, Room, SocketId, StudentId};
use crate::engine::{ClassId, Rules, Text};
use crate::game::triggers::round;
use crate::{Bot, Client, ConnectionId, Scenario, Server};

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
        if self.class.is_none() {
            let rules = &mut self.server.world.rules;
            (rules.damage, rules.restarts) = (false, false);
        }
        let class = self.class();
        let replaced = class.presenter.replace(from).filter(|old| *old != from);
        class.has_news = true;
        self.endings.extend(replaced.map(|old| (old, Ending::Replaced)));
        if let Err(why) = self.carry_out(order) {
            self.class().refusal = Some(why);
        }
    }

    /// Whether it runs a level that a presenter brought, which nobody has vetted.
    pub fn has_own_level(&self) -> bool {
        self.class.as_ref().is_some_and(|class| class.level.is_some())
    }

    fn class(&mut self) -> &mut Classroom {
        self.class.get_or_insert_default()
    }

    fn carry_out(&mut self, order: Order) -> Result<(), String> {
        match order {
            Order::Open { level } => self.open(level)?,
            Order::Lag { student, lag } => self.set_lag(student, lag)?,
            Order::Freeze(is_frozen) => self.class().is_frozen = is_frozen,
            Order::Lock(is_locked) => {
                let keys = self.members.values().filter_map(|member| member.key.clone());
                self.class().keys_inside = is_locked.then(|| keys.collect());
            }
            Order::Damage(has_damage) => self.server.world.rules.damage = has_damage,
            Order::RestartPlate(works) => self.server.world.rules.restarts = works,
            Order::Restart => {
                round::restart(&mut self.server.world);
                // Or nobody would hear of it.
                self.class().is_frozen = false;
            }
            Order::Bots(count) => self.set_bots(count)?,
            Order::Remove(StudentId(id)) => self.remove(ConnectionId(id)),
            Order::Watch(watching) => self.class().inspection = Inspection::of(watching),
            Order::Ask(question) => self.class().poll = Some(Poll::new(self.clock, question)?),
            Order::Reveal => {
                if let Some(poll) = &mut self.class().poll {
                    poll.is_revealed = true;
                }
            }
            Order::ClosePoll => self.class().poll = None,
        }
        Ok(())
    }

    /// Another level takes another server, which everybody must join.
    fn open(&mut self, level: Option<String>) -> Result<(), String> {
        if level == self.class().level {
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
        let (seed, rules) = (self.seed(), self.server.world.rules);
        self.server = Server::new(scenario.as_ref().map_or(&self.usual_level, |s| &s.level), seed);
        let ue5 = scenario.as_ref().is_some_and(|scenario| scenario.rules.ue5);
        self.server.world.rules = Rules { ue5, ..rules };
        let class = self.class();
        class.pawn = scenario.and_then(|scenario| scenario.clients.first()?.setup.class);
        (class.level, class.is_frozen, class.inspection) = (level, false, Inspection::default());
        Ok(())
    }

    fn set_lag(&mut self, student: Option<StudentId>, lag: Lag) -> Result<(), String> {
        if lag.ms > MAX_LAG_MS || lag.loss_percent > 100 {
            return Err(format!("Lag goes up to {MAX_LAG_MS} ms, and loss to 100%."));
        }
        if student.is_none() {
            self.class().lag = lag;
        }
        let is_meant = |id: &ConnectionId| student.is_none_or(|student| student.0 == id.0);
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
            let mut client = Client::new("Bot");
            client.set_rules(self.server.world.rules);
            let bot = Presence::Bot { bot: Bot::new(self.seed()), client: client.into() };
            self.seat(id, bot, Ending::Replaced);
        }
        Ok(())
    }

    /// They lose their vote, and cannot come back through a locked door.
    fn remove(&mut self, id: ConnectionId) {
        if let Some(key) = self.members.get(&id).and_then(|member| member.key.clone()) {
            let class = self.class();
            if let Some(inside) = &mut class.keys_inside {
                inside.remove(&key);
            }
            if let Some(poll) = &mut class.poll {
                poll.strike_out(&key);
            }
        }
        self.dismiss(id, Ending::Removed);
    }
}
