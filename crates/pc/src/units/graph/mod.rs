use super::task::Task;
use crate::Pc;
use octant_machine::Probe;
super::routines!(InitGraph);
#[derive(Clone, Default, Hash)]
pub(super) struct State;
#[derive(Clone, Hash)]
pub(super) struct Job;
impl Job {
    pub fn size(&self) -> usize {
        0
    }
}
impl Pc {
    pub(super) fn call_graph<P: Probe>(&mut self, _: Routine, _: &mut P) -> Option<Task> {
        self.unsupported("the unit Graph");
        None
    }
    pub(super) fn advance_graph<P: Probe>(&mut self, _: &mut Job, _: &mut P) -> bool {
        true
    }
}
