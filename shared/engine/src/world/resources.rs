//! State that a game keeps outside its actors: at most one value of each type in a world.

use std::any::Any;

use super::World;

trait Resource: Any + Send + Sync {
    fn boxed_clone(&self) -> Box<dyn Resource>;
}

impl<T> Resource for T
where
    T: Any + Clone + Send + Sync,
{
    fn boxed_clone(&self) -> Box<dyn Resource> {
        Box::new(self.clone())
    }
}

#[derive(Default)]
pub(super) struct Resources(Vec<Box<dyn Resource>>);

impl Clone for Resources {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|resource| (**resource).boxed_clone()).collect())
    }
}

impl World {
    /// This machine's value of that type, if it has one. It never replicates.
    pub fn resource<T: Any>(&self) -> Option<&T> {
        self.resources.0.iter().find_map(|resource| (&**resource as &dyn Any).downcast_ref())
    }

    /// The same, to be changed. The first call makes it.
    pub fn resource_mut<T: Any + Clone + Default + Send + Sync>(&mut self) -> &mut T {
        if self.resource::<T>().is_none() {
            self.resources.0.push(Box::new(T::default()));
        }
        let mut resources = self.resources.0.iter_mut();
        let found = resources.find_map(|resource| (&mut **resource as &mut dyn Any).downcast_mut());
        found.expect("it is there, or has just been added")
    }
}
