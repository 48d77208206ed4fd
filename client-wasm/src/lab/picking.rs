//! Picking an actor in a pane and moving it, which the pointer and the keys both do.

use macroquad::math::Vec2;

use super::LabState;
use crate::dom::*;

impl LabState {
    pub(super) fn is_editing(self) -> bool {
        self.tab.get_untracked() == "Edit"
    }

    pub(super) fn pick(self, name: String) {
        self.picked.set(name);
        if !["Edit", "Cast"].contains(&self.tab.get_untracked()) {
            self.tab.set("Compare");
        }
    }

    /// Changes where the level has the picked actor, if there is one.
    pub(super) fn move_picked(self, to: Vec2) {
        let name = self.picked.get_untracked();
        if !name.is_empty() {
            self.edit(|lab| lab.move_to(&name, to.into()));
        }
    }
}
