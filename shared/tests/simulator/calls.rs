//! Follows the remote calls of `classes.uc` through the trace. No call may run twice, an actor's
//! reliable calls run in order, and a reliable call to an actor that stays relevant is never lost.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use replab_lab::{Entry, Kind};

use crate::game::CLIENTS;

const SERVER: &str = "server";

type Name = Arc<str>;

struct Sent {
    /// The `Send` entry.
    entry: Entry,
    /// The machines on which it has run.
    ran_on: BTreeSet<Name>,
    /// Those on which it must.
    owed_to: BTreeSet<Name>,
}

#[derive(Default)]
pub struct CallLog {
    /// By the call's number.
    sent: BTreeMap<u64, Sent>,
    /// By (sender, receiver, actor): the id of the `Send` of the last reliable call that ran.
    last_reliable: BTreeMap<[Name; 3], u64>,
    joined: BTreeSet<Name>,
    /// (client, beacon), for the spawned beacons that have reached a client.
    arrived: BTreeSet<(Name, Name)>,
}

impl CallLog {
    pub fn note(&mut self, entry: &Entry) -> Result<(), String> {
        let is_numbered =
            entry.name.starts_with("Reliable") || entry.name.starts_with("Unreliable");
        match (entry.kind, &entry.actor) {
            (Kind::Join, _) => _ = self.joined.insert(entry.name.clone()),
            (Kind::Leave, _) => self.note_leave(&entry.name),
            (Kind::Spawn, Some(actor)) if &*entry.name == "Beacon" => {
                self.arrived.insert((entry.on.clone(), actor.clone()));
            }
            (Kind::Destroy, Some(actor)) if &*entry.on == SERVER => self.note_destroy(actor),
            (Kind::Send, Some(actor)) if is_numbered => {
                let owed_to = self.sure_receivers(entry, actor);
                let sent = Sent { entry: entry.clone(), ran_on: BTreeSet::new(), owed_to };
                self.sent.insert(number(entry), sent);
            }
            (Kind::Call, Some(actor)) if is_numbered => return self.note_run(entry, actor),
            _ => {}
        }
        Ok(())
    }

    pub fn check_none_is_missing(&self) -> Result<(), String> {
        for Sent { entry, ran_on, owed_to } in self.sent.values() {
            if let Some(machine) = owed_to.difference(ran_on).next() {
                return Err(format!("{} never ran on {machine}", describe(entry)));
            }
        }
        Ok(())
    }

    /// Other gadgets may change hands or stop being relevant while a call is on its way.
    fn sure_receivers(&self, send: &Entry, actor: &Name) -> BTreeSet<Name> {
        let is_pawn = CLIENTS.contains(&&**actor);
        match &*send.name {
            "ReliableUp" if is_pawn => [SERVER.into()].into(),
            "ReliableDown" if is_pawn => [actor.clone()].into(),
            "ReliableToAll" if actor.contains("Beacon") => self.joined.clone(),
            _ => BTreeSet::new(),
        }
    }

    fn note_leave(&mut self, client: &Name) {
        self.joined.remove(client);
        for sent in self.sent.values_mut() {
            sent.owed_to.retain(|machine| machine != client && sent.entry.on != *client);
        }
    }

    /// A client that has yet to get a beacon may now never get it, nor its calls.
    fn note_destroy(&mut self, actor: &Name) {
        let has_it = |client: &Name| {
            actor.starts_with("Placed") || self.arrived.contains(&(client.clone(), actor.clone()))
        };
        for sent in self.sent.values_mut().filter(|s| s.entry.actor.as_ref() == Some(actor)) {
            sent.owed_to.retain(has_it);
        }
    }

    fn note_run(&mut self, call: &Entry, actor: &Name) -> Result<(), String> {
        let fault = |what: &str| Err(format!("{} ran on {} {what}", describe(call), call.on));
        let Some(sent) = self.sent.get_mut(&number(call)) else {
            // The server runs a client function itself if the actor has no owner.
            let is_local = &*call.on == SERVER && call.name.ends_with("Down");
            return if is_local { Ok(()) } else { fault("but was never sent") };
        };
        if (&sent.entry.actor, &sent.entry.name) != (&call.actor, &call.name) {
            return fault(&format!("but was sent as {}", describe(&sent.entry)));
        }
        if !sent.ran_on.insert(call.on.clone()) {
            return fault("twice");
        }
        if call.name.starts_with("Reliable") {
            let stream = [sent.entry.on.clone(), call.on.clone(), actor.clone()];
            if self.last_reliable.insert(stream, sent.entry.id) > Some(sent.entry.id) {
                return fault("after one that was sent later");
            }
        }
        Ok(())
    }
}

fn number(call: &Entry) -> u64 {
    call.value[0].as_u64().unwrap()
}

fn describe(call: &Entry) -> String {
    format!("{}.{}({})", call.actor.as_deref().unwrap_or_default(), call.name, number(call))
}
