//! What each client must hold once its link has healed, worked out from the server's actors alone.

use serde_json::Value;

use crate::game::CLIENTS;

/// What each machine keeps for itself.
const LOCAL: &str = "Role RemoteRole Aim OldTriggerCount OldResetCount bNotFirstCall bActive Bursts \
    Resets CatchUpTick CatchUpCalls OldEmoteCount Anim AnimEndTick Loadout bUsePlayerStart Message \
    MessageEndTick SeenLevel SeenLevelLater SeenMemo SeenFriend BeatsLeft";
const OWNER_ONLY: &str = "Inventory PendingWeapon Ammo StateTicks bChangeWeapon Knockback ForOwner";
/// Quick presses on a bad link can leave the owner's own light wrong. That is the pattern's fault.
const NOT_FOR_OWNER: &str = "bFlashlightOn bLightEnabled ForOthers";
/// A `NetCullDistance` that culls nothing.
const UNLIMITED: f64 = 2000.0;

pub fn check(machines: &Value) -> Result<(), String> {
    assert!(machines["A"].is_object(), "A never leaves");
    let server = &machines["server"];
    if let Some((name, _)) = replicated(server).find(|(_, a)| a["BeatsLeft"].as_i64() > Some(0)) {
        return Err(format!("the timer of {name} stopped early"));
    }
    for name in CLIENTS {
        if let Some(client) = machines.get(name) {
            Viewer { name, client, server }.check().map_err(|fault| format!("{name} {fault}"))?;
        }
    }
    Ok(())
}

fn replicated(machine: &Value) -> impl Iterator<Item = (&String, &Value)> {
    machine.as_object().unwrap().iter().filter(|(_, actor)| actor["RemoteRole"] != "ROLE_None")
}

fn is_listed(list: &str, variable: &str) -> bool {
    list.split(' ').any(|word| word == variable)
}

fn is_gadget(actor: &Value) -> bool {
    actor["Class"] == "Gadget" || actor["Class"] == "Beacon"
}

/// One client, with its actors and the server's.
struct Viewer<'a> {
    name: &'a str,
    client: &'a Value,
    server: &'a Value,
}

impl Viewer<'_> {
    fn check(&self) -> Result<(), String> {
        if let Some((ghost, _)) = replicated(self.client).find(|(n, _)| self.server[n].is_null()) {
            return Err(format!("still holds {ghost}"));
        }
        for (actor, _) in replicated(self.server) {
            let (is_relevant, is_placed) = (self.is_relevant(actor), actor.starts_with("Placed"));
            match (self.holds(actor), is_relevant || is_placed) {
                (true, false) => return Err(format!("holds {actor}, which is not relevant")),
                (false, true) => return Err(format!("does not hold {actor}")),
                (false, false) => {}
                (true, true) if is_relevant => self.check_variables(actor)?,
                (true, true) => self.check_stale(actor)?,
            }
        }
        self.check_emitters()
    }

    fn holds(&self, actor: &str) -> bool {
        self.client.get(actor).is_some()
    }

    fn owns(&self, actor: &str) -> bool {
        let chain =
            std::iter::successors(Some(actor), |actor| self.server[actor]["Owner"].as_str());
        // A chain may be a loop.
        chain.take(100).any(|owner| owner == self.name)
    }

    fn is_relevant(&self, name: &str) -> bool {
        let actor = &self.server[name];
        let centimetres = |metres: &Value| (metres.as_f64().unwrap() * 100.0).round() as i64;
        let [x, y] = [0, 1].map(|axis| {
            centimetres(&actor["Location"][axis])
                - centimetres(&self.server[self.name]["Location"][axis])
        });
        let is_in_range = x * x + y * y <= centimetres(&actor["NetCullDistance"]).pow(2);
        let is_public = actor["bOnlyRelevantToOwner"] == false;
        self.owns(name) || is_public && (actor["bAlwaysRelevant"] == true || is_in_range)
    }

    /// A reference reads None while the client holds no copy of its target.
    fn as_seen(&self, value: &Value) -> Value {
        match value {
            Value::String(name) if is_gadget(&self.server[name]) && !self.holds(name) => {
                Value::Null
            }
            Value::Object(fields) => {
                fields.iter().map(|(field, value)| (field.clone(), self.as_seen(value))).collect()
            }
            _ => value.clone(),
        }
    }

    fn expect(&self, actor: &str, variable: &str, wanted: &Value) -> Result<(), String> {
        match &self.client[actor][variable] {
            found if found == wanted => Ok(()),
            found => Err(format!("has {actor}.{variable} = {found}, not {wanted}")),
        }
    }

    fn check_variables(&self, name: &str) -> Result<(), String> {
        let (actor, is_owner) = (&self.server[name], self.owns(name));
        let not_sent = if is_owner { NOT_FOR_OWNER } else { OWNER_ONLY };
        for (variable, truth) in actor.as_object().unwrap() {
            let wanted = match variable.as_str() {
                // It may hold any value from the time when the condition was true.
                variable if is_listed(LOCAL, variable) || is_listed(not_sent, variable) => continue,
                // A pawn that respawns can bring it into range, with a new first update.
                "bProbedAtFirst" if actor["NetCullDistance"] != UNLIMITED => continue,
                "bProbedAtFirst" | "bProbedNobody" => false.into(),
                "bProbedOwner" if !is_owner => false.into(),
                "bProbedOthers" if is_owner => false.into(),
                _ => self.as_seen(truth),
            };
            self.expect(name, variable, &wanted)?;
        }
        if is_gadget(actor) { self.check_notifications(name) } else { Ok(()) }
    }

    /// A placed actor that is not relevant keeps old values, and must get no new ones.
    fn check_stale(&self, name: &str) -> Result<(), String> {
        if self.server[name]["bOnlyRelevantToOwner"] == true {
            self.expect(name, "bProbedAll", &false.into())?;
        }
        self.expect(name, "bProbedOwner", &false.into())?;
        self.check_notifications(name)
    }

    fn check_notifications(&self, gadget: &str) -> Result<(), String> {
        let copies = [
            ("SeenLevel", "Level"),
            ("SeenLevelLater", "Level"),
            ("SeenMemo", "Memo"),
            ("SeenFriend", "Friend"),
        ];
        let held = &self.client[gadget];
        copies.iter().try_for_each(|(copy, variable)| self.expect(gadget, copy, &held[variable]))
    }

    fn check_emitters(&self) -> Result<(), String> {
        let count = |relay: &str| self.server[relay]["TriggerCount"].as_u64().unwrap();
        self.expect("Sparks", "Bursts", &count("Relay").into())?;
        self.expect("Smoke", "bActive", &(count("Relay") % 2 == 1).into())?;
        self.expect("Fountain", "bActive", &(count("Fountain") % 2 == 1).into())?;
        self.expect("ShowSparks", "Bursts", &count("BangRelay").into())
    }
}
